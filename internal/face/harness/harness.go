// Package harness puts darn into coding agents: it wires their settings, answers
// their hooks, and reads their rules. What is particular to an agent is in the files named for it.
package harness

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
)

// A Harness is a coding agent that darn can be installed into.
type Harness struct {
	Name, Title string
	// client is the name by which the harness introduces itself to an MCP server.
	client string
	wire   func(Site, Options) wiring
	// hook is nil for a harness that only gets the MCP server.
	hook *protocol
	// turns has no events for a harness that does not say when a turn starts and ends.
	turns turnProtocol
	// rules, if set, reads the harness's own rules about files.
	rules func(*rulebook)
}

// All returns every harness, those with hooks first.
func All() []Harness {
	return []Harness{
		claude(), codex(), gemini(), opencode(), pi(), copilot(), cline(),
		{Name: "cursor", Title: "Cursor", wire: wireCursor, rules: cursorRules},
		{Name: "droid", Title: "Droid", wire: wireDroid},
		{Name: "vscode", Title: "VS Code", wire: wireVSCode},
		{Name: "claude-desktop", Title: "Claude Desktop", wire: wireDesktop},
	}
}

// Names returns the name of every harness.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Lookup returns the harness with this name.
func Lookup(name string) (Harness, error) {
	for _, h := range All() {
		if h.Name == name {
			return h, nil
		}
	}
	return Harness{}, edit.Refuse(edit.Malformed, "%q is not a harness; the harnesses are %s", name, strings.Join(Names(), ", "))
}

// Options say how darn is wired.
type Options struct {
	// User wires every project of the user, not only this one.
	User bool
	// Apply is accepted for Claude Code, and changes nothing: no hook writes.
	Apply bool
	// ReplaceBuiltin hides the harness's own edit tool.
	ReplaceBuiltin bool
	// Checkpoints takes one when a turn starts and when it ends.
	Checkpoints bool
	// Profile is the MCP server's profile. Empty leaves it to the server.
	Profile string
	// DryRun reports the changes and makes none.
	DryRun bool
}

// A Site is where a harness's settings are found.
type Site struct {
	// Root is the project.
	Root string
	// Program is how the harness starts darn.
	Program string
}

// pick returns the user's file or the project's, which is named from the root.
func (s Site) pick(o Options, user, project string) string {
	if o.User {
		return user
	}
	return filepath.Join(s.Root, project)
}

// inHome returns name under the directory in the environment variable, or else
// under dir in the user's home. Without a home the result is not absolute.
func inHome(variable, dir, name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, dir)), name)
}

// inAppData returns name under the directory where desktop applications keep their settings.
func inAppData(name string) string {
	dir, _ := os.UserConfigDir()
	return filepath.Join(dir, name)
}

// ThisProgram returns the absolute path of the running binary, since a harness
// may have another PATH than the shell. It prefers the name that the binary was
// started by: a package manager's link outlives the version that it points to.
func ThisProgram() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath(os.Args[0]); err == nil && sameFile(named, binary) {
		return filepath.Abs(named)
	}
	return binary, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// realPath resolves the symbolic links in as much of path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}

// below returns path as named from dir, and whether it is dir or lies in it.
func below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}
