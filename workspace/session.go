package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/checkpoint"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/road/undo"
	"github.com/darn/darn/journal"
)

// lastSession stands for the session that was the last to change a file.
const lastSession = "last"

// sessionNamed returns the id that name stands for. A turn that is open, or whose
// work has no sure author, counts: taking the session before it would undo the wrong one.
func (w *Workspace) sessionNamed(tx *journal.Tx, name string) (string, error) {
	if name != lastSession {
		return name, nil
	}
	session, id, err := tx.LastSession(w.root)
	if err != nil {
		return "", err
	}
	candidates := []string{session}
	later, err := tx.Entries(journal.Filter{Root: w.root, Verb: "checkpoint", Status: string(journal.Applied), After: id, Standing: true})
	if err != nil {
		return "", err
	}
	for _, e := range later {
		if doubted := checkpoint.DoubtOf(e).Sessions; len(doubted) > 0 {
			candidates, id = doubted, e.ID
			break
		}
	}
	turns, err := checkpoint.OpenTurns(tx, w.history.LedgerRoot())
	if n := len(turns); n > 0 && (turns[n-1].After >= id || turns[n-1].Awaits(tx, id)) {
		candidates = []string{turns[n-1].Session}
	}
	switch {
	case err != nil:
		return "", err
	case len(candidates) > 1:
		return "", refuse.Next(edit.Refuse(edit.Ambiguous, "the turns of sessions %s overlapped, so the author of transaction %d is unknown", strings.Join(candidates, " and "), id),
			fmt.Sprintf("Name one of them, or take that transaction by itself: `darn show %d`, `darn undo %d`.", id, id))
	case candidates[0] == "":
		return "", refuse.Next(edit.Refuse(edit.NotFound, "no session has changed a file here"), recordAdvice)
	}
	return candidates[0], nil
}

const recordAdvice = "`darn log` shows each entry's session. `darn install HARNESS --checkpoints` records an agent's turns."

// A span is the transactions of a session, or those since one, in the order in which they happened.
type span struct {
	session, harness string
	entries          []*journal.Entry
	// standing holds, for each of them that is in force, the entry that an undo marks as taken back.
	standing []int64
	warnings []string
}

func (w *Workspace) span(tx *journal.Tx, session, since string) (s *span, err error) {
	s, filter := &span{}, journal.Filter{Root: w.root}
	if since != "" {
		if filter.After, err = parseSince(tx, since); err != nil {
			return nil, err
		}
	}
	if s.session, err = w.sessionNamed(tx, session); err != nil {
		return nil, err
	}
	filter.Session = s.session
	all, err := tx.Entries(filter)
	if err != nil {
		return nil, err
	}
	picked := map[int64]*journal.Entry{}
	for _, e := range all {
		if s.harness = cmp.Or(s.harness, e.Harness); checkpoint.DoubtOf(e).WithGit {
			s.warnings = append(s.warnings, doubtAbout(e)+"; it is left out")
		} else if e.Status == journal.Applied {
			picked[e.ID] = e
		} else if e.Status == checkpoint.LeftOut {
			s.warnings = append(s.warnings, strings.Split(e.Message, "\n")...)
		}
	}
	if s.session == "" {
		s.pickAll(picked)
	} else if err = cmp.Or(s.pickInForce(tx, picked), w.explainSession(tx, s, filter.After, all)); err != nil {
		return nil, err
	}
	undo.InOrder(s.entries)
	slices.Sort(s.standing)
	if i := slices.IndexFunc(s.entries, func(e *journal.Entry) bool { return e.Expired }); i >= 0 {
		return nil, refuse.Next(edit.Refuse(edit.NotFound, "transaction %d has expired: its images are no longer kept", s.entries[i].ID),
			fmt.Sprintf("Add --since %d for what came after it.", s.entries[i].ID))
	}
	return s, nil
}

// parseSince also takes 0, for the start of the ledger.
func parseSince(tx *journal.Tx, since string) (int64, error) {
	if since == "0" {
		return 0, nil
	}
	id, err := parseTxn(since)
	if err == nil {
		_, err = tx.Entry(id)
	}
	return id, err
}

