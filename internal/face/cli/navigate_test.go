package cli

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/darn/darn/internal/measure/lsptest"
)

// TestNavigateScripts runs the scripts that need gopls.
func TestNavigateScripts(t *testing.T) {
	settings := lsptest.Env(t)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/navigate",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "unescape": unescapeCommand},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", t.TempDir())
			for _, setting := range settings {
				key, value, _ := strings.Cut(setting, "=")
				env.Setenv(key, value)
			}
			return nil
		},
	})
}
