package mcpserver

import (
	"strings"
	"testing"
)

const shop = "def fee(x):\n    return x * 2\n\n\ndef tax(x):\n    return x / 5\n"

func TestLinesAreThoseThatTheClientSaw(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.py": shop, ".gitignore": "a.py\n"})
	lines := func(n int, text string) args { return args{"file_path": "a.py", "start_line": n, "new_string": text} }
	c.expect("edit", lines(2, "return 0"), "^unread")
	c.expect("read", args{"file_path": "a.py", "symbol": "tax"}, "6\t")
	c.put("a.py", "import os\n"+shop)
	c.expect("read", args{"file_path": "a.py", "start_line": 1, "end_line": 3}, "3\t    return x \\* 2\n$")
	c.expect("edit", lines(3, "x += 1\nreturn x * 2"), `^applied: transaction \d+\na.py: modified \+1 -0 at 3, sha256 \w{12}\n$`)
	c.expect("edit", lines(6, "return 0"), "^applied.*line 6 of the version that was read had become line 8")
	c.expect("edit", lines(3, "x += 1\nreturn x * 2"), "^already_applied")
	c.expect("edit", lines(6, "return 1"), "^stale")
	c.expect("edit", lines(4, "return 1"), "^unread")
	c.holds("a.py", "import os\ndef fee(x):\n    x += 1\n    return x * 2\n\n\ndef tax(x):\n    return 0\n")
}

func TestSymbolIsNotReplacedOverAnothersChange(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.py": shop})
	replace := func(name string) args {
		return args{"file_path": "a.py", "symbol": name, "new_string": "def " + name + "(x):\n    return 0"}
	}
	c.expect("read", args{"file_path": "a.py"}, "6\t")
	c.put("a.py", strings.Replace(shop, "/ 5", "/ 7", 1))
	c.expect("edit", args{"file_path": "a.py", "old_string": "* 2", "new_string": "* 3"}, "^applied")
	c.expect("edit", replace("fee"), "^applied")
	id := c.expect("edit", replace("tax"), "^stale.*x / 7"+refusalID)[1]
	c.expect("edit", args{"retry": id, "new_string": "def tax(x):\n    return 7"}, "^applied")
	c.holds("a.py", "def fee(x):\n    return 0\n\n\ndef tax(x):\n    return 7\n")
}

func TestEditsByReferenceThatAreSentAgain(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.py": shop, "log.txt": "a\nb\na\n"})
	move := args{"file_path": "b.py", "at": "end", "from": args{"path": "a.py", "symbol": "fee", "cut": true}}
	c.expect("edit", move, "^applied")
	c.expect("edit", move, "^already_applied")
	c.expect("undo", nil, "^applied[^@]*$")
	c.holds("a.py", shop)
	c.expect("edit", move, "^applied")

	add := args{"file_path": "log.txt", "at": "end", "new_string": "a"}
	c.expect("edit", add, "^applied")
	c.put("log.txt", "0\na\nb\na\na\n")
	c.expect("edit", add, "^already_applied.*force")
	add["force"] = true
	c.expect("edit", add, "^applied")
	for range 2 {
		c.expect("read", args{"file_path": "log.txt"}, "1\t")
		c.expect("edit", args{"file_path": "log.txt", "start_line": 1, "new_string": ""}, "^applied")
	}
	c.holds("log.txt", "b\na\na\na\n")
}

func TestRefusedTransactionIsFinishedByItsCorrections(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.py": shop, "b.txt": "one\n"})
	id := c.expect("apply_many", args{"files": []args{
		{"file_path": "a.py", "edits": []args{
			{"old_string": "(x):", "new_string": "(x, y):"}, {"old_string": "* 2", "new_string": "* 3"},
			{"old_string": "gone", "new_string": "x"}, {"symbol": "taxes", "at": "after", "new_string": "RATE = 5"},
		}},
		{"path": "c.txt", "edits": []args{{"old_string": "one", "new_string": "two"}}},
		{"op": "create", "path": "new.txt", "content": "new\n"},
	}}, `^ambiguous: a.py \(edit 1\).*no_match: a.py \(edit 3\).*\(edit 4\).*not_found: c.txt`+refusalID)[1]
	correct := func(path string, edits ...args) args {
		return args{"retry": id, "files": []args{{"path": path, "edits": edits}}}
	}
	c.expect("apply_many", correct("a.py", args{"candidate": 2}), "^malformed")
	c.expect("apply_many", correct("a.py", args{"candidate": 2}, args{"drop": true}, args{"candidate": 1}), "^not_found: c.txt")
	c.holds("a.py", shop)
	c.put("a.py", "import os\n"+shop)
	c.expect("edit", args{"retry": id, "file_path": "b.txt"}, "^applied")
	c.expect("apply_many", args{"retry": id}, "^not_found")
	c.holds("a.py", "import os\ndef fee(x):\n    return x * 3\n\n\ndef tax(x, y):\n    return x / 5\n\n\nRATE = 5\n")
	c.holds("b.txt", "two\n")
	c.holds("new.txt", "new\n")

	id = c.expect("edit", args{"file_path": "a.py", "edits": []args{{"old_string": "os", "new_string": "re"}, {"old_string": "return", "new_string": "yield"}}},
		`^ambiguous: a.py \(edit 2\)`+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 1}, "^applied")
	c.holds("a.py", "import re\ndef fee(x):\n    yield x * 3\n\n\ndef tax(x, y):\n    return x / 5\n\n\nRATE = 5\n")
}

