package draft_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
)

// shapes has, by a file's name, its head, the form of its symbols, what parts them, and its tail.
var shapes = map[string][4]string{
	"a.py":   {"import os\n\n\n", "def %s(x):\n    return %d", "\n\n\n", "\n"},
	"a.go":   {"package a\n\n", "// Doc.\nfunc %s() int {\n\treturn %d\n}", "\n\n", "\n"},
	"a.md":   {"Intro.\n\n", "## %s\n\nText %d.", "\n\n", "\n"},
	"a.json": {"{\n", `  "%s": %d`, ",\n", "\n}\n"},
}

func fileOf(path string, symbols int) string {
	shape, parts := shapes[path], make([]string, symbols)
	for i := range parts {
		parts[i] = fmt.Sprintf(shape[1], fmt.Sprintf("s%dx", i), i)
	}
	return shape[0] + strings.Join(parts, shape[2]) + shape[3]
}

func TestEditsOfSymbolsTogetherEqualThemInTurn(t *testing.T) {
	for path, shape := range shapes {
		files, written := map[string]string{path: fileOf(path, 10)}, 0
		for seed := range uint64(150) {
			r := rand.New(rand.NewPCG(seed, 1))
			var edits []edit.Edit
			var inTurn []edit.Op
			for n, i := range r.Perm(9)[:2+r.IntN(7)] {
				e := edit.Edit{Symbol: fmt.Sprintf("s%dx", i)}
				if at := r.IntN(6); at < 3 {
					name := fmt.Sprintf("new%d", n)
					if n > 0 && edits[n-1].New == "" && r.IntN(2) == 0 {
						name = edits[n-1].Symbol // it comes back elsewhere
					}
					e.At, e.New = []edit.Position{edit.AtReplace, edit.AtBefore, edit.AtAfter}[at], fmt.Sprintf(shape[1], name, 100+n)
				}
				edits, inTurn = append(edits, e), append(inTurn, edit.Op{Path: path, Edits: []edit.Edit{e}})
			}
			want, wantErr := apply(files, nil, inTurn)
			got, err := apply(files, nil, []edit.Op{{Path: path, Edits: edits}})
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s, seed %d: %+v gave %v, and in turn %v\n%s", path, seed, edits, err, wantErr, diff)
			}
			if err == nil {
				written++
			}
		}
		if written < 140 {
			t.Errorf("%s: only %d requests were made", path, written)
		}
	}
}

func BenchmarkDeleteAdjacentSymbols(b *testing.B) {
	files, edits := map[string]string{"a.go": fileOf("a.go", 5000)}, make([]edit.Edit, 300)
	for i := range edits {
		edits[i].Symbol = fmt.Sprintf("s%dx", i)
	}
	for b.Loop() {
		if _, err := apply(files, nil, []edit.Op{{Path: "a.go", Edits: edits}}); err != nil {
			b.Fatal(err)
		}
	}
}
