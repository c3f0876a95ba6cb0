package harness

import (
	"os"
	"path/filepath"
)

// workspaceFolder is expanded by Cursor and VS Code, whose servers may start in any directory.
const workspaceFolder = "${workspaceFolder}"

func wireCursor(s Site, o Options) wiring {
	file := s.pick(o, inHome("", ".cursor", "mcp.json"), ".cursor/mcp.json")
	return wiring{
		server: server{file: file, table: "mcpServers", kind: "stdio", argv: s.serverArgv(o, "--root", workspaceFolder, "--harness", "cursor")},
		todo:   []string{"Restart Cursor, and enable the darn server in its MCP settings."},
	}
}

func cursorRules(b *rulebook) { b.addIgnoreFile(b.root, filepath.Join(b.root, ".cursorignore")) }

func wireVSCode(s Site, o Options) wiring {
	entry := server{file: filepath.Join(s.Root, ".vscode", "mcp.json"), table: "servers", kind: "stdio", argv: s.serverArgv(o, "--root", workspaceFolder)}
	if o.User {
		// In the user's file the variable may not resolve, and then no server starts. The client's roots serve instead.
		entry.file, entry.argv, entry.retired = inAppData("Code/User/mcp.json"), s.serverArgv(o), []string{"--root", workspaceFolder}
	}
	return wiring{server: entry, todo: []string{"In VS Code, run \"MCP: List Servers\", start darn, and trust it when asked."}}
}

func wireDroid(s Site, o Options) wiring {
	file := s.pick(o, inHome("", ".factory", "mcp.json"), ".factory/mcp.json")
	return wiring{
		server: server{file: file, table: "mcpServers", kind: "stdio", argv: s.serverArgv(o)},
		todo:   []string{"Restart Droid; /mcp then lists darn."},
	}
}

// wireDesktop names the root, since Claude Desktop has one settings file and no project.
func wireDesktop(s Site, o Options) wiring {
	return wiring{
		server: server{file: desktopSettings(), table: "mcpServers", argv: s.serverArgv(o, "--root", s.Root)},
		todo:   []string{"Quit and restart Claude Desktop. darn edits only " + s.Root + "; install again from another folder to change that."},
	}
}

// desktopSettings prefers the folder of an MSIX package, where Windows keeps that app's own copy of its application data.
func desktopSettings() string {
	const name = "Claude/claude_desktop_config.json"
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		if packages := filesIn(local, "Packages/Claude_*/LocalCache/Roaming/Claude"); len(packages) > 0 {
			// The app falls back to the ordinary file while it has no copy, and a new copy would hide that file's settings.
			own := filepath.Join(filepath.Dir(packages[0]), name)
			if exists(own) || !exists(inAppData(name)) {
				return own
			}
		}
	}
	return inAppData(name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
