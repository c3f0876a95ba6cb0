// Package hunks decides where the hunks of one file belong, and writes patches
// that a strict applier accepts. It does no I/O.
//
// The evidence is weighed in this order: the blob ids of a git diff, the base
// that they name, a line number that fits, headers and context (through the
// ladder), the order of the hunks, and last a line number as a hint. A hunk
// that is found to be in the file already is skipped, never made twice.
package hunks

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/engine/signs"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/patchfmt"
)

// Options are what placing needs besides the content and the hunks.
type Options struct {
	// Path tells the language; it is never opened.
	Path     string
	Encoding string
	Format   patchfmt.Format
	// MaxRung and Force mean what they do for an [edit.Edit].
	MaxRung edit.Rung
	Force   bool
	// History is what is known of the file's past, or nil.
	History engine.History
	// Blob, if set, returns the git blob with an abbreviated id.
	Blob func(id string) ([]byte, bool)
	// Explain, if set, sees each refusal whose candidates are lines of the content as it was given.
	Explain func(edit.Edit, *edit.Refusal)
}

// A Result is the content after the hunks, and what became of each.
type Result struct {
	Data     []byte
	Placed   []Placed
	Warnings []string
}

// Placed says where a hunk went.
type Placed struct {
	ladder.Match
	// Skipped says that the change stood there already.
	Skipped bool
}

// Apply makes the hunks of op in data. The error joins a refusal for each hunk that has no place.
func Apply(data []byte, op patchfmt.File, opts Options) (Result, error) {
	op, err := settleSigns(data, op, opts)
	if err != nil {
		return Result{}, err
	}
	if res, ok, err := applyVerbatim(data, op); ok {
		return res, err
	}
	if inSequence(opts.Format) {
		return applyInSequence(data, op, opts)
	}
	p, err := newPlacer(data, op, opts)
	if err != nil {
		return Result{}, err
	}
	refused := 0
	for i, h := range p.hunks {
		if p.search(h); len(h.spots) == 0 {
			refused++
		}
		if refused == maxRefusals {
			p.hunks = p.hunks[:i+1]
			break
		}
	}
	p.settle()
	return p.finish()
}

func settleSigns(data []byte, op patchfmt.File, opts Options) (patchfmt.File, error) {
	if !signs.Missing(op.Hunks) {
		return op, nil
	}
	file, err := textfile.Decode(data, opts.Encoding)
	if err == nil {
		op.Hunks, err = signs.Settle(file.Text, op.Hunks, opts.Format)
	}
	return op, err
}

// A placer holds what is known while the hunks of one update are located in one text.
type placer struct {
	Options
	*text
	file  *textfile.File
	hunks []*hunk
	// firstIndex is the index of the first of hunks among those of the operation.
	firstIndex int

	numbering
	headers headerIndex
	// toAppend counts the lines that the hunks not yet searched add at the end of the file.
	toAppend int
	base     *base // nil unless the repository has the file that the diff was made from
	// found remembers each search, as a patch may repeat a hunk many times.
	found    map[lookup][]spot
	searched map[question]finding
}

func newPlacer(data []byte, op patchfmt.File, opts Options) (*placer, error) {
	file, err := textfile.Decode(data, opts.Encoding)
	if err != nil {
		return nil, err
	}
	p := &placer{
		Options: opts, text: newText(opts.Path, file.Text), file: file,
		found: map[lookup][]spot{}, searched: map[question]finding{},
	}
	for i, h := range op.Hunks {
		if p.hunks = append(p.hunks, newHunk(i, h)); p.hunks[i].appends() {
			p.toAppend += h.Count(patchfmt.Added)
		}
	}
	p.startNumbering()
	if p.movedOn = op.OldBlob != "" && !IsBlob(data, op.OldBlob) && !IsBlob(checkedIn(data), op.OldBlob); p.movedOn {
		p.base = p.loadBase(op)
	}
	return p, nil
}

func (p *placer) edit(h *hunk) edit.Edit {
	return edit.Edit{Old: h.old, New: h.new, MaxRung: p.MaxRung, Force: p.Force}
}
