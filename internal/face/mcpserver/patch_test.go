package mcpserver

import "testing"

func TestApplyPatch(t *testing.T) {
	c := connect(t, Options{}, map[string]string{"a.txt": "\tleft margin\n\tright margin\n"})
	const patch = "*** Begin Patch\n*** Update File: a.txt\n@@\n     left margin\n+    top margin\n     right margin\n*** Add File: b.txt\n+new\n*** End Patch"
	c.expect("apply_patch", args{}, "^malformed: patch is required")
	c.expect("apply_patch", args{"patch": "Done!"}, "^malformed: line 1 of the patch: no patch found")
	c.expect("apply_patch", args{"patch": patch, "strict": true}, "^no_match: a.txt: hunk 1")
	c.expect("apply_patch", args{"patch": patch, "dry_run": true}, "^would_apply")
	c.expect("apply_patch", args{"patch": patch}, `^applied: transaction \d+\na.txt: modified \+1 -0 at 2, healed on rung indent`)
	c.expect("apply_patch", args{"patch": patch}, "^already_applied")
	c.holds("a.txt", "\tleft margin\n\ttop margin\n\tright margin\n")
	c.expect("apply_patch", args{"patch": "```\nnew\n```\n```\nnewer\n```", "path": "b.txt"}, "^applied")
	c.holds("b.txt", "newer\n")
	c.expect("undo", args{}, "^applied")
	c.holds("b.txt", "new\n")
}
