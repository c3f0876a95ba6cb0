// Package hunks decides where the hunks of one file belong. It does no I/O.
//
// A hunk is a change with hints, and the engine gives the verdict on it as on
// any edit. This package adds only what a patch says besides its text: the blob
// ids of a git diff, a line number that fits, headers, the order of the hunks,
// and that a patch is usually sent whole, so that its hunks speak for each other.
package hunks

import (
	"bytes"
	"cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/engine/signs"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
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
	// Support is [engine.OtherFiles] if the patch updates more files than this one.
	Support engine.Support
	// History is what is known of the file's past, or nil.
	History engine.History
	// Blob, if set, returns the git blob with an abbreviated id.
	Blob func(id string) ([]byte, bool)
	// Explain, if set, sees each refusal whose candidates are lines of the content as it was given.
	Explain func(edit.Edit, *edit.Refusal)
}

// A Placement is what the hunks of one update come to.
type Placement struct {
	// Splices change the decoded text.
	Splices []edit.Splice
	// Verbatim, if not nil, is the whole result in place of splices: that of a
	// diff which git would apply as it is, to bytes that decoding would not keep.
	Verbatim []byte
	Placed   []Placed
	Warnings []string
}

// Placed says where a hunk went.
type Placed struct {
	engine.Match
	// Skipped says that the change stood there already.
	Skipped bool
}

// A Result is the content after the hunks, and what became of each.
type Result struct {
	Data     []byte
	Placed   []Placed
	Warnings []string
}

// Apply makes the hunks of op in data.
func Apply(data []byte, op patchfmt.File, opts Options) (Result, error) {
	placement, err := Place(data, op, opts)
	if err != nil {
		return Result{}, err
	}
	res := Result{placement.Verbatim, placement.Placed, placement.Warnings}
	if res.Data != nil {
		return res, nil
	}
	file, err := textfile.Decode(data, opts.Encoding)
	if err == nil {
		res.Data, err = file.Apply(placement.Splices)
	}
	return res, err
}

// Place locates the hunks of op in data. The error joins a refusal for each hunk that has no place.
func Place(data []byte, op patchfmt.File, opts Options) (Placement, error) {
	file, undecodable := textfile.Decode(data, opts.Encoding)
	if undecodable != nil && signs.Missing(op.Hunks) {
		return Placement{}, undecodable
	}
	if undecodable == nil {
		// Blocks have no signs, and git loses none.
		indented := !inSequence(opts.Format) && op.OldBlob == "" && cmp.Or(opts.MaxRung, edit.Fuzzy) >= edit.Indent
		var err error
		if op.Hunks, err = signs.Settle(file.Text, op.Hunks, opts.Format, indented); err != nil {
			return Placement{}, err
		}
	}
	if res, ok, err := applyVerbatim(data, op); ok {
		return asSplices(res, file, opts.Encoding), err
	}
	if undecodable != nil {
		return Placement{}, undecodable
	}
	p := newPlacer(file.Text, op, opts)
	if inSequence(opts.Format) {
		return p.placeInSequence()
	}
	p.startNumbering(data, op)
	refused := 0
	for i, h := range p.hunks {
		if p.search(h); len(h.spots) == 0 && !h.keepsText() {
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

// asSplices restates a result as splices of the file's text, if those give the same bytes.
func asSplices(res Result, file *textfile.File, encoding string) Placement {
	placement := Placement{Verbatim: append([]byte{}, res.Data...), Placed: res.Placed, Warnings: res.Warnings}
	if after, err := textfile.Decode(res.Data, encoding); err == nil && file != nil {
		splices := linediff.Diff(file.Text, after.Text)
		if same, err := file.Apply(splices); err == nil && bytes.Equal(same, res.Data) {
			placement.Splices, placement.Verbatim = splices, nil
		}
	}
	return placement
}

// A placer holds what is known while the hunks of one update are located in one text.
type placer struct {
	Options
	*text
	hunks []*hunk

	numbering
	// sections holds what each stack of headers leads to.
	sections map[string]*section
	// toAppend counts the lines that the hunks not yet searched add at the end of the file.
	toAppend int
	// base is the file that the diff was made from, if that is another and the repository has it.
	base *base
	// found and searched remember each search, as a patch may repeat a hunk many times.
	found    map[lookup][]spot
	searched map[question]finding
}

func newPlacer(content string, op patchfmt.File, opts Options) *placer {
	p := &placer{
		Options: opts, text: newText(opts.Path, content), hunks: make([]*hunk, 0, len(op.Hunks)),
		sections: map[string]*section{}, found: map[lookup][]spot{}, searched: map[question]finding{},
	}
	for i, h := range op.Hunks {
		if i > 0 && !inSequence(opts.Format) && len(h.Headers) == 0 && h.OldLine == 0 {
			h.Headers = p.headersFrom(p.hunks[i-1].Hunk, h)
		}
		if p.hunks = append(p.hunks, newHunk(i, h)); p.hunks[i].appends() {
			p.toAppend += h.Count(patchfmt.Added)
		}
	}
	return p
}
