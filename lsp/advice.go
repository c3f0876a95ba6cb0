package lsp

import (
	"regexp"
	"slices"
	"strings"
)

var macroCall = regexp.MustCompile(`\w![(\[{]`)

// advice returns what the user can do about a known reason for the server to
// see less than there is, or "". Unseen are places that it may have overlooked.
func (s session) advice(unseen []Location) string {
	switch {
	case s.Name == "clangd" && !s.hasProjectFile():
		return "clangd has no compile_commands.json, so it guesses the flags, and may miss uses or report false errors. " +
			"Make one with `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make`."
	case s.Name == "rust-analyzer" && slices.ContainsFunc(unseen, func(l Location) bool { return macroCall.MatchString(l.Text) }):
		return "rust-analyzer sees into macros such as println! only with the library's source: `rustup component add rust-src`."
	}
	return ""
}

func (s session) hasProjectFile() bool {
	for path := range s.tree {
		if s.shapedBy(path) {
			return true
		}
	}
	return false
}

// remedy returns what to do about the reason with which the server declined a rename, or "".
func (s session) remedy(reason string) string {
	if s.Name == "clangd" && strings.Contains(reason, "exceeds the max limit") {
		return `Lift the limit (clangd 16 or later) with a [[server]] in the configuration: name = "clangd", ` +
			`run = ["clangd", "--background-index=false", "--rename-file-limit=0"].`
	}
	return s.advice(nil)
}
