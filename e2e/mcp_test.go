//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const mcpSource = `package shop

func Open() error {
	count := 1
	return check(count)
}

func Close() error {
	count := 1
	return release(count)
}
`

func TestTypeScriptClient(t *testing.T) {
	for name, args := range map[string][]string{"text": nil, "structured": {"--structured"}} {
		t.Run(name, func(t *testing.T) {
			project := t.TempDir()
			client := startMCP(t, t.TempDir(), mcpSetup{args: args, env: []string{"CLAUDE_PROJECT_DIR=" + project}})
			if listed := client.list(); len(listed.Tools) < 5 || !strings.Contains(listed.Instructions, "edit") {
				t.Errorf("tools and instructions: %+v", listed)
			}
			expect := func(tool string, arguments map[string]any, isError bool, pattern string) []string {
				t.Helper()
				arguments["file_path"] = "shop.go"
				reply := client.call(tool, arguments)
				found := regexp.MustCompile("(?s)" + pattern).FindStringSubmatch(reply.Text)
				if found == nil || reply.IsError != isError || (reply.Structured != nil) != (args != nil) {
					t.Fatalf("%s %v gave %+v, want %s", tool, arguments, reply, pattern)
				}
				return found
			}
			drifted := map[string]any{"old_string": "    return check(count)\n}", "new_string": "    return verify(count)\n}"}

			expect("write", map[string]any{"content": mcpSource}, false, `^applied`)
			expect("read", map[string]any{"symbol": "Close"}, false, "sha256 [0-9a-f]{64}.*\n9\t\tcount := 1\n")
			expect("find", map[string]any{"old_string": "count := 1"}, false, `2 places`)
			expect("heal", drifted, false, `^ok.*<new_string>.*verify`)
			expect("edit", drifted, false, `^applied.*rung indent`)
			expect("edit", map[string]any{"old_string": "release"}, true, `^malformed: new_string is required`)
			id := expect("edit", map[string]any{"old_string": "count := 1", "new_string": "count := 2"}, true, `^ambiguous.*"retry": "(\w+)"`)[1]
			expect("edit", map[string]any{"retry": id, "candidate": 2}, false, `^applied`)

			want := strings.NewReplacer("check(", "verify(", "1\n\treturn release", "2\n\treturn release").Replace(mcpSource)
			if got, err := os.ReadFile(filepath.Join(project, "shop.go")); string(got) != want {
				t.Errorf("the file is now %q, %v", got, err)
			}
		})
	}
}
