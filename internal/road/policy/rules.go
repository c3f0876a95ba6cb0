package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/edit"
)

// DefaultAsk returns the files that make a harness or an editor run commands.
// Writing one is as good as running a command, so a person approves it.
var DefaultAsk = sync.OnceValue(func() Globs {
	var list Globs
	for _, name := range []string{
		".mcp.json", ".claude.json", ".claude/settings*.json", ".claude/hooks", ".claude-plugin",
		".codex/config.toml", ".codex/hooks.json", ".codex/rules",
		".gemini/settings.json", ".gemini/policies",
		".cursor/mcp.json", ".cursor/hooks.json", ".cursor/hooks",
		"opencode.json", "opencode.jsonc", ".opencode/plugin", ".opencode/plugins", ".opencode/tool", ".opencode/tools",
		".factory/mcp.json", ".factory/hooks.json", ".factory/settings*.json", ".factory/hooks",
		".vscode/mcp.json", ".vscode/settings.json", ".vscode/tasks.json", ".github/hooks",
		".claude/skills/*/hooks", ".pi/extensions", ".pi/agent/extensions", ".copilot/hooks", ".cline/hooks", ".clinerules/hooks",
		"claude_desktop_config.json",
	} {
		list = append(list, anywhere(name)) // harnesses start in any folder
	}
	return list
})

// Check returns nil if the file at the absolute path may be read, or written.
// The file need not exist. Callers check both the path as it was named and the
// path that it resolves to; Check finds the other names itself.
func (p *Policy) Check(abs string, write bool) error { return p.check(abs, write, false) }

// CheckDerived is Check for a write that refreshes or restores a derived file.
// That is part of the write to its sources, so it need not be on a list of what may be written.
func (p *Policy) CheckDerived(abs string) error {
	return p.check(abs, true, slices.ContainsFunc(p.Derived(), func(d Derived) bool { return d.Source.Trusted && d.Is(abs) }))
}

func (p *Policy) check(abs string, write, derived bool) error {
	if p.Err != nil {
		return p.Err
	}
	names := p.names(abs, write)
	for _, s := range p.Sources {
		if g, ok := s.restricts(s.Rules.Deny, names); ok {
			return p.deny(abs, "deny = %q in %s forbids reading and writing it", g, p.Name(s))
		}
		if s.hides != nil && !derived && slices.ContainsFunc(names, s.hides) {
			return p.deny(abs, "it is hidden by %s", p.Name(s))
		}
		if g, ok := s.restricts(s.Rules.DenyWrite, names); ok && write {
			return p.deny(abs, "%q in %s forbids writing it", g, p.Name(s))
		}
	}
	if !write {
		return nil
	}
	if p.isOwn(abs, names) {
		return p.deny(abs, "darn's own configuration and records are never written through an edit")
	}
	if other := p.reservedName(abs); other != "" {
		return p.deny(abs, "it is a hard link to %s, which is never written through an edit", p.Show(other))
	}
	for _, s := range p.Sources {
		if s.Rules.ReadOnly {
			return p.deny(abs, "darn is in read-only mode, set by %s", p.Name(s))
		}
		if only := s.Rules.AllowWrite; only != nil && !derived {
			if _, ok := only.match(s.roots, abs, narrow); !ok {
				return p.deny(abs, "%s allows writing only to %q", p.Name(s), only.Strings())
			}
		}
	}
	for _, d := range p.Derived() {
		if !derived && d.Is(abs) {
			r := p.deny(abs, "it is a derived file, which %q refreshes", d.Run)
			r.Next = fmt.Sprintf("Edit the files that it is made from: %s.", strings.Join(d.Paths.Strings(), ", "))
			return r
		}
	}
	return nil
}

func (p *Policy) deny(abs, format string, args ...any) *edit.Refusal {
	r := edit.Refuse(edit.Denied, format, args...)
	r.Path, r.Next = p.Show(abs), "Leave this file alone, or ask the user to make the change."
	return r
}

// Name names a source in a message.
func (p *Policy) Name(s *Source) string { return p.Show(s.String()) }

// restricts returns the pattern of list that covers any of a file's names.
func (s *Source) restricts(list Globs, names []string) (Glob, bool) {
	for _, name := range names {
		if g, ok := list.match(s.roots, name, wide); ok {
			return g, true
		}
	}
	return Glob{}, false
}

func (s *Source) allows(name string) bool {
	_, ok := s.Rules.Allow.match(s.roots, name, narrow)
	return ok
}

// Asks returns why a person must approve a write to the file, or "".
func (p *Policy) Asks(abs string) string {
	for _, name := range p.names(abs, true) {
		for _, s := range p.Sources {
			if g, ok := s.Rules.Ask.match(s.roots, name, wide); ok && !s.allows(name) {
				return fmt.Sprintf("ask = %q in %s", g, p.Name(s))
			}
			if g, ok := slices.Concat(s.Rules.Deny, s.Rules.Ask).passesThrough(s.roots, name); ok {
				return fmt.Sprintf("it stands in for a folder of %q in %s", g, p.Name(s))
			}
		}
		if slices.ContainsFunc(p.Sources, func(s *Source) bool { return !s.Repository && s.allows(name) }) {
			continue
		}
		// From the top of the filesystem, so that a root inside such a folder is covered too.
		top := []string{filepath.VolumeName(name)}
		_, covered := DefaultAsk().match(top, name, wide)
		if _, leads := DefaultAsk().passesThrough(top, name); covered || leads {
			return "it makes a harness run commands"
		}
		for _, step := range p.steps() {
			if program := step.program(); program != "" && fold(program) == fold(name) {
				return fmt.Sprintf("it is the program of %q", step.Name)
			}
		}
	}
	return ""
}

// program returns the absolute path of the step's program, if the step names it by a path.
func (s Step) program() string {
	switch {
	case len(s.Run) == 0 || !strings.Contains(filepath.ToSlash(s.Run[0]), "/"):
		return ""
	case filepath.IsAbs(s.Run[0]):
		return realPath(s.Run[0])
	}
	return realPath(filepath.Join(s.Source.Dir(), s.Run[0]))
}

func (p *Policy) steps() []Step {
	var all []Step
	for _, g := range p.Gates() {
		all = append(all, g.Step)
	}
	for _, d := range p.Derived() {
		all = append(all, d.Step)
	}
	return all
}

// Gates returns the gates of every source, trusted or not.
func (p *Policy) Gates() []Gate {
	var all []Gate
	for _, s := range p.Sources {
		all = append(all, s.Gates...)
	}
	return all
}

// Derived returns the derived files of every source, trusted or not.
func (p *Policy) Derived() []Derived {
	var all []Derived
	for _, s := range p.Sources {
		all = append(all, s.Derived...)
	}
	return all
}

// Covers reports whether a write to the file sets off the step.
func (p *Policy) Covers(step Step, abs string) bool {
	_, ok := step.Source.restricts(step.Paths, p.names(abs, true))
	return ok
}

// Path returns the absolute path of the derived file.
func (d Derived) Path() string { return filepath.Join(d.Source.Dir(), d.File) }

// Is reports whether abs is a name of the derived file.
func (d Derived) Is(abs string) bool {
	return fold(abs) == fold(d.Path()) || fold(abs) == fold(realPath(d.Path())) || sameFile(abs, d.Path())
}
