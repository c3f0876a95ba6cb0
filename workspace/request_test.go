package workspace

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
)

func TestMalformedRequestNamesThePlace(t *testing.T) {
	op := func(fields string) string { return `{"files": [{"op": "delete", "path": "a"}, {` + fields + `}]}` }
	change := func(fields string) string { return op(`"path": "a", "edits": [{` + fields + `}]`) }
	for request, want := range map[string]string{
		``:                                "line 1, column 1: unexpected end",
		"{\n \"files\": [,]}":             "line 2, column 12: invalid character ','",
		`{"files": []} x`:                 "line 1, column 15: invalid character 'x' after top-level value",
		`[]`:                              "the request: expected a JSON object",
		`{}`:                              "files: expected a list",
		`{"Files": []}`:                   `the request: unknown field "Files"`,
		`{"dry_run": "yes"}`:              "dry_run: expected true or false, found string",
		`{"files": [null]}`:               "files[0]: expected a JSON object",
		"{\"intent\": \"\xff\"}":          "not UTF-8",
		`{"intent": "\ud83d"}`:            `line 1, column 13: \ud83d is half of a surrogate pair`,
		`["\ud83d\ude00\\ud83d"]`:         "the request: expected a JSON object",
		op(`"op": "copy"`):                `files[1].op: "copy" is not an op`,
		op(`"op": "delete"`):              `files[1]: the field "path" is missing`,
		op(`"op": "write", "path": "a"`):  `files[1]: the field "content" is missing`,
		op(`"op": "move", "path": "a"`):   `files[1]: the field "to" is missing`,
		op(`"path": "a", "content": "x"`): `files[1].content: the op "edit" does not take this field`,
		op(`"expected_sha256": "abc"`):    `files[1].expected_sha256: "abc" is not a SHA-256`,
		change(`"old_string": "x"`):       `files[1].edits[0]: the field "new_string" is missing`,
		change(`"old": "x"`):              `files[1].edits[0]: unknown field "old"`,
		change(`"near": 1.5`):             "files[1].edits[0].near: expected a whole number",
		change(`"max_rung": "loose"`):     `files[1].edits[0].max_rung: "loose" is not a rung`,
		change(`"new_string": null`):      `files[1].edits[0]: the field "old_string" is missing`,
		change(`"near": 1, "near": 2`):    `files[1].edits[0]: the field "near" is given twice`,
	} {
		_, err := ParseApplyRequest([]byte(request))
		if err == nil || Failure(err).Code != edit.Malformed || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", request, err, want)
		}
	}
}

func TestRequestSurvivesJSON(t *testing.T) {
	start, end := 0, 1
	want := ApplyRequest{WriteOptions{"why", "key", true}, true, []edit.Op{
		{Path: "a", ExpectedSHA256: edit.Sum(nil), Edits: []edit.Edit{{Old: "x", Start: &start, End: &end, MaxRung: edit.Indent}}},
		{Kind: edit.OpMove, Path: "a", To: "b"}, creating("c", "text"),
	}}
	data, _ := json.Marshal(want)
	got, err := ParseApplyRequest(data)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
