package mcpserver

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestToolLists(t *testing.T) {
	const editing = "apply_many apply_patch edit find heal read replace undo write"
	const extras = " log anchor resolve_anchor outline navigate diagnostics rename_symbol"
	for profile, want := range map[string]string{
		"heal": "heal", "edit": editing, "default": editing + extras,
		"review": "read find outline preview commit", "all": editing + extras + " preview commit diff checkpoint stats",
	} {
		c := connect(t, Options{Profile: profile}, nil)
		c.request("tools/list", nil)
		list := c.receive().Result.Tools
		var tools []struct{ Name, Description string }
		if err := json.Unmarshal(list, &tools); err != nil {
			t.Fatal(err)
		}
		missing := strings.Fields(want)
		for _, tool := range tools {
			if !slices.Contains(missing, tool.Name) && profile != "all" {
				t.Errorf("%s offers %s", profile, tool.Name)
			}
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == tool.Name })
			if n := len(tool.Description); n == 0 || n > 2000 {
				t.Errorf("the description of %s has %d bytes", tool.Name, n)
			}
		}
		if len(missing) > 0 {
			t.Errorf("%s lacks %v", profile, missing)
		}
		if bad := regexp.MustCompile(`"(\$ref|oneOf|anyOf|allOf|outputSchema)"|"type":\[`).Find(list); bad != nil {
			t.Errorf("%s has %s in a schema", profile, bad)
		}
		t.Logf("%s: %d tools in %d bytes; instructions of %d bytes", profile, len(tools), len(list), len(c.server.instructions()))
		if profile == "default" && len(list) > 10_000 || len(c.server.instructions()) > 1000 {
			t.Errorf("%s is over its budget", profile)
		}
	}
}

func TestArgumentsAreChecked(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "one\n"})
	for want, changed := range map[string]args{
		"new_string is required":      {"new_string": nil},
		"new_string must be a string": {"new_string": 2},
		"replace_all must be true or": {"replace_all": "yes"},
		"near must be a whole number": {"near": 1.5},
		"max_rung must be one of":     {"max_rung": "sloppy"},
		`unknown argument "dryrun"`:   {"dryrun": true},
		`"abc" is not a SHA-256`:      {"expected_sha256": "abc"},
		"candidate needs retry":       {"candidate": 1},
	} {
		call := args{"file_path": "a.txt", "old_string": "one", "new_string": "two"}
		for name, value := range changed {
			call[name] = value
		}
		c.expect("edit", call, "^malformed: "+want)
	}
	c.expect("write", args{"file_path": "a.txt"}, "^malformed: content is required")
	c.holds("a.txt", "one\n")
	c.expect("edit", args{"file_path": "a.txt", "old_string": "one", "new_string": "", "near": nil, "occurrence": json.Number("1.0")}, "^applied")
	c.holds("a.txt", "\n")
}

func TestPlainMisspellingsAreUnderstood(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.md": "# One\n1\n# Two\n2\n# Two, One\n3\n"})
	c.expect("outline", args{"path": "a.md"}, "3 symbols")
	c.expect("outline", args{"path": "a.md", "file_path": "a.md"}, "3 symbols")
	c.expect("outline", args{"path": "a.md", "file_path": "b.md"}, `^malformed: unknown argument "path"`)
	c.expect("diagnostics", args{"file_path": "a.md"}, "^lsp_unavailable: a.md")
	c.expect("read", args{"file_path": "a.md", "symbol": []string{"One", "Two"}}, `\[One\].*\[Two\]`)
	c.expect("read", args{"file_path": "a.md", "symbol": "One, Two"}, `\[One\].*\[Two\]`)
	c.expect("read", args{"file_path": "a.md", "symbol": "Two, One"}, `\[Two, One\]`)
	c.expect("read", args{"file_path": "a.md", "symbol": "One,Three"}, `^not_found`)
}

