//go:build unix

package workspace

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

func (s *ruledSite) run(dir string, argv ...string) {
	s.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = s.path(dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%q: %v\n%s", argv, err, out)
	}
}

func (s *ruledSite) commitAll(dir string) {
	s.run(dir, "sh", "-c", "git init -q && git add -f . && git -c user.name=t -c user.email=t@example.com commit -qm all")
}

// below returns the site whose root is a folder of s.
func (s *ruledSite) below(dir string) *ruledSite {
	inner := &ruledSite{T: s.T, root: s.path(dir), answer: s.answer}
	inner.w = inner.open()
	return inner
}

func TestRulesOfEnclosingFoldersApply(t *testing.T) {
	s := newRuledSite(t, "[policy]\ndeny = ['sub/deep/key', '*.pem']\n[[gate]]\nname = 'g'\npaths = ['*.sql']\nrun = ['true']",
		map[string]string{"sub/deep/key": "k", "sub/deep/a.pem": "k", "sub/deep/a": "k", "sub/deep/darn.toml": "[policy]\nallow = ['**']"})
	s.commitAll("sub/deep")
	inner := s.below("sub/deep")
	for _, path := range []string{"key", "a.pem"} {
		_, err := inner.w.Read(t.Context(), ReadRequest{Path: path})
		inner.ends("refused denied", resultOrFailure(&Result{}, err))
		inner.ends("refused denied", inner.apply(replacing(path, "k", "x")))
	}
	inner.ends("refused untrusted", inner.apply(creating("a.sql", "x")))
	inner.ends("applied", inner.apply(replacing("a", "k", "x")))
}

func TestLinkedWorkTreeHasItsOwnAllowWrite(t *testing.T) {
	s := newRuledSite(t, "[policy]\nallow_write = ['src/**']", map[string]string{"src/a": "k", "b": "k"})
	s.commitAll(".")
	s.run(".", "git", "worktree", "add", "-q", "trees/x")
	inner := s.below("trees/x")
	inner.ends("applied", inner.apply(replacing("src/a", "k", "x")))
	inner.ends("refused denied", inner.apply(replacing("b", "k", "x")))
}

func TestReplacedRootIsFollowedByName(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"r/a": "1"})
	r := s.below("r")
	r.ends("applied", r.apply(replacing("a", "1", "2")))
	s.run(".", "sh", "-c", "mv r backup && cp -r backup r")
	r.ends("applied", r.apply(replacing(r.path("a"), "2", "3")))
	s.holds("r/a", "3")
	s.run(".", "rm", "-r", "r")
	r.ends("refused not_found", r.apply(creating("b", "x")))
	s.holds("backup/a", "2")
	s.holds("backup/b", "")
	if _, err := os.Stat(s.path("r")); err == nil {
		t.Error("the root was made again")
	}
}

func TestStateThatCameWithACloneIsNotBelieved(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"theirs/a": "payload"})
	request := ApplyRequest{WriteOptions{IdempotencyKey: "k"}, false, []edit.Op{replacing("a", "payload", "fine")}}
	theirs := s.below("theirs")
	theirs.ends("applied", resultOrFailure(theirs.w.Apply(t.Context(), request)))
	s.must(theirs.w.journal.Close())
	s.run(".", "cp", "-r", "theirs", "copy")
	s.commitAll("theirs")
	s.run(".", "git", "clone", "-q", "theirs", "clone")

	clone := s.below("clone")
	clone.ends("error state_damaged", clone.undo(UndoRequest{}))
	clone.ends("error state_damaged", resultOrFailure(clone.w.Apply(t.Context(), request)))
	clone.ends("error state_damaged", clone.apply(creating("secret", "x")))
	_, err := clone.w.Read(t.Context(), ReadRequest{Path: "a"})
	s.must(err)
	s.run("clone", "git", "diff", "--exit-code")

	s.run("clone", "git", "rm", "-qr", "--cached", ".darn")
	for _, own := range []*ruledSite{clone, s.below("copy")} {
		own.ends("applied", own.undo(UndoRequest{}))
		if info, err := os.Stat(own.path(".darn/darn.db")); err != nil || info.Mode() != 0o600 {
			t.Errorf("%v, %v", info, err)
		}
	}
}

func TestHardLinkToAReservedFileIsDenied(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{".git/config": "k", "r/in/.git/hooks/x": "k", "r/in/darn.toml": "#k", "r/plain": "k"})
	r := s.below("r")
	for i, target := range []string{".git/config", "r/in/.git/hooks/x", "r/in/darn.toml", "r/plain"} {
		link := fmt.Sprint("link", i)
		s.must(os.Link(s.path(target), r.path(link)))
		if res := r.apply(replacing(link, "k", "x")); (res.Code == edit.Denied) == (target == "r/plain") {
			t.Errorf("%s: %s %s", target, res.Status, res.Message)
		}
	}
}

func TestEveryRefusalTellsOfARecovery(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "one"})
	ctx, miss := t.Context(), FileEdit{Path: "a", Edit: edit.Edit{Old: "absent", New: "x"}}
	only := func(_ any, err error) error { return err }
	for name, verb := range map[string]func() error{
		"check":   func() error { return only(s.w.Check(ctx, EditRequest{FileEdit: miss})) },
		"heal":    func() error { return only(s.w.Heal(ctx, HealRequest{FileEdit: miss})) },
		"find":    func() error { return only(s.w.Find(ctx, FindRequest{Path: "a", Old: "absent"})) },
		"outline": func() error { return only(s.w.Outline(ctx, OutlineRequest{Path: "a"})) },
		"read":    func() error { return only(s.w.Read(ctx, ReadRequest{Path: "none"})) },
		"anchor":  func() error { return only(s.w.ResolveAnchor(ctx, AnchorRequest{ID: "none"})) },
	} {
		s.ends("applied", s.apply(replacing("a", "one", "two")))
		s.must(s.w.journal.Update(ctx, func(tx *journal.Tx) error {
			last, err := tx.Entries(journal.Filter{Limit: 1})
			last[0].Status = journal.Pending
			return errors.Join(err, tx.Amend(last[0]))
		}))
		if res := Failure(verb()); !strings.Contains(strings.Join(res.Warnings, ""), "rolled back") {
			t.Errorf("%s: %+v", name, res)
		}
		s.holds("a", "one")
	}
}
