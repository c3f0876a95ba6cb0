// Package signs tells, against the file, what the lines of a patch that lack
// their sign were meant to be.
//
// Such a line is context that lost its space, or a line that lost its "+" or
// "-". A reading counts only if the file holds a side of it exactly, since a
// guess about a sign must not be combined with a guess about the place.
// An indented line hides the loss (indented.go), as does a blank one (blank.go), and a space after each sign is its reverse (gap.go).
package signs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/patchfmt"
)

// Missing reports whether any of the hunks has a line without a sign.
func Missing(hunks []patchfmt.Hunk) bool {
	return slices.ContainsFunc(hunks, func(h patchfmt.Hunk) bool { return len(h.Unsigned) > 0 })
}

// Settle returns the hunks with a sign on every line, or refuses the first that
// has no reading in text, or two. The spaces that start a line are doubted only if indented is set.
func Settle(text string, hunks []patchfmt.Hunk, format patchfmt.Format, indented bool) ([]patchfmt.Hunk, error) {
	indented = indented && slices.ContainsFunc(hunks, func(h patchfmt.Hunk) bool {
		return slices.ContainsFunc(h.Lines, looksShort) || slices.ContainsFunc(h.Lines, mayHaveGap) || len(blanksAmongAdded(h)) > 0
	})
	if !indented && !Missing(hunks) {
		return hunks, nil
	}
	file := newFile(text)
	hunks = slices.Clone(hunks)
	for i, h := range hunks {
		if indented {
			h = file.withIndents(file.withoutGaps(file.withAddedBlanks(h)))
		}
		h.Unsigned = slices.DeleteFunc(slices.Clone(h.Unsigned), func(n int) bool { return isSkip(h.Lines, n) })
		if hunks[i] = h; len(h.Unsigned) == 0 {
			continue
		}
		// A diff without line numbers has no sure end, so a line in it may be prose.
		fits := file.readings(h, format == patchfmt.V4A || h.OldLine > 0)
		if len(fits) != 1 {
			r := edit.Refuse(edit.Malformed, "the hunk at line %d of the patch has a line without a sign, and the file does not show which was meant: %.80q",
				h.Line, strings.TrimRight(h.Lines[h.Unsigned[0]].Text, "\r\n"))
			r.Line, r.Next = h.Line, `Start every line of the hunk with " " to keep it, "-" to remove it or "+" to add it.`
			return nil, r
		}
		hunks[i].Lines, hunks[i].Unsigned = fits[0], nil
	}
	return hunks, nil
}

// isSkip reports whether line n is an ellipsis below context, and so stands for more of that.
func isSkip(lines []patchfmt.Line, n int) bool {
	return n > 0 && lines[n-1].Op == patchfmt.Context && source.Canon(strings.TrimSpace(lines[n].Text)) == "..."
}

// readings returns the ways to sign the lines of h that fit the file.
func (f file) readings(h patchfmt.Hunk, mayAdd bool) (fits [][]patchfmt.Line) {
	spaced := withoutContextSigns(h)
	asContext := func(without patchfmt.Op) (lines []patchfmt.Line, signsContext bool) {
		switch size := len(h.Lines) - h.Spacing; {
		case f.holds(h.Lines[:size], without):
			return h.Lines, !slices.Equal(h.Lines, spaced)
		case f.holds(spaced[:size], without):
			return spaced, false
		}
		return nil, false
	}
	kept, signsContext := asContext(patchfmt.Added)
	added := slices.Clone(h.Lines)
	for rest := h.Unsigned; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0]+n {
			n++
		}
		above, run, below := h.Lines[:rest[0]], added[rest[0]:rest[0]+n], h.Lines[rest[0]+n:]
		rest = rest[n:]
		if mayBeRemoved(above, run, below, signsContext) {
			return nil
		}
		if mayAdd && last(above) == patchfmt.Added && first(below) == patchfmt.Added && !slices.ContainsFunc(run, isNotContent) {
			for i := range run {
				run[i].Op = patchfmt.Added
			}
		}
	}
	if !slices.Equal(added, h.Lines) && f.holds(added[:len(added)-h.Spacing], patchfmt.Added) {
		fits = append(fits, added)
	}
	if kept == nil && len(fits) == 0 {
		kept, _ = asContext(patchfmt.Removed) // the hunk may be in already
	}
	if kept != nil {
		fits = append(fits, kept)
	}
	return fits
}

