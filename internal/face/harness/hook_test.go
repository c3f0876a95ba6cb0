package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

const (
	limits = "limits:\n\tthe secret quota is seven\n\tretry later\n\tthe window is short\n\tretry later\n"
	healed = "limits:\n\tthe secret quota is eight\n\tretry later\n\tthe window is short\n\tretry later\n"
)

func drifted() edit.Pair {
	return edit.Pair{Old: "    the secret quota is seven", New: "    the secret quota is eight"}
}

// A reply holds the fields of every harness's answer.
type reply struct {
	Decision, Reason   string
	HookSpecificOutput struct {
		AdditionalContext, PermissionDecision, PermissionDecisionReason string
		UpdatedInput                                                    struct{ Command string }
		ToolInput                                                       object `json:"tool_input"`
	}
	raw string
}

func (r reply) stops() bool {
	return strings.Contains(r.raw, `"deny"`) || strings.Contains(r.raw, `"stop"`) || strings.Contains(r.raw, clineStopped)
}

func answer(t *testing.T, name string, payload object) reply {
	t.Helper()
	data, err := json.Marshal(payload)
	must(t, err)
	var out strings.Builder
	named(t, name).Answer(t.Context(), Hook{}, bytes.NewReader(data), &out)
	r := reply{raw: out.String()}
	if r.raw != "" {
		must(t, json.Unmarshal([]byte(r.raw), &r))
	}
	return r
}

// try writes text to a file of the project, and sends the harness's hook an edit of it.
func try(t *testing.T, s Site, name, file, text string, p edit.Pair) reply {
	t.Helper()
	put(t, filepath.Join(s.Root, file), text)
	return answer(t, name, named(t, name).hook.sample(s.Root, file, p))
}

func TestHooksRefuseWithCandidates(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini", "opencode"} {
		s := newSite(t)
		put(t, filepath.Join(s.Root, "other.txt"), "the secret quota is ninety nine\n")
		r := try(t, s, name, "a.txt", limits, edit.Pair{Old: "\tretry later", New: "\tgive up"})
		if !strings.Contains(r.raw, "ambiguous") || !strings.Contains(r.raw, "Candidate 2") || name != "claude" && !r.stops() {
			t.Errorf("%s on twins: %s", name, r.raw)
		}
		r = try(t, s, name, "a.txt", limits, edit.Pair{Old: "the secret quota is ninety nine", New: "x"})
		if !strings.Contains(r.raw, "no_match") || strings.Contains(r.raw, "other.txt") {
			t.Errorf("%s on a text of another file: %s", name, r.raw)
		}
		r = try(t, s, name, "a.txt", healed, edit.Pair{Old: "limits:\n\tthe secret quota is seven", New: "limits:\n\tthe secret quota is eight"})
		if !strings.Contains(r.raw, "already applied") {
			t.Errorf("%s on a resent edit: %s", name, r.raw)
		}
		if got := totals(t, s).ByHarness[name]; got == nil || got.Seen != 3 || got.AlreadyApplied != 1 || got.Stopped+got.Refused != 2 || (got.Stopped == 0) != (name == "claude") {
			t.Errorf("the totals of %s are %+v", name, got)
		}
	}
}

func TestHooksBeforeTheCallLeaveARightOneAlone(t *testing.T) {
	for _, name := range []string{"codex", "gemini", "opencode", "pi", "copilot", "cline"} {
		s := newSite(t)
		grow := edit.Pair{Old: "\tthe window is short", New: "\tthe window is short\n\tand it closes at noon each day"}
		if r := try(t, s, name, "a.txt", limits, grow); r.raw != "" {
			t.Errorf("%s on an exact edit: %s", name, r.raw)
		}
		if r := try(t, s, name, "a.txt", strings.Replace(limits, grow.Old, grow.New, 1), grow); !r.stops() {
			t.Errorf("%s would add the line twice: %s", name, r.raw)
		}
	}
}

