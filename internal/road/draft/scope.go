package draft

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// Scope returns the lines of f to which e's Within and Anchor limit the search.
func (d *Draft) Scope(f *File, e edit.Edit) (scope engine.Scope, err error) {
	switch {
	case e.Within == "" && e.Anchor == "":
	case d.opts.Scope != nil:
		scope, err = d.opts.Scope(f, e)
	default:
		scope, err = d.scope(f, e)
	}
	return scope, refuse.At(f.Path, err)
}

func (d *Draft) scope(f *File, e edit.Edit) (engine.Scope, error) {
	scope := engine.Scope{FirstLine: 1, LastLine: textfile.CountLines(f.Text)}
	if e.Within != "" {
		s, err := symbolToSearch(f, e)
		if err != nil {
			return engine.Scope{}, err
		}
		scope.FirstLine, scope.LastLine = s.StartLine, s.EndLine
	}
	if e.Anchor != "" {
		place, err := d.past().Anchor(f, e.Anchor)
		if err != nil {
			return engine.Scope{}, err
		}
		scope.FirstLine, scope.LastLine = max(scope.FirstLine, place.StartLine), min(scope.LastLine, place.EndLine)
		if scope.FirstLine > scope.LastLine {
			return engine.Scope{}, edit.Refuse(edit.NoMatch, "anchor %s is at lines %d-%d, outside %s", e.Anchor, place.StartLine, place.EndLine, e.Within)
		}
	}
	return scope, nil
}

// symbolToSearch returns the symbol that e.Within names. A scope is whole
// lines, so where the symbol shares one with a neighbor, as in minified JSON,
// the old text must stand in the symbol exactly, and nowhere else on its lines.
func symbolToSearch(f *File, e edit.Edit) (syntax.Symbol, error) {
	symbols, err := syntax.Outline(f.Path, f.Text)
	if err != nil {
		return syntax.Symbol{}, err
	}
	s, err := syntax.Lookup(symbols, e.Within, f.Text)
	if err != nil {
		return s, err
	}
	neighbor := slices.IndexFunc(symbols, func(other syntax.Symbol) bool {
		return other.End <= s.Start && other.EndLine == s.StartLine || other.Start >= s.End && other.StartLine == s.EndLine
	})
	if neighbor < 0 {
		return s, nil
	}
	start, end := textfile.LineSpan(f.Text, s.StartLine, s.EndLine)
	count := func(text string) int { return strings.Count(textfile.ToLF(text), textfile.ToLF(e.Old)) }
	if inside := count(f.Text[s.Start:s.End]); inside > 0 && inside == count(f.Text[start:end]) {
		return s, nil
	}
	r := edit.Refuse(edit.Ambiguous, "%s shares a line with %s, and old_string is not in it alone", s.Name, symbols[neighbor].Name)
	r.Next = "Quote the symbol's text exactly and with its name, or narrow with before and after instead of within."
	return s, r
}
