package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/darn/darn/internal/face/settings"
	"github.com/darn/darn/workspace"
)

// opencodeRules follows the read and edit permissions, in which the last rule that matches decides.
func opencodeRules(b *rulebook) {
	p := opencodePermissions{root: b.root, rules: workspace.Rules{Name: "opencode's permissions"}}
	p.add([]byte(`{"read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}}`))
	homes := []string{opencodeHome()}
	files := []string{filepath.Join(opencodeHome(), "config.json")}
	for _, dir := range b.everyDir() {
		homes = append(homes, dir, filepath.Join(dir, ".opencode"))
	}
	homes = append(homes, os.Getenv("OPENCODE_CONFIG_DIR"), systemDir("/etc/opencode", "/Library/Application Support/opencode", `C:\ProgramData\opencode`))
	for i, home := range slices.DeleteFunc(homes, func(dir string) bool { return dir == "" }) {
		if files = append(files, filepath.Join(home, "opencode.json"), filepath.Join(home, "opencode.jsonc")); i == 0 && os.Getenv("OPENCODE_CONFIG") != "" {
			files = append(files, os.Getenv("OPENCODE_CONFIG"))
		}
		for _, file := range filesIn(home, "{agent,agents}/*.md") {
			if text, _ := readRegular(file); bytes.Contains(text, []byte("permission:")) && !bytes.Contains(text, []byte("darn_")) {
				b.cannot(opencodeAgentAdvice, file)
			}
		}
	}
	for _, file := range files {
		p.addSettings(b, file, b.settings(file))
	}
	if inline, err := settings.ParseJSON(os.Getenv("OPENCODE_CONFIG_CONTENT")); err == nil {
		p.addSettings(b, "OPENCODE_CONFIG_CONTENT", inline)
	} else {
		b.err = errors.Join(b.err, fmt.Errorf("OPENCODE_CONFIG_CONTENT: %w", err))
	}
	p.add([]byte(os.Getenv("OPENCODE_PERMISSION")))
	b.add(p.rules)
}

const opencodeAgentAdvice = `darn cannot tell which agent calls, so it does not follow the permissions of %s. Add "darn_*": "deny" to them.`

type opencodePermissions struct {
	root  string
	rules workspace.Rules
}

func (p *opencodePermissions) addSettings(b *rulebook, name string, doc document) {
	// An earlier darn turned this switch off for --replace-builtin.
	ours := server{table: "mcp", joined: true}
	if (hider{path: settings.Path{"tools", "edit"}}).present(doc) && !ours.outdated(doc) {
		p.add([]byte(`{"edit": "deny"}`))
	}
	var permission json.RawMessage
	doc.Get(settings.Path{"permission"}, &permission)
	p.add(permission)

	var agents map[string]struct{ Permission object }
	doc.Get(settings.Path{"agent"}, &agents)
	for _, agent := range slices.Sorted(maps.Keys(agents)) {
		if own := agents[agent].Permission; agent != "plan" && (own["edit"] != nil || own["read"] != nil) && own["darn_*"] == nil {
			b.cannot(opencodeAgentAdvice, fmt.Sprintf("the agent %q in %s", agent, name))
		}
	}
}

// add takes an action, or an object of tools, each with an action or an object of patterns.
func (p *opencodePermissions) add(permission json.RawMessage) {
	for _, tool := range inOrder(permission) {
		for _, rule := range inOrder(tool.value) {
			var action string
			_ = json.Unmarshal(rule.value, &action) // anything else does not allow
			glob := func(listed bool) string {
				if listed {
					return opencodeGlob(p.root, rule.key)
				}
				return "!" + opencodeGlob(p.root, rule.key)
			}
			// opencode applies a rule for every tool to darn's tools itself.
			if tool.key == "*" && rule.key == "*" && action != "allow" {
				continue
			}
			if doublestar.MatchUnvalidated(tool.key, "read") { // darn cannot ask before a read
				p.rules.Deny = append(p.rules.Deny, glob(action != "allow"))
			}
			if doublestar.MatchUnvalidated(tool.key, "edit") {
				p.rules.DenyWrite, p.rules.Ask = append(p.rules.DenyWrite, glob(action == "deny")), append(p.rules.Ask, glob(action == "ask"))
			}
		}
	}
}

// opencodeGlob spells a pattern in which "*" also matches slashes.
func opencodeGlob(root, pattern string) string {
	if rest, ok := strings.CutPrefix(strings.Replace(pattern, "$HOME/", "~/", 1), "~/"); ok {
		pattern = filepath.ToSlash(inHome("", "", rest))
	}
	if filepath.IsAbs(pattern) {
		root = ""
	}
	parts := strings.FieldsFunc("/"+strings.TrimPrefix(pattern, "/")+"\x00", func(r rune) bool { return r == '*' })
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(literalGlob(part), "[?]", "?")
	}
	glob := strings.TrimSuffix(strings.Join(parts, "{*,*/**/*}"), "\x00")
	return literalGlob(filepath.ToSlash(root)) + strings.ReplaceAll(glob, "/../", "/[.]./")
}

type member struct {
	key   string
	value json.RawMessage
}

// inOrder returns the members of a JSON object as they are written. Any other value stands for {"*": value}.
func inOrder(data json.RawMessage) (members []member) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open == nil {
		return nil
	} else if open != json.Delim('{') {
		return []member{{"*", data}}
	}
	for decoder.More() {
		var m member
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&m.value) != nil {
			break
		}
		m.key, _ = key.(string)
		members = append(members, m)
	}
	return members
}
