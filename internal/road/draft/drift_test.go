package draft_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// A line is known by its address, so the oracle follows it through any drift without reading it.
type line struct{ text string }

// A function is its head and its body. A module has two blank lines between its functions.
type (
	function []*line
	module   []function
)

func (m module) lines() (all []*line) {
	for i, f := range m {
		if i > 0 {
			all = append(all, &line{}, &line{})
		}
		all = append(all, f...)
	}
	return all
}

func (m module) String() string {
	var text strings.Builder
	for _, l := range m.lines() {
		text.WriteString(l.text + "\n")
	}
	return text.String()
}

func (m module) clone() module {
	m = slices.Clone(m)
	for i := range m {
		m[i] = slices.Clone(m[i])
	}
	return m
}

// find returns where the lines stand together, or -1.
func (m module) find(lines []*line) (f, at int) {
	for f := range m {
		if at := slices.Index(m[f], lines[0]); at >= 0 && at+len(lines) <= len(m[f]) && slices.Equal(m[f][at:at+len(lines)], lines) {
			return f, at
		}
	}
	return -1, 0
}

type author struct {
	*rand.Rand
	made int
}

func (a *author) fresh(format string) *line {
	a.made++
	return &line{fmt.Sprintf(format, a.made)}
}

// function has many lines that others have too, but none twice itself: nothing tells which of those was removed.
func (a *author) function() function {
	f := function{a.fresh("def f%d(job):")}
	common := []string{"    job.start()", "    log(job)", "    job.wait()", "    count += 1", "    pass"}
	for _, i := range a.Perm(len(common))[:2+a.IntN(3)] {
		if f = append(f, &line{common[i]}); a.IntN(3) == 0 {
			f = append(f, a.fresh("    step(%d)"))
		}
	}
	return f
}

// drift makes one change that someone else might.
func (a *author) drift(m module) module {
	i := a.IntN(len(m))
	f, at := m[i], 1+a.IntN(len(m[i])-1)
	switch a.IntN(7) {
	case 0:
		return slices.Insert(m, i, a.function())
	case 1:
		twin := function{a.fresh("def f%d(job):")}
		for _, l := range f[1:] {
			// With a line that only the original has, and that gone later, it would be the original renamed.
			if !strings.ContainsAny(strings.TrimSuffix(l.text, "+= 1"), "0123456789") {
				twin = append(twin, &line{l.text})
			}
		}
		if len(twin) > 1 {
			return slices.Insert(m, a.IntN(len(m)+1), twin)
		}
	case 2:
		return slices.Delete(m, i, i+1)
	case 3:
		m = slices.Delete(m, i, i+1)
		return slices.Insert(m, a.IntN(len(m)+1), f)
	case 4:
		m[i] = slices.Insert(f, at, a.fresh("    theirs(%d)"))
	case 5:
		f[at] = a.fresh("    changed(%d)")
	case 6:
		if len(f) > 2 {
			m[i] = slices.Delete(f, at, at+1)
		}
	}
	return m
}

// edit returns an edit of function f of the version that was read, and what makes it in the
// present version. That returns nil if the edit must be refused.
func (a *author) edit(read module, f, other function) (edit.Edit, func(module) module) {
	first := 1 + a.IntN(len(f)-1)
	lines, mine := f[first:first+1+a.IntN(min(3, len(f)-first))], a.fresh("    mine(%d)")
	start := 1 + slices.Index(read.lines(), lines[0])
	byLines := edit.Edit{StartLine: start, EndLine: start + len(lines) - 1, New: mine.text[4*a.IntN(2):]}
	inPlace := func(change func(f function, at int) function) func(module) module {
		return func(m module) module {
			i, at := m.find(lines)
			if i < 0 {
				return nil
			}
			m[i] = change(m[i], at)
			return m
		}
	}
	name := func(f function) string { return strings.TrimSuffix(f[0].text[len("def "):], "(job):") }
	switch a.IntN(6) {
	case 0:
		return byLines, inPlace(func(f function, at int) function { return slices.Replace(f, at, at+len(lines), mine) })
	case 1:
		byLines.At = edit.AtBefore
		return byLines, inPlace(func(f function, at int) function { return slices.Insert(f, at, mine) })
	case 2:
		byLines.At = edit.AtAfter
		return byLines, inPlace(func(f function, at int) function { return slices.Insert(f, at+len(lines), mine) })
	case 3:
		byLines.New = ""
		return byLines, inPlace(func(f function, at int) function { return slices.Delete(f, at, at+len(lines)) })
	case 4:
		return edit.Edit{Symbol: name(f), New: f[0].text + "\n" + mine.text}, func(m module) module {
			if i, _ := m.find(f); i >= 0 && len(m[i]) == len(f) {
				m[i] = function{f[0], mine}
				return m
			}
			return nil
		}
	}
	return edit.Edit{Symbol: name(other), At: edit.AtAfter, From: &edit.Source{Symbol: name(f), Cut: true}}, func(m module) module {
		from, _ := m.find(f[:1])
		if to, _ := m.find(other[:1]); from < 0 || to < 0 {
			return nil
		}
		moved := m[from]
		m = slices.Delete(m, from, from+1)
		to, _ := m.find(other[:1])
		return slices.Insert(m, to+1, moved)
	}
}

