package workspace

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

func (s *ruledSite) undo(req UndoRequest) *Result { return resultOrFailure(s.w.Undo(s.Context(), req)) }

func (s *ruledSite) redo(req UndoRequest) *Result { return resultOrFailure(s.w.Redo(s.Context(), req)) }

func TestResultDescribesEachFile(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "1\n2\n3\n4\n5\n", "b": "b\n", "same": "s\n"})
	res := s.ends("applied", s.apply(replacing("a", "1\n", "one\nuno\n"), replacing("a", "4\n", ""),
		edit.Op{Kind: edit.OpMove, Path: "b", To: "c"}, creating("same", "s\n")))
	var got []string
	for _, f := range res.Files {
		got = append(got, fmt.Sprint(f.Path, " ", f.Action, " ", f.From, " ", f.TotalLines, f.ChangedRanges, len(f.Edits)))
	}
	if diff := cmp.Diff([]string{"a modified  5 [[1 2] [5 5]] 2", "c moved b 1 [] 0", "same unchanged  1 [] 0"}, got); diff != "" {
		t.Error(diff)
	}
	if res.Additions != 2 || res.Removals != 2 || res.Files[0].SHA256 != edit.Sum([]byte("one\nuno\n2\n3\n5\n")) {
		t.Errorf("%+v", res)
	}
	s.ends("already_applied", s.apply(creating("same", "s\n")))
}

func TestHugeChangeHasABoundedResult(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"line": strings.Repeat("x", 3<<20) + "END"})
	res := s.ends("applied", s.apply(replacing("line", "END", "FIN"), creating("lines", strings.Repeat("same\n", 1_000_000))))
	if data, _ := json.Marshal(res); len(data) > 2*resultDiffBytes || !res.Files[0].DiffClipped || res.Additions != 1_000_001 {
		t.Errorf("%d bytes, %d additions", len(data), res.Additions)
	}
}

func TestDryRunCreatesNothing(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "one\n"})
	options := WriteOptions{DryRun: true, IdempotencyKey: "k"}
	for want, op := range map[string]edit.Op{"would_apply": creating("dir/b", "b"), "refused no_match": replacing("a", "absent", "x")} {
		s.ends(want, resultOrFailure(s.w.Apply(t.Context(), ApplyRequest{WriteOptions: options, Files: []edit.Op{op}})))
	}
	s.ends("refused not_found", s.undo(UndoRequest{WriteOptions: options}))
	if names, _ := os.ReadDir(s.root); len(names) != 2 {
		t.Errorf("the root holds %v", names)
	}
}

func TestIdempotencyKey(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "x\n"})
	send := func(w *Workspace, old string, dryRun bool) *Result {
		return resultOrFailure(w.Apply(t.Context(), ApplyRequest{
			WriteOptions: WriteOptions{IdempotencyKey: "k", DryRun: dryRun}, Files: []edit.Op{replacing("a", old, "x.\n")},
		}))
	}
	// Neither a refusal nor a dry run takes the key.
	s.ends("refused no_match", send(s.w, "absent", false))
	s.ends("would_apply", send(s.w, "x\n", true))

	results := make([]*Result, 8)
	var group sync.WaitGroup
	for i := range results {
		w := s.open()
		group.Go(func() { results[i] = send(w, "x\n", false) })
	}
	group.Wait()
	s.put("a", "x\n")
	written := 0
	for _, res := range append(results, send(s.open(), "x\n", false)) {
		if !s.ends("applied", res).IdempotentReplay {
			written++
		}
		res.IdempotentReplay = false
		if diff := cmp.Diff(results[0], res); diff != "" {
			t.Error(diff)
		}
	}
	if s.holds("a", "x\n"); written != 1 {
		t.Errorf("written %d times", written)
	}
	s.ends("refused idempotency_key_reused", send(s.w, "x", false))
	s.ends("refused idempotency_key_reused", send(s.w, "x\n", true))
}

func TestUndoAndRedoWalkTheHistory(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "0\n"})
	s.apply(replacing("a", "0", "1"))
	second := s.apply(replacing("a", "1", "2")).Txn
	refused := s.apply(replacing("a", "absent", "x"))
	for i, step := range []struct {
		do           func(UndoRequest) *Result
		txn          string
		status, text string
	}{
		{s.redo, "", "refused not_found", "2\n"},
		{s.undo, "3", "refused not_found", "2\n"},
		{s.undo, "99", "refused not_found", "2\n"},
		{s.undo, "x", "error malformed", "2\n"},
		{s.undo, "1", "refused conflict", "2\n"},
		{s.undo, "", "applied", "1\n"},
		{s.undo, second, "already_applied", "1\n"},
		{s.undo, "", "applied", "0\n"},
		{s.undo, "", "refused not_found", "0\n"},
		{s.redo, "", "applied", "1\n"},
		{s.redo, second, "applied", "2\n"},
		{s.redo, second, "already_applied", "2\n"},
		{s.undo, second, "applied", "1\n"},
		{s.undo, "", "applied", "0\n"},
	} {
		t.Log("step", i)
		s.ends(step.status, step.do(UndoRequest{Txn: step.txn}))
		s.holds("a", step.text)
	}
	s.ends("refused no_match", refused)
}

