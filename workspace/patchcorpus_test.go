package workspace_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/patchfmt"
	"github.com/darn/darn/workspace"
)

// eachPatchThatApplies runs check on the patch cases that change files, with the trees before and after.
func eachPatchThatApplies(t *testing.T, check func(t *testing.T, patch string, before, after patchTree)) {
	cases, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if c.IsPatch() && c.Want == corpus.WantApply {
			t.Run(c.ID, func(t *testing.T) {
				check(t, c.Patch, plainPatchTree(c.Files), plainPatchTree(c.ExpectedFiles, c.ExpectedExecutable...))
			})
		}
	}
}

func TestAPatchSentAgainIsAlreadyApplied(t *testing.T) {
	eachPatchThatApplies(t, func(t *testing.T, patch string, before, after patchTree) {
		dir := before.write(t, t.TempDir())
		w := openForPatches(t, dir)
		for _, want := range []workspace.Status{workspace.StatusApplied, workspace.StatusAlreadyApplied} {
			if res := patchIn(t, w, "", patch, false); res.Status != want {
				t.Fatalf("got %s %s, want %s", res.Status, res.Message, want)
			}
			if diff := cmp.Diff(after, readPatchTree(t, dir)); diff != "" {
				t.Fatalf("(-want +got):\n%s", diff)
			}
		}
	})
}

// The ledger knows nothing of a patch that another program has applied.
func TestAPatchNeverChangesItsOwnResult(t *testing.T) {
	eachPatchThatApplies(t, func(t *testing.T, patch string, _, after patchTree) {
		res := patchIn(t, openForPatches(t, after.write(t, t.TempDir())), "", patch, true)
		if res.Status == workspace.StatusRefused {
			t.Log(res.Message)
		} else if res.Status != workspace.StatusAlreadyApplied {
			t.Errorf("got %s %s", res.Status, res.Message)
		}
	})
}

func TestACorrectedPatchGivesTheSameFilesWithoutHealing(t *testing.T) {
	eachPatchThatApplies(t, func(t *testing.T, patch string, before, after patchTree) {
		dir := before.write(t, t.TempDir())
		w := openForPatches(t, dir)
		healed, err := w.HealPatch(t.Context(), healingOf(patch))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(before, readPatchTree(t, dir)); diff != "" {
			t.Fatalf("healing wrote:\n%s", diff)
		}
		if parsed, err := patchfmt.Parse(healed.Patch, ""); err != nil || parsed.Format != healed.Format {
			t.Fatalf("not a %s patch: %v\n%s", healed.Format, err, healed.Patch)
		}
		req := patchOf(healed.Patch)
		req.Strict = true
		if healed.Format == patchfmt.Unified {
			plainGit(t, dir, healed.Patch, "apply", "--whitespace=nowarn")
		} else if _, err := w.Patch(t.Context(), req); err != nil {
			t.Fatalf("%v\n%s", err, healed.Patch)
		}
		if diff := cmp.Diff(after, readPatchTree(t, dir)); diff != "" {
			t.Errorf("(-want +got):\n%s\n%s", diff, healed.Patch)
		}
		if healed.Approximate != strings.Contains(t.Name(), "unended") {
			t.Errorf("approximate is %v: %q", healed.Approximate, healed.Warnings)
		}
	})
}
