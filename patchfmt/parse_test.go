package patchfmt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/patchfmt"
)

// describe spells a patch in one line for each operation.
func describe(p *patchfmt.Patch) string {
	var lines []string
	if p.Environment != "" {
		lines = append(lines, "in "+p.Environment)
	}
	for _, f := range p.Files {
		parts := []string{string(f.Action), f.Path, f.To, string(f.Mode)}
		for _, alias := range f.Aliases {
			parts = append(parts, "or "+alias)
		}
		for _, h := range f.Hunks {
			if parts = append(parts, h.Headers...); h.OldLine > 0 {
				parts = append(parts, fmt.Sprint("@", h.OldLine))
			}
			if parts = append(parts, fmt.Sprintf("%q>%q", h.Old(), h.New())); h.Unsigned != nil {
				parts = append(parts, fmt.Sprint("unsigned", h.Unsigned))
			}
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	return strings.Join(lines, "\n")
}

const (
	change   = "@@ -1 +1 @@\n-a\n+b\n"
	envelope = "*** Begin Patch\n*** Update File: f\n-a\n+b\n*** End Patch\n"
	block    = "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"
)

var parses = []struct{ name, text, path, want string }{
	{"stacked headers", "*** Begin Patch\n*** Update File: f\n*** Move to: g\n@@ class A\n@@  def b @@\n-a\n+b\n*** End Patch", "", `move f g class A def b "a\n">"b\n"`},
	{"two envelopes", "*** Begin Patch\n*** Delete File: f\n*** End Patch\nand\n*** Begin Patch ***\n*** Add File: g\n*** End Patch ***\n", "", "delete f\nadd g"},
	{"added file with a header", "*** Begin Patch\n*** Add File: f\n@@\n+a\n*** End of File\n*** End Patch\n", "", `add f "">"a\n"`},
	{"insertion after a line", "--- f\n+++ f\n@@ -3,0 +4 @@\n+b\n", "", `update f @4 "">"b\n"`},
	{"insertion with a count of old lines", "--- f\n+++ f\n@@ -3,2 +3,3 @@\n+b\n", "", `update f "">"b\n"`},
	{"marker in another language", "--- f\n+++ f\n@@ -1 +1 @@\n-a\n\\ Kein Zeilenumbruch am Dateiende.\n+b\n", "", `update f @1 "a">"b\n"`},
	{"marker in mid-hunk", "--- f\n+++ f\n@@\n+a\n\\ No newline at end of file\n+b\n", "", `update f "">"a\nb\n"`},
	{"mnemonic prefixes", "diff --git i/f w/f\n--- i/f\n+++ w/f\n" + change, "", `update f @1 "a\n">"b\n"`},
	{"two names", "--- a/f\n+++ b/g\n" + change, "", `move f g @1 "a\n">"b\n"`},
	{"a backup's name", "--- a/f.orig\n+++ b/f\n" + change, "", `update f @1 "a\n">"b\n"`},
	{"two folders", "--- old/d/f\n+++ new/d/f\n" + change, "", `update d/f or old/d/f or new/d/f @1 "a\n">"b\n"`},
	{"timestamp after spaces", "--- f 1.txt  2025-01-02 03:04:05\n+++ f 1.txt  2025-01-02 03:04:06\n" + change, "", `update f 1.txt @1 "a\n">"b\n"`},
	{"epoch in another zone", "--- f\t1969-12-31 19:00:00.000000000 -0500\n+++ f\t2025-01-02 03:04:05 -0500\n@@ -0,0 +1 @@\n+b\n", "", `add f @1 "">"b\n"`},
	{"subversion", "Index: f\n=====\n--- f\t(nonexistent)\n+++ f\t(working copy)\n@@ -0,0 +1 @@\n+b\n", "", `add f @1 "">"b\n"`},
	{"quoted mode change", "diff --git \"a/\\303\\251\\t\\\"\" \"b/\\303\\251\\t\\\"\"\nold mode 100755\nnew mode 100644\n", "", `update é " 100644`},
	{"spaces without a file header", "diff --git a/x b/y b/x b/y\nnew file mode 100755\nindex 0000000..e69de29\n", "", `add x b/y 100755`},
	{"git log", "commit " + strings.Repeat("a", 40) + "\n\n    <<<<<<< SEARCH\n\ndiff --git a/f b/f\n--- a/f\n+++ b/f\n" + change, "", `update f @1 "a\n">"b\n"`},
	{"bare hunk with a path", change, "f", `update f @1 "a\n">"b\n"`},
	{"a second fence for the same file", "```\n--- f\n+++ f\n@@\n-a\n```\nthen\n```\n@@\n-b\n```\n", "", `update f "a\n">"" "b\n">""`},
	{"name on the fence", "```go:d/f.go\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n```\n", "", `update d/f.go "a\n">"b\n"`},
	{"name in a sentence", "Now change `f.go` like so:\n```go\n<<<<< SEARCH\na\n=====\n>>>>> REPLACE\n```\n", "", `update f.go "a\n">""`},
	{"name after a label", "**File:** f\n------- SEARCH\na\n=======\nb\n+++++++ REPLACE\n", "", `update f "a\n">"b\n"`},
	{"environment", "*** Begin Patch\n*** Environment ID: far\n*** Delete File: f\n*** End Patch\n", "", "in far\ndelete f"},
	{"indented end", "*** Begin Patch\n*** Update File: f\n-a\n\n *** End Patch\nDone.\n", "", `update f "a\n\n">"\n"`},
	{"the end as context", "*** Begin Patch\n*** Update File: f\n-a\n *** End Patch\n*** End Patch\n", "", `update f "a\n*** End Patch\n">"*** End Patch\n"`},
	{"a list and a command around it", "- one\n- two\n" + envelope + "- 3 tests pass\n+ more\n\nrun \\\n  now\n--fast\n---\n", "", `update f "a\n">"b\n"`},
	{"unsigned in an envelope", "*** Begin Patch\n*** Update File: f\nx\n-a\n+b\n\ty\n*** End Patch\n", "", `update f "x\na\n\ty\n">"x\nb\n\ty\n" unsigned[0 3]`},
	{"unsigned in a diff, then prose", "--- f\n+++ f\n@@\n-a\n+b\nx\n+c\nDone.\n", "", `update f "a\nx\n">"b\nx\nc\n" unsigned[2]`},
	{"unsigned in a new file", "--- /dev/null\n+++ f\n@@ -0,0 +1,3 @@\n+a\nb\n+c\n", "", `add f @1 "">"a\nb\nc\n"`},
	{"Roo's header", "<<<<<<< SEARCH>\n:start_line:7\n:end_line:8\n-------\na\n\\=======\n=======\n:start_line:7\n-------\nb\n>>>>>>> REPLACE>\n", "f", `update f @7 "a\n=======\n">"b\n"`},
	{"a rule that is content", "<<<<<<< SEARCH\n-------\n\\=======\n=======\n-------\n>>>>>>> REPLACE\n", "f", `update f "-------\n\\=======\n">"-------\n"`},
	{"pair", "Change\n```py\na\n```\nto\n~~~\n```\n~~~\n", "f", `update f "a\n">"` + "```" + `\n"`},
	{"pair, new first", "After:\n```\nb\n```\nBefore:\n```\na\n```\n", "f", `update f "a\n">"b\n"`},
	{"tagged pairs", "```old\n```\n```new\na\n```\n```old\na\n```\n```new\nb\n```", "f", `add f "">"a\n"` + "\n" + `update f "a\n">"b\n"`},
}

func TestParse(t *testing.T) {
	for _, c := range parses {
		if p, err := patchfmt.Parse(c.text, c.path); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := describe(p); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

var refusals = []struct {
	text, path string
	code       edit.Code
	line       int
	expected   string
}{
	{"", "", edit.Malformed, 1, "no patch found"},
	{"```\na\n```\n```\nb\n```\n", "", edit.Malformed, 1, "no patch found"},
	{"*** Begin Patch\n*** Update File: f\n-a\n", "", edit.Malformed, 3, `"*** End Patch"`},
	{"*** Begin Patch\n*** Update File: f\n@@\n*** End Patch\n", "", edit.Malformed, 4, "a line that starts with"},
	{"*** Begin Patch\n*** Add File:\n*** End Patch\n", "", edit.Malformed, 2, "a path"},
	{"*** Begin Patch\n*** Add File: f\n-a\n*** End Patch\n", "", edit.Malformed, 3, `to start with "+"`},
	{"*** Begin Patch\n*** Delete File: f\n*** End Patch\n*** Delete File: g\n", "", edit.Malformed, 4, `"*** Begin Patch"`},
	{"--- f\n+++ f\n@@ -1,2 +1,2 @@\n a\n-b\n", "", edit.Malformed, 5, "expected 2 and 2"},
	{"--- f\n+++ f\n" + change + "@@ -7,2 +7,2 @@\n", "", edit.Malformed, 6, "a line that starts with"},
	{"--- f\n+++ f\n" + change + "@@ -7,4 +7,4 @@\n c\n", "", edit.Malformed, 7, "expected 4 and 4"},
	{"--- f\n+++ f\n" + change + "diff --git a/g b/g\n", "", edit.Malformed, 6, "then a hunk"},
	{"--- /dev/null\n+++ f\n@@ -0,0 +1,2 @@\n+a\n\nb\n+c\n", "", edit.Malformed, 6, "a line that starts with"},
	{"*** Begin Patch\n*** Add File: f\n+a\nDone.\n*** End Patch\n", "", edit.Malformed, 3, `to start with "+"`},
	{"*** Begin Patch\n*** Add File: f\n+a\n...\n+b\n*** End Patch\n", "", edit.Malformed, 3, `to start with "+"`},
	{envelope + "@@\n-c\n+d\n", "", edit.Malformed, 6, "a piece of a patch"},
	{envelope + "+c\n", "", edit.Malformed, 6, "a piece of a patch"},
	{envelope + "\nAnd:\n```\n-    c\n+    d\n```\n", "", edit.Malformed, 9, "a piece of a patch"},
	{envelope + "*** Move to: g\n", "", edit.Malformed, 6, "a piece of a patch"},
	{"*** delete file: g\n" + envelope, "", edit.Malformed, 1, "a piece of a patch"},
	{block + "<<<< SEARCH\nc\n====\nd\n>>>> REPLACE\n", "f", edit.Malformed, 6, "a piece of a patch"},
	{block + "<<<<<<< ORIGINAL\nc\n=======\nd\n>>>>>>> UPDATED\n", "f", edit.Malformed, 6, "a piece of a patch"},
	{envelope + "*** Begin Patch\n*** Environment ID: far\n", "", edit.Malformed, 7, "the same environment"},
	{"<<<<<<< SEARCH\n:start_line:1\n-------\na\n=======\n-------\nb\n>>>>>>> REPLACE\n", "f", edit.Malformed, 6, "a part of the header"},
	{"diff --git a/f b/g\nrename from f\n", "", edit.Malformed, 2, `"to"`},
	{"diff --git a/f b/f\nold mode 100644\nnew mode 10\n", "", edit.Malformed, 3, "100755"},
	{"diff --git a/f b/f\nindex 1111..2222 160000\n", "", edit.Unsupported, 2, "submodule"},
	{"diff --cc f\n", "", edit.Unsupported, 1, "merge"},
	{"Binary files a/f and b/f differ\n", "", edit.Binary, 1, "binary"},
	{"f\n<<<<<<< SEARCH\na\n=======\n<<<<<<< SEARCH\n", "", edit.Malformed, 5, "REPLACE"},
	{"a\n=======\nb\n>>>>>>> REPLACE\n", "f", edit.Malformed, 4, "SEARCH"},
	{"```\na\n```\n```\nb\n", "f", edit.Malformed, 5, "the end of the fence"},
	{"```\na\n```\n", "f", edit.Malformed, 1, "stands alone"},
	{strings.Repeat("```\na\n```\n", 4), "f", edit.Malformed, 1, "expected two"},
	{"*** Begin Patch\n" + strings.Repeat("*** Delete File: f\n", edit.MaxOperations+1) + "*** End Patch\n", "", edit.TooLarge, 0, "operations"},
}

func TestARefusalNamesTheLineAndWhatWasExpected(t *testing.T) {
	for _, c := range refusals {
		_, err := patchfmt.Parse(c.text, c.path)
		if r := edit.Refusals(err); len(r) != 1 || r[0].Code != c.code || r[0].Line != c.line || !strings.Contains(r[0].Message, c.expected) {
			t.Errorf("%.80q: got %v, want %s at line %d with %q", c.text, err, c.code, c.line, c.expected)
		}
	}
}

func TestEveryCutOfAnEnvelopeOrBlockIsMalformed(t *testing.T) {
	for _, whole := range []string{
		"*** Begin Patch\n*** Add File: g\n+x\n*** Update File: f\n@@ h\n a\n-b\n+c\n*** End of File\n*** End Patch",
		"f\n```\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE",
	} {
		for size := range len(whole) {
			if _, err := patchfmt.Parse(whole[:size], ""); err == nil || edit.Refusals(err)[0].Code != edit.Malformed {
				t.Errorf("%q: got %v", whole[:size], err)
			}
		}
	}
}

func ExampleParse() {
	patch, _ := patchfmt.Parse("Try this:\n\n--- a/go.mod\n+++ b/go.mod\n@@\n-go 1.25\n+go 1.26\n", "")
	file := patch.Files[0]
	fmt.Printf("%s: %s %s, %q to %q\n", patch.Format, file.Action, file.Path, file.Hunks[0].Old(), file.Hunks[0].New())
	// Output: unified: update go.mod, "go 1.25\n" to "go 1.26\n"
}