// ownContext is the least that diffs and models put on each side of a change.
const ownContext = 2

// mayBeRemoved reports whether a run stands where the removed lines of a change
// would. The file holds it either way, and so cannot tell. But a hunk that signs
// none of its context shows a habit, and then only a run inside a change is in doubt.
func mayBeRemoved(above, run, below []patchfmt.Line, signsContext bool) bool {
	switch {
	case last(above) == patchfmt.Added: // removed lines come first
		return false
	case last(above) == patchfmt.Removed:
		return signsContext || first(below) != patchfmt.Context
	case first(below) == patchfmt.Context: // a removal by itself would have context of its own
		return signsContext && min(len(above), len(below)) >= ownContext
	}
	return !opens(run[len(run)-1], below) && (signsContext || first(below) == patchfmt.Added && sameStart(run[len(run)-1], below[0]))
}

// opens reports whether the change that starts below adds lines and lies wholly
// inside the block of head, which it then cannot be replacing.
func opens(head patchfmt.Line, below []patchfmt.Line) (adds bool) {
	for _, line := range below {
		if line.Op == patchfmt.Context {
			break
		}
		if trim(line.Text) != "" && len(source.IndentOf(line.Text)) <= len(source.IndentOf(head.Text)) {
			return false
		}
		adds = adds || line.Op == patchfmt.Added && trim(line.Text) != ""
	}
	return adds
}

// sameStart reports whether two lines begin with the same word.
func sameStart(a, b patchfmt.Line) bool {
	word := strings.Fields(a.Text)
	return len(word) > 0 && strings.HasPrefix(strings.TrimSpace(b.Text), word[0])
}

func first(lines []patchfmt.Line) patchfmt.Op {
	if len(lines) == 0 {
		return patchfmt.Context
	}
	return lines[0].Op
}

func last(lines []patchfmt.Line) patchfmt.Op { return first(lines[max(0, len(lines)-1):]) }

// notContent matches what is more likely about the patch than in the file: an elision, a fence or a marker.
var notContent = regexp.MustCompile("^\\s*(\\.\\.\\.|…|```|\\*\\*\\*|@@)")

func isNotContent(line patchfmt.Line) bool { return notContent.MatchString(line.Text) }

// withoutContextSigns reads h as if none of its context had a sign: a first space is then the line's own.
func withoutContextSigns(h patchfmt.Hunk) []patchfmt.Line {
	lines := slices.Clone(h.Lines)
	for i, line := range lines {
		if _, unsigned := slices.BinarySearch(h.Unsigned, i); line.Op == patchfmt.Context && !unsigned && trim(line.Text) != "" {
			lines[i].Text = " " + line.Text
		}
	}
	return lines
}

// A file is a text by lines, without their trailing white space.
type file struct {
	lines []string
	at    map[string][]int
}

func trim(line string) string { return strings.TrimRight(line, " \t\r\n") }

func newFile(text string) file {
	f := file{at: map[string][]int{}}
	for line := range strings.Lines(text) {
		f.at[trim(line)] = append(f.at[trim(line)], len(f.lines))
		f.lines = append(f.lines, trim(line))
	}
	return f
}

func (f file) has(line string) bool { return len(f.at[trim(line)]) > 0 }

// holdsSide reports whether the old side of h stands in the file, or a new one that is more than a part of that.
func (f file) holdsSide(h patchfmt.Hunk) bool {
	body := h.Lines[:len(h.Lines)-h.Spacing]
	return f.holds(body, patchfmt.Added) || h.Count(patchfmt.Added) > 0 && f.holds(body, patchfmt.Removed)
}

// holds reports whether one side of a hunk stands in the file: its lines without those of an op.
func (f file) holds(lines []patchfmt.Line, without patchfmt.Op) bool {
	var side []string
	rarest := 0
	for _, line := range lines {
		if line.Op != without {
			if side = append(side, trim(line.Text)); len(f.at[trim(line.Text)]) < len(f.at[side[rarest]]) {
				rarest = len(side) - 1
			}
		}
	}
	return len(side) == 0 || slices.ContainsFunc(f.at[side[rarest]], func(at int) bool {
		start := at - rarest
		return start >= 0 && start+len(side) <= len(f.lines) && slices.Equal(f.lines[start:start+len(side)], side)
	})
}
