package engine

import (
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// exact returns the places that hold the old text byte for byte.
func (s *search) exact() []place {
	var found []place
	text, seen := s.t.lf, 0
	for at := range s.t.plain.all(s.old, s.scope, maxPlaces, s.t.busy()) {
		seen++
		end := at + len(s.old)
		if !s.wholeLines || (at == 0 || text[at-1] == '\n') && (end == len(text) || text[end-1] == '\n' || text[end] == '\n') {
			if found = append(found, place{span: span{at, end}}); len(found) == s.room() {
				break
			}
		}
	}
	s.crowded = seen == maxPlaces || len(found) == s.room()
	return found
}

// replace returns the splices for an exact match. Where line endings may be
// mixed, they leave out the lines that the edit keeps.
func (s *search) replace(p place) []edit.Splice {
	whole, changes := trimmedSplice(s.t.lf, p.span, s.updated)
	if !changes {
		return nil
	}
	removed := s.t.lf[whole.Start:whole.End]
	if len(s.t.raw) == len(s.t.lf) && !s.t.loneCR || !strings.Contains(removed, "\n") || !strings.Contains(whole.Text, "\n") {
		return []edit.Splice{whole}
	}
	out := splicer{text: s.t.lf, at: p.start}
	oldLines, newLines := strings.SplitAfter(s.old, "\n"), strings.SplitAfter(s.updated, "\n")
	at, line := p.start, 0
	pass := func(to int) {
		for ; line < to; line++ {
			at += len(oldLines[line])
		}
	}
	for _, h := range differences(oldLines, newLines) {
		pass(h.a.start)
		out.at = at
		for i := h.b.start; i < h.b.end; i++ {
			out.add(newLines[i])
			// Line for line while both last, so that each keeps its own ending.
			if line < h.a.end-1 && i < h.b.end-1 {
				pass(line + 1)
				out.flush(at)
			}
		}
		pass(h.a.end)
		out.flush(at)
	}
	return out.splices
}

// shallowWarning warns of an exact match that starts inside an indent and adds lines left of it.
func (s *search) shallowWarning(p place) []string {
	if p.reading != nil || !strings.Contains(s.updated, "\n") || !source.StartsLine(s.t.lf, p.start) {
		return nil
	}
	cut := source.LastLine(s.t.lf[:p.start])
	if cut == "" || s.old[0] == '\n' {
		return nil
	}
	depth := source.Width(cut + source.IndentOf(s.old))
	if shallowest(s.updated, depth) >= shallowest(s.old, depth) {
		return nil
	}
	return []string{fmt.Sprintf("old_string starts inside the indent of line %d, and added lines are shallower than that line: check their indentation", s.t.lineAt(p.start)+1)}
}

// shallowest returns the least depth of the lines after the first, up to the given one.
func shallowest(text string, depth int) int {
	for _, line := range strings.Split(text, "\n")[1:] {
		if source.Trim(line) != "" {
			depth = min(depth, source.Width(source.IndentOf(line)))
		}
	}
	return depth
}