func TestRefusedPatchIsFinishedByItsCorrections(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.py": shop, "b.txt": "one\n"})
	v4a := func(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }
	tax := func(old string) string { return "@@\n def tax(x):\n-    return " + old + "\n+    return 0\n" }
	id := c.expect("apply_patch", args{"patch": v4a("*** Update File: a.py\n@@\n-    return x * 2\n+    return x * 3\n" + tax("x / 6") +
		"*** Update File: b.txt\n@@\n-one\n+two\n")}, "^no_match: a.py: hunk 2"+refusalID)[1]
	c.expect("apply_patch", args{"retry": id, "patch": v4a("*** Update File: b.txt\n@@\n-one\n+three\n")}, "^malformed")
	c.expect("apply_patch", args{"retry": id, "patch": v4a("*** Update File: a.py\n" + tax("x / 7"))}, "^no_match")
	c.expect("apply_patch", args{"retry": id, "patch": v4a("*** Update File: a.py\n" + tax("x / 5"))}, "^applied")
	c.holds("a.py", "def fee(x):\n    return x * 3\n\n\ndef tax(x):\n    return 0\n")
	c.holds("b.txt", "two\n")
}

func TestReadTakesWhatAModelGuesses(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.py": shop, "b.txt": "one\n"})
	c.expect("read", args{"file_path": "a.py", "offset": -2}, "^[^\n]*\n5\tdef tax.*\n6\t[^\n]*\n$")
	c.expect("read", args{"file_path": "a.py", "offset": -99, "limit": 1}, "^[^\n]*\n1\t[^\n]*\n$")
	c.expect("read", args{"file_path": "a.py", "start_line": 3, "end_line": 2}, "^malformed")
	for _, name := range []string{"file_path", "path", "file_paths", "paths", "files"} {
		c.expect("read", args{name: []string{"a.py", "c.txt", "b.txt"}}, "^a.py: .*\nb.txt: .*1\tone\nnot_found: c.txt")
	}

	hash := c.expect("read", args{"file_path": "a.py"}, `sha256 (\w{12})`)[1]
	c.put("a.py", strings.ToUpper(shop))
	c.expect("read", args{"file_path": "a.py", "since": hash}, "^[^\n]*\n1\tDEF")
}

func TestNotebookIsReadAndEditedByItsCells(t *testing.T) {
	cell := func(source string) string {
		return `{"cell_type":"code","execution_count":1,"metadata":{},"outputs":[{"output_type":"stream","name":"stdout","text":"OUT"}],"source":[` + source + `]}`
	}
	book := func(cells ...string) string {
		return `{"cells":[` + strings.Join(cells, ",") + `],"metadata":{},"nbformat":4,"nbformat_minor":2}`
	}
	first, second := cell(`"def f():\n","    go()"`), cell(`"x = 1\n","go()"`)
	c := connect(t, Options{}, map[string]string{"a.ipynb": book(first, second)})
	c.expect("read", args{"file_path": "a.ipynb"}, `OUT.*read with cells`)
	c.expect("read", args{"file_path": "a.ipynb", "cells": true}, `^[^\n]*\n\[cell 1, code\]\ndef f\(\):\n    go\(\)\n\[cell 2, code\]\nx = 1\ngo\(\)\n$`)
	c.expect("outline", args{"file_path": "a.ipynb"}, "\n1 code cell 1: def f\\(\\):\n  1 f\n1 code cell 2: x = 1\n$")
	id := c.expect("edit", args{"file_path": "a.ipynb", "old_string": "go()", "new_string": "stop()"}, "^ambiguous.*in cell 2"+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 2}, "^applied")
	second = cell(`"x = 1\n","stop()"`)
	c.put("a.ipynb", book(cell(`"theirs()"`), first, second))
	c.expect("edit", args{"file_path": "a.ipynb", "symbol": "cell 1", "new_string": ""}, "^applied")
	c.expect("replace", args{"glob": "*.ipynb", "pattern": "x = 1", "replacement": "x = \"OUT\"", "expect": 1}, "^applied")
	c.holds("a.ipynb", book(cell(`"theirs()"`), cell(`"x = \"OUT\"\n","stop()"`)))
}

func TestLineIsAddedTwiceByOneWhoHasSeenItThere(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"log.txt": "a\n"})
	add := args{"file_path": "log.txt", "at": "end", "new_string": "b"}
	c.expect("edit", add, "^applied")
	c.expect("read", args{"file_path": "log.txt", "limit": 1}, "1\ta")
	c.expect("edit", add, "^already_applied")
	c.expect("read", args{"file_path": "log.txt"}, "2\tb")
	add["expected_sha256"] = c.expect("edit", add, `^applied.*sha256 (\w+)`)[1]
	c.expect("edit", add, "^applied")
	c.expect("edit", add, "^already_applied")
	c.holds("log.txt", "a\nb\nb\nb\n")
}

func TestCandidateSettlesAMisspeltSourceOrQuote(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.py": shop})
	id := c.expect("edit", args{"file_path": "b.py", "old_string": "", "from": args{"path": "a.py", "symbol": "fees", "cut": true}}, "^not_found: a.py"+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 1}, "^applied")
	c.holds("b.py", "def fee(x):\n    return x * 2\n")
	id = c.expect("edit", args{"file_path": "a.py", "old_string": "    return x / 55", "at": "before", "new_string": "x += 1"}, "^no_match.*To finish"+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 1}, "^applied")
	c.holds("a.py", "def tax(x):\n    x += 1\n    return x / 5\n")
}
