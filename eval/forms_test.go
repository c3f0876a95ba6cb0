package eval

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/workspace"
)

// A form sends the edit of a case to the file with this name.
type form struct {
	name string
	send func(t *testing.T, w *workspace.Workspace, c *corpus.Case, name string) (*workspace.Result, error)
}

func editOf(c *corpus.Case) edit.Edit {
	return edit.Edit{Old: c.Old, New: c.New, ReplaceAll: c.ReplaceAll}
}

var editForms = []form{
	{"edit", func(t *testing.T, w *workspace.Workspace, c *corpus.Case, name string) (*workspace.Result, error) {
		return w.Edit(t.Context(), workspace.EditRequest{FileEdit: workspace.FileEdit{Path: name, Edit: editOf(c)}})
	}},
	{"apply", func(t *testing.T, w *workspace.Workspace, c *corpus.Case, name string) (*workspace.Result, error) {
		return w.Apply(t.Context(), workspace.ApplyRequest{Files: []edit.Op{{Path: name, Edits: []edit.Edit{editOf(c)}}}})
	}},
}

// The diff has no line numbers, which would say more than the edit does.
var patchForms = []form{
	patchForm("v4a", func(name, before, after string) string {
		return "*** Begin Patch\n*** Update File: " + name + "\n@@\n" + signed(before, after) + "*** End Patch\n"
	}),
	patchForm("unified", func(name, before, after string) string {
		return "--- a/" + name + "\n+++ b/" + name + "\n@@\n" + signed(before, after)
	}),
	patchForm("blocks", func(name, before, after string) string {
		return name + "\n<<<<<<< SEARCH\n" + before + "=======\n" + after + ">>>>>>> REPLACE\n"
	}),
}

func patchForm(name string, spell func(name, before, after string) string) form {
	return form{name, func(t *testing.T, w *workspace.Workspace, c *corpus.Case, name string) (*workspace.Result, error) {
		before, after := c.Old, c.New
		if !strings.HasSuffix(before, "\n") {
			before, after = before+"\n", after+"\n"
		}
		return w.Patch(t.Context(), workspace.PatchRequest{PatchInput: workspace.PatchInput{Patch: spell(name, before, after)}})
	}}
}

// signed returns the lines of one hunk that quotes all of before.
func signed(before, after string) string {
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), len(before))
	if err != nil {
		panic(err)
	}
	var out strings.Builder
	for _, line := range diff.Hunks[0].Lines {
		out.WriteString(map[udiff.OpKind]string{udiff.Equal: " ", udiff.Delete: "-", udiff.Insert: "+"}[line.Kind] + line.Content)
	}
	return out.String()
}

// beyondPatches matches what a patch cannot hold, or reads as its own: a carriage
// return, a marker, or line breaks that were escaped and so make no lines.
var beyondPatches = regexp.MustCompile(`(?m)\r|^[<=>]{5}|\A[^\n]*\\n[^\n]*\z`)

// aPatchSaysTheSame reports whether the edit changes whole lines in one place, which is all that a hunk can say.
func aPatchSaysTheSame(c *corpus.Case) bool {
	ended := strings.HasSuffix(c.Old, "\n")
	switch {
	case c.ReplaceAll, strings.TrimSpace(c.Old) == "", c.Old == c.New, !utf8.ValidString(c.Old + c.New):
		return false
	case beyondPatches.MatchString(c.Old), strings.Contains(c.New, "\r"):
		return false
	case ended && c.New != "" && !strings.HasSuffix(c.New, "\n"): // it joins two lines
		return false
	case !ended && c.New == "": // it may leave an empty line
		return false
	}
	// An edge of the quote that the file has inside a line is a part of that line.
	quoted := strings.Split(strings.TrimSuffix(c.Old, "\n"), "\n")
	plain := func(line string) string { return strings.Join(strings.Fields(source.Canon(line)), "") }
	first, last := plain(quoted[0]), plain(quoted[len(quoted)-1])
	return first != "" && !slices.ContainsFunc(strings.Split(c.File, "\n"), func(line string) bool {
		line = plain(strings.TrimPrefix(line, "\ufeff"))
		if len(quoted) == 1 {
			return line != first && strings.Contains(line, first)
		}
		startsInside := line != first && (strings.HasSuffix(line, first) || strings.Index(line, plain(c.Old)) > 0)
		return startsInside || !ended && last != "" && line != last && strings.HasPrefix(line, last)
	})
}

// A reply is what came of sending an edit once.
type reply struct{ status, file string }

// sendTwice uses a folder of the form's own, so that the ledger knows nothing of the file.
func (f form) sendTwice(t *testing.T, w *workspace.Workspace, c *corpus.Case) (replies [2]reply) {
	name := path.Join(f.name, c.Path)
	if err := (folder(filepath.Dir(filepath.Dir(w.Root())))).layOut(map[string]string{name: c.File}); err != nil {
		t.Fatal(err)
	}
	for i := range replies {
		status := answer(f.send(t, w, c, name)).Status
		data, err := os.ReadFile(filepath.Join(w.Root(), name))
		if err != nil {
			t.Fatal(err)
		}
		replies[i] = reply{status, string(data)}
	}
	return replies
}

func TestEveryFormOfAnEditHasTheSameAnswerAndIsMadeOnce(t *testing.T) {
	cases, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	cases = slices.DeleteFunc(cases, func(c corpus.Case) bool { return c.IsPatch() })
	asPatches := 0
	for _, c := range cases {
		forms := editForms
		if aPatchSaysTheSame(&c) {
			forms, asPatches = slices.Concat(editForms, patchForms), asPatches+1
		}
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			f := folder(t.TempDir())
			if err := f.layOut(nil); err != nil {
				t.Fatal(err)
			}
			w, err := f.open()
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = w.Close() }()
			want := forms[0].sendTwice(t, w, &c)
			if want[0].status == statusApplied && want[1] != (reply{statusAlreadyApplied, want[0].file}) {
				t.Errorf("sent again, the edit is %s:\n%s", want[1].status, udiff.Unified("once", "twice", want[0].file, want[1].file))
			}
			for _, other := range forms[1:] {
				for i, got := range other.sendTwice(t, w, &c) {
					if got != want[i] {
						t.Errorf("send %d: as edit %s, as %s %s\n%s", i+1, want[i].status, other.name, got.status,
							udiff.Unified("edit", other.name, want[i].file, got.file))
						break
					}
				}
			}
		})
	}
	if t.Logf("%d of %d edits were sent as patches too", asPatches, len(cases)); 2*asPatches < len(cases) {
		t.Error("too few")
	}
}
