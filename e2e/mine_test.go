//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/corpus"
)

type minedSummary struct {
	Failures, Healed, Wrong int
	AlreadyApplied          int `json:"already_applied"`
	NotRebuilt              int `json:"not_rebuilt"`
	DamagedLines            int `json:"damaged_lines"`
}

// A minedCase is what a test expects of a case.
type minedCase struct {
	Label          corpus.Label
	File, Expected string
}

// wantMined mines a folder of the home, and checks the summary and the cases.
func (b *agentBox) wantMined(dir string, summary minedSummary, cases ...minedCase) {
	b.t.Helper()
	out := filepath.Join(b.t.TempDir(), "cases.jsonl")
	text := b.darn("eval", "mine", "--json", "--out", out, filepath.Join(b.home, dir))
	var got minedSummary
	b.must(json.Unmarshal([]byte(text), &got))
	if got != summary {
		b.t.Errorf("the summary is %s, want %+v", text, summary)
	}
	data, err := os.ReadFile(out)
	b.must(err)
	written, err := corpus.Read(out, strings.NewReader(string(data)))
	b.must(err)
	var found []minedCase
	for _, c := range written {
		found = append(found, minedCase{c.Label, c.File, c.Expected})
	}
	if diff := cmp.Diff(cases, found); diff != "" {
		b.t.Errorf("the cases differ (-want +got):\n%s", diff)
	}
	b.darn("eval", "run", out)
}

func TestMineClaudeTranscript(t *testing.T) {
	b := newAgentBox(t, map[string]string{"server.go": serverGo, "unseen.txt": "never read\n"})
	tabs := strings.NewReplacer("    ", "\t")
	retry := claudeEdit("server.go", tabs.Replace(driftedOld), tabs.Replace(driftedNew))
	b.claude("acceptEdits",
		// The file is never read: only the retry's result shows it.
		calling(claudeEdit("server.go", twinOld, twinNew)),
		calling(claudeEdit("server.go", driftedOld, driftedNew)),
		calling(retry),
		calling(retry),
		calling(claudeEdit("server.go", "class Parser extends Base", "class Lexer")),
		calling(claudeEdit("unseen.txt", "something else", "x")),
		calling(claudeEdit("missing.txt", "no miss", "x")),
	)
	b.wantMined(".claude/projects", minedSummary{Failures: 5, Healed: 1, AlreadyApplied: 1, NotRebuilt: 1},
		minedCase{corpus.Ambiguous, serverGo, ""},
		minedCase{corpus.Retry, serverGo, healedGo},
		minedCase{corpus.AlreadyApplied, healedGo, ""},
		minedCase{corpus.Absent, healedGo, ""},
	)
}

func TestMineCodexRollout(t *testing.T) {
	const change = "+\t\twarn(\"using the default port\")\n \t}\n"
	miss := codexUpdate("server.go", "@@\n \tif port==0 {\n \t\tport = defaultPort\n"+change)
	retry := codexUpdate("server.go", "@@\n \tif port == 0 {\n \t\tport = defaultPort\n"+change)
	unseen := codexUpdate("unseen.txt", "@@\n-something else\n+x\n")
	shell := func(command string) toolCall { return toolCall{"exec_command", object{"cmd": command}} }

	for name, session := range map[string]struct {
		model  string
		commit bool
		calls  []toolCall
	}{
		"read in parts": {"gpt-5.5", false, []toolCall{
			shell("sed -n '1,6p' server.go"), shell("nl -ba server.go | sed -n '7,200p'"), miss, retry, retry, unseen,
		}},
		"read afterwards, in scripts": {"gpt-6.2-sol", false, []toolCall{
			inScript(miss), inScript(retry), inScript(retry), {"exec", `text(await tools.exec_command({cmd: "cat server.go"}));`}, inScript(unseen),
		}},
		"never read, but committed": {"gpt-5.5", true, []toolCall{miss, retry, retry, unseen}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newAgentBox(t, map[string]string{"server.go": serverGo, "unseen.txt": "never read\n"})
			if session.commit {
				b.run(nil, "git", "add", "server.go")
				b.run(nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
			}
			var turns []modelTurn
			for _, call := range session.calls {
				turns = append(turns, calling(call))
			}
			b.codex("-s workspace-write -m "+session.model, turns...)
			b.wantMined(".codex/sessions", minedSummary{Failures: 3, Healed: 1, AlreadyApplied: 1, NotRebuilt: 1},
				minedCase{corpus.Retry, serverGo, healedGo},
				minedCase{corpus.AlreadyApplied, healedGo, ""},
			)
		})
	}
}

func TestMineTheOtherClients(t *testing.T) {
	sessions := map[string]string{"gemini": ".gemini/tmp", "opencode": ".local/share/opencode", "pi": ".pi/agent/sessions"}
	for _, c := range agents() {
		if sessions[c.name] == "" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			b := c.box(t, map[string]string{"server.go": serverGo})
			path := filepath.Join(b.project, "server.go")
			c.run(b, calling(reading(c.name, path)), calling(c.edit(path, twinOld, twinNew)))
			b.wantMined(sessions[c.name], minedSummary{Failures: 1}, minedCase{corpus.Ambiguous, serverGo, ""})
		})
	}
}
