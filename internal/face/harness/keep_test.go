package harness

import (
	"path/filepath"
	"testing"
)

func TestOnlyACacheIsLeft(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	t.Setenv("LOCALAPPDATA", data)
	for program, cached := range map[string]bool{
		"/home/u/.npm/_npx/5f1c/node_modules/darn-edit-linux-x64/darn":      true,
		"/home/u/.cache/pnpm/dlx/ab/cd/node_modules/.pnpm/x/darn":           true,
		"/tmp/bunx-1000-darn-edit@latest/node_modules/x/darn":               true,
		"/home/u/.cache/uv/archive-v0/Zq/bin/darn":                          true,
		"/home/u/.cache/pipx/0a1b/bin/darn":                                 true,
		"/home/u/.local/share/pipx/venvs/darn-edit/bin/darn":                false,
		"/home/u/.local/share/uv/tools/darn-edit/bin/darn":                  false,
		"/usr/lib/node_modules/darn-edit/node_modules/darn-edit-linux/darn": false,
	} {
		want := program
		if cached {
			want = filepath.Join(data, "darn", "bin", "darn")
		}
		if got := Lasting(program); got != want {
			t.Errorf("%s: got %s, want %s", program, got, want)
		}
	}
}
