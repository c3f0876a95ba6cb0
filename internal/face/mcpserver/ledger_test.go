package mcpserver

import (
	"testing"

	"github.com/darn/darn/workspace"
)

func TestAnAgentListsItsOwnTransactions(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "one\n"})
	c.expect("edit", args{"file_path": "a.txt", "old_string": "one", "new_string": "two"}, "^applied")
	other, err := workspace.Open(c.root, workspace.WithoutConfig(), workspace.WithStateDir(""))
	if err == nil {
		defer func() { _ = other.Close() }()
		_, err = other.Undo(t.Context(), workspace.UndoRequest{})
	}
	if err != nil {
		t.Fatal(err)
	}
	c.expect("log", nil, `^1 [^\n]* edit  applied \(reverted by 2\)  a.txt\n$`)
	c.expect("log", args{"txn": 1}, `\+two`)
}

func TestASessionOverMCP(t *testing.T) {
	c := connect(t, Options{Profile: "all"}, map[string]string{"a.txt": "one\n"})
	c.expect("checkpoint", nil, "^ok: baseline")
	c.put("a.txt", "two\n")
	c.expect("checkpoint", args{"session": "s"}, "^applied: transaction 1")
	c.expect("diff", args{"session": "last"}, `-one\n\+two`)
	c.expect("log", args{"since": 0, "patch": true}, `\[s\].*\+two`)
	c.expect("undo", args{"session": "s"}, "^applied")
	c.holds("a.txt", "one\n")
	c.expect("stats", nil, "^no edits seen")
}