func TestUndoPassesWhatWasTakenBackByHand(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "0\n", "b": "0\n"})
	s.apply(replacing("a", "0", "1"))
	s.apply(replacing("b", "0", "1"))
	s.put("b", "0\n")
	s.ends("already_applied", s.undo(UndoRequest{}))
	s.ends("applied", s.undo(UndoRequest{}))
	s.holds("a", "0\n")
}

func TestUndoByPathAndOwn(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "0\n", "b": "0\n", "c": "0\n"})
	s.must(os.Symlink("a", s.path("link")))
	s.apply(replacing("a", "0", "1"))
	s.apply(replacing("b", "0", "1"))
	_, err := s.open().Apply(t.Context(), ApplyRequest{Files: []edit.Op{replacing("c", "0", "1")}})
	s.must(err)
	s.ends("applied", s.undo(UndoRequest{Path: "link"}))
	s.holds("a", "0\n")
	s.ends("applied", s.undo(UndoRequest{Own: true}))
	s.holds("b", "0\n")
	s.ends("refused not_found", s.undo(UndoRequest{Own: true}))
	s.holds("c", "1\n")
}

func TestJournalShowsNothingOfADeniedFile(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"secret": "password\n", "open": "x\n"})
	req := ApplyRequest{WriteOptions: WriteOptions{IdempotencyKey: "k"}, Files: []edit.Op{replacing("secret", "password", "passphrase")}}
	res := s.ends("applied", resultOrFailure(s.w.Apply(t.Context(), req)))
	s.put("darn.toml", "[policy]\ndeny = ['secret']")

	s.ends("refused denied", resultOrFailure(s.w.Apply(t.Context(), req)))
	s.ends("refused denied", s.undo(UndoRequest{Txn: res.Txn}))
	shown, err := s.w.Show(t.Context(), ShowRequest{Txn: res.Txn})
	s.must(err)
	delta, err := s.w.Delta(t.Context(), DeltaRequest{Path: "open", Since: res.Files[0].SHA256})
	s.must(err)
	if data, _ := json.Marshal([]any{shown, delta}); strings.Contains(string(data), "pass") || strings.Contains(string(data), string(res.Files[0].SHA256)) {
		t.Errorf("shown: %s", data)
	}
	if _, err := s.w.Show(t.Context(), ShowRequest{Txn: res.Txn, Before: "secret"}); err == nil {
		t.Error("its earlier content was shown")
	}
}

func TestVerifyFindsAMissingImage(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "0\n"})
	s.apply(replacing("a", "0", "1"))
	s.must(s.w.journal.Update(t.Context(), func(tx *journal.Tx) error {
		e, err := tx.Entry(1)
		s.must(err)
		e.Files[0].Before = edit.Sum([]byte("forged"))
		return tx.PutFiles(e)
	}))
	_, err := s.w.Verify(t.Context())
	if res := s.ends("error state_damaged", resultOrFailure(&Result{}, err)); !strings.Contains(res.Message, "transaction 1") {
		t.Error(res.Message)
	}
	s.ends("error state_damaged", s.undo(UndoRequest{}))
	s.holds("a", "1\n")
}

func TestCollectionKeepsRecentTransactionsUndoable(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "0\n"})
	const extra = 3
	for n := range journal.KeptVersions + extra {
		s.ends("applied", s.apply(replacing("a", fmt.Sprint(n), fmt.Sprint(n+1))))
	}
	for _, req := range []GCRequest{{DryRun: true}, {}} {
		if res, err := s.w.GC(t.Context(), req); err != nil || res.Expired != extra || res.RemovedImages != extra {
			t.Fatalf("%+v: %+v, %v", req, res, err)
		}
	}
	for range journal.KeptVersions {
		s.ends("applied", s.undo(UndoRequest{}))
	}
	s.holds("a", fmt.Sprintln(extra))
	if res := s.ends("refused not_found", s.undo(UndoRequest{})); !strings.Contains(res.Message, "expired") {
		t.Error(res.Message)
	}
	if res, err := s.w.Verify(t.Context()); err != nil || res.Expired != extra {
		t.Errorf("%+v, %v", res, err)
	}
}

func TestLedgerKnowsAShortEditThatIsSentAgain(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "x = 1\ndrop()\n"})
	change := func(from, to string) FileEdit { return FileEdit{Path: "a", Edit: edit.Edit{Old: from, New: to}} }
	send := func(from, to string) *Result {
		return resultOrFailure(s.w.Edit(t.Context(), EditRequest{FileEdit: change(from, to)}))
	}
	s.ends("applied", send("x = 1", "x = 2"))
	s.ends("already_applied", send("x = 1", "x = 2"))
	s.ends("refused no_match", send("x = 1", "x = 3"))
	s.ends("applied", send("drop()\n", ""))
	if res, err := s.w.Heal(t.Context(), HealRequest{FileEdit: change("drop()\n", "")}); err != nil || res.Status != StatusAlreadyApplied {
		t.Errorf("%+v, %v", res, err)
	}
	// An edit that still fits is not made again, whatever else has changed.
	s.ends("applied", send("2", "2+"))
	s.put("a", "other()\nx = 2+\n")
	s.ends("already_applied", send("2", "2+"))
	s.holds("a", "other()\nx = 2+\n")
	// It is made anew where it has been taken back by hand.
	s.put("a", "x = 2\n")
	s.ends("applied", send("2", "2+"))
	s.ends("applied", send("x", "y"))
	s.put("a", "z = 2++\n")
	s.ends("refused no_match", send("x", "y"))
}
