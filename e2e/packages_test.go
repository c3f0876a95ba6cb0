//go:build e2e && unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A newcomer has an empty home outside the repository, Node.js and Python, and neither Go nor a registry.
type newcomer struct {
	*testing.T
	home, path string
}

func arrive(t *testing.T) newcomer {
	n := newcomer{T: t, home: t.TempDir(), path: t.TempDir()}
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output() // not a version manager's shim
	if err != nil {
		t.Fatal(err)
	}
	for name, program := range map[string]string{"node": "node", "npm": "npm", "npx": "npx", "sh": "sh", "python3": string(python)} {
		found, err := exec.LookPath(program)
		if err == nil {
			err = os.Symlink(found, filepath.Join(n.path, name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(n.home, "a.py"), []byte("def f():\n\treturn 1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return n
}

// types runs a command line, whose output must hold want.
func (n newcomer) types(line, want string) {
	n.Helper()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = n.home, []string{"HOME=" + n.home, "PATH=" + n.path, "npm_config_offline=true", "PIP_NO_INDEX=1"}
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
		n.Fatalf("%s: %v, want %q in:\n%s", line, err, want, out)
	}
}

func TestPackages(t *testing.T) {
	if _, err := exec.LookPath("hatchling"); err != nil {
		t.Skip("`just e2e` installs hatchling")
	}
	dist := t.TempDir()
	pack := exec.Command("go", "run", "./packaging/pack", dist, darnBin)
	pack.Dir = ".."
	if out, err := pack.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	tarballs, _ := filepath.Glob(filepath.Join(dist, "npm", "*.tgz"))
	const heal = ` edit a.py --old '    return 1' --new '    return 2' --json`

	t.Run("npm", func(t *testing.T) {
		n := arrive(t)
		n.types("echo {} > package.json && npm install "+strings.Join(tarballs, " "), "added 2 packages")
		n.types("npx darn"+heal, `"match_quality":"indent"`)
		n.types(`npx darn edit a.py --old absent --new x; echo "status $?"`, "status 1")
		n.types(`node --input-type=module -e 'import { mendEdit } from "darn-edit";
			console.log((await mendEdit({ path: "a.py", text: "x = 1", old_string: "x=1", new_string: "x=2" })).text)'`, "x = 2")
	})
	t.Run("npx", func(t *testing.T) {
		n := arrive(t)
		n.types("npx --yes --package "+strings.Join(tarballs, " --package ")+" darn install codex", "applied")
		for _, gone := range []string{filepath.Join(n.home, ".npm"), filepath.Join(n.path, "node")} {
			if err := os.RemoveAll(gone); err != nil {
				t.Fatal(err)
			}
		}
		payload := jsonText(object{"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "cwd": n.home, "tool_input": object{
			"command": "*** Begin Patch\n*** Update File: a.py\n@@\n-def f( ):\n+def g( ):\n \treturn 1\n*** End Patch\n",
		}})
		command := `"$(python3 -c 'import json; print(json.load(open(".codex/hooks.json"))["hooks"]["PreToolUse"][0]["hooks"][0]["command"])')"`
		n.types("printf %s '"+payload+"' | sh -c "+command, "updatedInput")
	})
	t.Run("plugin", func(t *testing.T) {
		b := newAgentBox(t, map[string]string{"server.go": serverGo})
		b.env = []string{"PATH=" + filepath.Dir(darnBin) + ":" + arrive(t).path + ":/usr/bin:/bin", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
		_, err := leaveNetwork()
		b.must(err)
		market := filepath.Join(dist, "marketplace")
		for _, args := range [][]string{{"validate", market}, {"marketplace", "add", market}, {"install", "darn"}} {
			b.run(nil, filepath.Join(npmBin, "claude"), append([]string{"plugin"}, args...)...)
		}
		b.claude("acceptEdits", calling(claudeEdit("server.go", driftedOld, driftedNew)))
		b.wantFile("server.go", healedGo)
	})
	t.Run("wheel", func(t *testing.T) {
		n := arrive(t)
		n.types("python3 -m venv env && env/bin/pip install "+dist+"/wheels/*.whl", "Successfully installed")
		n.types("env/bin/darn"+heal, `"match_quality":"indent"`)
		n.types(`env/bin/python -c 'from darn_edit import mend_edit; print(mend_edit("a.py", "x = 1", "x=1", "x=2")["text"])'`, "x = 2")
	})
}