func TestHooksSayNothingOfAWithheldFile(t *testing.T) {
	geminiRule := "[[rule]]\ntoolName = ['read_file']\ndecision = 'deny'\nargsPattern = '\\x00\"file_path\":\"[^\"]*keys/'\n"
	for _, c := range []struct{ harness, file, text string }{
		{"claude", "project/darn.toml", "[policy]\ndeny = ['keys/**']"},
		{"codex", "project/darn.toml", "[policy]\ndeny = ['keys/**']"},
		{"gemini", "project/darn.toml", "[policy]\ndeny = ['keys/**']"},
		{"claude", "project/.claude/settings.local.json", `{"permissions": {"deny": ["Read(./keys/**)"]}}`},
		{"claude", "home/.claude/settings.json", `{"permissions": {"ask": ["Read(//**/keys/*.txt)"]}}`},
		{"codex", "home/.codex/config.toml", "[permissions.p.filesystem]\n':workspace_roots' = {'.' = 'write', 'keys' = 'deny'}"},
		{"codex", "project/.codex/config.toml", "[permissions.filesystem]\ndeny_read = ['/**/keys']"},
		{"claude", "project/.claude/settings.json", `{"permissions": {"deny": ["Edit(keys/**)"]}}`},
		{"opencode", "project/opencode.json", `{"permission": {"read": {"*": "deny", "open.*": "allow"}}}`},
		{"opencode", "home/.config/opencode/opencode.jsonc", `{"permission": {"edit": {"k*.txt": "deny"}}}`},
		{"cline", "project/.clineignore", "keys/\n"},
		{"pi", "project/darn.toml", "[policy]\ndeny = ['keys/**']"},
		{"copilot", "project/darn.toml", "[policy]\ndeny = ['keys/**']"},
		{"gemini", "project/.geminiignore", "keys/\n"},
		{"gemini", "project/.gitignore", "keys/\n"},
		{"gemini", "home/.gemini/policies/mine.toml", geminiRule},
	} {
		s := newSite(t)
		put(t, filepath.Join(s.Root, "..", c.file), c.text)
		must(t, os.Symlink("keys/a.txt", filepath.Join(s.Root, "link.txt")))
		for _, file := range []string{"keys/a.txt", "link.txt", "../outside.txt"} {
			if r := try(t, s, c.harness, file, limits, drifted()); r.raw != "" {
				t.Errorf("%s with %s showed %s: %s", c.harness, c.file, file, r.raw)
			}
		}
		if r := try(t, s, c.harness, "open.txt", limits, drifted()); r.raw == "" {
			t.Errorf("%s with %s is silent on another file too", c.harness, c.file)
		}
	}
}

func TestClaudeGoesByTheStartOfTheResponse(t *testing.T) {
	s := newSite(t)
	put(t, filepath.Join(s.Root, "a.txt"), limits)
	for response, answers := range map[string]bool{
		"<tool_use_error>" + claudeModified + ", either by the user or by a linter.": true,
		"<tool_use_error>File is covered by a Read deny rule: " + claudeNotFound:     false,
		"The file has been updated successfully. Found 2" + claudeRepeated:           false,
	} {
		payload := sampleClaude(s.Root, "a.txt", drifted())
		payload["tool_calls"].([]object)[0]["tool_response"] = []object{{"type": "text", "text": response}}
		if r := answer(t, "claude", payload); (r.raw != "") != answers {
			t.Errorf("%q got %q", response, r.raw)
		}
	}
}

func TestClaudePairSurvivesEdit(t *testing.T) {
	for _, c := range []struct {
		text string
		pair edit.Pair
		fits bool
	}{
		{"a = 1  \nb = 2  \nc = 2\n", edit.Pair{Old: "a = 1  \nb = 2  \n", New: "a = 1  \nb = 3  \n"}, true},
		{"keep\ndrop\nkeep too\n", edit.Pair{Old: "drop", New: ""}, true},
		{"f(a, b)\n", edit.Pair{Old: "f(", New: "f(z, "}, true},
		{"a\nb  \nc\n", edit.Pair{Old: "a\nb  \nc", New: "x\nb  \ny"}, false},
	} {
		builtin, want := claudeEdit("a.go"), strings.Replace(c.text, c.pair.Old, c.pair.New, 1)
		if got, _ := builtin(c.text, c.pair); got == want {
			t.Errorf("%q needs no fitting", c.pair)
		}
		pair, fits := builtin.fit(c.text, c.pair)
		if got, _ := builtin(c.text, pair); fits != c.fits || (got == want) != c.fits {
			t.Errorf("%q became %q (fits: %v), which gives %q", c.pair, pair, fits, got)
		}
	}
}

