package draft_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/request"
)

// savings are the ways in which people save the same text.
var savings = map[string]func(string) string{
	"LF":       func(s string) string { return s },
	"CRLF":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"BOM":      func(s string) string { return "\ufeff" + s },
	"unended":  func(s string) string { return strings.TrimSuffix(s, "\n") },
	"CRLF cut": func(s string) string { return strings.ReplaceAll(strings.TrimSuffix(s, "\n"), "\n", "\r\n") },
	"UTF-16": func(s string) string {
		s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return s
	},
}

// apply makes the operations in the files, and returns what those then are.
func apply(files, bases map[string]string, ops []edit.Op) (map[string]string, error) {
	d := draft.InMemory(files, draft.Options{Past: draft.Bases(bases)})
	plan, err := d.Finish(d.ApplyAll(ops))
	if err != nil {
		return nil, err
	}
	after := maps.Clone(files)
	for _, c := range plan.Changes {
		after[c.Path] = string(c.After.Data)
	}
	return after, nil
}

// TestReferences runs the archives of testdata. A file there is an input, until one is named "case TITLE". That has
// the name of an input and its edits, then perhaps the code of a refusal. Each "want NAME" after it is a changed file.
func TestReferences(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for i, f := range archive.Files {
			title, isCase := strings.CutPrefix(f.Name, "case ")
			if !isCase && !strings.HasPrefix(f.Name, "want ") {
				files[f.Name] = string(f.Data)
			}
			if !isCase {
				continue
			}
			want := maps.Clone(files)
			for _, next := range archive.Files[i+1:] {
				changed, ok := strings.CutPrefix(next.Name, "want ")
				if !ok {
					break
				}
				want[changed] = string(next.Data)
			}
			t.Run(filepath.Base(name)+"/"+title, func(t *testing.T) { runCase(t, string(f.Data), files, want) })
		}
	}
}

func runCase(t *testing.T, text string, files, want map[string]string) {
	path, text, _ := strings.Cut(text, " ")
	end := strings.LastIndex(text, "]") + 1
	quoted, _ := json.Marshal(path)
	var req struct {
		Files []edit.Op `json:"files"`
	}
	malformed := request.Decode([]byte(`{"files": [{"path": `+string(quoted)+`, "edits": `+text[:end]+`}]}`), &req)
	code := edit.Code(strings.TrimSpace(text[end:]))
	for saving, save := range savings {
		saved, wanted := maps.Clone(files), maps.Clone(want)
		for name := range files {
			saved[name], wanted[name] = save(files[name]), save(want[name])
		}
		got, err := map[string]string(nil), malformed
		if err == nil {
			got, err = apply(saved, nil, req.Files)
		}
		if refusals := edit.Refusals(err); code != "" && (err == nil || refusals[0].Code != code) || code == "" && err != nil {
			t.Fatalf("%s: got %v, want %q\n%s", saving, err, code, got[path])
		}
		if diff := cmp.Diff(wanted, got); err == nil && diff != "" {
			t.Fatalf("%s: (-want +got)\n%s", saving, diff)
		}
	}
}

func TestLinesKeepTheirOwnEndings(t *testing.T) {
	for typed, want := range map[string]string{
		"a\nb\nC\nd":    "a\r\nb\nC\r\nd",
		"a\nB\nc\nd":    "a\r\nB\nc\r\nd",
		"0\na\nb\nc\nd": "0\r\na\r\nb\nc\r\nd",
		"a\nb":          "a\r\nb",
	} {
		got, err := apply(map[string]string{"a.txt": "a\r\nb\nc\r\nd"}, nil, []edit.Op{{Path: "a.txt", Edits: []edit.Edit{{StartLine: 1, EndLine: 4, New: typed}}}})
		if err != nil || got["a.txt"] != want {
			t.Errorf("%q gave %q, %v; want %q", typed, got["a.txt"], err, want)
		}
	}
}
