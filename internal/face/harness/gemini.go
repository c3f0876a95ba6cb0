package harness

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/internal/road/repo"
)

const (
	geminiBefore = "BeforeTool"
	geminiAfter  = "AfterTool"
	geminiTool   = "replace"
)

func geminiUserFile(name string) string { return inHome("GEMINI_CLI_HOME", "", ".gemini/"+name) }

func wireGemini(s Site, o Options) wiring {
	file := s.pick(o, geminiUserFile("settings.json"), ".gemini/settings.json")
	argv := []string{s.Program, "hook", "gemini"}
	return wiring{
		server: server{file: file, table: "mcpServers", argv: s.serverArgv(o)},
		hooks:  []hookEntry{{file, geminiBefore, "^" + geminiTool + "$", argv}, {file, geminiAfter, "^" + geminiTool + "$", argv}},
		hider:  hider{file, settings.Path{"tools", "exclude"}, geminiTool},
		todo:   []string{"Restart Gemini CLI, and trust the folder when it asks. It asks before it runs one of darn's MCP tools."},
		obstacle: func() *Finding {
			if on := true; readSetting(file, &on, "hooksConfig", "enabled") && !on {
				return &Finding{Level: Problem, Detail: "hooksConfig.enabled is false in " + file, Remedy: "Remove that setting."}
			}
			return nil
		},
	}
}

// geminiWithholds reports whether Gemini CLI keeps the file from its model: read_file
// refuses an ignored file, and a policy can refuse any. In doubt it does.
func geminiWithholds(project, path string, args object) bool {
	ignore, _ := readRegular(filepath.Join(project, ".geminiignore"))
	var ignored []pathRule
	for line := range strings.Lines(string(ignore)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != '!' {
			ignored = append(ignored, newPathRule(project, line))
		}
	}
	if covered(ignored, path) || repo.Ignored(project, path) || repo.Ignored(realPath(project), realPath(path)) {
		return true
	}

	rel, _ := below(project, path)
	spellings := []string{geminiArguments(args)}
	for _, name := range []string{path, realPath(path), rel} {
		spellings = append(spellings, geminiArguments(object{"file_path": name}))
	}
	system := systemDir("/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`)
	for _, dir := range []string{geminiUserFile(""), filepath.Join(project, ".gemini"), system} {
		files, _ := filepath.Glob(filepath.Join(dir, "policies", "*.toml"))
		for _, file := range files {
			doc, err := readSettings(file)
			if err != nil {
				return true
			}
			var rules []geminiRule
			doc.Get(settings.Path{"rule"}, &rules)
			if slices.ContainsFunc(rules, func(r geminiRule) bool { return r.withholds(spellings) }) {
				return true
			}
		}
	}
	return false
}

type geminiRule struct {
	// ToolName is a name or a list of names.
	ToolName                       any
	MCPName, Decision, ArgsPattern string
}

// withholds reports whether the rule denies an edit with one of these arguments, or does not simply allow a read.
func (r geminiRule) withholds(arguments []string) bool {
	tools, ok := r.ToolName.([]any)
	if !ok {
		tools = []any{r.ToolName}
	}
	reads := slices.Contains(tools, "read_file")
	edits := slices.Contains(tools, geminiTool) || slices.Contains(tools, "*")
	if restricts := r.Decision == "deny" && edits || r.Decision != "allow" && reads; r.MCPName != "" || !restricts {
		return false
	}
	pattern, err := regexp.Compile(r.ArgsPattern)
	return err != nil || slices.ContainsFunc(arguments, pattern.MatchString)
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