func TestThePairsOfOneTurnApplyOneAfterAnother(t *testing.T) {
	s, text := newSite(t), "limits:\n\tlow = 1\n\thigh = 2\n"
	put(t, filepath.Join(s.Root, "a.txt"), text)
	payload := sampleClaude(s.Root, "a.txt", edit.Pair{Old: "    low = 1", New: "    low = 2"})
	second := sampleClaude(s.Root, "a.txt", edit.Pair{Old: "    high = 2", New: "    high = 3"})
	payload["tool_calls"] = append(payload["tool_calls"].([]object), second["tool_calls"].([]object)...)
	note := answer(t, "claude", payload).HookSpecificOutput.AdditionalContext
	for _, m := range regexp.MustCompile(`<old_string>(.*)</old_string>\n<new_string>(.*)</new_string>`).FindAllStringSubmatch(note, -1) {
		text, _ = claudeEdit("a.txt")(text, edit.Pair{Old: m[1], New: m[2]})
	}
	if text != "limits:\n\tlow = 2\n\thigh = 3\n" {
		t.Errorf("%s gives %q", note, text)
	}
}

func TestClaudeContextStaysWithinTheCap(t *testing.T) {
	s := newSite(t)
	var text strings.Builder
	for i := range 400 {
		fmt.Fprintf(&text, "\tline number %d of a long block\n", i)
	}
	put(t, filepath.Join(s.Root, "a.txt"), text.String())
	spaced := strings.ReplaceAll(text.String(), "\t", "    ")
	for _, p := range []edit.Pair{{Old: spaced, New: strings.ReplaceAll(spaced, "long", "tall")}, {Old: "of a long", New: "x"}} {
		for _, calls := range []int{1, 30} {
			payload := sampleClaude(s.Root, "a.txt", p)
			payload["tool_calls"] = slices.Repeat(payload["tool_calls"].([]object), calls)
			note := answer(t, "claude", payload).HookSpecificOutput.AdditionalContext
			if note == "" || len(note) > claudeContextBytes || strings.Count(note, "<old_string>") != strings.Count(note, "</new_string>") {
				t.Errorf("%d calls got %d bytes: %.300s", calls, len(note), note)
			}
		}
	}
}

func TestGeminiRepairReturnsEveryArgument(t *testing.T) {
	s := newSite(t)
	input := try(t, s, "gemini", "a.txt", limits, drifted()).HookSpecificOutput.ToolInput
	if input["file_path"] != "a.txt" || strings.Replace(limits, fmt.Sprint(input["old_string"]), fmt.Sprint(input["new_string"]), 1) != healed {
		t.Fatalf("got %v", input)
	}
	after := answer(t, "gemini", object{"hook_event_name": geminiAfter, "tool_name": geminiTool, "tool_input": input})
	if note := after.HookSpecificOutput.AdditionalContext; !strings.Contains(note, "line 2") {
		t.Errorf("the model is told %q", note)
	}
}

func TestGeminiIsKeptFromDamagingAFile(t *testing.T) {
	for text, stopped := range map[string]bool{"caf\xe9\none\n": true, "a\r\nb\none\n": true, "a\r\none\r\n": false} {
		if r := try(t, newSite(t), "gemini", "a.txt", text, edit.Pair{Old: "one", New: "two"}); (r.Decision == "deny") != stopped {
			t.Errorf("%q got %q", text, r.raw)
		}
	}
}

func TestGeminiIsKeptFromLosingAnIndent(t *testing.T) {
	for p, corrected := range map[edit.Pair]bool{
		{Old: "run()", New: "check()\nrun()"}:                    true,
		{Old: "    run()", New: "    check()\n    run()"}:        false,
		{Old: "run()", New: "run()\n\n\ndef g():\n    return 1"}: false,
	} {
		r := try(t, newSite(t), "gemini", "a.py", "def f():\n    run()\n", p)
		if strings.Contains(r.raw, `check()\n    run()`) != corrected || !corrected && r.raw != "" {
			t.Errorf("%q got %q", p, r.raw)
		}
	}
}

