package passage

import "github.com/darn/darn/internal/text/syntax"

// InAnotherFunction reports whether line n is in another function than line wasAt of an earlier
// version. One that has a new name is the same only if it stands in the old one's place.
func (t *Text) InAnotherFunction(n int, was *Text, wasAt int) bool {
	old, now := was.functionAt(wasAt), t.functionAt(n)
	if old == nil || now == nil || old.Name == now.Name {
		return false
	}
	oldNames, newNames := was.names(), t.names()
	return newNames[old.Name] || oldNames[now.Name] || was.keptAbove(old, newNames) != t.keptAbove(now, oldNames)
}

// functionAt returns the innermost function that holds line n, or nil.
func (t *Text) functionAt(n int) (found *syntax.Symbol) {
	symbols, _ := t.outline()
	for i := range symbols {
		if s := &symbols[i]; s.Line <= n && n <= s.EndLine && (s.Kind == "function" || s.Kind == "method") {
			found = s
		}
	}
	return found
}

func (t *Text) names() map[string]bool {
	names := map[string]bool{}
	for _, s := range t.symbols {
		names[s.Name] = true
	}
	return names
}

// keptAbove returns the name of the nearest symbol above s that the other version has too.
func (t *Text) keptAbove(s *syntax.Symbol, other map[string]bool) (name string) {
	for _, o := range t.symbols {
		if o.Start < s.Start && other[o.Name] {
			name = o.Name
		}
	}
	return name
}
