package workspace_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

var gitSeeds = flag.Int("git-seeds", 2000, "how many random tree changes to take from git")

// A treeChanger makes trees and changes that are hard on a patcher: few and
// repeated lines, lines that look like a patch, every line ending, odd names.
type treeChanger struct{ *rand.Rand }

func (c treeChanger) pick(items ...string) string { return items[c.IntN(len(items))] }

func (c treeChanger) line(style int) string {
	text := c.pick("", "}", "x", "x", "  indented", "trailing  ", "\ttab", "-- ", "-- a/file", "++ b/file", "@@ -1 +1 @@", "*** End Patch", "=======",
		"```", `\ No newline at end of file`, "diff --git a/x b/x", "// ... rest unchanged", "call_with_a_long_name(argument)", "naïve – “quoted”")
	if c.IntN(3) == 0 {
		text = fmt.Sprintf("value_%d = %d", c.IntN(50), c.IntN(50))
	}
	switch style {
	case 0:
		return text + "\r\n"
	case 1:
		return text + c.pick("\n", "\r\n", "\n", "\r")
	case 2:
		return text + c.pick("\n", " caf\xe9\n")
	}
	return text + "\n"
}

func (c treeChanger) content(lines []string) string {
	text := strings.Join(lines, "")
	if c.IntN(6) == 0 {
		text = strings.TrimSuffix(text, "\n")
	}
	if c.IntN(25) == 0 {
		text = "\ufeff" + text
	}
	return text
}

func (c treeChanger) newFile() patchFile {
	style, lines := c.IntN(9), make([]string, c.IntN(5)*c.IntN(12))
	for i := range lines {
		lines[i] = c.line(style)
	}
	return patchFile{c.content(lines), c.IntN(8) == 0}
}

func (c treeChanger) edited(f patchFile) patchFile {
	style, lines := c.IntN(9), slices.Collect(strings.Lines(strings.TrimPrefix(f.Content, "\ufeff")))
	for range 1 + c.IntN(4) {
		from := c.IntN(len(lines) + 1)
		to := min(len(lines), from+c.IntN(4))
		switch block := slices.Clone(lines[from:to]); c.IntN(5) {
		case 0:
			lines = slices.Insert(lines, to, block...)
		case 1:
			lines = slices.Delete(lines, from, to)
			lines = slices.Insert(lines, c.IntN(len(lines)+1), block...)
		case 2:
			lines = slices.Delete(lines, from, to)
		default:
			lines = slices.Replace(lines, from, to, c.line(style))
		}
	}
	return patchFile{c.content(lines), f.Executable != (c.IntN(10) == 0)}
}

// put adds a file under a random name, in place of whatever is in its way.
func (c treeChanger) put(tree patchTree, f patchFile) {
	name := c.pick("", "", "a/", "b/", "sub dir/", "doc/", "a/doc/") + c.pick("doc", "a", "main.txt", "two words.txt", "año.txt", `q"uote`, "x.orig", "x", "tab\there", "b b")
	maps.DeleteFunc(tree, func(other string, _ patchFile) bool {
		return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
	})
	tree[name] = f
}

func (c treeChanger) trees() (before, after patchTree) {
	before = patchTree{}
	for range 1 + c.IntN(3) {
		c.put(before, c.newFile())
	}
	for after = maps.Clone(before); maps.Equal(before, after); {
		for _, name := range slices.Sorted(maps.Keys(before)) {
			f, there := after[name]
			switch kind := c.IntN(12); {
			case !there:
			case kind < 6:
				after[name] = c.edited(f)
			case kind == 6:
				delete(after, name)
			case kind == 7:
				c.put(after, c.newFile())
			case kind == 8:
				after[name] = c.edited(f)
				c.put(after, c.edited(f))
			case kind == 9:
				delete(after, name)
				c.put(after, f)
			default:
				delete(after, name)
				c.put(after, c.edited(f))
			}
		}
	}
	return before, after
}

// A gitChange is two trees, and the diff that git prints between them.
type gitChange struct {
	seed          int
	before, after patchTree
	diff          string
}