func TestCodexCommandCannotLeaveTheProject(t *testing.T) {
	s := newSite(t)
	elsewhere := t.TempDir()
	put(t, filepath.Join(elsewhere, "a.txt"), limits)
	payload := sampleCodex(elsewhere, "a.txt", drifted())
	payload["workspace_cwd"] = s.Root
	if r := answer(t, "codex", payload); r.raw != "" {
		t.Errorf("got %s", r.raw)
	}
}

func TestCodexPathsStartAtItsFolder(t *testing.T) {
	s := newSite(t)
	must(t, os.Mkdir(filepath.Join(s.Root, ".git"), 0o755))
	s.Root = filepath.Join(s.Root, "sub")
	out := try(t, s, "codex", "a.txt", limits, drifted()).HookSpecificOutput
	if patch := out.UpdatedInput.Command; out.PermissionDecision != "allow" || !strings.Contains(patch, "File: a.txt\n") || !strings.Contains(patch, "+\tthe secret quota is eight\n") {
		t.Errorf("got %+v", out)
	}
}

func TestHooksFailOpen(t *testing.T) {
	s := newSite(t)
	for _, h := range All() {
		payloads := []string{"", "null", "[]", "\xff\x00", `{"tool_calls": "` + claudeNotFound + `"}`, `{"tool_name": "replace", "tool_input": null}`}
		if h.hook != nil {
			for _, file := range []string{"missing.txt", ".", ""} {
				data, err := json.Marshal(h.hook.sample(s.Root, file, drifted()))
				must(t, err)
				payloads = append(payloads, string(data), string(data[:len(data)/2]))
			}
		}
		for _, payload := range payloads {
			var out strings.Builder
			if h.Answer(t.Context(), Hook{}, strings.NewReader(payload), &out); out.Len() > 0 {
				t.Errorf("%s answered %q with %s", h.Name, payload, &out)
			}
		}
	}
	var out strings.Builder
	panics := Harness{hook: &protocol{answer: func(context.Context, Hook, []byte) object { panic("a bug") }}}
	if panics.Answer(t.Context(), Hook{}, strings.NewReader("{}"), &out); out.Len() > 0 {
		t.Errorf("a panic printed %s", &out)
	}
}

func TestPisEditsAreCorrectedTogether(t *testing.T) {
	s := newSite(t)
	put(t, filepath.Join(s.Root, "a.txt"), limits)
	r := answer(t, "pi", object{"hook_event_name": shimBefore, "cwd": s.Root, "tool_name": "edit", "tool_input": object{"path": "a.txt", "edits": []object{
		{"oldText": "window is short", "newText": "window is long"}, {"oldText": drifted().Old, "newText": drifted().New},
	}}})
	var got struct {
		Input struct {
			Edits []struct{ OldText, NewText string }
		} `json:"tool_input"`
	}
	must(t, json.Unmarshal([]byte(r.raw), &got))
	if e := got.Input.Edits; len(e) != 1 || strings.Replace(limits, e[0].OldText, e[0].NewText, 1) != strings.Replace(healed, "short", "long", 1) {
		t.Errorf("got %s", r.raw)
	}
}

func TestAnExactEditorAnswersAMissFirst(t *testing.T) {
	for _, name := range []string{"pi", "copilot", "cline"} {
		if r := try(t, newSite(t), name, "a.txt", limits, edit.Pair{Old: "\tretry later", New: "\tgive up"}); r.raw != "" {
			t.Errorf("%s spoke before its editor: %s", name, r.raw)
		}
	}
}

func TestAHookThatRunsOutOfTimeSaysNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stuck := Harness{hook: &protocol{answer: func(context.Context, Hook, []byte) object {
		cancel()
		<-t.Context().Done()
		return object{"stop": "too late"}
	}}}
	var out strings.Builder
	if stuck.Answer(ctx, Hook{}, strings.NewReader("{}"), &out); out.Len() > 0 {
		t.Errorf("got %s", &out)
	}
}
