//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStateOfTheRelease has the released binary, which .ci/released builds, fill
// a state and die in a transaction. This darn then carries on, where the folder
// was and after it has been moved.
func TestStateOfTheRelease(t *testing.T) {
	released := os.Getenv("DARN_RELEASED")
	if released == "" {
		t.Skip("DARN_RELEASED names no binary; run .ci/released")
	}
	for _, folder := range []string{"project", "moved"} {
		t.Run(folder, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:       filepath.Join("testdata", "released"),
				Cmds:      map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand},
				Condition: func(cond string) (bool, error) { return cond == folder, nil },
				Setup: func(env *testscript.Env) error {
					env.Setenv("HOME", t.TempDir())
					env.Setenv("RELEASED", released)
					return nil
				},
			})
		})
	}
}
