package harness

import (
	"os"

	"github.com/darn/darn/internal/face/settings"
)

// workspaceFolder is expanded by Cursor and VS Code, whose servers may start in any directory.
const workspaceFolder = "${workspaceFolder}"

func wireCursor(s Site, o Options) wiring {
	file := s.pick(o, inHome("", ".cursor", "mcp.json"), ".cursor/mcp.json")
	return wiring{
		server: server{file: file, table: "mcpServers", kind: "stdio", argv: s.serverArgv(o, "--root", workspaceFolder)},
		todo:   []string{"Restart Cursor, and enable the darn server in its MCP settings."},
	}
}

func wireVSCode(s Site, o Options) wiring {
	file := s.pick(o, inAppData("Code/User/mcp.json"), ".vscode/mcp.json")
	return wiring{
		server: server{file: file, table: "servers", kind: "stdio", argv: s.serverArgv(o, "--root", workspaceFolder)},
		todo:   []string{"In VS Code, run \"MCP: List Servers\", start darn, and trust it when asked."},
	}
}

func wireDroid(s Site, o Options) wiring {
	file := s.pick(o, inHome("", ".factory", "mcp.json"), ".factory/mcp.json")
	return wiring{
		server: server{file: file, table: "mcpServers", kind: "stdio", argv: s.serverArgv(o)},
		todo:   []string{"Restart Droid; /mcp then lists darn."},
	}
}

func wireOpencode(s Site, o Options) wiring {
	file := s.pick(o, inHome("XDG_CONFIG_HOME", ".config", "opencode/opencode.json"), "opencode.json")
	if _, err := os.Stat(file + "c"); err == nil {
		file += "c"
	}
	return wiring{
		server: server{file: file, table: "mcp", kind: "local", argv: s.serverArgv(o), joined: true},
		hider:  hider{file: file, path: settings.Path{"tools", "edit"}},
		todo:   []string{"Restart opencode. It runs MCP tools without asking unless its permission settings say otherwise."},
	}
}

// wireDesktop names the root, since Claude Desktop has one settings file and no project.
func wireDesktop(s Site, o Options) wiring {
	return wiring{
		server: server{file: inAppData("Claude/claude_desktop_config.json"), table: "mcpServers", argv: s.serverArgv(o, "--root", s.Root)},
		todo:   []string{"Quit and restart Claude Desktop. darn edits only " + s.Root + "; install again from another folder to change that."},
	}
}