func TestWriteNeedsToHaveSeenTheFile(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "one\n", "b.txt": "bee\n"})
	c.expect("write", args{"file_path": "a.txt", "content": "two\n"}, "^unread: a.txt")
	c.expect("read", args{"file_path": c.root + "/./a.txt"}, "1\tone")
	c.expect("edit", args{"file_path": "a.txt", "old_string": "one", "new_string": "two"}, "^applied")
	c.expect("write", args{"file_path": "a.txt", "content": "three\n"}, "^applied")

	c.put("a.txt", "somebody else's\nline\n")
	c.expect("write", args{"file_path": "a.txt", "content": "four\n"}, "^stale: a.txt")
	hash := c.expect("edit", args{"file_path": "a.txt", "old_string": "line", "new_string": "work"}, `sha256 (\w+)`)[1]
	c.expect("write", args{"file_path": "a.txt", "content": "four\n"}, "^stale: a.txt")
	c.expect("write", args{"file_path": "a.txt", "content": "four\n", "expected_sha256": hash}, "^applied")
	c.holds("a.txt", "four\n")

	c.expect("write", args{"file_path": "b.txt", "content": "bee\n"}, "^already_applied")
	c.expect("write", args{"file_path": "new/c.txt", "content": "sea\n"}, "^applied")
	c.expect("write", args{"file_path": "new/c.txt", "content": "see\n"}, "^applied")
}

func TestReadSince(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "one\n"})
	hash := c.expect("read", args{"file_path": "a.txt"}, `sha256 (\w+)`)[1]
	c.expect("read", args{"file_path": "a.txt", "since": hash}, "\nunchanged\n$")
	c.put("a.txt", "two\n")
	c.expect("read", args{"file_path": "a.txt", "since": hash}, "\n-one\n\\+two\n$")
	c.expect("read", args{"file_path": "a.txt", "since": strings.Repeat("0", 64)}, "warning: .*\n1\ttwo\n$")
}

func TestPagesAddUpToTheFile(t *testing.T) {
	content := strings.Repeat("a short line\n", 4000) + strings.Repeat("é😀x", 12_000) + "\n" + strings.Repeat("\n", 9000) + "end\n"
	c := connect(t, Options{}, map[string]string{"a.txt": content})
	var got strings.Builder
	for offset, column := 1, 0; offset > 0; {
		page := c.expect("read", args{"file_path": "a.txt", "offset": offset, "column": column},
			`^[^\n]*\n(.*?)(?:\[[^\n]*offset (\d+)(?: and column (\d+))?\]\n)?$`)
		if len(page[0]) > maxResultBytes {
			t.Fatalf("a page has %d bytes", len(page[0]))
		}
		offset, _ = strconv.Atoi(page[2])
		if column, _ = strconv.Atoi(page[3]); column > 0 {
			page[1] = strings.TrimSuffix(page[1], "\n")
		}
		got.WriteString(regexp.MustCompile(`(?m)^\d+\t`).ReplaceAllString(page[1], ""))
	}
	if got.String() != content {
		t.Errorf("the pages add up to %d bytes, not to the file's %d", got.Len(), len(content))
	}
}

const refusalID = `.*"retry": "(\w+)"`

func TestRetryAtACandidate(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "x = 1\nx = 1\nx = 1\n"})
	change := args{"file_path": "a.txt", "old_string": "x = 1", "new_string": "x = 2"}
	id := c.expect("edit", change, "^ambiguous"+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 4}, "^malformed: candidate must be from 1 to 3")
	c.expect("edit", args{"retry": id, "candidate": 1, "after": "x"}, "^malformed")
	c.expect("edit", args{"retry": id, "candidate": 2}, "^applied")
	c.expect("edit", args{"retry": id, "candidate": 2}, "^not_found")
	c.holds("a.txt", "x = 1\nx = 2\nx = 1\n")

	// A candidate whose own line has changed is not trusted.
	id = c.expect("edit", change, "^ambiguous"+refusalID)[1]
	c.put("a.txt", "x = 1\nx = 1\nx = 2\nx = 10\n")
	c.expect("edit", args{"retry": id, "candidate": 2}, "^stale")
	c.expect("edit", args{"retry": id, "replace_all": true, "force": true}, "^applied")
	c.holds("a.txt", "x = 2\nx = 2\nx = 2\nx = 20\n")
}

