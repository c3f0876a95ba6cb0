package workspace

import (
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func TestAPersonDecidesOnAPlan(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a.txt": "one\n"})
	ctx := t.Context()
	preview := func() *PreviewResult {
		res, err := s.w.Preview(ctx, PreviewRequest{ApplyRequest: ApplyRequest{Files: []edit.Op{replacing("a.txt", "one", "two")}, WriteOptions: WriteOptions{Intent: "count on"}}})
		s.must(err)
		return res
	}
	says := func(res *Result, code edit.Code, text string) {
		t.Helper()
		if res.Code != code || !strings.Contains(res.Message, text) {
			t.Errorf("got %s: %s; want %s with %q", res.Code, res.Message, code, text)
		}
	}
	agents := preview()
	shown, err := s.w.ShowPlan(ctx, ShowPlanRequest{Plan: agents.Plan})
	if s.must(err); shown.Token != "" || shown.Intent != "count on" || !strings.Contains(shown.Files[0].Diff, "+two") {
		t.Errorf("the plan is shown as %+v", shown)
	}
	commit := func() *Result { return resultOrFailure(s.w.CommitPlan(ctx, CommitPlanRequest{Plan: agents.Plan})) }
	byToken := func() *Result { return resultOrFailure(s.w.Commit(ctx, CommitRequest{Token: agents.Token})) }

	s.answer = func(Question) (bool, error) { return false, Declined{Reason: "it should be three"} }
	says(commit(), edit.ApprovalDeclined, "it should be three")
	says(byToken(), edit.TokenSpent, `declined, saying "it should be three"`)
	s.holds("a.txt", "one\n")

	agents = preview()
	s.answer = func(Question) (bool, error) { return true, nil }
	says(commit(), "", "")
	says(byToken(), edit.TokenSpent, "the plan is committed")
	s.holds("a.txt", "two\n")
	if len(s.questions) != 2 {
		t.Errorf("the person was asked %d times", len(s.questions))
	}
}
