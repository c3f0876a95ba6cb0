package drift

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/darn/darn/corpus"
)

// wholeHunks makes the cases in which a commit's hunk meets its own file, after
// one of the two has drifted. A third of them are sent as a V4A patch.
func (g *generator) wholeHunks(ctx context.Context, until int) error {
	p, revisions := g.revisions(ctx, Hunks, until)
	drifts := []func(hunk, *source, *rand.Rand) *corpus.Case{hunk.dedented, hunk.misquoted, hunk.resent, hunk.contested, hunk.gone}
	for _, r := range revisions {
		base := newSource(r.path, p.text(r.blobs[1]))
		if base == nil {
			continue
		}
		for _, h := range hunks(base.text, p.text(r.blobs[0]), 1+g.IntN(udiff.DefaultContextLines)) {
			if g.summary.Cases == until || ctx.Err() != nil {
				return nil //nolint:nilerr // Generate reports the interruption
			}
			c := pick(g.Rand, drifts)(h, base, g.Rand)
			if c == nil {
				continue
			}
			h.sendIn(c, r.path, g.IntN(3) == 0)
			c.Source = r.commit.String()
			if err := g.emit(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// sendIn gives c the lines of h, as an edit or a patch.
func (h hunk) sendIn(c *corpus.Case, path string, asPatch bool) {
	if c.Want != corpus.WantApply {
		c.Expected = c.File
	}
	if !asPatch {
		c.Path, c.Old, c.New = path, h.old(), h.new()
		return
	}
	signs := map[udiff.OpKind]string{udiff.Equal: " ", udiff.Delete: "-", udiff.Insert: "+"}
	c.Patch = "*** Begin Patch\n*** Update File: " + path + "\n@@\n"
	for _, l := range h.lines {
		if l.text != "" {
			c.Patch += signs[l.kind] + l.text
		}
	}
	c.Patch += "*** End Patch\n"
	c.Files, c.ExpectedFiles = map[string]string{path: c.File}, map[string]string{path: c.Expected}
	c.File, c.Expected = "", ""
}

// The drifts below change the hunk's lines in place, and return its case without
// them, or nil where the answer would be open to doubt. A real hunk may have too
// little context to prove its place, so each allows a refusal.

// dedented leaves out prose and strings, where an indent is content.
func (h hunk) dedented(base *source, _ *rand.Rand) *corpus.Case {
	made, indent := h.made(), indentOf(strings.TrimLeft(h.old(), "\n"))
	next := newSource(base.path, made)
	if next == nil || base.language.prose ||
		slices.ContainsFunc(base.lines[h.at:][:strings.Count(h.old(), "\n")], line.verbatim) ||
		slices.ContainsFunc(next.lines[h.at:][:strings.Count(h.new(), "\n")], line.verbatim) {
		return nil
	}
	for _, l := range h.lines {
		for l.text != "\n" && !strings.HasPrefix(l.text, indent) {
			indent = indent[:len(indent)-1]
		}
	}
	for i, l := range h.lines {
		h.lines[i].text = strings.TrimPrefix(l.text, indent)
	}
	if strings.Contains(h.base, h.old()) {
		return nil
	}
	return &corpus.Case{
		Kind: "hunk-dedented", Why: "The hunk has lost its common indent.",
		File: h.base, Want: corpus.WantApply, MayRefuse: true, Expected: made,
	}
}

// misquoted takes out a line between two others of the context, so that no change loses its neighbor.
func (h hunk) misquoted(_ *source, r *rand.Rand) *corpus.Case {
	var inner []int
	for i := 1; i < len(h.lines)-1; i++ {
		if !slices.ContainsFunc(h.lines[i-1:i+2], func(l hunkLine) bool { return l.kind != udiff.Equal }) {
			inner = append(inner, i)
		}
	}
	if len(inner) == 0 {
		return nil
	}
	made := h.made()
	h.lines[pick(r, inner)].text = ""
	if strings.Contains(h.base, h.old()) || strings.Count(skeleton(h.base), skeleton(h.old())) > 1 {
		return nil
	}
	return &corpus.Case{
		Kind: "hunk-misquoted", Why: "The hunk skips a line of its context.",
		File: h.base, Want: corpus.WantApply, MayRefuse: true, Expected: made,
	}
}

func (h hunk) resent(*source, *rand.Rand) *corpus.Case {
	if !once(h.next, h.new()) || strings.Contains(strings.Replace(h.next, h.new(), "\x00", 1), h.old()) {
		return nil
	}
	return &corpus.Case{
		Kind: "hunk-resent", Why: "The whole commit is in the file.",
		File: h.next, Want: corpus.WantAlreadyApplied, MayRefuse: true,
	}
}

// contested changes a line of code that the hunk removes, and that stands nowhere else.
func (h hunk) contested(base *source, r *rand.Rand) *corpus.Case {
	var removed []line
	quoted := slices.DeleteFunc(slices.Clone(h.lines), func(l hunkLine) bool { return l.kind == udiff.Insert })
	for i, l := range quoted {
		if own := base.lines[h.at+i]; l.kind == udiff.Delete && own.starts() == inCode && once(base.skeleton, skeleton(own.text)) {
			removed = append(removed, own)
		}
	}
	if len(removed) == 0 {
		return nil
	}
	ours := pick(r, removed)
	theirs, ok := base.language.reword(r, ours)
	if want := skeleton(h.new()); !ok || strings.Contains(want, skeleton(theirs)) || strings.Contains(want, skeleton(ours.text)) {
		return nil
	}
	return &corpus.Case{
		Kind: "hunk-contested", Why: "Somebody else changed a line that the hunk changes.",
		File: strings.Replace(h.base, ours.text, theirs, 1), Want: corpus.WantRefuse,
	}
}

// gone needs the hunk to remove a line and to add one, neither of which is left in the file.
func (h hunk) gone(*source, *rand.Rand) *corpus.Case {
	file := strings.Replace(h.base, h.old(), "", 1)
	words := skeleton(file)
	lacks := func(kind udiff.OpKind) bool {
		return slices.ContainsFunc(h.lines, func(l hunkLine) bool { return l.kind == kind && !strings.Contains(words, skeleton(l.text)) })
	}
	if file == "" || !lacks(udiff.Delete) || !lacks(udiff.Insert) {
		return nil
	}
	return &corpus.Case{Kind: "hunk-gone", Why: "The quoted lines have been cut out of the file.", File: file, Want: corpus.WantRefuse}
}