func TestCandidateSurvivesChangesToOtherLines(t *testing.T) {
	const twins = "def a():\n    stop()\n\n\ndef b():\n    stop()\n"
	c := connect(t, Options{}, map[string]string{"a.py": twins})
	id := c.expect("edit", args{"file_path": "a.py", "old_string": "stop()", "new_string": "kill()"}, "^ambiguous"+refusalID)[1]
	c.put("a.py", "def first():\n    stop()\n\n\n"+twins)
	c.expect("edit", args{"retry": id, "candidate": 2}, "^applied")
	c.holds("a.py", "def first():\n    stop()\n\n\n"+strings.TrimSuffix(twins, "stop()\n")+"kill()\n")
}

func TestRetryNeverPastesOverWhatDiffers(t *testing.T) {
	const before = "def connect(host):\n    timeout = 9\n    return dial(host, timeout)\n"
	c := connect(t, Options{}, map[string]string{"a.py": before})
	id := c.expect("edit", args{
		"file_path":  "a.py",
		"old_string": "    timeout = 3\n    return dial(host, timeout)",
		"new_string": "    timeout = 5\n    return dial(host, timeout)",
	}, "^no_match.*Candidate 1, lines 2-3"+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 1}, "^no_match")
	c.holds("a.py", before)
	c.expect("edit", args{"retry": id, "candidate": 1, "new_string": "    return dial(host, 5)"}, "^applied")
	c.holds("a.py", "def connect(host):\n    return dial(host, 5)\n")
}

func TestRetryAcceptsASuggestion(t *testing.T) {
	const before = "def f(a):\n    total = compute(a, 1)\n    log(total)\n    save(total, 3)\n"
	c := connect(t, Options{}, map[string]string{"a.py": before})
	id := c.expect("edit", args{
		"file_path":  "a.py",
		"old_string": "    total = compute(a, 2)\n    log(total)\n    save(total, 4)",
		"new_string": "    total = compute(a, 2)\n    log(total, a)\n    save(total, 4)",
	}, "^no_match.*Suggestion"+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 1}, `^applied.*\n\+    log\(total, a\)`)
	c.holds("a.py", strings.Replace(before, "log(total)", "log(total, a)", 1))
}

func TestRetryPicksASymbolAndKeepsTheOtherSelectors(t *testing.T) {
	const class = "    def close(self):\n        stop()\n        wait()\n        stop()\n"
	c := connect(t, Options{}, map[string]string{"a.py": "class A:\n" + class + "class B:\n" + class})
	change := args{"file_path": "a.py", "old_string": "stop()", "new_string": "kill()", "within": "close", "occurrence": 2}
	id := c.expect("edit", change, "^ambiguous"+refusalID)[1]
	c.expect("edit", args{"retry": id, "candidate": 2}, "^applied")
	c.holds("a.py", "class A:\n"+class+"class B:\n"+strings.TrimSuffix(class, "stop()\n")+"kill()\n")
}

func TestStructuredResults(t *testing.T) {
	for _, structured := range []bool{false, true} {
		c := connect(t, Options{Structured: structured}, map[string]string{"a.txt": "x\nx\n"})
		c.start("edit", args{"file_path": "a.txt", "old_string": "x", "new_string": "y"})
		r := c.receive().Result
		if got := r.StructuredContent; !r.IsError || (got["code"] == "ambiguous" && got["retry"] != nil) != structured {
			t.Errorf("structured %t: %+v", structured, r)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	r := newRecent[int](3)
	for i := range 5 {
		r.put(fmt.Sprint(i), i, 1)
		r.put("kept", i, 1)
	}
	if _, old := r.get("2"); old || len(r.entries) != 3 {
		t.Errorf("holds %d entries", len(r.entries))
	}
	r.put("large", 9, 100)
	if got, _ := r.get("large"); got != 9 || len(r.entries) != 1 {
		t.Errorf("a large entry left %d entries", len(r.entries))
	}
}
