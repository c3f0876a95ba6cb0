package cli

import (
	"strings"
	"testing"
)

// TestTheExampleHeals runs the first command of the README.
func TestTheExampleHeals(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Chdir("../../../examples")
	var out strings.Builder
	status := Main(strings.Fields("check retry.py --old-file old.txt --new-file new.txt --root ."), nil, &out, &out)
	if want := "\n+            delay = 2**attempt\n+            time.sleep(delay)\n"; status != 0 || !strings.Contains(out.String(), want) {
		t.Errorf("status %d:\n%s", status, &out)
	}
}
