package hunks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/patchfmt"
)

// placeAfter places a hunk of added lines after each line that its header matches, or after the block that it opens.
func (p *placer) placeAfter(h *hunk, headerLines []int) finding {
	spots := make([]spot, len(headerLines))
	first, _, _ := strings.Cut(h.new, "\n")
	for i, n := range headerLines {
		// Lines that are no deeper than the header cannot start its body, so they follow its block.
		at := n + 1
		if source.BraceOf(p.line(n), p.line(at)) {
			at++
		}
		if end, opens := engine.BlockEnd(p.engine, n); opens && p.isSiblingOf(n, h.new) {
			at = end
			// A section ends with blank lines. An addition that starts with its own goes above those.
			for source.IsEmpty(first) && source.IsEmpty(p.line(at-1)) {
				at--
			}
		}
		spots[i] = p.seam(h, at)
	}
	return finding{spots: spots}
}

// seam returns the spot for adding the lines of h above line at.
func (p *placer) seam(h *hunk, at int) spot {
	lines := h.new
	if p.atMost(edit.Indent) == edit.Indent && source.Depth(p.line(at)) > source.Depth(p.line(at-1)) {
		lines = indentedLike(p.line(at), lines)
	}
	s := exactSpot(at, 0, false)
	if !p.Force && p.holds(at, lines) {
		s = exactSpot(at, h.newSize, true)
	}
	if lines == h.new {
		return s
	}
	s.rung, s.forgave = edit.Indent, []string{"another style of indent"}
	if !s.applied {
		splice := edit.Splice{Start: p.starts[at], End: p.starts[at], Text: withEnding(lines, p.ending(at-1))}
		s.verdict = &engine.Verdict{Result: engine.Result{Splices: []edit.Splice{splice}}}
	}
	return s
}

// indentedLike respells the indents of lines that start a block, where they use
// spaces and the block's first line tabs, or the reverse. Any other lines stay as they are.
func indentedLike(first, lines string) string {
	ours, theirs := source.IndentOf(first), source.IndentOf(strings.TrimLeft(lines, "\n"))
	if ours == "" || theirs == "" || ours[0] == theirs[0] || strings.Trim(ours, ours[:1]) != "" {
		return lines
	}
	var out strings.Builder
	for line := range strings.Lines(lines) {
		indent := source.IndentOf(line)
		if strings.Trim(indent, theirs[:1]) != "" || len(indent)*len(ours)%len(theirs) != 0 {
			return lines
		}
		out.WriteString(strings.Repeat(ours[:1], len(indent)*len(ours)/len(theirs)) + line[len(indent):])
	}
	return out.String()
}

// placeAtEnd places a hunk of added lines that has no header. Only V4A says where that goes.
func (p *placer) placeAtEnd(h *hunk) finding {
	if p.Format != patchfmt.V4A && p.end() > 1 && (!p.holds(1, h.new) || p.end()-1 != h.newSize) {
		return finding{refusal: blindInsertion("no line number")}
	}
	if i := h.index - 1; i >= 0 && !h.AtEnd && !p.hunks[i].Changes() && !p.leadsToEnd(p.hunks[i], h) {
		return finding{refusal: blindInsertion(fmt.Sprintf("may be meant for the end of the file or to follow hunk %d", i+1))}
	}
	// If the patch is applied, the additions that follow this one in it follow it in the file too.
	done := p.end() - p.toAppend
	p.toAppend -= h.newSize
	for _, at := range []int{done, p.end() - h.newSize} {
		if !p.Force && p.holds(at, h.new) {
			return finding{spots: []spot{exactSpot(at, h.newSize, true)}}
		}
	}
	return finding{spots: []spot{exactSpot(p.end(), 0, false)}}
}

// leadsToEnd reports whether the file ends with a hunk of context, or with the block that it opens.
// Lines that are added at the margin may also follow the outermost block that it lies in.
func (p *placer) leadsToEnd(context, added *hunk) bool {
	if len(context.spots) == 0 {
		return false
	}
	s := context.spots[len(context.spots)-1]
	end, _ := engine.BlockEnd(p.engine, s.start)
	atMargin := source.Depth(strings.TrimLeft(added.new, "\r\n")) == 0
	for n := max(end, s.end); n < p.end(); n++ {
		if line := p.line(n); !source.IsEmpty(line) && (!atMargin || source.Depth(line) == 0 && !source.Ends(line)) {
			return false
		}
	}
	return true
}

// appends reports whether h is added lines with nothing to say where they go.
func (h *hunk) appends() bool {
	return h.oldSize == h.Spacing && h.OldLine == 0 && (h.AtEnd || len(h.Headers) == 0)
}

// searchAtEnd finds a hunk that must end with the file, but for blank lines.
func (p *placer) searchAtEnd(h *hunk) finding {
	last := p.end() - 1
	for last > 1 && source.IsEmpty(p.line(last)) {
		last--
	}
	found := p.searchIn(h, region{spans: []span{{max(last, 1), p.end()}}, loose: true, name: "at the end of the file"})
	if i := slices.IndexFunc(found.spots, func(s spot) bool { return s.end == p.end() }); i >= 0 {
		found.spots = found.spots[i : i+1]
	}
	if found.refusal != nil && len(found.spots) == 0 && found.refusal.Code == edit.NoMatch {
		found.refusal.Next = `Quote the last lines of the file, or leave out "*** End of File".`
	}
	return found
}

// isSiblingOf reports whether the added lines start at the level of line n, which opens a block, or above it.
func (p *placer) isSiblingOf(n int, added string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(added, "\r\n"), "\n")
	if level := p.lang.SectionLevel(p.line(n)); level > 0 {
		return p.lang.SectionLevel(first) > 0 && p.lang.SectionLevel(first) <= level
	}
	return !source.IsEmpty(first) && source.Depth(first) <= source.Depth(p.line(n)) && !source.ContinuesBlock(strings.TrimSpace(p.line(n)), strings.TrimSpace(first), strings.HasSuffix(p.line(n), "{"))
}
