//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type fields = map[string]any

// A job is done twice, by reference and by quoting. Each way learns from the tools all that it sends.
type job struct {
	name          string
	named, quoted func(*structureTask)
}

var numberedLine = regexp.MustCompile(`(?m)^(\d+)\t(.*\n)`)

// lines reads a part of a file, and returns its text and its first line's number.
func (s *structureTask) lines(arguments fields) (text string, first int) {
	for _, m := range slices.Backward(numberedLine.FindAllStringSubmatch(s.use("read", arguments), -1)) {
		text = m[2] + text
		first, _ = strconv.Atoi(m[1])
	}
	return text, first
}

// appendByQuote returns the edit that adds text to a file by the fewest last lines that say where.
func (s *structureTask) appendByQuote(path, text string) fields {
	tail, _ := s.lines(fields{"file_path": path, "offset": -2})
	return fields{"old_string": tail, "new_string": tail + "\n" + text}
}

func editOf(path string, e fields) fields {
	e["file_path"] = path
	return e
}

func replaceFunction() job {
	rewritten := func(s *structureTask) (old, updated string) {
		old, _ = s.lines(fields{"file_path": "cookie.go", "symbol": "isCookieDomainName"})
		return old, regexp.MustCompile(`\bs\b`).ReplaceAllString(strings.ReplaceAll(old, "partlen", "size"), "name")
	}
	return job{"replace a function", func(s *structureTask) {
		_, updated := rewritten(s)
		s.use("edit", fields{"file_path": "cookie.go", "symbol": "isCookieDomainName", "new_string": updated})
	}, func(s *structureTask) {
		old, updated := rewritten(s)
		s.use("edit", fields{"file_path": "cookie.go", "old_string": old, "new_string": updated})
	}}
}

func moveFunction() job {
	return job{"move one to another file", func(s *structureTask) {
		s.use("edit", fields{"file_path": "header.go", "at": "end", "from": fields{"path": "cookie.go", "symbol": "Cookie.Valid", "cut": true}})
	}, func(s *structureTask) {
		text, _ := s.lines(fields{"file_path": "cookie.go", "symbol": "Cookie.Valid"})
		s.use("apply_many", fields{"files": []fields{
			{"path": "cookie.go", "edits": []fields{{"old_string": text + "\n", "new_string": ""}}},
			{"path": "header.go", "edits": []fields{s.appendByQuote("header.go", text)}},
		}})
	}}
}

func wrapBlock() job {
	loop := func(s *structureTask) (text string, first int) {
		function, first := s.lines(fields{"file_path": "cookie.go", "symbol": "ParseCookie"})
		at := regexp.MustCompile(`(?ms)^\tfor .*?^\t}\n`).FindStringIndex(function)
		return function[at[0]:at[1]], first + strings.Count(function[:at[0]], "\n")
	}
	return job{"wrap a block", func(s *structureTask) {
		text, first := loop(s)
		s.use("edit", fields{
			"file_path": "cookie.go", "start_line": first, "end_line": first + strings.Count(text, "\n") - 1,
			"new_string": "if enabled {\n\t// ... existing code ...\n}",
		})
	}, func(s *structureTask) {
		text, _ := loop(s)
		deeper := regexp.MustCompile(`(?m)^\t`).ReplaceAllString(text, "\t\t")
		s.use("edit", fields{"file_path": "cookie.go", "old_string": text, "new_string": "\tif enabled {\n" + deeper + "\t}\n"})
	}}
}

// callSite is changed at both its ends, which no replace_all of one quote can do.
var callSite = regexp.MustCompile(`errors\.New\(("[^"\n]*")\)`)

// changeCallSites charges neither way for finding the sites, which an agent does with grep.
func changeCallSites(files map[string]string) job {
	const replacement = "protocolError($1, nil)"
	sites := 0
	var ops []fields
	for _, name := range slices.Sorted(maps.Keys(files)) {
		found := callSite.FindAllString(files[name], -1)
		if !strings.HasPrefix(name, "calls/") {
			continue
		}
		var edits []fields
		for _, call := range slices.Compact(slices.Sorted(slices.Values(found))) {
			e := fields{"old_string": call, "new_string": callSite.ReplaceAllString(call, replacement)}
			if edits = append(edits, e); strings.Count(files[name], call) > 1 {
				e["replace_all"] = true
			}
		}
		sites, ops = sites+len(found), append(ops, fields{"path": name, "edits": edits})
	}
	return job{fmt.Sprintf("change %d call sites in %d files", sites, len(ops)), func(s *structureTask) {
		s.use("replace", fields{"glob": "calls/*.go", "pattern": callSite.String(), "replacement": replacement, "regex": true, "expect": sites})
	}, func(s *structureTask) { s.use("apply_many", fields{"files": ops}) }}
}

