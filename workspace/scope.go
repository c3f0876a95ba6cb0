package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/txn"
)

// scope turns e.Within and e.Anchor, of which at least one is set, into lines of f.
func (w *Workspace) scope(ctx context.Context, f *txn.File, e edit.Edit) (ladder.Scope, error) {
	scope := ladder.Scope{FirstLine: 1, LastLine: textfile.CountLines(f.Text)}
	if e.Within != "" {
		s, err := symbolToSearch(f, e)
		if err != nil {
			return ladder.Scope{}, err
		}
		scope.FirstLine, scope.LastLine = s.StartLine, s.EndLine
	}
	if e.Anchor != "" {
		place, err := w.anchorIn(ctx, f, e.Anchor)
		if err != nil {
			return ladder.Scope{}, err
		}
		scope.FirstLine, scope.LastLine = max(scope.FirstLine, place.StartLine), min(scope.LastLine, place.EndLine)
		if scope.FirstLine > scope.LastLine {
			return ladder.Scope{}, edit.Refuse(edit.NoMatch, "anchor %s is at lines %d-%d, outside %s", e.Anchor, place.StartLine, place.EndLine, e.Within)
		}
	}
	return scope, nil
}

// symbolToSearch returns the symbol that e.Within names. A scope is whole
// lines, so where the symbol shares one with a neighbor, as in minified JSON,
// the old text must stand in the symbol exactly, and nowhere else on its lines.
func symbolToSearch(f *txn.File, e edit.Edit) (syntax.Symbol, error) {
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

// maxNamedBytes keeps a refusal quick: a larger file is not parsed just to name candidates.
const maxNamedBytes = 1 << 20

// nameCandidates gives each candidate of r, which are lines of f, its enclosing symbol.
func (w *Workspace) nameCandidates(f *txn.File, r *edit.Refusal) {
	if len(r.Candidates) == 0 || r.Candidates[0].Symbol != "" || len(f.Text) > maxNamedBytes {
		return
	}
	symbols, _ := syntax.Outline(f.Path, f.Text) // a file without an outline has no names to give
	for i, c := range r.Candidates {
		r.Candidates[i].Symbol = syntax.Around(symbols, c.StartLine, c.EndLine)
	}
}
