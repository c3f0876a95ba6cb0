package syntax

import (
	"fmt"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// trickyGo has text at the margin that looks like the start of a declaration, and is not.
const trickyGo = `package p
import "a"
import ("b"; "c")
var a =
func() {}
var b chan
func()
var c = 1.
type d *
func()
func e() {
var x = '"'
func() { _ = "\"}" }()
type y int // }
}
/* ` + "`" + `
func f() {}
*/
const g = ` + "`" + `
func h() {}
var i = 1
` + "`" + `
func (d) j()
var k = e // "
const (
l = '\''
)
func m() {}
`

// TestPartialGoCheckAgreesWithTheFullParse is the proof that the short cut never passes a break.
func TestPartialGoCheckAgreesWithTheFullParse(t *testing.T) {
	pieces := []string{
		"", "", "\n", " ", "x", "{", "}", "(", ")", "`", "`x`", "\"", "'", "/*", "*/", "/**/", "//", ";", ",", "=", "\r", "\r\n", "\xff", "\uFEFF",
		"\nfunc n() {}\n", "\n}\nfunc n() {\n", "\nvar z =", "\nimport \"z\"\n", "\npackage q\n", "func", "\n//line :0\n", "type ",
	}
	rounds := map[string]int{trickyGo: 30_000}
	for _, name := range []string{"container/list/list.go", "go/build/gc.go", "embed/embed.go", "errors/wrap.go"} {
		data, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", name))
		if err != nil {
			t.Fatal(err)
		}
		rounds[string(data)] = 500
	}
	for before, n := range rounds {
		if found, _ := goProblems(before); found != nil {
			t.Fatalf("the text must parse: %v", found)
		}
		r, valid, short := rand.New(rand.NewPCG(1, uint64(len(before)))), 0, 0
		for range n {
			after := before
			for range 1 + r.IntN(2) {
				start := r.IntN(len(after) + 1)
				after = after[:start] + pieces[r.IntN(len(pieces))] + after[min(len(after), start+r.IntN(2)*r.IntN(30)):]
			}
			found, _ := goProblems(prepare(after))
			if found == nil {
				valid++
			}
			if keepsGoWhole(compare(before, after)) {
				if short++; found != nil {
					t.Fatalf("the short cut passes %v in:\n%s", found, after)
				}
			}
		}
		if short < valid*9/10 {
			t.Errorf("the short cut served only %d of %d valid changes", short, valid)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, c := range []struct{ path, header, function string }{
		{"a.go", "package p\n", "// f%[1]d doubles.\nfunc f%[1]d(items []int) (sum int) {\n\tfor _, item := range items {\n\t\tif item > %[1]d {\n\t\t\tsum += item * 2\n\t\t}\n\t}\n\treturn sum\n}\n\n"},
		{"a.py", "", "def f%[1]d(items):\n    \"\"\"Doubles.\"\"\"\n    sum = 0\n    for item in items:\n        if item > %[1]d:\n            sum += item * 2\n\n    return sum\n\n\n"},
		{"a.ts", "", "// Doubles.\nfunction f%[1]d(items: number[]) {\n  for (const item of items) {\n    if (item > %[1]d) {\n      sum += item * 2;\n    }\n  }\n  return sum;\n}\n\n"},
	} {
		for _, lines := range []int{2000, 20_000} {
			var text strings.Builder
			text.WriteString(c.header)
			for i := range lines / 10 {
				fmt.Fprintf(&text, c.function, i)
			}
			before := text.String()
			after := strings.Replace(before, fmt.Sprintf("> %d", lines/20), ">= 0", 1)
			b.Run(fmt.Sprint(c.path, "/", lines), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if v := Check(c.path, before, after); v != (Verdict{}) {
						b.Fatal(v)
					}
				}
			})
		}
	}
}
