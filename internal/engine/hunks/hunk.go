package hunks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

const byteOrderMark = "\ufeff"

// A hunk is one that is being placed. Each of its lines has an ending.
type hunk struct {
	patchfmt.Hunk
	index            int
	old, new         string
	oldSize, newSize int
	// lead and trail count the context lines before the first change and after the last.
	lead, trail int
	// oldUnended and newUnended say that the patch marks that side as lacking its final newline.
	oldUnended, newUnended bool

	finding
	// hint is where the line number, corrected for the hunks before, says that it starts.
	hint int
	// ignored says that the hunk changes nothing, and fits nowhere.
	ignored bool
}

// A finding is what the search for a hunk gave.
type finding struct {
	// spots are the places where the hunk fits, in order. It is placed when one is left.
	spots []spot
	// results are the places where its new side stands, when spots are places of its old side.
	results []spot
	// refusal is set if there are no spots, or if they hold only with the support of the other hunks.
	refusal *edit.Refusal
}

// isAmbiguous reports whether the engine has found several places that fit equally well.
func (f finding) isAmbiguous() bool {
	return f.refusal != nil && f.refusal.Code == edit.Ambiguous && f.refusal.Candidates[0].Occurrence > 0
}

// A spot is a place for a hunk.
type spot struct {
	span
	rung    edit.Rung
	forgave []string
	// applied says that the lines are the hunk's new side.
	applied bool
	// verdict is the engine's, once it has been asked about this place.
	verdict *engine.Verdict
}

func doneAt(m engine.Match) spot {
	s := spotOf(m)
	s.applied = true
	return s
}

func spotOf(m engine.Match) spot {
	return spot{span: span{m.StartLine, m.EndLine + 1}, rung: m.Rung, forgave: m.Forgave}
}

func exactSpot(start, size int, applied bool) spot {
	return spot{span: span{start, start + size}, rung: edit.Exact, applied: applied}
}

func newHunk(index int, from patchfmt.Hunk) *hunk {
	h := &hunk{Hunk: from, index: index}
	h.Lines = slices.Clone(from.Lines)
	oldBegun, newBegun := false, false
	for i := range h.Lines {
		line := &h.Lines[i]
		inOld, inNew := line.Op != patchfmt.Added, line.Op != patchfmt.Removed
		if (inOld && !oldBegun) || (inNew && !newBegun) {
			line.Text = strings.TrimPrefix(line.Text, byteOrderMark)
		}
		oldBegun, newBegun = oldBegun || inOld, newBegun || inNew
		if !strings.HasSuffix(line.Text, "\n") {
			line.Text += "\n"
			h.oldUnended, h.newUnended = h.oldUnended || inOld, h.newUnended || inNew
		}
	}
	h.measure()
	return h
}

func (h *hunk) measure() {
	h.old, h.new = h.Old(), h.New()
	h.oldSize, h.newSize = len(h.Lines)-h.Count(patchfmt.Added), len(h.Lines)-h.Count(patchfmt.Removed)
	for h.lead = 0; h.lead < len(h.Lines) && h.Lines[h.lead].Op == patchfmt.Context; {
		h.lead++
	}
	for h.trail = 0; h.lead+h.trail < len(h.Lines) && h.Lines[len(h.Lines)-1-h.trail].Op == patchfmt.Context; {
		h.trail++
	}
}

// dropSpacing takes the empty lines at the end of the hunk for no part of it.
func (h *hunk) dropSpacing() {
	h.Lines, h.Spacing = h.Lines[:len(h.Lines)-h.Spacing], 0
	h.measure()
}

// only returns the text of the lines with the given op.
func (h *hunk) only(op patchfmt.Op) string {
	var text strings.Builder
	for _, line := range h.Lines {
		if line.Op == op {
			text.WriteString(line.Text)
		}
	}
	return text.String()
}

// keepsText reports whether the hunk changes nothing but line endings, if even those.
func (h *hunk) keepsText() bool { return textfile.ToLF(h.old) == textfile.ToLF(h.new) }

// onlyTrims reports whether the new side is a part of the old one, and so stands in the file before the patch too.
func (h *hunk) onlyTrims() bool { return strings.Contains("\n"+h.old, "\n"+h.new) }

// addedAbove counts the lines that the hunk adds above its first old line.
func (h *hunk) addedAbove() int {
	n := slices.IndexFunc(h.Lines, func(line patchfmt.Line) bool { return line.Op != patchfmt.Added })
	return max(n, 0)
}

func (h *hunk) placed() bool { return len(h.spots) == 1 }

// core returns the lines of a placed hunk without its outer context.
func (h *hunk) core() span {
	s := h.spots[0].span
	start := min(s.start+h.lead, s.end)
	return span{start, max(start, s.end-h.trail)}
}

// refuse takes away the hunk's spots.
func (h *hunk) refuse(r *edit.Refusal) { h.finding = finding{refusal: r} }

// report returns the hunk's refusal with its place in the patch. Equal hunks share one, so it is copied.
func (h *hunk) report() *edit.Refusal {
	r := *h.refusal
	r.Edit, r.Line, r.Candidates = h.index, h.Line, slices.Clone(r.Candidates)
	r.Message = fmt.Sprintf("hunk %d (line %d of the patch): %s", h.index+1, h.Line, r.Message)
	if r.Code == edit.Ambiguous && (r.Next == "" || len(r.Candidates) > 0 && r.Candidates[0].Occurrence > 0) {
		r.Next = "Send the patch again with more context in this hunk, such as the line that opens its function."
		for i := range r.Candidates {
			r.Candidates[i].Occurrence = 0
		}
	}
	return &r
}

// maxCandidates is as many as a refusal of the engine holds.
const maxCandidates = 5

// refusalAt returns a refusal that shows the spots.
func (t *text) refusalAt(spots []spot, code edit.Code, format string, args ...any) *edit.Refusal {
	r := edit.Refuse(code, format, args...)
	for _, s := range spots[:min(len(spots), maxCandidates)] {
		if first := max(1, min(s.start, t.end()-1)); t.end() > 1 {
			r.Candidates = append(r.Candidates, engine.Candidate(t.engine, first, max(first, min(s.end, t.end())-1)))
		}
	}
	engine.TellApart(t.engine, r.Candidates)
	return r
}

func withNext(r *edit.Refusal, next string) *edit.Refusal {
	r.Next = next
	return r
}
