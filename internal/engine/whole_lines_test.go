package engine

import (
	"testing"

	"github.com/darn/darn/edit"
)

func TestLeadingBlankOfWholeLinesIsNeverTheEndOfTheLineAbove(t *testing.T) {
	for _, c := range []struct{ text, old, updated, want string }{
		{"first()\nsecond()\n", "\nsecond()\n", "second()\n", "first()\nsecond()\n"},
		{"first()\nsecond()\n", "\nsecond()\n", "third()\n", "first()\nthird()\n"},
		{"first()\nsecond()\n", "\nsecond()\n", "\nthird()\n", "first()\nthird()\n"},
		{"first()\nsecond()\nthird()\n", "\nsecond()\n", "", "first()\nthird()\n"},
		{"a()\n\nsecond()\n", "\n\nsecond()\n", "\nsecond()\n", "a()\n\nsecond()\n"},
		{"a()\n\n\tsecond()\n", "\n  second()\n", "  second()\n", "a()\n\tsecond()\n"},
		{"a()\n\n\tsecond()\n", "\n  second()\n", "  added()\n\n  second()\n", "a()\n\tadded()\n\n\tsecond()\n"},
		{"a()\n\n\tsecond()\n", "\n  second()\n", "\n  added()\n  second()\n", "a()\n\n\tadded()\n\tsecond()\n"},
		{"first()\nsecond()\n", "first()\n\n", "third()\n", "third()\nsecond()\n"},
	} {
		result, err := Resolve(NewText("f.txt", c.text), Change{Edit: edit.Edit{Old: c.old, New: c.updated}, Scope: Scope{WholeLines: true}}, nil)
		if err != nil {
			t.Errorf("%q: %v", c, err)
			continue
		}
		if got, err := edit.Apply(c.text, result.Splices); err != nil || got != c.want {
			t.Errorf("%q: got %q, %v", c, got, err)
		}
	}
}
