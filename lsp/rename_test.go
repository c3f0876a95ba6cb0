package lsp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func replacing(line, from, to int, text string) string {
	return fmt.Sprintf(`{"range": {"start": {"line": %d, "character": %d}, "end": {"line": %[1]d, "character": %[3]d}}, "newText": %q}`, line, from, to, text)
}

func changes(uri string, edits ...string) string {
	return fmt.Sprintf(`{"changes": {%q: [%s]}}`, uri, strings.Join(edits, ","))
}

func editing(uri string, edits ...string) string {
	return fmt.Sprintf(`{"textDocument": {"uri": %q, "version": null}, "edits": [%s]}`, uri, strings.Join(edits, ","))
}

func documentChanges(changes ...string) string {
	return `{"documentChanges": [` + strings.Join(changes, ",") + `]}`
}

func TestRenameSaysWhereTheOldNameRemains(t *testing.T) {
	server := script{Rename: changes("ROOT/b.x", replacing(0, 0, 3, "new"))}.server(t)
	server.Name = "rust-analyzer"
	p := newProject(t, map[string]string{"a.x": "// old\n", "b.x": "old\nprintln!(\"{}\", old);\n"}, server)
	renaming, err := p.Rename(t.Context(), Target{Name: "old", Path: "b.x", Line: 1}, "new")
	must(t, err)
	same(t, renaming.Remaining, []Location{{"b.x", 2, 16, `println!("{}", old);`}, {"a.x", 1, 4, "// old"}})
	same(t, strings.Contains(renaming.Advice, "rust-src"), true)
}

func TestClangdWithoutACompilationDatabaseGetsAdvice(t *testing.T) {
	server := script{Push: "versioned"}.server(t)
	server.Name, server.projectFiles = "clangd", []string{"compile_commands.json"}
	p := newProject(t, map[string]string{"a.x": "fine\n"}, server)
	for _, advised := range []int{1, 0} {
		report, err := p.Diagnostics(t.Context(), Check{})
		must(t, err)
		same(t, len(report.Advice), advised)
		p.write("build/compile_commands.json", "[]")
	}
}

func TestLanguageIDs(t *testing.T) {
	for path, want := range map[string]string{
		"a.pyi": "python", "a.mts": "typescript", "a.tsx": "typescriptreact", "a.jsx": "javascriptreact", "a.h": "cpp", "a.c": "c", "a.zig": "zig",
	} {
		same(t, Server{}.languageOf(&document{path: path}), want)
	}
}

func TestRenameReadsTheServersEdit(t *testing.T) {
	files := map[string]string{"a.x": "😀é old\r\n", "dir/b.x": "old old\n", "secret.x": "old\n"}
	inA := replacing(0, 4, 7, "new")
	renamed := []string{"edit a.x: 😀é new\r\n"}
	for name, c := range map[string]struct {
		script script
		want   []string
		code   edit.Code
	}{
		"utf-16":          {script: script{Rename: changes("ROOT/a.x", inA)}, want: renamed},
		"utf-8":           {script: script{Encoding: "utf-8", Rename: changes("ROOT/a.x", replacing(0, 7, 10, "new"))}, want: renamed},
		"utf-32":          {script: script{Encoding: "utf-32", Rename: changes("ROOT/a.x", replacing(0, 3, 6, "new"))}, want: renamed},
		"listed twice":    {script: script{Rename: changes("ROOT/a.x", inA, inA)}, want: renamed},
		"busy at first":   {script: script{Busy: 2, Rename: changes("ROOT/a.x", inA)}, want: renamed},
		"still loading":   {script: script{Loading: true, Rename: changes("ROOT/a.x", inA)}, want: renamed},
		"written once":    {script: script{Scribbles: 1, Rename: changes("ROOT/a.x", inA)}, want: []string{"edit a.x: 😀é new\r\n!"}},
		"always written":  {script: script{Scribbles: 99, Rename: changes("ROOT/a.x", inA)}, code: edit.Stale},
		"new line ending": {script: script{Rename: changes("ROOT/a.x", replacing(1, 0, 0, "more\n"))}, want: []string{"edit a.x: 😀é old\r\nmore\r\n"}},
		"a document in two parts": {
			script: script{Rename: documentChanges(editing("ROOT/dir/b.x", replacing(0, 0, 3, "longer")), editing("ROOT/dir/b.x", replacing(0, 4, 7, "longer")))},
			want:   []string{"edit dir/b.x: longer longer\n"}},
		"file operations": {
			script: script{Rename: documentChanges(`{"kind": "rename", "oldUri": "ROOT/dir", "newUri": "ROOT/new"}`,
				editing("ROOT/new/b.x", replacing(0, 4, 7, "new")), `{"kind": "create", "uri": "ROOT/c.x"}`,
				editing("ROOT/c.x", replacing(0, 0, 0, "new")), `{"kind": "delete", "uri": "ROOT/a.x"}`)},
			want: []string{"move dir/b.x: new/b.x", "edit new/b.x: old new\n", "create c.x: ", "edit c.x: new", "delete a.x: "}},

		"null":              {script: script{Rename: "null"}, code: edit.EmptyEdit},
		"no edits":          {script: script{Rename: changes("ROOT/a.x")}, code: edit.EmptyEdit},
		"no change":         {script: script{Rename: changes("ROOT/a.x", replacing(0, 4, 7, "old"))}, code: edit.EmptyEdit},
		"outside":           {script: script{Rename: changes("ROOT/../a.x", inA)}, code: edit.OutsideRoot},
		"not a file":        {script: script{Rename: changes("untitled:a.x", inA)}, code: edit.OutsideRoot},
		"moved outside":     {script: script{Rename: documentChanges(`{"kind": "rename", "oldUri": "ROOT/a.x", "newUri": "ROOT/../a.x"}`)}, code: edit.OutsideRoot},
		"denied":            {script: script{Rename: changes("ROOT/secret.x", replacing(0, 0, 3, "new"))}, code: edit.Denied},
		"other text":        {script: script{Rename: changes("ROOT/a.x", replacing(0, 3, 6, "new"))}, code: edit.Stale},
		"inside the emoji":  {script: script{Rename: changes("ROOT/a.x", replacing(0, 1, 2, "x"))}, code: edit.Stale},
		"beyond the text":   {script: script{Rename: changes("ROOT/a.x", replacing(9, 0, 0, "x"))}, code: edit.Stale},
		"overlapping":       {script: script{Rename: changes("ROOT/a.x", inA, replacing(0, 5, 6, "x"))}, code: edit.Stale},
		"another version":   {script: script{Rename: strings.Replace(documentChanges(editing("ROOT/a.x", inA)), "null", "999", 1)}, code: edit.Stale},
		"malformed":         {script: script{Rename: `{"changes": 3}`}, code: edit.LSPFailed},
		"unknown operation": {script: script{Rename: documentChanges(`{"kind": "copy", "uri": "ROOT/a.x"}`)}, code: edit.LSPFailed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, files, c.script.server(t))
			renaming, err := p.Rename(t.Context(), Target{Name: "old", Path: "a.x"}, "new")
			if c.code != "" {
				_ = refused(t, err, c.code)
				return
			}
			must(t, err)
			same(t, p.outcome(renaming), c.want)
		})
	}
}