func appendToFile() job {
	const text = "// IsRedirect reports whether the code sends the client elsewhere.\nfunc IsRedirect(code int) bool {\n\treturn code/100 == 3\n}\n"
	return job{"append to a file", func(s *structureTask) {
		s.use("edit", fields{"file_path": "status.go", "at": "end", "new_string": text})
	}, func(s *structureTask) { s.use("edit", editOf("status.go", s.appendByQuote("status.go", text))) }}
}

func editNotebook() job {
	const old, updated = `print("Loading Go Runtime support.", file=sys.stderr)`, "if verbose:\n    print(\"Loading.\", file=sys.stderr)"
	return job{"edit a notebook's cell", func(s *structureTask) {
		s.use("read", fields{"file_path": "gdb.ipynb", "cells": true})
		s.use("edit", fields{"file_path": "gdb.ipynb", "old_string": old, "new_string": updated})
	}, func(s *structureTask) {
		s.use("read", fields{"file_path": "gdb.ipynb"})
		spell := strings.NewReplacer(`"`, `\"`, "\n", `\n",`+"\n"+`    "`).Replace
		s.use("edit", fields{"file_path": "gdb.ipynb", "old_string": spell(old), "new_string": spell(updated)})
	}}
}

// jobFiles returns files of net/http, among them the first that together have 60 call sites, and
// a notebook without outputs whose cells are the first paragraphs of the runtime's script for gdb.
func jobFiles(t *testing.T) map[string]string {
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	files := map[string]string{}
	for _, name := range []string{"cookie.go", "header.go", "status.go"} {
		files[name] = read("net/http/" + name)
	}
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src/net/http/*.go"))
	left := 60
	for _, path := range paths {
		name := filepath.Base(path)
		if sites := len(callSite.FindAllString(read("net/http/"+name), -1)); 0 < sites && sites <= left {
			files["calls/"+name], left = read("net/http/"+name), left-sites
		}
	}
	var cells []fields
	for _, paragraph := range strings.Split(read("runtime/runtime-gdb.py"), "\n\n\n")[:6] {
		cells = append(cells, fields{"cell_type": "code", "execution_count": nil, "metadata": fields{}, "outputs": []any{}, "source": strings.SplitAfter(paragraph, "\n")})
	}
	book, _ := json.MarshalIndent(fields{"cells": cells, "metadata": fields{}, "nbformat": 4, "nbformat_minor": 4}, "", " ")
	files["gdb.ipynb"] = string(book) + "\n"
	return files
}

// TestSixJobsByReference counts the calls, and the bytes of their arguments and answers, of both ways to the same files.
func TestSixJobsByReference(t *testing.T) {
	files := jobFiles(t)
	dirs, tasks := [2]string{t.TempDir(), t.TempDir()}, [2]*structureTask{}
	for i, dir := range dirs {
		for name, text := range files {
			if err := os.MkdirAll(filepath.Join(dir, "calls"), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		tasks[i] = &structureTask{mcpClient: startMCP(t, dir, mcpSetup{})}
	}
	named, quoted := tasks[0], tasks[1]
	report := func(name string, n, q structureTask) {
		t.Logf("%-32s by reference: %2d calls, %5d sent, %5d received; quoted: %2d calls, %5d sent, %5d received", name,
			named.calls-n.calls, named.sent-n.sent, named.received-n.received, quoted.calls-q.calls, quoted.sent-q.sent, quoted.received-q.received)
	}
	for _, j := range []job{replaceFunction(), moveFunction(), wrapBlock(), changeCallSites(files), appendToFile(), editNotebook()} {
		n, q, changed := *named, *quoted, false
		j.named(named)
		j.quoted(quoted)
		report(j.name, n, q)
		for name, was := range files {
			a, _ := os.ReadFile(filepath.Join(dirs[0], name))
			if b, _ := os.ReadFile(filepath.Join(dirs[1], name)); string(a) != string(b) {
				t.Fatalf("%s: the two ways leave %s different", j.name, name)
			}
			files[name], changed = string(a), changed || string(a) != was
		}
		if !changed {
			t.Errorf("%s changed nothing", j.name)
		}
	}
	if report("all", structureTask{}, structureTask{}); 3*named.sent > quoted.sent {
		t.Error("want at most a third of the bytes sent")
	}
}
