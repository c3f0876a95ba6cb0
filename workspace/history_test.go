//go:build unix

package workspace

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/journal"
)

// past lists the versions and the writes that the engine is offered for the file a.
func (s *ruledSite) past(expected string) (versions, writes []string) {
	f, err := s.w.quietDraft().Read("a", "")
	s.must(err)
	h := s.w.history.At(s.Context()).Of(f, edit.Sum([]byte(expected)))
	for v := range h.Versions() {
		versions = append(versions, fmt.Sprint(v.Text, " ", v.Seen))
	}
	for w := range h.Writes() {
		writes = append(writes, w.Before+" to "+w.After)
	}
	return versions, writes
}

func TestHistoryOfAFile(t *testing.T) {
	s := newRuledSite(t, "[policy]\ndeny = ['key']", map[string]string{"a": "head", "b": "other", "key": "k"})
	s.commitAll(".")
	s.put("a", "staged")
	s.run(".", "git", "add", "a")
	s.put("a", "read")
	for _, path := range []string{"a", "b", "key"} {
		s.w.Witness(t.Context(), history.Event{Path: path})
	}
	s.put("a", "builtin")
	s.w.Witness(t.Context(), history.Event{Path: "a", Before: []byte("read")})
	s.ends("applied", s.apply(replacing("a", "builtin", "darn")))
	s.ends("applied", s.apply(replacing("a", "darn", "undone")))
	s.ends("applied", s.undo(UndoRequest{}))

	versions, writes := s.past("read")
	if diff := cmp.Diff([]string{"read true", "darn true", "undone true", "builtin true", "staged false", "head false"}, versions); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"builtin to darn", "read to builtin"}, writes); diff != "" {
		t.Error(diff)
	}
	if versions, _ := s.past("other"); versions[0] != "darn true" {
		t.Errorf("the hash of another file gave %q", versions[0])
	}
	s.must(s.w.journal.View(t.Context(), func(tx *journal.Tx) error {
		if _, kept, _ := tx.Image(edit.Sum([]byte("k"))); kept {
			t.Error("a denied file was kept")
		}
		return nil
	}))
}

// BenchmarkWholeHistory is the most that history adds to an edit: every version and write of a 2,000-line file.
func BenchmarkWholeHistory(b *testing.B) {
	root := b.TempDir()
	benchMust(b, os.WriteFile(filepath.Join(root, "a"), []byte(strings.Repeat("a line of ordinary length, more or less\n", 2000)+"end\n"), 0o644))
	commit := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm all")
	commit.Dir = root
	benchMust(b, commit.Run())
	w, err := Open(root, WithoutConfig(), WithStateDir(""))
	benchMust(b, err)
	defer func() { benchMust(b, w.Close()) }()
	for i := range 30 {
		_, err := w.Apply(b.Context(), ApplyRequest{Files: []edit.Op{replacing("a", "end\n", fmt.Sprint(i, "\nend\n"))}})
		benchMust(b, err)
	}
	f, err := w.quietDraft().Read("a", "")
	benchMust(b, err)
	for name, book := range map[string]func() *history.Book{
		"first": func() *history.Book { return history.New(w.journal, w.root) },
		"again": func() *history.Book { return w.history },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				h := book().At(b.Context()).Of(f, "")
				_, _ = slices.Collect(h.Versions()), slices.Collect(h.Writes())
			}
		})
	}
}
