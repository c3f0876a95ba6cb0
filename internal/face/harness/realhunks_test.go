package harness

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/patchfmt"
)

var (
	repositories = flag.String("repos", ".", "a glob of the git repositories whose history gives real hunks")
	hunksEach    = flag.Int("hunks", 150, "how many hunks to take from each repository, in each style")
)

// A realChange is what one commit did to one file, spelled as V4A hunks.
type realChange struct{ name, before, after, body string }

// realChanges yields the newest changes of a repository, with so many lines of context, and with git's headings as @@ lines or without.
func realChanges(t *testing.T, dir string, context int, headings bool, yield func(realChange) bool) {
	git := func(args ...string) string {
		out, _ := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir}, args...)...).Output() // what is missing gives no hunks
		return string(out)
	}
	header := regexp.MustCompile(`(?s)^[^\n]*\nindex (\w+)\.\.(\w+)[^\n]*\n--- [^\n]*\n\+\+\+ b/([^\n\t]*)\t?\n(.*)`)
	numbers, kept := regexp.MustCompile(`(?m)^@@ -.*? @@(.*)$`), map[bool]string{true: "@@$1", false: "@@"}[headings]
	log := git("log", "-n", fmt.Sprint(*hunksEach/2), "--no-merges", "--no-renames", "--format=", "--full-index", "--diff-filter=M", fmt.Sprint("-U", context))
	for diff := range strings.SplitSeq("\n"+log, "\ndiff --git ") {
		if m := header.FindStringSubmatch(diff); m != nil && len(diff) < 20_000 {
			body := strings.TrimSuffix(numbers.ReplaceAllString(m[4], kept), "\n") + "\n"
			if !yield(realChange{filepath.Base(m[3]), git("cat-file", "blob", m[1]), git("cat-file", "blob", m[2]), body}) {
				return
			}
		}
	}
}

// The hook may stop a patch that fits two places, of which Codex's first happens to be right. It changes nothing else.
func TestTheHookChangesNoResultThatCodexGetsRight(t *testing.T) {
	dirs, err := filepath.Glob(*repositories)
	must(t, err)
	s := newSite(t)
	for _, style := range []struct {
		context  int
		headings bool
	}{{3, false}, {3, true}, {1, true}} {
		var patches, total, stopped int
		for _, dir := range dirs {
			taken := 0
			realChanges(t, dir, style.context, style.headings, func(c realChange) bool {
				patch, err := patchfmt.Parse("*** Begin Patch\n*** Update File: a\n"+c.body+"*** End Patch\n", "")
				if err != nil {
					return true
				}
				if got, _ := hunks.AsCodex(c.before, patch.Files[0].Hunks); got != c.after {
					return true
				}
				r, got := throughCodex(t, s, c.name, c.before, "", c.body)
				if strings.Contains(r.raw, "darn: ambiguous") {
					stopped++
				} else if got != c.after {
					t.Errorf("%s in %s, %+v:\n%.1500s\n%.700s", c.name, dir, style, c.body, r.raw)
				}
				// The same change as an exact edit must pass too.
				if h := patch.Files[0].Hunks[0]; unique(c.before, h.Old()) {
					if r := answer(t, "opencode", named(t, "opencode").hook.sample(s.Root, c.name, edit.Pair{Old: h.Old(), New: h.New()})); r.raw != "" {
						t.Errorf("%s in %s as an edit:\n%.1500s\n%.700s", c.name, dir, c.body, r.raw)
					}
				}
				patches, taken = patches+1, taken+len(patch.Files[0].Hunks)
				return taken < *hunksEach
			})
			total += taken
		}
		if total == 0 {
			t.Skip("there is no git history here")
		}
		t.Logf("%+v: %d hunks in %d patches, %d patches stopped as ambiguous", style, total, patches, stopped)
	}
}
