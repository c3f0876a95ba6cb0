package ladder_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/seeded"
	"github.com/darn/darn/ladder"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line overrides.
	for name, value := range map[string]string{"rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var paths = []string{"a.go", "a.py", "a.ts", "a.md", "a.yaml", "a.sh", "a.rs", "a.c", "a.rb", "a", "a.tsx"}

func scraps(t *rapid.T, label string, least, most int) string {
	pieces := []string{"a", "b", "é", "x1", " ", "\t", "\n", "\n", "(", ")", "\"", ",", ";", "{", "}", "=", "\\"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), least, most).Draw(t, label), "")
}

func occurrences(text, old string) int {
	n := 0
	for i := range len(text) {
		if strings.HasPrefix(text[i:], old) {
			n++
		}
	}
	return n
}

func TestUniqueExactMatchIsAPlainReplace(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		old, updated := scraps(t, "old", 1, 8), scraps(t, "new", 0, 8)
		text := scraps(t, "head", 0, 20) + old + scraps(t, "tail", 0, 20)
		edited, _, refusal := resolve(rapid.SampledFrom(paths).Draw(t, "path"), text, edit.Edit{Old: old, New: updated}, ladder.Scope{})
		at := strings.Index(text, old)
		before := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
		bare := strings.NewReplacer(" ", "", "\t", "", "\n", "").Replace
		isMade := strings.Contains(text, updated) && len(updated) > len(old) || strings.Contains(bare(text), bare(updated)) && len(bare(updated)) > len(bare(old))
		if isMade || before != "" && strings.Trim(before, " \t") == "" && strings.Contains(updated, "\n") {
			t.Skip("lines that are added inside an indent take its depth, and an edit that is made already is not made again")
		}
		if occurrences(text, old) > 1 {
			if edited != text {
				t.Fatalf("wrote %q for an ambiguous match", edited)
			}
			return
		}
		// A first line that goes, so that a later one moves up, may take its indent with it.
		movesUp := strings.Trim(before, " \t") == "" && strings.Contains(old+"\n", "\n"+updated+"\n")
		if movesUp && refusal == nil && edited == text[:at-len(before)]+updated+text[at+len(old):] {
			return
		}
		if want := strings.Replace(text, old, updated, 1); edited != want || refusal != nil {
			t.Fatalf("got %q, %v; want %q", edited, refusal, want)
		}
	})
}

// A scene is a file of distinct lines with mixed endings, and a drifted edit of one of them.
type scene struct {
	path, head, tail string // head and tail are the file's bytes around the changed line
	line             string
	edit             edit.Edit
}

func drawScene(t *rapid.T) scene {
	n := rapid.IntRange(5, 12).Draw(t, "lines")
	target := rapid.IntRange(2, n-2).Draw(t, "target")
	unit, theirUnit := rapid.SampledFrom([]string{"\t", "  ", "    "}).Draw(t, "unit"), rapid.SampledFrom([]string{"\t", "  ", "    "}).Draw(t, "file unit")
	shift := rapid.IntRange(0, 2).Draw(t, "shift")
	s := scene{path: rapid.SampledFrom([]string{"a.go", "a.py", "a.ts", "a.rb", "a.c"}).Draw(t, "path")}
	depth := 0
	for i := range n {
		code := fmt.Sprintf("value%d = compute(\"it’s\", %d)", i, i)
		indent := strings.Repeat(theirUnit, depth+shift)
		line := indent + code + rapid.SampledFrom([]string{"\n", "\n", "\r\n", " \n", "\t\r\n"}).Draw(t, "ending")
		quoted := strings.Repeat(unit, depth) + strings.Replace(code, "’", "'", rapid.IntRange(0, 1).Draw(t, "straightened")) + "\n"
		updated := quoted
		switch {
		case i < target:
			s.head += line
		case i > target:
			s.tail += line
		default:
			s.line = line
			updated += fmt.Sprintf("%saudit(value%d, checked)\n", strings.Repeat(unit, depth), i)
		}
		if i >= target-2 && i <= target+rapid.IntRange(0, 1).Draw(t, "context below") {
			s.edit.Old, s.edit.New = s.edit.Old+quoted, s.edit.New+updated
		}
		depth = max(0, depth+rapid.IntRange(-1, 1).Draw(t, "step"))
	}
	return s
}

