package main

import (
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/darn/darn/internal/face/harness"
)

const pluginReadme = `# darn for Claude Code

Corrects an Edit that no longer matches the file before it runs, and adds darn's MCP tools.

It runs the program darn, which must be on PATH: "pip install darn-edit" puts it there. Use this plugin or
"darn install claude", not both.
`

// writePlugin writes a marketplace that holds the Claude Code plugin.
func (r release) writePlugin() error {
	const manifestName = ".claude-plugin/plugin.json"
	market := filepath.Join(r.out, "marketplace")
	files := harness.ClaudePlugin("darn")
	files["README.md"] = []byte(pluginReadme)
	var manifest object
	if err := json.Unmarshal(files[manifestName], &manifest); err != nil {
		return err
	}
	// The mark in the description is for uninstall, which never sees this copy.
	manifest["version"], manifest["description"] = r.Version, "Corrects an Edit that no longer matches the file"
	for path, data := range files {
		if err := writeFile(filepath.Join(market, "darn", path), data, 0o644); err != nil {
			return err
		}
	}
	return errors.Join(
		writeJSON(filepath.Join(market, "darn", manifestName), manifest),
		writeJSON(filepath.Join(market, ".claude-plugin", "marketplace.json"), object{
			"name": "darn", "owner": manifest["author"], "description": "The plugin of darn",
			"plugins": []object{{"name": "darn", "source": "./darn", "description": manifest["description"]}},
		}))
}