// pickAll takes undos too: an undo and its target cancel out in the sum.
func (s *span) pickAll(picked map[int64]*journal.Entry) {
	for _, e := range picked {
		links := 0
		for link := e; link != nil && link.Reverts < link.ID; link = picked[link.Reverts] {
			links++
		}
		if s.entries = append(s.entries, e); e.RevertedBy == 0 && links%2 == 1 {
			s.standing = append(s.standing, e.ID)
		}
	}
}

// pickInForce takes what has not been undone, whoever asked for that.
func (s *span) pickInForce(tx *journal.Tx, picked map[int64]*journal.Entry) (err error) {
	var undone int64
	for _, e := range picked {
		root := e
		for err == nil && root.Reverts != 0 && root.Reverts < root.ID && (root == e || picked[root.ID] == nil) {
			root, err = tx.Entry(root.Reverts)
		}
		if err != nil {
			return err
		} else if root != e && picked[root.ID] != nil {
			continue // it only undoes or redoes the session's own work
		}
		last, inForce := e, true
		for last.RevertedBy > last.ID {
			if last, err = tx.Entry(last.RevertedBy); err != nil {
				return err
			}
			inForce = !inForce
		}
		if inForce {
			s.entries, s.standing = append(s.entries, e), append(s.standing, last.ID)
		} else {
			undone = max(undone, last.ID)
		}
	}
	if undone != 0 && len(s.entries) == 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("the session has been taken back, last by transaction %d; `darn redo %d` makes that part again", undone, undone))
	}
	return nil
}

// explainSession warns of the session's work that is not among its transactions, and refuses a session that there is no trace of.
func (w *Workspace) explainSession(tx *journal.Tx, s *span, after int64, all []*journal.Entry) error {
	checkpoints, err := tx.Entries(journal.Filter{Root: w.root, Verb: "checkpoint", Status: string(journal.Applied), After: after, Standing: true})
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(checkpoints) {
		if slices.Contains(checkpoint.DoubtOf(e).Sessions, s.session) {
			s.warnings = append(s.warnings, fmt.Sprintf("%s; it is left out, and `darn show %d` prints it", doubtAbout(e), e.ID))
		}
	}
	turns, err := checkpoint.OpenTurns(tx, w.history.LedgerRoot())
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(turns, func(t checkpoint.Turn) bool { return t.Session == s.session }):
		s.warnings = append(s.warnings, fmt.Sprintf("a turn of this session has not ended, and is left out; if it was interrupted and "+
			"all changes since its start are the agent's, `darn checkpoint --session %s` adds them", s.session))
	case len(all)+len(s.warnings) == 0 && after == 0:
		return refuse.Next(edit.Refuse(edit.NotFound, "the ledger has nothing of a session %.80q", s.session), recordAdvice)
	case len(s.entries)+len(s.warnings) == 0 && slices.ContainsFunc(all, func(e *journal.Entry) bool { return e.Status == history.Observed }):
		s.warnings = append(s.warnings, "the agent's own edits were seen, but only checkpoints record them: see `darn install HARNESS --checkpoints`")
	}
	return nil
}

// revertSpan makes in d the one transaction that takes a whole span back.
func (w *Workspace) revertSpan(ctx context.Context, meta *writeMeta, d *draft.Draft, req UndoRequest) error {
	switch {
	case meta.verb == "redo":
		return edit.Refuse(edit.Malformed, "the undo of a session is one transaction: redo that, without session or since")
	case req.Txn != "" || req.Path != "":
		return edit.Refuse(edit.Malformed, "give a transaction or a path, or else session or since")
	}
	var s *span
	var net *undo.Net
	store, kept := w.store(), map[string]bool{}
	err := w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		if s, err = w.span(tx, req.Session, req.Since); err == nil {
			net, err = undo.Sum(tx, store, s.entries, func(c tree.Change) bool {
				kept[c.Path] = strings.EqualFold(path.Base(c.Path), policy.FileName)
				return !kept[c.Path]
			})
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, warning := range s.warnings {
		d.Warn("%s", warning)
	}
	for _, name := range net.Forgotten {
		d.Warn("%s stays as it is: darn has forgotten its content", name)
	}
	for name, stays := range kept {
		if stays {
			d.Warn("%s was changed too, and stays as it is: darn never writes its own configuration", name)
		}
	}
	if meta.reverts, meta.group = 0, s.standing; len(s.standing) > 0 {
		meta.reverts = slices.Max(s.standing)
	}
	return net.Revert(ctx, d, w.journal)
}