func TestNoByteOutsideTheChangeMoves(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		edited, _, refusal := resolve(s.path, s.head+s.line+s.tail, s.edit, ladder.Scope{})
		added, keptHead := strings.CutPrefix(edited, s.head+s.line)
		added, keptTail := strings.CutSuffix(added, s.tail)
		indent, _, _ := strings.Cut(s.line, "value")
		if refusal != nil || !keptHead || !keptTail || !strings.HasPrefix(added, indent+"audit(") || strings.HasSuffix(added, "\r\n") != strings.HasSuffix(s.line, "\r\n") {
			t.Fatalf("%q\nwith %+v\ngave %q, %v", s.head+s.line+s.tail, s.edit, edited, refusal)
		}
	})
}

func TestResendingNeverChangesTheFileAgain(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		once, _, _ := resolve(s.path, s.head+s.line+s.tail, s.edit, ladder.Scope{})
		if twice, result, refusal := resolve(s.path, once, s.edit, ladder.Scope{}); twice != once || !result.AlreadyApplied {
			t.Fatalf("%q\nwith %+v\ngave %q, %v", once, s.edit, twice, refusal)
		}
	})
}

func checkPair(t interface{ Fatalf(string, ...any) }, before, after string) {
	pair := ladder.ShortestPair(before, after)
	if before != "" && occurrences(before, pair.Old) != 1 || strings.Replace(before, pair.Old, pair.New, 1) != after {
		t.Fatalf("%q does not turn %q into %q", pair, before, after)
	}
}

func TestPairIsAPlainUniqueReplace(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		head, tail := scraps(t, "head", 0, 20), scraps(t, "tail", 0, 20)
		checkPair(t, head+scraps(t, "old", 0, 5)+tail, head+scraps(t, "new", 0, 5)+tail)
	})
}

func FuzzResolve(f *testing.F) {
	f.Add(uint8(0), "func f() {\r\n\tif a {\r\n\t\tb(`x\n y`)\r\n\t}\r\n}", "if a {\n  b(`x\n y`)\n}", "if a {\n  c()\n}")
	f.Add(uint8(1), "def f(a):\n    \"\"\"Doc.\"\"\"\n    # note\n    total = (\n        compute(a, 'b',)\n    )\n    return total\n",
		"def f(a):\n    total = compute(a, \"b\")\n    return total", "def f(a):\n    total = compute(a, \"c\")\n    return total")
	f.Add(uint8(2), "// one two\n// three\nlet a = `${b} c`;\nlet r = /['\"]/;\n", "// one\n// two three\nlet a = `${b} c`", "1→x\n2→y")
	f.Add(uint8(3), "# Title\n\nIt’s wrapped\nhere.\n```\ncode\n```\n", `It's wrapped here.\n`, "It is.")
	f.Add(uint8(4), "run: |\n  a\n   b\nkey: 1\n", "a\n b", "a\n c")
	f.Add(uint8(5), "cat <<EOF\n a\nEOF\n\xe9", "  cat <<EOF\n a\nEOF\né", "")
	f.Add(uint8(0), "// Sum adds.\nfunc Sum(values []int) int {\n\ttotal := startingValue(1)\n\tfinish(total, values)\n\treturn total\n}\n",
		"// Adds.\nfunc Sum(values []int) int {\n\ttotal := startingValue(2)\n\tfinish(total, values)\n\treturn total\n",
		"// Adds.\nfunc Sum(values []int) int {\n\ttotal := startingValue(2)\n\tfinish(total, values)\n\treturn -total\n")
	f.Fuzz(func(t *testing.T, kind uint8, text, old, updated string) {
		e := edit.Edit{Old: old, New: updated, ReplaceAll: kind > 200}
		edited, result, refusal := resolve(paths[int(kind)%len(paths)], text, e, ladder.Scope{WholeLines: kind > 150 && kind < 220})
		if refusal != nil {
			if refusal.Message == "" || len(refusal.Candidates) > 5 {
				t.Fatalf("%+v", refusal)
			}
			return
		}
		if len(result.Matches) == 0 || result.AlreadyApplied != (len(result.Splices) == 0) {
			t.Fatalf("%+v", result)
		}
		if !strings.Contains(text+edited, "\r") {
			checkPair(t, text, edited)
		}
	})
}
