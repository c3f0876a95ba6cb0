// Package anchors finds a block of lines again after its file has changed.
//
// [Follow] never guesses. It aligns the recorded text with the current one, and
// trusts a line's new place only if every other account of the change needs
// more edits. A block that is not at its place is looked for with the ladder,
// and only if the recorded text had no twin of it. The package does no I/O:
// the workspace stores anchors and follows moved files.
package anchors

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// A Span is a run of lines. Lines count from 1, and both ends are included.
type Span struct {
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
}

// A State says what became of a block. Line endings do not count as a change.
type State string

// The states of a block that was found.
const (
	Unchanged State = "unchanged" // the same text on the same lines
	Moved     State = "moved"     // the same text on other lines
	Modified  State = "modified"  // other text, if only in its indentation
)

// A Place is where a block stands now.
type Place struct {
	Span
	State State `json:"state"`
}

// Check says why the lines of text cannot be anchored, if they cannot: they
// are not all there, or they are blank. The error is an [*edit.Refusal].
func Check(text string, block Span) error {
	if block.StartLine < 1 || block.EndLine < block.StartLine {
		return edit.Refuse(edit.Malformed, "lines %d:%d are not a range: lines count from 1, and the first comes first", block.StartLine, block.EndLine)
	}
	if total := textfile.CountLines(text); block.EndLine > total {
		return edit.Refuse(edit.NotFound, "there is no line %d: the file has %d", block.EndLine, total)
	}
	if start, end := textfile.LineSpan(text, block.StartLine, block.EndLine); strings.TrimSpace(text[start:end]) == "" {
		return edit.Refuse(edit.Malformed, "lines %d:%d are blank, so nothing would tell them from others", block.StartLine, block.EndLine)
	}
	return nil
}

// Follow returns where the block of the recorded text stands in the current
// one. The path only tells the language. The error is an [*edit.Refusal]:
// no_match for a block that is gone, and ambiguous, with the candidates, for
// one that cannot be told from its twins.
func Follow(path, recorded string, block Span, current string) (Place, error) {
	if err := Check(recorded, block); err != nil {
		return Place{}, err
	}
	if recorded == current {
		return Place{block, Unchanged}, nil
	}
	t := newTrail(path, recorded, current, run{block.StartLine - 1, block.EndLine})
	found, ok := t.inPlace()
	if !ok {
		found, ok = t.underItsHead()
	}
	if !ok {
		found, ok = t.byLadder()
	}
	if !ok {
		return Place{}, t.refusal()
	}
	place := Place{Span{found.start + 1, found.end}, Modified}
	if slices.Equal(t.was.lines[t.block.start:t.block.end], t.now.lines[found.start:found.end]) {
		if place.State = Moved; found == t.block {
			place.State = Unchanged
		}
	}
	return place, nil
}

const (
	// maxCandidates and maxCandidateBytes keep a refusal short.
	maxCandidates     = 5
	maxCandidateBytes = 600
)

// refusal tells a block that may be any of several from one that is gone.
func (t *trail) refusal() error {
	core := t.was.trim(t.block)
	copies := t.now.occurrences(t.was.keysOf(core))
	if twins := len(t.was.occurrences(t.was.keysOf(core))); len(copies) < twins {
		r := edit.Refuse(edit.NoMatch, "the anchored block was deleted, or changed beyond recognition")
		if len(copies) > 0 {
			r.Message = "the anchored block was deleted, or can no longer be told from the twins that it had"
		}
		r.Next = "Read the file, and anchor the place anew."
		return r
	}
	r := edit.Refuse(edit.Ambiguous, "the anchored text stands in %d places, and none is surely the one that was anchored", len(copies))
	if len(copies) == 1 {
		r.Message = "the anchored text stands in one place, which is not surely the one that was anchored"
	}
	r.Next = "Anchor the lines that you mean anew."
	distance := func(start int) int { return max(start-core.start, core.start-start) }
	slices.SortStableFunc(copies, func(a, b int) int { return distance(a) - distance(b) })
	for _, start := range copies[:min(len(copies), maxCandidates)] {
		c := edit.Candidate{StartLine: start + 1, EndLine: start + core.len(), Text: t.now.text(run{start, start + core.len()})}
		if c.Clipped = len(c.Text) > maxCandidateBytes; c.Clipped {
			c.Text = strings.ToValidUTF8(c.Text[:maxCandidateBytes], "")
		}
		r.Candidates = append(r.Candidates, c)
	}
	return r
}
