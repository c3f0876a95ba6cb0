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
	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

var (
	repositories = flag.String("repos", ".", "a glob of the git repositories whose history gives real hunks")
	revision     = flag.String("rev", "9bcbd2a", "the commit at which each history ends; a fixed one keeps the cases the same")
	hunksEach    = flag.Int("hunks", 100, "how many hunks to take from each repository, in each style")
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
	log := git("log", "-n", fmt.Sprint(*hunksEach/2), "--no-merges", "--no-renames", "--format=", "--full-index", "--diff-filter=M", fmt.Sprint("-U", context), *revision)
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
// Once it has been told of the write, it keeps the same patch from changing the file again.
func TestTheHookChangesNoResultThatCodexGetsRight(t *testing.T) {
	dirs, err := filepath.Glob(*repositories)
	must(t, err)
	s, seq := newSite(t), 0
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
				if got, _ := strict.AsCodex(c.before, patch.Files[0].Hunks); got != c.after {
					return true
				}
				c.name = filepath.Join(fmt.Sprint(seq), c.name) // so that it has no history
				seq++
				if !checkRealChange(t, s, c, patch.Files[0].Hunks[0]) {
					stopped++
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

// checkRealChange sends c twice as a patch, and its first hunk twice as an edit. It reports false if the patch was stopped as ambiguous.
func checkRealChange(t *testing.T, s Site, c realChange, first patchfmt.Hunk) bool {
	if name, p := "edit"+c.name, (edit.Pair{Old: textfile.ToLF(first.Old()), New: textfile.ToLF(first.New())}); unique(c.before, p.Old) {
		readThroughPi(t, s, name, c.before)
		// A quoted byte order mark is corrected, since not every editor matches it.
		if r := throughPi(t, s, name, p); r.raw != "" && (r.stops() || !strings.HasPrefix(p.Old, "\ufeff")) {
			t.Errorf("%s as an edit:\n%.1500s\n%.700s", c.name, c.body, r.raw)
		} else if r := throughPi(t, s, name, p); get(t, filepath.Join(s.Root, name)) != strings.Replace(c.before, p.Old, p.New, 1) {
			t.Errorf("%s as a resent edit:\n%.1500s\n%.700s", c.name, c.body, r.raw)
		}
	}
	readThroughPi(t, s, c.name, c.before)
	r, got := patchedByCodex(t, s, c.name, c.before, c.body)
	if strings.Contains(r.raw, "darn: ambiguous") {
		return false
	}
	if got != c.after {
		t.Errorf("%s:\n%.1500s\n%.700s", c.name, c.body, r.raw)
	} else if r, got := patchedByCodex(t, s, c.name, c.after, c.body); got != c.after {
		t.Errorf("%s, resent:\n%.1500s\n%.700s", c.name, c.body, r.raw)
	}
	return true
}
