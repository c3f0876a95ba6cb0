package corpus

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
)

func TestWrittenCasesReadBack(t *testing.T) {
	cases := []Case{
		{ID: "latin1", Path: "a.txt", File: "caf\xe9 1\n", Old: "1", New: "2", Want: WantApply, Expected: "caf\xe9 2\n"},
		{ID: "emptied", Path: "a.txt", File: "x", Old: "x", Want: WantApply, Formatter: Formatter{Name: "black", Width: 60}},
		{ID: "empty file", Path: "a.txt", New: "x", Want: WantApply, Expected: "x"},
		{ID: "real", Path: "d/a.py", File: "a\n", Old: "b", Label: Unknown, StaleLines: Lines{1, 1}},
		{ID: "patch", Patch: "p", Files: map[string]string{"a": "1"}, Want: WantApply, ExpectedFiles: map[string]string{"b": "1"}},
	}
	var file bytes.Buffer
	for i := range cases {
		if err := Write(&file, &cases[i]); err != nil {
			t.Fatal(err)
		}
	}
	got, err := Read("cases.jsonl", &file)
	if diff := cmp.Diff(cases, got); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func TestArchivesAndTOMLGiveTheSameCases(t *testing.T) {
	const archive = `What the file is about.

-- case edit --
path = "a.txt"
want = "apply"
-- file (escaped) --
caf\xe9\r
a\\b\u00a0\
-- old --
a\b

-- new (escaped) --
\x2d- c --\n
-- becomes --
é
-- meant --
a\b
-- also_right --
one
-- also_right --

-- case patch --
want = "refuse"
-- file my notes --
one

two
-- patch --
+x
`
	const released = `
[[case]]
id = "edit"
path = "a.txt"
want = "apply"
file_b64 = "Y2Fm6Q0KYVxiwqA="
old = 'a\b'
new = "-- c --\n"
meant = ['a\b', "é"]
also_right = ["one\n", ""]

[[case]]
id = "patch"
want = "refuse"
files."my notes" = "one\n\ntwo\n"
patch = "+x\n"
`
	want, err := Read("dir/kind.toml", strings.NewReader(released))
	if err != nil || len(want) != 2 || want[0].Kind != "kind" || want[0].Expected != "caf\xe9\r\né\u00a0" {
		t.Fatalf("got %+v, %v", want, err)
	}
	for _, text := range []string{archive, "\ufeff" + strings.ReplaceAll(archive, "\n", "\r\n")} {
		got, err := Read("dir/kind.txtar", strings.NewReader(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v, difference:\n%s", err, diff)
		}
	}
}

func TestImplicitAnswers(t *testing.T) {
	for fields, want := range map[string]string{
		`"want":"refuse"`:                                 "a b a",
		`"want":"apply","meant":["b","c"]`:                "a c a",
		`"label":"retry","retry_old":"a","retry_new":"z"`: "z b z",
		`"label":"absent","license":"MIT"`:                "",
	} {
		got, err := Read("c.jsonl", strings.NewReader(`{"id":"x","path":"p","file":"a b a",`+fields+`}`))
		if err != nil || got[0].Expected != want {
			t.Errorf("%s: got %+v, %v; want the answer %q", fields, got, err, want)
		}
	}
}

func TestCaseNamedByBlobIsUnfilled(t *testing.T) {
	got, err := Read("c.jsonl", strings.NewReader(`{"id":"x","path":"p","blob":"8201a5f","changes":[[1,2,["a"]]],"label":"absent"}`))
	if err != nil || !got[0].Unfilled {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const start = "\n" + `{"id":"x","want":"refuse","file":"a",`
	for _, test := range []struct{ name, text, want string }{
		{"c.jsonl", "\nnonsense", "line 2: not a case in JSON"},
		{"c.jsonl", "[]", "line 1: a case cannot be a JSON array"},
		{"c.jsonl", start + `"path":3}`, "line 2: path cannot be a JSON number"},
		{"c.jsonl", start + `"path":"../up"}`, "must be relative"},
		{"c.jsonl", start + `"path":"/etc/x"}`, "must be relative"},
		{"c.jsonl", start + `"path":"a\\..\\..\\b"}`, "must be relative"},
		{"c.jsonl", start + `"patch":"p","files":{"sub/.GIT/config":""}}`, "would configure"},
		{"c.jsonl", start + `"path":"darn.toml"}`, "would configure"},
		{"c.jsonl", start + `"path":"a","formatter":{"name":"sh"}}`, "must be gofmt, prettier or black"},
		{"c.jsonl", start + `"path":"a","label":"retry"}`, "either want or label"},
		{"c.jsonl", start + `"path":"a","meant":["b","c"]}`, "in the file once"},
		{"c.jsonl", `{"id":"x","want":"apply","file":"a","path":"a"}`, "needs expected"},
		{"c.jsonl", `{"id":"x","want":"apply","path":"a"}`, "needs file"},
		{"c.toml", "[[case]]\nid = 'x'\nwish = 'apply'\n", "line 3: unknown field case.wish"},
		{"c.toml", "[[case]]\nid = 'x\n", "line 2"},
		{"c.toml", "[[case]]\nid = 'x'\nwant = 'maybe'\n", "case 1 (x): want is"},
		{"c.txtar", "id = 'x'\n", "has no"},
		{"c.txtar", "About.\n-- file --\n", "line 2: the first section"},
		{"c.txtar", "About.\n-- case x --\nwant = 'apply'\nwish = 1\n", "line 4: unknown field wish"},
		{"c.txtar", "-- case x --\n-- file --\na\n-- odl --\n", `line 4: section "odl": it must be`},
		{"c.txtar", "-- case x --\n-- old --\n-- old (escaped) --\n", "has it twice"},
		{"c.txtar", "-- case x --\n-- old (escaped) --\nC:\\dir\n", "a backslash is written"},
	} {
		_, err := Read(test.name, strings.NewReader(test.text))
		if refusals := edit.Refusals(err); len(refusals) != 1 || refusals[0].Code != edit.Malformed || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want malformed with %q", test.text, err, test.want)
		}
	}
}
