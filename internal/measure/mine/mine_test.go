package mine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/darn/darn/corpus"
)

type object = map[string]any

func jsonLine(v object) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data) + "\n"
}

// claudeCall is a call and its result, as a subagent's transcript has them: with no details.
func claudeCall(tool string, input object, result string) string {
	use := object{"type": "tool_use", "id": "call", "name": tool, "input": input}
	answer := object{"type": "tool_result", "tool_use_id": "call", "content": result, "is_error": strings.HasPrefix(result, "<tool_use_error>")}
	return jsonLine(object{"type": "assistant", "cwd": `C:\app`, "message": object{"content": []object{use}}}) +
		jsonLine(object{"type": "user", "message": object{"content": []object{answer}}})
}

func read(text string) string {
	var listing []string
	for i, line := range strings.Split(text, "\n") {
		listing = append(listing, fmt.Sprintf("%6d→%s", i+1, line))
	}
	return claudeCall("Read", object{"file_path": `C:\app\src\a.txt`}, strings.Join(listing, "\n"))
}

func edited(oldText, newText, result string) string {
	return claudeCall("Edit", object{"file_path": "src/a.txt", "old_string": oldText, "new_string": newText}, result)
}

func hit(oldText, newText string) string { return edited(oldText, newText, "updated") }

func miss(oldText, newText string) string {
	return edited(oldText, newText, "<tool_use_error>String to replace not found in file.</tool_use_error>")
}

func bash(command string) string { return claudeCall("Bash", object{"command": command}, "") }

func mineFiles(t *testing.T, files map[string]string) (*Summary, []corpus.Case) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	size := 0
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		size += len(text)
	}
	sources, err := Find([]string{dir, dir})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	summary, err := Run(t.Context(), sources, &out, func(n int) { size -= n })
	if err != nil || size != 0 {
		t.Fatalf("Run: %v, with %d bytes of progress unreported", err, size)
	}
	cases, err := corpus.Read("cases.jsonl", &out)
	if err != nil {
		t.Fatal(err)
	}
	return summary, cases
}

const (
	plan     = "plan:\n\twait five seconds then retry\n\tgive up after ten rounds\n"
	planNine = "plan:\n\twait nine seconds then retry\n\tgive up after ten rounds\n"
	five     = "  wait five seconds then retry"
	nine     = "  wait nine seconds then retry"
)

func TestRebuild(t *testing.T) {
	formatted := strings.ReplaceAll(plan, "\t", " ")
	modified := edited(five, nine, "<tool_use_error>File has been modified since read, by a linter.")
	spaced := strings.ReplaceAll(plan, "\t", "  ")
	for name, c := range map[string]struct{ transcript, file, reason string }{
		"from a read":                       {read(plan) + miss(five, nine), plan, ""},
		"from a write and an edit":          {claudeCall("Write", object{"file_path": "src/a.txt", "content": planNine}, "") + hit("nine", "five") + miss(five, nine), plan, ""},
		"back from a later read":            {miss(five, nine) + hit("five", "nine") + read(planNine), plan, ""},
		"after a formatter":                 {read(spaced) + bash("make fmt") + miss(five, nine) + read(formatted), formatted, ""},
		"not from the agent's workaround":   {read(plan) + miss(five, nine) + bash("make fix") + read(planNine), plan, ""},
		"past a command that only reads":    {read(plan) + bash("grep -n five src/a.txt 2>&1 | head") + miss(five, nine), plan, ""},
		"modified, then read":               {read(spaced) + modified + read(formatted), formatted, ""},
		"modified, and never read":          {read(plan) + modified, "", changedUnseen},
		"rewritten by a command":            {read(plan) + bash("sed -i s/a/b/ src/a.txt") + miss(five, nine), "", changedUnseen},
		"only a part was read":              {claudeCall("Read", object{"file_path": "src/a.txt", "limit": 1}, "1\tplan:") + miss(five, nine), "", neverShown},
		"the known text would have matched": {read(spaced) + miss(five, nine), "", notReproduced},
	} {
		summary, cases := mineFiles(t, map[string]string{"s.jsonl": c.transcript})
		if c.reason != "" && summary.Reasons[c.reason] != 1 || c.reason == "" && (len(cases) != 1 || cases[0].File != c.file || cases[0].Path != "src/a.txt") {
			t.Errorf("%s: got %+v and %+v", name, summary, cases)
		}
	}
}

