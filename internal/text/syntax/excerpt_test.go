package syntax

import (
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var tree = flag.String("tree", "", "a folder of real code, to check and to damage")

// A tally counts valid changes, and those among them that an excerpt was enough for.
type tally struct{ changes, valid, short int }

// damage changes before at random, and fails if an excerpt passes a change that a parse of the whole file does not.
func (n *tally) damage(t *testing.T, path, before string, rounds int) {
	t.Helper()
	pieces := []string{
		"", "", "\n", " ", "\t", "x", "{", "}", "(", ")", "`", "`x`", "${", `"`, "'", `"""`, `""" + """`, "/", "/*", "*/", "*/ x /*", "//", "#", "\\", ";", ",", ":", "@",
		"\r", "\n}\nclass N {\n", "\n}\nfunction n() {\n", "\nelse {}\n", "\nelse:\n", "\nclass N:\n", "\n#endif\n", "\n#else\n", "return", "class", "while",
	}
	lines := strings.SplitAfter(before, "\n")
	r := rand.New(rand.NewPCG(1, uint64(len(before))))
	for range rounds {
		at, piece := r.IntN(len(before)+1), pieces[r.IntN(len(pieces))]
		end := min(len(before), at+r.IntN(2)*r.IntN(30))
		if r.IntN(2) == 0 { // a line of the file goes in before another, or in its place
			at, piece = strings.LastIndexByte(before[:at], '\n')+1, lines[r.IntN(len(lines))]
			end = []int{at, skipPast(before, at, "\n")}[r.IntN(2)]
		}
		after := before[:at] + piece + before[end:]
		lang := detect(path, before)
		whole, short := lang.checkWhole(before, after), lang.passesInExcerpt(compare(before, after))
		if n.changes++; whole.Problem == nil {
			n.valid++
		}
		if short {
			if n.short++; whole.Problem != nil {
				t.Errorf("%s: the excerpt passes %v, after %q became %q at line %d", path, *whole.Problem, before[at:end], piece, lineAt(before, at))
			}
		}
	}
}

// TestExcerptsAgreeWithTheWholeFile uses texts in which strings, comments and unindented blocks look like statements.
func TestExcerptsAgreeWithTheWholeFile(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/lookalikes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		if detect(f.Name, "").skim == nil {
			continue // without cgo
		}
		if found := Problems(f.Name, string(f.Data)); found != nil {
			t.Fatalf("%s must parse: %v", f.Name, found)
		}
		var n tally
		if n.damage(t, f.Name, strings.Repeat(string(f.Data), 5), 5**damages); n.short < n.valid/4 {
			t.Errorf("%s: an excerpt served only %d of %d valid changes", f.Name, n.short, n.valid)
		}
	}
}

// TestRealCode reports the false errors in a tree of valid code, and compares excerpts with whole files.
func TestRealCode(t *testing.T) {
	if *tree == "" {
		t.Skip("give -tree")
	}
	files, faulted, tallies := map[string]int{}, map[string]int{}, map[string]*tally{}
	err := filepath.WalkDir(*tree, func(path string, _ fs.DirEntry, err error) error {
		lang := detect(path, "")
		if err != nil || lang.checkers == nil {
			return err
		}
		data, _ := os.ReadFile(path)
		if files[lang.name]++; tallies[lang.name] == nil {
			tallies[lang.name] = &tally{}
		}
		if found := Problems(path, string(data)); found != nil {
			faulted[lang.name]++
			t.Logf("%s: %v", path, found[0])
		} else if lang.skim != nil {
			tallies[lang.name].damage(t, path, string(data), *damages)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, n := range files {
		t.Logf("%s: errors in %d of %d files; %+v", name, faulted[name], n, *tallies[name])
	}
}
