package mcpserver

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

// Profiles returns the names of the sets of tools.
func Profiles() []string { return []string{"heal", "edit", "default", "review", "all"} }

// offers returns the test of whether a profile has a tool.
func offers(profile string) (func(name string) bool, error) {
	editing := []string{"read", "find", "heal", "edit", "write", "apply_many", "replace", "apply_patch", "undo"}
	var names []string
	switch profile {
	case "heal":
		names = []string{"heal"}
	case "edit":
		names = editing
	case "default", "":
		names = slices.Concat(editing, []string{"log", "anchor", "resolve_anchor", "outline", "navigate", "diagnostics", "rename_symbol"})
	case "review":
		names = []string{"read", "find", "outline", "preview", "commit"}
	case "all":
		return func(string) bool { return true }, nil
	default:
		return nil, edit.Refuse(edit.Malformed, "unknown profile %q; the profiles are %s", profile, strings.Join(Profiles(), ", "))
	}
	return func(name string) bool { return slices.Contains(names, name) }, nil
}

// instructions tells a model when to reach for the tools on offer. Clients cut it at 2 KB.
func (s *Server) instructions() string {
	var text string
	switch {
	case s.has("edit"):
		text = "darn edits files. Prefer its edit tool to a builtin editor, and use it whenever one fails: it replaces, moves and wraps code by " +
			"name or line numbers without retyping it, forgives wrong whitespace and drifted context, and refuses rather than guess. A refusal shows the file's real text, " +
			"so retry from it without reading again. Use apply_many for changes that belong together. Writes can be undone."
	case s.has("preview"):
		text = "darn changes files in two steps: preview stores a plan and shows its diff, and commit writes it. " +
			"A refusal shows the file's real text, so retry from it without reading again."
	default:
		text = "When an edit fails because old_string is not found or not unique, call heal with the same arguments " +
			"instead of reading the file again, and send the pair that it returns to your edit tool."
	}
	return strings.TrimSpace(text + " Relative paths start at " + s.w.Root() + ". " + s.reviewInstructions())
}
