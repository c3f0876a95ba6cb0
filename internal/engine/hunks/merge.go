package hunks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

// maxRefusals bounds the refusals of one file. A patch with more is for another version of it.
const maxRefusals = 50

// A change is a splice with the hunk that asks for it.
type change struct {
	edit.Splice
	by *hunk
}

// finish merges the placed hunks into the file.
func (p *placer) finish() (Placement, error) {
	changes := make([]change, 0, len(p.hunks))
	ended, healed, skipped := p.padding == 0, false, make([]bool, len(p.hunks))
	for _, h := range p.byPlace() {
		splices, refusal := p.merge(h)
		if refusal != nil {
			h.refuse(refusal)
			continue
		}
		s := h.spots[0]
		healed, skipped[h.index] = healed || s.verdict != nil && (s.verdict.MayMisalign || p.base != nil && s.rung == edit.Fuzzy), len(splices) == 0
		if s.end == p.end() && h.oldUnended != h.newUnended && (len(splices) > 0 || h.keepsText()) {
			skipped[h.index] = skipped[h.index] && ended == h.oldUnended
			ended = h.oldUnended
		}
		for _, splice := range splices {
			changes = append(changes, change{splice, h})
		}
	}
	splices := p.inOrder(changes)
	if err := p.refusals(); err != nil {
		return Placement{}, err
	}
	res := Placement{Placed: make([]Placed, 0, len(p.hunks))}
	for _, h := range p.hunks {
		res.report(h, skipped[h.index])
	}
	if healed {
		splices = engine.Tidy(p.engine, splices)
	}
	var err error
	res.Splices, err = p.unpad(splices, ended)
	return res, err
}

// report adds what became of a placed hunk.
func (res *Placement) report(h *hunk, skipped bool) {
	s := h.spots[0]
	res.Placed = append(res.Placed, Placed{s.match(), skipped && h.Changes()})
	if h.ignored {
		res.Warnings = append(res.Warnings, fmt.Sprintf("hunk %d changes nothing and is not in the file, so it was left out", h.index+1))
	} else if s.verdict != nil && !h.keepsText() {
		for _, warning := range s.verdict.Warnings {
			res.Warnings = append(res.Warnings, fmt.Sprintf("hunk %d: %s", h.index+1, warning))
		}
	}
}

func (p *placer) refusals() error {
	var errs []error
	for _, h := range p.hunks {
		if h.placed() || len(errs) == maxRefusals {
			continue
		}
		r := h.report()
		if p.Explain != nil && (h.index == 0 || !inSequence(p.Format)) {
			p.Explain(p.change(h, p.all()).Edit, r)
		}
		errs = append(errs, r)
	}
	return errors.Join(errs...)
}

func (s spot) match() engine.Match {
	return engine.Match{Rung: s.rung, Forgave: s.forgave, StartLine: s.start, EndLine: max(s.start, s.end-1)}
}

// merge returns the splices of a placed hunk.
func (p *placer) merge(h *hunk) ([]edit.Splice, *edit.Refusal) {
	s := h.spots[0]
	if h.ignored || s.applied && !h.keepsText() {
		return nil, nil
	}
	// The line endings of a diff are meant where they are the file's.
	verbatim := h.OldLine > 0 && s.rung == edit.Exact && p.holdsBytes(s.start, h.old) && (p.base == nil || h.keepsText())
	switch {
	case verbatim && h.oldSize > 0:
		return p.runSplices(h, s.start, true), nil
	case h.keepsText() && h.old != h.new && !p.holdsBytes(s.start, h.new):
		return nil, withNext(p.refusalAt(h.spots, edit.NoMatch, "the hunk changes only line endings, and the file has others"), "Make the diff again from the file as it is.")
	case s.verdict != nil:
		return s.verdict.Splices, nil
	case h.oldSize == 0:
		return p.runSplices(h, s.start, verbatim && strings.Contains(h.new, "\r\n")), nil
	}
	return nil, nil
}

// A run is a hunk's changed lines between two lines of context.
type run struct {
	// old and new are its lines on each side, counted from the start of the hunk.
	old, new span
	added    string
}

func (h *hunk) runs() []run {
	var runs []run
	oldAt, newAt := 0, 0
	for i := 0; i < len(h.Lines); i++ {
		r := run{old: span{oldAt, oldAt}, new: span{newAt, newAt}}
		var added strings.Builder
		for ; i < len(h.Lines) && h.Lines[i].Op != patchfmt.Context; i++ {
			if h.Lines[i].Op == patchfmt.Removed {
				r.old.end++
			} else {
				r.new.end++
				added.WriteString(h.Lines[i].Text)
			}
		}
		if r.added = added.String(); r.old.end > oldAt || r.added != "" {
			runs = append(runs, r)
		}
		oldAt, newAt = r.old.end+1, r.new.end+1
	}
	return runs
}

// runSplices returns the splices of a hunk whose old side stands at line at.
func (p *placer) runSplices(h *hunk, at int, ownEndings bool) []edit.Splice {
	var splices []edit.Splice
	offset, oldAt := p.starts[at], 0
	oldLines := slices.Collect(strings.Lines(h.old))
	for _, r := range h.runs() {
		offset += len(strings.Join(oldLines[oldAt:r.old.start], ""))
		size := len(strings.Join(oldLines[r.old.start:r.old.end], ""))
		s := edit.Splice{Start: offset, End: offset + size, Text: r.added}
		if !ownEndings {
			s.Text = withEnding(r.added, p.ending(at+r.old.start-1))
		}
		if p.raw[s.Start:s.End] != s.Text {
			splices = append(splices, s)
		}
		offset, oldAt = s.End, r.old.end
	}
	return splices
}

func withEnding(lines, ending string) string {
	return strings.ReplaceAll(strings.ReplaceAll(lines, "\r\n", "\n"), "\n", ending)
}

// inOrder sorts the splices, and refuses a hunk whose splice overlaps another's.
func (p *placer) inOrder(changes []change) []edit.Splice {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	splices := make([]edit.Splice, len(changes))
	for i, c := range changes {
		if splices[i] = c.Splice; i > 0 && c.Start < changes[i-1].End && c.by.placed() {
			c.by.refuse(p.overlap(c.by, changes[i-1].by))
		}
	}
	return splices
}

// unpad restates splices of the padded text as splices of the file, which is to end with a line ending or not.
func (p *placer) unpad(splices []edit.Splice, ended bool) ([]edit.Splice, error) {
	if ended && p.padding == 0 {
		return splices, nil
	}
	after, err := edit.Apply(p.raw, splices)
	if err != nil {
		return nil, err
	}
	grown := len(after) - len(p.raw)
	if !ended {
		after = textfile.TrimEnding(after)
	}
	// One splice from the last point that the padding and the trimming leave alone replaces those after it.
	size := len(p.raw) - p.padding
	from := size
	for {
		last := len(splices) - 1
		if from = min(from, len(after)-grown); last < 0 || splices[last].End <= from {
			break
		}
		s := splices[last]
		from, grown, splices = min(size, s.Start), grown-(len(s.Text)-(s.End-s.Start)), splices[:last]
	}
	return append(splices, edit.Splice{Start: from, End: size, Text: after[from+grown:]}), nil
}