func TestEditsByReferenceUnderDriftAreRightOrRefused(t *testing.T) {
	const rounds = 1000
	kinds := []string{"LF", "CRLF", "BOM", "unended", "UTF-16"}
	possible, written := 0, 0
	for seed := range uint64(rounds) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 15))}
		var read module
		for range 7 {
			read = append(read, a.function())
		}
		now := read.clone()
		for range a.IntN(5) {
			now = a.drift(now)
		}
		var edits []edit.Edit
		want, order := now.clone(), a.Perm(len(read))
		for _, i := range order[:1+a.IntN(3)] {
			e, made := a.edit(read, read[i], read[order[len(order)-1]])
			if edits = append(edits, e); want != nil {
				want = made(want)
			}
		}
		if slices.ContainsFunc(want, func(f function) bool { return len(f) == 1 }) {
			want = nil // a function without a body does not parse
		}
		save := savings[kinds[seed%uint64(len(kinds))]]
		got, err := apply(map[string]string{"a.py": save(now.String())}, map[string]string{"a.py": read.String()}, []edit.Op{{Path: "a.py", Edits: edits}})
		if err == nil && (want == nil || got["a.py"] != save(want.String())) || err != nil && len(edit.Refusals(err)) == 0 {
			t.Fatalf("seed %d: %+v gave %v\nread:\n%s\nnow:\n%s\ngot:\n%s\nwant:\n%s", seed, edits, err, read, now, got["a.py"], want)
		}
		if want != nil {
			possible++
		}
		if err == nil {
			written++
		}
	}
	t.Logf("of %d requests, %d could be made and %d were", rounds, possible, written)
	if written*10 < possible*9 {
		t.Error("more than a tenth of those that could be made were refused")
	}
}

func TestLastLineOfABlockIsNotFollowedIntoANewBlockBelowIt(t *testing.T) {
	const read = "def a():\n    one()\n    pass\n    n += 1\n\n\ndef b():\n    pass\n    n += 1\n"
	now := strings.NewReplacer("one()\n", "one()\n    two()\n", "def b", "def c():\n    n += 1\n\n\ndef b").Replace(read)
	got, err := apply(map[string]string{"a.py": now}, map[string]string{"a.py": read}, []edit.Op{{Path: "a.py", Edits: []edit.Edit{{StartLine: 4, New: "n += 2"}}}})
	if err == nil && got["a.py"] != strings.Replace(now, "+= 1", "+= 2", 1) {
		t.Errorf("the file became:\n%s", got["a.py"])
	}
}

func TestLinesFollowARenamedFunctionButNotItsCopy(t *testing.T) {
	const body, z = "():\n    x = 1\n    return x\n\n\n", "def z():\n    pass\n\n\n"
	for now, follows := range map[string]bool{
		"def b" + body + z: true,
		z + "def a" + body: true,
		z + "def b" + body: false,
		"def a():\n    return 2\n\n\ndef b" + body + z: false,
	} {
		got, err := apply(map[string]string{"a.py": now}, map[string]string{"a.py": "def a" + body + z}, []edit.Op{{Path: "a.py", Edits: []edit.Edit{{StartLine: 2}}}})
		if follows && got["a.py"] != strings.Replace(now, "    x = 1\n", "", 1) || !follows && (err == nil || edit.Refusals(err)[0].Code != edit.Stale) {
			t.Errorf("%q became %q: %v", now, got["a.py"], err)
		}
	}
}
