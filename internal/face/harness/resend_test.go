package harness

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// throughPi sends an edit to pi's hook, makes in the file what the editor then would, and tells the hook.
func throughPi(t *testing.T, s Site, name string, p edit.Pair) reply {
	t.Helper()
	payload := named(t, "pi").hook.sample(s.Root, name, p)
	r := answer(t, "pi", payload)
	var corrected struct {
		Input struct {
			Edits []struct{ OldText, NewText string }
		} `json:"tool_input"`
	}
	if json.Unmarshal([]byte(r.raw), &corrected) == nil && len(corrected.Input.Edits) > 0 {
		p = edit.Pair{Old: corrected.Input.Edits[0].OldText, New: corrected.Input.Edits[0].NewText}
	}
	text := get(t, filepath.Join(s.Root, name))
	if lf := textfile.ToLF(text); !r.stops() && unique(lf, p.Old) {
		put(t, filepath.Join(s.Root, name), strings.ReplaceAll(strings.Replace(lf, p.Old, p.New, 1), "\n", textfile.Ending(text)))
		payload = named(t, "pi").hook.sample(s.Root, name, p)
		payload["hook_event_name"] = shimAfter
		answer(t, "pi", payload)
	}
	return r
}

func readThroughPi(t *testing.T, s Site, name, text string) {
	t.Helper()
	put(t, filepath.Join(s.Root, name), text)
	answer(t, "pi", object{"hook_event_name": shimAfter, "cwd": s.Root, "tool_name": "read", "tool_input": object{"path": name}})
}

// patchedByCodex is throughCodex, after which the file is written and the hook is told.
func patchedByCodex(t *testing.T, s Site, name, text, body string) (reply, string) {
	t.Helper()
	r, got := throughCodex(t, s, name, text, "", body)
	if got != "" && got != text {
		put(t, filepath.Join(s.Root, name), got)
		command := r.HookSpecificOutput.UpdatedInput.Command
		if command == "" {
			command = "*** Begin Patch\n*** Update File: " + name + "\n" + body + "*** End Patch\n"
		}
		answer(t, "codex", object{"hook_event_name": codexAfter, "cwd": s.Root, "tool_name": codexTool, "tool_input": object{"command": command}})
		return r, got
	}
	return r, text
}

// In each case the old text still fits after the edit, and the file alone does not show that it has been made.
func TestAResentEditChangesNothing(t *testing.T) {
	for _, c := range []struct{ why, text, old, updated string }{
		{"a longer number", "retries = 1\nname = 2\n", "retries = 1", "retries = 10"},
		{"a short line", "import a\nrun(a)\n", "import a\n", "import a\nb\n"},
		{"a wrapped call", "v = f(x)\n", "f(x)", "g(f(x))"},
		{"a removal with a twin at another depth", "def f():\n\tclose(the_file)\n\tdone()\ndef g():\n    close(the_file)\n    done()\n", "\tclose(the_file)\n\tdone()\n", ""},
		{"a result that stands twice", "def f():\n\tclose(the_file)\n\tstop()\ndef g():\n    close(the_file)\n    stop()\n\tpass\n", "\tclose(the_file)\n\tstop()\n", "\tpass\n"},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			s, text := newSite(t), strings.ReplaceAll(c.text, "\n", ending)
			readThroughPi(t, s, "a.txt", text)
			want := strings.ReplaceAll(strings.Replace(c.text, c.old, c.updated, 1), "\n", ending)
			for try := range 2 {
				r := throughPi(t, s, "a.txt", edit.Pair{Old: c.old, New: c.updated})
				if got := get(t, filepath.Join(s.Root, "a.txt")); got != want || try == 1 && !strings.Contains(r.raw, "already applied") {
					t.Errorf("%s, %q, try %d: got %q from %s", c.why, ending, try, got, r.raw)
				}
			}
		}
	}
}

func TestAnEditIsMadeAgainOnceItHasBeenTakenBack(t *testing.T) {
	s, there, back := newSite(t), edit.Pair{Old: "retries = 1", New: "retries = 10"}, edit.Pair{Old: "retries = 10", New: "retries = 1"}
	readThroughPi(t, s, "a.txt", "retries = 1\n")
	for i, p := range []edit.Pair{there, back, there, back} {
		if r := throughPi(t, s, "a.txt", p); r.raw != "" {
			t.Errorf("edit %d: %s", i, r.raw)
		}
	}
}

func TestAResentPatchChangesNothing(t *testing.T) {
	const twins = "def f():\n    open()\n    step()\n    close()\ndef g():\n    start()\n    step()\n    stop()\n"
	for _, c := range []struct{ why, body string }{
		{"a twin below its header's block", "@@ def f():\n-    step()\n+    leap()\n"},
		{"a removal of the same", "@@ def f():\n-    step()\n"},
		{"a short line", "@@\n     open()\n+    x\n"},
		{"an addition whose context has a twin", "@@ def f():\n+    prepare_everything()\n     step()\n"},
		{"a line that moves", "@@\n def f():\n+    start()\n     open()\n@@\n def g():\n-    start()\n     step()\n"},
		{"a line at the end", "@@\n+x\n"},
	} {
		s := newSite(t)
		readThroughPi(t, s, "a.txt", twins)
		r, once := patchedByCodex(t, s, "a.txt", twins, c.body)
		if r.raw != "" || once == twins {
			t.Errorf("%s was not applied: %s", c.why, r.raw)
		}
		if r, twice := patchedByCodex(t, s, "a.txt", once, c.body); twice != once {
			t.Errorf("%s: got %q from %s", c.why, twice, r.raw)
		}
	}
}

func TestALineCanBeAddedOnceMoreOnPurpose(t *testing.T) {
	s, steps := newSite(t), func(n int) string { return "def run():\n" + strings.Repeat("    step()\n", n) + "    finish()\n" }
	readThroughPi(t, s, "a.py", steps(1))
	for n := 1; n < 4; n++ {
		if r := throughPi(t, s, "a.py", edit.Pair{Old: steps(n), New: steps(n + 1)}); r.raw != "" {
			t.Errorf("step %d by an edit: %s", n+1, r.raw)
		}
		if r, got := patchedByCodex(t, s, "b.py", steps(n), "@@\n def run():\n"+strings.Repeat("     step()\n", n)+"+    step()\n     finish()\n"); got != steps(n+1) {
			t.Errorf("step %d by a patch: %s", n+1, r.raw)
		}
	}
}

func TestAPlaceholderCanBeWrittenOnPurpose(t *testing.T) {
	const head, body, comment = "def f():\n", "    a = load()\n    b = check(a)\n    save(b)\n", "    # ... existing code ...\n"
	s := newSite(t)
	readThroughPi(t, s, "a.py", head+body+"    done()\n")
	if r := throughPi(t, s, "a.py", edit.Pair{Old: head + body, New: head + comment}); !r.stops() || !strings.Contains(r.raw, "two edits") {
		t.Errorf("got %s", r.raw)
	}
	throughPi(t, s, "a.py", edit.Pair{Old: head + body, New: head})
	r := throughPi(t, s, "a.py", edit.Pair{Old: head, New: head + comment})
	if got := get(t, filepath.Join(s.Root, "a.py")); got != head+comment+"    done()\n" {
		t.Errorf("got %q from %s", got, r.raw)
	}
}
