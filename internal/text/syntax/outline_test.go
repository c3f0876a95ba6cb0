package syntax

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/darn/darn/edit"
)

var (
	update  = flag.Bool("update", false, "rewrite the expected outlines")
	damages = flag.Int("damages", 40, "damaged copies of each sample")
)

// samples returns the archives of testdata/outline: a source file, and the outline that it must have.
func samples(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/outline/*.txtar")
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = archive
	}
	return all
}

func listing(t *testing.T, path, text string) string {
	t.Helper()
	symbols, err := Outline(path, text)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, s := range symbols {
		fmt.Fprintf(&out, "%s%d-%d %s %s\n", strings.Repeat("  ", s.Depth), s.StartLine, s.EndLine, s.Kind, s.Name)
	}
	return out.String()
}

func TestOutline(t *testing.T) {
	for path, archive := range samples(t) {
		name, text := archive.Files[0].Name, string(archive.Files[0].Data)
		t.Run(name, func(t *testing.T) {
			if detect(name, text).outline == nil {
				_, err := Outline(name, text)
				if r := edit.Refusals(err); len(r) != 1 || r[0].Code != edit.Unsupported || !strings.Contains(r[0].Message, "CGO_ENABLED=1") {
					t.Fatalf("without cgo, got %v", err)
				}
				return
			}
			if *update {
				archive.Files[1].Data = []byte(listing(t, name, text))
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			for _, eol := range []string{"\n", "\r\n", "\r"} {
				saved := strings.ReplaceAll(text, "\n", eol)
				if diff := cmp.Diff(string(archive.Files[1].Data), listing(t, name, saved)); diff != "" {
					t.Errorf("with %q (-want +got):\n%s", eol, diff)
				}
				if found := Problems(name, saved); found != nil {
					t.Errorf("with %q: %v", eol, found)
				}
			}
		})
	}
}

func TestSelect(t *testing.T) {
	const code = "package p\n\nfunc (*Server) Close() {}\nfunc (Client) Close() {}\nfunc Open() {}\nfunc (Client) Open() {}\nfunc init() {}\nfunc init() {}\nfunc (Client) Dial() {}\n"
	const prose = "# Guide\n## Node.js\n## C#\n### Setup\n"
	for _, c := range []struct {
		path, text, name string
		line             int
		refusal          string
	}{
		{"a.go", code, "Server.Close", 3, ""},
		{"a.go", code, "(*Server).Close", 3, ""},
		{"a.go", code, "Client::Close()", 4, ""},
		{"a.go", code, "Dial", 9, ""},
		{"a.go", code, "Open", 5, ""},
		{"a.go", code, "init#2", 8, ""},
		{"a.go", code, "Close", 0, "ambiguous; Name one of: Server.Close, Client.Close; func (*Server) Close() {}"},
		{"a.go", code, "init", 0, "ambiguous; Name one of: init#1, init#2; func init() {}"},
		{"a.go", code, "Client.Dail1", 0, "not_found"},
		{"a.go", code, "Client.dial", 0, `not_found; The closest name is "Client.Dial"`},
		{"a.go", code, "init#3", 0, "not_found"},
		{"a.go", code, "lose", 0, "not_found"},
		{"a.go", code, "", 0, "not_found"},
		{"a.md", prose, "Node.js", 2, ""},
		{"a.md", prose, "## C#", 3, ""},
		{"a.md", prose, "C#.Setup", 4, ""},
		{"a.md", prose, "js", 0, "not_found"},
		{"a.txt", prose, "Guide", 0, "unsupported"},
	} {
		found, err := Select(c.path, c.text, []string{c.name})
		got := ""
		for _, r := range edit.Refusals(err) {
			if got = fmt.Sprintf("%s; %s", r.Code, r.Next); r.Candidates != nil {
				got += "; " + r.Candidates[0].Text
			}
		}
		if c.line > 0 && (err != nil || found[0].Line != c.line) || !strings.HasPrefix(got, c.refusal) {
			t.Errorf("%q: got %+v, %q; want line %d, %q", c.name, found, got, c.line, c.refusal)
		}
	}
}

func TestAround(t *testing.T) {
	symbols, _ := Outline("a.json", "{\n\"a\": {\n\"b\": {\"c\": 1, \"d\": 2},\n\"e\": 3\n}\n}\n")
	for lines, want := range map[[2]int]string{{3, 3}: "a.b", {4, 4}: "a.e", {3, 4}: "a", {1, 3}: "a", {6, 6}: ""} {
		if got := Around(symbols, lines[0], lines[1]); got != want {
			t.Errorf("lines %v: got %q, want %q", lines, got, want)
		}
	}
}

// survives demands that no text panics a parser, or gives a symbol that lies outside it.
func survives(t *testing.T, path, text string, cut uint16) {
	part := text[:int(cut)%(len(text)+1)]
	Check(path, text, part)
	Check(path, part, text)
	symbols, _ := Outline(path, text)
	last := lineAt(prepare(text), len(text))
	for _, s := range symbols {
		if s.StartLine < 1 || s.StartLine > s.EndLine || s.EndLine > last || s.Start > s.End || s.End > len(text) {
			t.Fatalf("%s: %+v in the %d lines of %q", path, s, last, text)
		}
		candidate(s, text)
	}
}

func TestDamagedTexts(t *testing.T) {
	const marks = "\n\r\t \\\"'`#/*(){}[]<>:-@$=,\xff"
	for _, archive := range samples(t) {
		r := rand.New(rand.NewPCG(1, 2))
		for range *damages {
			text := string(archive.Files[0].Data)
			for range 1 + r.IntN(5) {
				at, mark := r.IntN(len(text)+1), r.IntN(len(marks))
				text = text[:at] + marks[mark:mark+1] + text[min(len(text), at+r.IntN(2)*r.IntN(80)):]
			}
			survives(t, archive.Files[0].Name, text, uint16(r.Uint32()))
		}
	}
}

func FuzzSyntax(f *testing.F) {
	for _, archive := range samples(f) {
		f.Add(archive.Files[0].Name, string(archive.Files[0].Data), uint16(100))
	}
	f.Fuzz(survives)
}
