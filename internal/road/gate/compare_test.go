package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/measure/seeded"
)

// lint reports each line that holds "bad", always in the same words.
func lint(text string) []Finding {
	var found []Finding
	for i, line := range strings.Split(text, "\n") {
		if strings.Contains(line, "bad") {
			found = append(found, Finding{Path: "f", Line: i + 1, Message: "is bad"})
		}
	}
	return found
}

func linesOf(findings []Finding, picked []int) []int {
	var lines []int
	for _, i := range picked {
		lines = append(lines, findings[i].Line)
	}
	return lines
}

func TestCompareFollowsLines(t *testing.T) {
	for _, c := range []struct {
		name, before, after  string
		introduced, resolved []int
	}{
		{"shifted", "a bad1 b", "x y a bad1 b", nil, nil},
		{"a twin above", "a bad1 b", "bad2 a bad1 b", []int{1}, nil},
		{"a copy", "a bad1 b c", "a bad1 b bad1 c", []int{4}, nil},
		{"rewritten in place", "a bad1 b", "x a bad2 b", nil, nil},
		{"moved", "bad1 a b c d", "a b c bad1 d", nil, nil},
		{"fixed", "a bad1 b bad2 c", "a ok b bad2 c", nil, []int{2}},
		{"fixed here, broken there", "a bad1 b c d", "a b c bad2 d", []int{4}, []int{2}},
	} {
		change := Change{Path: "f", Before: strings.ReplaceAll(c.before, " ", "\n"), After: strings.ReplaceAll(c.after, " ", "\n")}
		before, after := lint(change.Before), lint(change.After)
		introduced, resolved := Compare(before, after, []Change{change})
		if !slices.Equal(linesOf(after, introduced), c.introduced) || !slices.Equal(linesOf(before, resolved), c.resolved) {
			t.Errorf("%s: introduced %v, resolved %v", c.name, linesOf(after, introduced), linesOf(before, resolved))
		}
	}
}

func TestCompareMessages(t *testing.T) {
	moved := []Change{{Path: "g", From: "f", Before: "a\nb\n", After: "a\nb\nc\n"}}
	for _, c := range []struct {
		before, after Finding
		same          bool
	}{
		{Finding{"f", 1, 1, "x"}, Finding{"g", 1, 9, "x"}, true},
		{Finding{"f", 2, 0, "unexpected end"}, Finding{"g", 3, 0, "unexpected end"}, true},
		{Finding{"o", 1, 0, "also declared at f:3:1"}, Finding{"o", 1, 0, "also declared at f:9:1"}, true},
		{Finding{Message: "FAIL pkg 0.31s"}, Finding{Message: "FAIL pkg 1.2s"}, true},
		{Finding{Message: "3:TODO"}, Finding{Message: "8:TODO"}, true},
		{Finding{Message: "001.sql is broken"}, Finding{Message: "002.sql is broken"}, false},
		{Finding{"o", 1, 0, "want 3"}, Finding{"o", 1, 0, "want 4"}, false},
		{Finding{"o", 1, 0, "x"}, Finding{"o", 2, 0, "x"}, false},
	} {
		introduced, resolved := Compare([]Finding{c.before}, []Finding{c.after}, moved)
		if (len(introduced) == 0) != c.same || len(introduced) != len(resolved) {
			t.Errorf("%v, %v: introduced %v, resolved %v", c.before, c.after, introduced, resolved)
		}
	}
}

func TestCompareFindsExactlyTheInsertedErrors(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var before, after []string
		var want []int
		for i, kind := range rapid.SliceOfN(rapid.SampledFrom([]string{"ok", "bad", "+ok", "+bad", "-ok"}), 0, 40).Draw(t, "lines") {
			line := fmt.Sprint(kind, i, "\n")
			if kind[0] != '+' {
				before = append(before, line)
			}
			if kind[0] != '-' {
				after = append(after, line)
			}
			if kind == "+bad" {
				want = append(want, len(after))
			}
		}
		c := Change{Path: "f", Before: strings.Join(before, ""), After: strings.Join(after, "")}
		found := lint(c.After)
		introduced, resolved := Compare(lint(c.Before), found, []Change{c})
		if got := linesOf(found, introduced); !slices.Equal(got, want) || len(resolved) > 0 {
			t.Fatalf("introduced %v, want %v; resolved %v", got, want, resolved)
		}
	})
}