// gitChanges commits the trees of each seed to a repository in dir, and has git print their diffs.
func gitChanges(t *testing.T, dir string, count int, trees func(treeChanger) (patchTree, patchTree)) []gitChange {
	changes := make([]gitChange, count)
	var stream strings.Builder
	for seed := range changes {
		before, after := trees(treeChanger{rand.New(rand.NewPCG(uint64(seed), 4))})
		changes[seed] = gitChange{seed: seed, before: before, after: after}
		for _, tree := range []patchTree{before, after} {
			stream.WriteString("commit refs/heads/all\ncommitter Test <test@example.invalid> 0 +0000\ndata 0\ndeleteall\n")
			for name, f := range tree {
				fmt.Fprintf(&stream, "M %s inline %q\ndata %d\n%s\n", map[bool]string{false: "644", true: "755"}[f.Executable], name, len(f.Content), f.Content)
			}
		}
	}
	plainGit(t, dir, "", "init", "-q")
	plainGit(t, dir, stream.String(), "fast-import", "--quiet")
	commits := strings.Fields(plainGit(t, dir, "", "rev-list", "--reverse", "all"))
	styles := []string{"-M", "-U0 -M", "-U1 --no-renames", "-C --find-copies-harder", "--patience -U5 --full-index -M30%", "-U0 -C --histogram", "--stat -M --no-prefix"}
	for first, style := range styles {
		var asked strings.Builder
		for i := first; i < count; i += len(styles) {
			asked.WriteString(commits[2*i+1] + "\n")
		}
		printed := plainGit(t, dir, asked.String(), append([]string{"diff-tree", "--stdin", "-p"}, strings.Fields(style)...)...)
		for n, diff := range regexp.MustCompile(`(?m)^[0-9a-f]{40}\n`).Split(printed, -1)[1:] {
			changes[first+n*len(styles)].diff = diff
		}
	}
	return changes
}

// patchIn applies a diff in a folder of the workspace.
func patchIn(t *testing.T, w *workspace.Workspace, dir, diff string, dryRun bool) *workspace.Result {
	req := patchOf(diff)
	req.Dir, req.DryRun = dir, dryRun
	res, err := w.Patch(t.Context(), req)
	if err != nil {
		return workspace.Failure(err)
	}
	return res
}

func TestTheDiffThatGitPrintsGivesGitsTree(t *testing.T) {
	root := t.TempDir()
	w := openForPatches(t, root)
	for _, c := range gitChanges(t, t.TempDir(), *gitSeeds, treeChanger.trees) {
		dir := c.before.write(t, filepath.Join(root, fmt.Sprint(c.seed)))
		res := patchIn(t, w, dir, c.diff, false)
		if diff := cmp.Diff(c.after, readPatchTree(t, dir)); diff != "" || res.Status != workspace.StatusApplied {
			t.Fatalf("seed %d: %s %s (-git +darn):\n%s\n%s", c.seed, res.Status, res.Message, diff, c.diff)
		}
		if res := patchIn(t, w, dir, c.diff, true); res.Status != workspace.StatusAlreadyApplied {
			t.Fatalf("seed %d sent again: %s %s\n%s", c.seed, res.Status, res.Message, c.diff)
		}
	}
}

func TestAGitDiffNeverChangesItsOwnResult(t *testing.T) {
	root := t.TempDir()
	w := openForPatches(t, root)
	for _, c := range gitChanges(t, t.TempDir(), *gitSeeds/4, treeChanger.trees) {
		dir := c.after.write(t, filepath.Join(root, fmt.Sprint(c.seed)))
		// An unchanged copy has no index line, and its source may have changed or gone.
		undecidable := strings.Contains(c.diff, "similarity index 100%\ncopy from")
		if res := patchIn(t, w, dir, c.diff, true); res.Status != workspace.StatusAlreadyApplied && (!undecidable || res.Status != workspace.StatusRefused) {
			t.Errorf("seed %d: %s %s\n%s", c.seed, res.Status, res.Message, c.diff)
		}
	}
}

func TestGitAppliesACorrectedDiff(t *testing.T) {
	root := t.TempDir()
	for _, c := range gitChanges(t, t.TempDir(), *gitSeeds/16, treeChanger.trees) {
		dir := c.before.write(t, filepath.Join(root, fmt.Sprint(c.seed)))
		res, err := openForPatches(t, dir).HealPatch(t.Context(), healingOf(c.diff))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", c.seed, err, c.diff)
		}
		plainGit(t, dir, res.Patch, "apply", "--whitespace=nowarn")
		if diff := cmp.Diff(c.after, readPatchTree(t, dir)); diff != "" {
			t.Fatalf("seed %d (-want +got):\n%s\n%s", c.seed, diff, res.Patch)
		}
	}
}

