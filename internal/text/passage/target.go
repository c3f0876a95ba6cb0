package passage

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/syntax"
)

// A Target is the lines First to Last of a text. With Last one less than First, it is the seam above First.
type Target struct {
	First, Last int
	// Symbol is set if the lines were named by it. The blank lines around them are then looked after.
	Symbol *syntax.Symbol
}

func (t *Text) outline() ([]syntax.Symbol, error) {
	if !t.outlined {
		t.symbols, t.noSymbol = syntax.Outline(t.path, t.raw)
		t.outlined = true
	}
	return t.symbols, t.noSymbol
}

// Symbol returns the lines of the named symbol, which must have them to itself.
func (t *Text) Symbol(name string) (Target, error) {
	symbols, err := t.outline()
	if err != nil {
		return Target{}, err
	}
	s, err := syntax.Lookup(symbols, name, t.raw)
	if err != nil {
		return Target{}, err
	}
	target := Target{s.StartLine, s.EndLine, &s}
	start, _ := t.Span(s.StartLine, s.StartLine)
	lastStart, _ := t.Span(s.EndLine, s.EndLine)
	codeEnd := lastStart + len(t.indent(s.EndLine)) + len(t.bare(s.EndLine))
	twin := func(o syntax.Symbol) bool { return o.Name != s.Name && o.Depth == s.Depth && o.End == s.End }
	// An item of a YAML sequence starts at its dash, but the first key of that item does not.
	lead := strings.Trim(t.raw[start:s.Start], " \t")
	if lead != "" && (lead != "-" || s.Kind != "item") || strings.Trim(t.raw[s.End:max(s.End, codeEnd)], ",; \t") != "" || slices.ContainsFunc(symbols, twin) {
		r := edit.Refuse(edit.Ambiguous, "%s shares a line with other code, so its name does not say what is to change", s.Name)
		r.Next, r.Line = "Quote the text as old_string, or give start_line and end_line.", s.StartLine
		return target, r
	}
	return target, nil
}

// Parses reports whether the text has no syntax error that this build can find.
func (t *Text) Parses() bool {
	if !t.parsed {
		t.problems, t.parsed = syntax.Problems(t.path, t.raw), true
	}
	return len(t.problems) == 0
}

// Sound refuses a symbol whose end is in doubt, because the text does not parse there.
func (t *Text) Sound(target Target) error {
	if t.Parses() {
		return nil
	}
	end := t.Len() + 2
	if i := slices.IndexFunc(t.symbols, func(s syntax.Symbol) bool { return s.StartLine > target.Last }); i >= 0 {
		end = t.symbols[i].StartLine
	}
	for _, p := range t.problems {
		if target.First <= p.Line && p.Line < end {
			r := edit.Refuse(edit.Ambiguous, "where %s ends is not certain, as line %d does not parse: %s", target.Symbol.Name, p.Line, p.Message)
			r.Next, r.Line = "Give start_line and end_line, or quote old_string.", p.Line
			return r
		}
	}
	return nil
}

// Whole adds to a symbol the comments that end its body, which an outline leaves out where no bracket closes it.
func (t *Text) Whole(target Target) Target {
	for n := target.Last; target.Symbol != nil; target.Last = n {
		if n = t.next(n+1, 1); n > t.Len() || t.bare(n) != "" || t.depth(n) <= t.depth(target.First) {
			break
		}
	}
	return target
}

// Start returns the seam at the start of the text, which is below a "#!" line unless the block has one.
func (t *Text) Start(b Block) Target {
	if isShebang(t.line(1)) && !isShebang(b.line(1)) {
		return Target{First: 2, Last: 1}
	}
	return Target{First: 1}
}

func isShebang(line string) bool {
	return strings.HasPrefix(line, "#!") && !strings.HasPrefix(line, "#![")
}

// End returns the seam at the end of the text.
func (t *Text) End() Target { return Target{First: t.Len() + 1, Last: t.Len()} }

// tall says that blank lines are expected around a symbol.
func tall(s *syntax.Symbol) bool {
	switch s.Kind {
	case "key", "item", "field", "declaration":
		return false
	case "function", "method", "class", "heading":
		return true
	}
	return s.EndLine > s.Line
}