func TestLabels(t *testing.T) {
	for name, c := range map[string]struct {
		transcript    string
		label         corpus.Label
		same          bool
		target, stale corpus.Lines
	}{
		"redone after another edit": {miss(five, nine) + hit("plan:", "steps:\n") + hit("wait five", "wait nine"), corpus.Retry, true, corpus.Lines{2, 2}, corpus.Lines{}},
		"redone differently":        {miss(five, nine) + hit("wait five seconds", "sleep"), corpus.Retry, false, corpus.Lines{2, 2}, corpus.Lines{}},
		"given up":                  {miss(five, nine) + hit("ten rounds", "two rounds"), corpus.Unknown, false, corpus.Lines{}, corpus.Lines{}},
		"resent":                    {hit("five", "9") + hit("plan:", "#\nplan:") + miss("five", "9"), corpus.AlreadyApplied, false, corpus.Lines{}, corpus.Lines{3, 3}},
		"a short new text":          {miss("import os, sys", "retry"), corpus.Absent, false, corpus.Lines{}, corpus.Lines{}},
		"twice":                     {edited("\t", " ", "<tool_use_error>Found 2 matches of the string to replace"), corpus.Ambiguous, false, corpus.Lines{}, corpus.Lines{}},
	} {
		_, cases := mineFiles(t, map[string]string{"s.jsonl": read(plan) + c.transcript})
		if len(cases) != 1 || cases[0].Label != c.label || cases[0].SameChange != c.same || cases[0].TargetLines != c.target || cases[0].StaleLines != c.stale {
			t.Errorf("%s: got %+v", name, cases)
		}
	}
}

func TestDamageRepeatsAndLongSessions(t *testing.T) {
	session := read(plan) + "{\"type\":\n\xff\n[1]\n\n" + miss(five, nine)
	packer, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	long := read(plan) + strings.Repeat(miss("  give up after ten", "  stop after ten")+hit("five", "six")+hit("six", "five"), 50)
	summary, cases := mineFiles(t, map[string]string{
		"a.jsonl": session, "resumed.jsonl": session, "notes.jsonl": "{}\n", "long.jsonl.zst": string(packer.EncodeAll([]byte(long), nil)),
	})
	if summary.Transcripts != 3 || summary.OtherFiles != 1 || summary.DamagedLines != 6 || summary.Failures != 51 || summary.Healed != 51 {
		t.Errorf("got %+v", summary)
	}
	if slices.ContainsFunc(cases, func(c corpus.Case) bool { return c.File != plan }) {
		t.Error("a case has another file")
	}
}

// An early rollout has no items: only calls and their outputs.
func TestCodexRolloutWithoutItems(t *testing.T) {
	const patchFailed = "apply_patch verification failed: Failed to find "
	call := func(arguments object, output string) string {
		return jsonLine(object{"type": "response_item", "payload": object{"type": "function_call", "name": "shell", "call_id": "c", "arguments": jsonLine(arguments)}}) +
			jsonLine(object{"type": "response_item", "payload": object{"type": "function_call_output", "call_id": "c", "output": output}})
	}
	patch := func(hunk string) object {
		return object{"command": []string{"bash", "-lc", "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.txt\n" + hunk + "*** End Patch\nEOF\n"}}
	}
	rollout := jsonLine(object{"type": "session_meta", "payload": object{"cwd": "/app"}}) +
		call(object{"command": []string{"bash", "-lc", "cat a.txt"}}, "Exit code: 0\nOutput:\n"+plan) +
		call(patch("@@ steps:\n+x\n"), patchFailed+"context 'steps:' in /app/a.txt") +
		call(patch("@@\n-\twait five  seconds then retry\n+\twait nine  seconds then retry\n"), patchFailed+"expected lines in /app/a.txt:\n\twait five  seconds then retry") +
		call(patch("@@\n-\twait five seconds then retry\n+\twait nine seconds then retry\n"), patchWritten)
	summary, cases := mineFiles(t, map[string]string{"rollout.jsonl": rollout})
	if len(cases) != 1 || cases[0].Expected != planNine || !cases[0].SameChange || summary.Reasons[noHunk] != 1 {
		t.Errorf("got %+v and %+v", summary, cases)
	}
}

func TestPatchesInAScript(t *testing.T) {
	for _, script := range []string{
		`await tools.apply_patch("*** Begin Patch\n*** Add File: a\n+\"\u00e9\" \\ é\n*** End Patch")`,
		`const p = '*** Begin Patch\n*** Add File: a\n+"é" \\ é\n*** End Patch';`,
		"text('x'); tools.apply_patch(String.raw`*** Begin Patch\n*** Add File: a\n+\"é\" \\ é\n*** End Patch`)",
	} {
		if files := patchesIn("exec", script); len(files) != 1 || files[0].Hunks[0].New() != "\"é\" \\ é\n" {
			t.Errorf("%s holds %+v", script, files)
		}
	}
}