// oneEditedFile is a change for which no file operation gives anything away.
func oneEditedFile(c treeChanger) (before, after patchTree) {
	f := c.newFile()
	for {
		if edited := c.edited(f); edited.Content != f.Content {
			return patchTree{"f": f}, patchTree{"f": {edited.Content, f.Executable}}
		}
	}
}

// Without an index line, the guards apply, and a diff that repeats lines may look
// like its own resend. Then darn may skip a hunk and say so, but never misplace one.
func TestADiffWithoutIndexLinesGivesNoOtherFile(t *testing.T) {
	root := t.TempDir()
	w := openForPatches(t, root)
	index, applied, count := regexp.MustCompile(`(?m)^index .*\n`), 0, *gitSeeds/10
	for _, c := range gitChanges(t, t.TempDir(), count, oneEditedFile) {
		diff := index.ReplaceAllString(c.diff, "")
		for i, from := range []patchTree{c.before, c.after} {
			dir := from.write(t, filepath.Join(root, fmt.Sprint(c.seed, "-", i)))
			res := patchIn(t, w, dir, diff, false)
			skipsSome := i == 0 && strings.Contains(strings.Join(res.Warnings, ""), "skipped as already applied")
			got := readPatchTree(t, dir)
			// An insertion without context takes the file's line ending.
			sameLines := i == 0 && strings.Contains(diff, ",0 +") && textfile.ToLF(got["f"].Content) == textfile.ToLF(c.after["f"].Content)
			if !maps.Equal(got, c.after) && !maps.Equal(got, from) && !sameLines && !skipsSome {
				t.Errorf("seed %d, sending %d (-git +darn):\n%s\n%q\n%s", c.seed, i+1, cmp.Diff(c.after, got), from["f"].Content, diff)
			}
			if i == 0 && maps.Equal(got, c.after) {
				applied++
			}
		}
	}
	if t.Logf("%d of %d applied", applied, count); applied < count*9/10 {
		t.Error("want nine in ten")
	}
}

func TestTheRepositoryPlacesAnInsertionInAFileThatHasMovedOn(t *testing.T) {
	tree := func(content string) patchTree { return patchTree{"steps": {Content: content}} }
	dir := tree("wash\nrinse\ndry\n").write(t, t.TempDir())
	plainGit(t, dir, "", "init", "-q")
	plainGit(t, dir, "", "add", ".")
	tree("wash\nrinse\nspin\ndry\n").write(t, dir)
	diff := plainGit(t, dir, "", "diff", "-U0")
	tree("sort\nsoak\nwash\nrinse\ndry\nfold\n").write(t, dir)

	res := patchIn(t, openForPatches(t, dir), "", diff, false)
	if diff := cmp.Diff(tree("sort\nsoak\nwash\nrinse\nspin\ndry\nfold\n"), readPatchTree(t, dir)); diff != "" {
		t.Errorf("%s %s (-want +got):\n%s", res.Status, res.Message, diff)
	}
}

func TestOnlyTheLedgerKnowsThatASwapWasMade(t *testing.T) {
	const swap = "diff --git a/x b/y\nrename from x\nrename to y\ndiff --git a/y b/x\nrename from y\nrename to x\n"
	dir := plainPatchTree(map[string]string{"x": "1\n", "y": "2\n"}).write(t, t.TempDir())
	w := openForPatches(t, dir)
	for _, want := range []workspace.Status{workspace.StatusApplied, workspace.StatusAlreadyApplied} {
		res := patchIn(t, w, "", swap, false)
		if got := readPatchTree(t, dir); res.Status != want || got["x"].Content != "2\n" || got["y"].Content != "1\n" {
			t.Fatalf("got %s %s and %v, want %s", res.Status, res.Message, got, want)
		}
	}
	if _, err := w.Undo(t.Context(), workspace.UndoRequest{}); err != nil {
		t.Fatal(err)
	}
	if res := patchIn(t, w, "", swap, false); res.Status != workspace.StatusApplied {
		t.Errorf("after an undo: got %s %s", res.Status, res.Message)
	}
}
