package mcpserver

import (
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

func TestApplyManyUndoRedoAndLog(t *testing.T) {
	c := connect(t, Options{Profile: "all"}, map[string]string{"a.txt": "one\n", "b.txt": "one\n"})
	editA := args{"path": "a.txt", "edits": []args{{"old_string": "one", "new_string": "two"}}}
	c.expect("apply_many", args{"files": []args{editA, {"op": "write", "path": "b.txt"}}}, `^malformed: files\[1\]: the field "content" is missing`)
	c.expect("apply_many", args{"files": []args{editA, {"op": "delete", "path": "absent"}}}, `^not_found: absent`)
	c.holds("a.txt", "one\n")
	c.expect("apply_many", args{"intent": "count", "files": []args{editA, {"op": "create", "path": "c.txt", "content": ""}}}, `^applied: transaction 2\n`)

	other, err := workspace.Open(c.root, workspace.WithStateDir(""))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = other.Close() }()
	if _, err := other.Apply(t.Context(), workspace.ApplyRequest{Files: []edit.Op{{Kind: edit.OpWrite, Path: "b.txt", Content: "theirs\n"}}}); err != nil {
		t.Fatal(err)
	}
	c.expect("undo", args{}, `^applied: transaction 4, which reverts 2\n`)
	c.expect("undo", args{}, `^not_found: there is nothing to undo among this client's own`)
	c.holds("a.txt", "one\n")
	c.holds("b.txt", "theirs\n")

	c.expect("redo", args{}, `which reverts 4\n`)
	c.expect("undo", args{"file_path": "b.txt"}, `which reverts 3\n`)
	c.holds("a.txt", "two\n")
	c.holds("b.txt", "one\n")
	c.expect("log", args{"file_path": "c.txt", "verb": "apply"}, `^2 .* apply  applied \(reverted by 4\)  a.txt, c.txt  "count"\n$`)
	c.expect("log", args{"txn": "2"}, `\n-one\n\+two\n`)
	c.expect("undo", args{"txn": 2}, `^applied: `)
	c.holds("a.txt", "one\n")
}
