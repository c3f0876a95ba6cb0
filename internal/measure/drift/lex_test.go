package drift

import (
	"strings"
	"testing"
)

func TestLex(t *testing.T) {
	for _, test := range []struct{ path, text, marks string }{
		{"a.go", `a("//") // "b`, `cc""""cc/////`},
		{"a.go", "a(`\\`, '\\'')", `cc"""cc""""c`},
		{"a.go", "/* a\n' */ b", "////\n////cc"},
		{"a.py", "a = '''b\n# '''  # c", `cccc""""` + "\n" + `"""""cc///`},
		{"a.ts", `a(/["/]/, b / 2)`, `cc""""""cccccccc`},
		{"a.md", "a `b` c\n```\nd\n```\ne", `cc"""cc` + "\n\"\"\"\n\"\n\"\"\"\nc"},
		{"a.py", "a = 'b", ""},
		{"a.ts", "`${a(`b`)}`", ""},
	} {
		var marks []string
		for _, l := range languageOf(test.path).lex(test.text + "\n") {
			marks = append(marks, l.marks)
		}
		if got := strings.Join(marks, "\n"); got != test.marks {
			t.Errorf("%s\ngot  %s\nwant %s", test.text, got, test.marks)
		}
	}
}

func TestLinesOfALongStringAreNeverQuoted(t *testing.T) {
	for n, l := range languageOf("a.go").lex("a\nb(`\n\n`)\nc\n") {
		if want := 1 <= n && n <= 3; l.verbatim() != want {
			t.Errorf("line %d: verbatim is %v", n, !want)
		}
	}
}
