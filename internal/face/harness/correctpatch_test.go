package harness

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/patchfmt"
)

// throughCodex sends hunks for one file to Codex's hook, and returns its reply and the file that Codex would then leave.
func throughCodex(t *testing.T, s Site, name, text, head, body string) (reply, string) {
	t.Helper()
	put(t, filepath.Join(s.Root, name), text)
	command := "*** Begin Patch\n" + head + "*** Update File: " + name + "\n" + body + "*** End Patch\n"
	r := answer(t, "codex", object{"hook_event_name": codexBefore, "cwd": s.Root, "tool_name": codexTool, "tool_input": object{"command": command}})
	if r.HookSpecificOutput.PermissionDecision == "deny" {
		return r, text
	} else if r.raw != "" {
		command = r.HookSpecificOutput.UpdatedInput.Command
	}
	patch, err := patchfmt.Parse(command, "")
	must(t, err)
	result, _ := strict.AsCodex(text, patch.Files[0].Hunks)
	return r, result
}

func TestAPatchThatCodexGetsRightIsLeftAlone(t *testing.T) {
	const steps = "def run():\n    step()\n    step()\n    finish()\n"
	for _, c := range []struct{ why, name, text, body string }{
		{"a sibling of the header", "a.py", "def test_a():\n    assert a()\n", "@@ def test_a():\n+\n+\n+def test_b():\n+    assert b()\n"},
		{"a sibling in braces", "a.js", "function a() {\n  one();\n}\n", "@@ function a() {\n+\n+function b() {\n+  two();\n+}\n"},
		{"a method of the last class", "a.py", "class A:\n    def a(self):\n        return 1\n", "@@     def a(self):\n+\n+    def b(self):\n+        return 2\n"},
		{"a header above the hunk's block", "a.go", "package a\n\nimport (\n\t\"os\"\n)\n\nvar name = os.Args[0]\n", "@@ import (\n-var name = os.Args[0]\n+var name = os.Args[1]\n"},
		{"the same, beside a twin that its header picks", "a.py", "def a():\n    one()\ndef b():\n    two()\ndef c():\n    end()\ndef d():\n    end()\n", "@@ def a():\n-    two()\n+    six()\n@@ def c():\n-    end()\n+    stop()\n"},
		{"twins told apart by the hunks' order", "a.txt", "[a]\nsize = 1\nname = a\n[b]\nsize = 1\n", "@@\n-size = 1\n+size = 2\n@@\n-name = a\n+name = c\n@@\n-size = 1\n+size = 3\n"},
		{"a third step, quoted as the refusal asks", "a.py", steps, "@@\n def run():\n     step()\n     step()\n+    step()\n     finish()\n"},
		{"a third step after both", "a.py", steps, "@@\n     step()\n     step()\n+    step()\n     finish()\n"},
	} {
		if r, _ := throughCodex(t, newSite(t), c.name, c.text, "", c.body); r.raw != "" {
			t.Errorf("%s: %s", c.why, r.raw)
		}
	}
}

func TestACorrectedPatchKeepsItsEnvironment(t *testing.T) {
	const environment = "*** Environment ID: local\n"
	r, got := throughCodex(t, newSite(t), "a.txt", limits, environment, "@@\n-"+drifted().Old+"\n+"+drifted().New+"\n")
	if got != healed || !strings.HasPrefix(r.HookSpecificOutput.UpdatedInput.Command, "*** Begin Patch\n"+environment) {
		t.Errorf("got %q from %s", got, r.raw)
	}
}
