package harness

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/workspace"
)

// geminiRules hides what Gemini CLI keeps from its model: read_file refuses an ignored file, and a policy can refuse any.
func geminiRules(b *rulebook) {
	system := systemDir("/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`)
	homes := []string{geminiUserFile("")}
	for _, dir := range b.dirs {
		homes = append(homes, filepath.Join(dir, ".gemini"))
	}
	ignoreFiles, byGit := []string{".geminiignore"}, true
	for _, home := range append(homes, system) {
		var custom []string
		doc := b.settings(filepath.Join(home, "settings.json"))
		doc.Get(settings.Path{"context", "fileFiltering", "customIgnoreFilePaths"}, &custom)
		doc.Get(settings.Path{"context", "fileFiltering", "respectGitIgnore"}, &byGit)
		ignoreFiles = append(ignoreFiles, custom...)

		for _, file := range filesIn(home, "policies/*.toml") {
			var policy []geminiRule
			b.settings(file).Get(settings.Path{"rule"}, &policy)
			for _, rule := range policy {
				rule.addTo(b, file)
			}
		}
	}
	for _, dir := range b.dirs {
		for _, name := range ignoreFiles {
			b.addIgnoreFile(dir, event{Cwd: dir}.abs(name))
		}
	}
	if byGit {
		b.add(workspace.Rules{Name: ".gitignore, which Gemini CLI respects", Hides: func(path string) bool { return repo.Ignored(b.root, path) }})
	}
}

type geminiRule struct {
	// ToolName is a name or a list of names.
	ToolName                       any
	MCPName, Decision, ArgsPattern string
}

// addTo hides the files for which the rule denies a write, or does not simply allow a read.
func (r geminiRule) addTo(b *rulebook, file string) {
	names, ok := r.ToolName.([]any)
	if !ok {
		names = []any{r.ToolName}
	}
	reads := slices.Contains(names, "read_file")
	writes := slices.Contains(names, geminiTool) || slices.Contains(names, "*") || b.server && slices.Contains(names, "write_file")
	switch restricts := r.Decision == "deny" && writes || r.Decision != "allow" && reads; {
	case r.MCPName != "" || !restricts:
		return
	case b.server && r.ArgsPattern == "":
		// That may be how the owner makes the model use darn's tools.
		b.cannot("The rule for %v in %s names no path, and does not cover darn's MCP tools. Add a rule with mcpName = \"darn\".", r.ToolName, file)
		return
	}
	pattern, err := regexp.Compile(r.ArgsPattern)
	b.add(workspace.Rules{Name: file, Hides: func(path string) bool {
		spellings := []string{geminiArguments(b.input), geminiArguments(object{"file_path": path})}
		for _, dir := range b.dirs {
			rel, _ := below(dir, path)
			spellings = append(spellings, geminiArguments(object{"file_path": rel}))
		}
		return err != nil || slices.ContainsFunc(spellings, pattern.MatchString)
	}})
	if err != nil {
		b.cannot("darn cannot read the pattern %q in %s, so it shows no file: %v.", r.ArgsPattern, file, err)
	}
}

// geminiArguments spells a call's arguments as policies see them: sorted, each between NULs.
func geminiArguments(args object) string {
	var pairs []string
	for key, v := range args {
		var value strings.Builder
		encoder := json.NewEncoder(&value)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(v) // it was decoded from JSON
		pairs = append(pairs, "\x00\""+key+"\":"+strings.TrimSpace(value.String())+"\x00")
	}
	slices.Sort(pairs)
	return "{" + strings.Join(pairs, ",") + "}"
}
