package workspace

import (
	"errors"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/darn/darn/edit"
)

func (s *ruledSite) preview(onto string, ops ...edit.Op) *PreviewResult {
	s.Helper()
	res, err := s.w.Preview(s.Context(), PreviewRequest{ApplyRequest: ApplyRequest{Files: ops}, Onto: onto})
	s.must(err)
	return res
}

func (s *ruledSite) commit(p *PreviewResult) *Result {
	return resultOrFailure(s.w.Commit(s.Context(), CommitRequest{Token: p.Token}))
}

func TestPlanIDDependsOnTheChangeAlone(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "one two\n"})
	first := s.preview("", replacing("a", "one", "1"), creating("b", "x"))
	second, err := s.w.Preview(t.Context(), PreviewRequest{ApplyRequest: ApplyRequest{
		WriteOptions: WriteOptions{Intent: "another reason"}, Files: []edit.Op{creating("b", "x"), replacing("a", "one two", "1 two")},
	}})
	s.must(err)
	if other := s.preview("", replacing("a", "one", "2"), creating("b", "x")); first.Plan != second.Plan || first.Plan == other.Plan || first.Token == second.Token {
		t.Errorf("plans %s, %s and %s; tokens %s and %s", first.Plan, second.Plan, other.Plan, first.Token, second.Token)
	}
	if f := first.Files[0]; f.BaseSHA256 != edit.Sum([]byte("one two\n")) || f.SHA256 != edit.Sum([]byte("1 two\n")) {
		t.Errorf("hashes of %+v", f)
	}
	s.holds("a", "one two\n")
}

func TestEachWayForATokenToFailHasItsCode(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "1\n"})
	s.ends("refused token_unknown", s.commit(&PreviewResult{Token: "made-up"}))

	p := s.preview("", replacing("a", "1", "2"))
	s.w.now = func() time.Time { return time.Now().Add(tokenLife) }
	s.ends("refused token_expired", s.commit(p))
	renewed, spare := s.preview(p.Plan), s.preview(p.Plan)

	s.put("a", "1\nmore\n")
	s.ends("refused stale", s.commit(renewed))
	s.put("a", "1\n")
	s.must(os.Chmod(s.path("a"), 0o600))
	s.ends("refused stale", s.commit(renewed))
	s.must(os.Chmod(s.path("a"), 0o644))

	s.ends("would_apply", resultOrFailure(s.w.Commit(t.Context(), CommitRequest{WriteOptions{DryRun: true}, renewed.Token})))
	if res := s.ends("applied", s.commit(renewed)); res.Plan != p.Plan {
		t.Errorf("committed plan %q, want %q", res.Plan, p.Plan)
	}
	s.ends("refused token_spent", s.commit(renewed))
	s.ends("refused stale", s.commit(spare))
	s.holds("a", "2\n")
}

func TestATokenOutlastsAnAbsentApproverButNotANo(t *testing.T) {
	s := newRuledSite(t, "[policy]\nask = ['db/**']", map[string]string{"a": "1", "db/deep/x": ""})
	s.must(os.Symlink("../../a", s.path("db/deep/link")))
	p := s.preview(s.preview("", replacing("db/deep/link", "1", "2")).Plan, creating("b", "x"))
	if !p.NeedsApproval || len(s.questions) > 0 {
		t.Errorf("needs approval: %v; asked %v", p.NeedsApproval, s.questions)
	}
	s.answer = func(Question) (bool, error) { return false, errors.New("nobody is there") }
	s.ends("refused approval_unavailable", s.commit(p))
	s.answer = func(Question) (bool, error) { return false, nil }
	s.ends("refused approval_declined", s.commit(p))
	s.ends("refused token_spent", s.commit(p))
	s.holds("a", "1")
}

func TestCommitObeysThePolicyOfItsOwnTime(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "1"})
	p := s.preview("", replacing("a", "1", "2"))
	s.put("darn.toml", "[policy]\ndeny = ['a']")
	s.ends("refused denied", s.commit(p))
	_, err := s.w.Read(t.Context(), ReadRequest{Path: "a", Plan: p.Plan})
	s.ends("refused denied", resultOrFailure(&Result{}, err))
}

func TestAPlanIsAWorkingCopy(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "one\n", "gone": "x\n"})
	first := s.preview("", replacing("a", "one", "two"), creating("dir/new", "fresh\n"), edit.Op{Kind: edit.OpDelete, Path: "gone"})
	_, err := s.w.journal.Collect(t.Context())
	s.must(errors.Join(err, s.w.journal.Close()))

	s.w = s.open()
	second := s.preview(first.Plan, replacing("a", "two", "three"), edit.Op{Kind: edit.OpMove, Path: "a", To: "b"}, replacing("dir/new", "fresh", "newer"))
	for _, c := range []struct{ plan, path, want string }{{first.Plan, "a", "two\n"}, {second.Plan, "b", "three\n"}, {"", "a", "one\n"}} {
		read, err := s.w.Read(t.Context(), ReadRequest{Path: c.path, Plan: c.plan})
		if s.must(err); read.SHA256 != edit.Sum([]byte(c.want)) {
			t.Errorf("%+v: read %q", c, read.Text)
		}
	}
	s.holds("dir/new", "")
	s.ends("applied", s.commit(second))
	for name, want := range map[string]string{"a": "", "b": "three\n", "dir/new": "newer\n", "gone": ""} {
		s.holds(name, want)
	}

	list, err := s.w.Plans(t.Context(), PlansRequest{})
	if s.must(err); len(list.Plans) != 1 || list.Plans[0].Plan != first.Plan || !list.Plans[0].Stale {
		t.Errorf("plans: %+v", list.Plans)
	}
	_, err = s.w.DropPlans(t.Context(), DropPlansRequest{[]string{first.Plan}})
	s.must(err)
	s.ends("refused token_unknown", s.commit(first))
}

func TestRacingCommitsWriteOnce(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "end\n"})
	racers := []*Workspace{s.w, s.w, s.open(), s.open()}
	want := "end\n"
	for round := range 20 {
		line := string(rune('A'+round)) + "\n"
		p := s.preview("", edit.Op{Kind: edit.OpWrite, Path: "a", Content: line + want})
		codes := make([]edit.Code, len(racers))
		var race sync.WaitGroup
		for i, w := range racers {
			race.Go(func() { codes[i] = resultOrFailure(w.Commit(t.Context(), CommitRequest{Token: p.Token})).Code })
		}
		race.Wait()
		if slices.Sort(codes); !slices.Equal(codes, []edit.Code{"", edit.TokenSpent, edit.TokenSpent, edit.TokenSpent}) {
			t.Fatalf("round %d: %q", round, codes)
		}
		want = line + want
		s.holds("a", want)
	}
}
