package engine

import (
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// replace returns the splices for an exact match. Where line endings may be
// mixed, they leave out the lines that the edit keeps.
func (s *search) replace(p place, updated string) []edit.Splice {
	whole, changes := trimmedSplice(s.t.lf, p.span, updated)
	if !changes {
		return nil
	}
	removed := s.t.lf[whole.Start:whole.End]
	if len(s.t.raw) == len(s.t.lf) && !s.t.loneCR || !strings.Contains(removed, "\n") || !strings.Contains(whole.Text, "\n") {
		return []edit.Splice{whole}
	}
	out := splicer{text: s.t.lf, at: p.start}
	oldLines, newLines := strings.SplitAfter(p.of(s.t.lf), "\n"), strings.SplitAfter(updated, "\n")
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

// asMeant returns the new text for an exact match. That is the text as it was
// sent, unless its literal reading cannot be what was meant; then p says so.
func (s *search) asMeant(p *place) (string, objection) {
	updated := s.updated
	if s.edit.Force {
		return updated, ""
	}
	if decoded := s.t.withRealBreaks(*p, s.old, updated); decoded != updated && s.maxRung >= edit.Canon {
		updated, p.forgave = decoded, p.forgave|forgaveEscapes
	}
	if !strings.Contains(s.old, "\n") && !strings.Contains(updated, "\n") || !s.t.startsInIndent(*p, s.old) {
		return updated, ""
	}
	deepened, why, takesIndent := updated, objection(""), removesFirstLine(s.old, updated)
	if !takesIndent {
		deepened, why = s.t.atDepthOf(*p, s.old, updated)
	}
	switch {
	case deepened == updated && why == "" && !takesIndent:
	case s.maxRung < edit.Indent:
		s.warnings = append(s.warnings[:min(len(s.warnings), maxCandidates)], s.say("old_string starts inside the indent of line %d, and the lines after it may be at another depth than was meant: check their indentation", s.t.lineAt(p.start)+1))
	default:
		// Neither a blank line nor the one that moves up gets the indent.
		if p.forgave |= forgaveIndent; takesIndent || strings.HasPrefix(deepened, "\n") {
			p.start = s.t.line(s.t.lineAt(p.start)).start
		}
		return deepened, why
	}
	return updated, ""
}

// withRealBreaks decodes a new text of one line that has \n outside any string, where code can have no such thing.
func (t *Text) withRealBreaks(p place, old, updated string) string {
	if !t.codeHasNoEscapes() || !mayEscapeBreaks(old, updated) {
		return updated
	}
	preceding := t.preceding(p.start)
	if text := preceding + updated + t.following(p.end); !isInCode(text, source.Lex(t.lang, text), len(preceding)+strings.Index(updated, `\n`)) {
		return updated
	}
	return unescape(updated, escaping{letters: "nt", sparesStrings: true})
}

// mayEscapeBreaks says whether only the new text has \n, and has no real line break.
func mayEscapeBreaks(old, updated string) bool {
	return strings.Contains(updated, `\n`) && !strings.Contains(old, `\n`) && !strings.Contains(source.Trim(updated), "\n")
}
