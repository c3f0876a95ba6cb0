//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestApprovalThroughTheOfficialClient(t *testing.T) {
	accept := func(content map[string]any) map[string]any {
		return map[string]any{"action": "accept", "content": content}
	}
	for name, c := range map[string]struct {
		answer        map[string]any
		begins, holds string
	}{
		"accepted":    {accept(map[string]any{"approve": true}), "applied", "two\n"},
		"unticked":    {accept(map[string]any{"approve": false}), "approval_declined", "one\n"},
		"declined":    {map[string]any{"action": "decline"}, "approval_declined", "one\n"},
		"dismissed":   {map[string]any{"action": "cancel"}, "approval_declined", "one\n"},
		"unavailable": {nil, "approval_unavailable", "one\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for name, content := range map[string]string{"darn.toml": "[policy]\nask = ['*.sql']\n", "a.sql": "one\n"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			client := startMCP(t, dir, mcpSetup{args: []string{"--profile", "review"}, elicits: c.answer != nil})
			client.answer = c.answer
			if instructions := client.list().Instructions; !strings.Contains(instructions, "ask: *.sql") {
				t.Errorf("the instructions do not show the policy:\n%s", instructions)
			}
			preview := client.call("preview", map[string]any{"intent": "\x1b[2Jtidy", "files": []any{
				map[string]any{"path": "a.sql", "edits": []any{map[string]any{"old_string": "one", "new_string": "two"}}},
			}})
			token := regexp.MustCompile(`token: (\w+)`).FindStringSubmatch(preview.Text)
			if token == nil || len(preview.Asked) > 0 || !strings.Contains(preview.Text, "needs approval: a.sql") {
				t.Fatalf("preview: %+v", preview)
			}

			commit := client.call("commit", map[string]any{"token": token[1]})
			if !strings.HasPrefix(commit.Text, c.begins) || commit.IsError != (c.begins != "applied") {
				t.Errorf("commit: %+v", commit)
			}
			if asked := strings.Join(commit.Asked, ""); strings.Contains(asked, "-one\n+two\n") != (c.answer != nil) || strings.Contains(asked, "\x1b") {
				t.Errorf("asked %q", commit.Asked)
			}
			if got, _ := os.ReadFile(filepath.Join(dir, "a.sql")); string(got) != c.holds {
				t.Errorf("the file holds %q", got)
			}
		})
	}
}
