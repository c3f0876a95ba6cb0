package draft

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/textfile"
)

// runsAreChecked says that the engine looks for consumed matches itself.
const runsAreChecked = false

// checkConsumed looks into an edit whose old text stood in the file until an
// earlier edit of the draft changed it. It adds that to the edit's refusal, and
// refuses a heal at any other place: what is left there can only be a twin.
// The steps from firstStep on belong to the edit's own operation.
func (n *node) checkConsumed(f *File, e edit.Edit, resolved engine.Result, err error, firstStep int) error {
	var r *edit.Refusal
	healed := err == nil && !resolved.AlreadyApplied && resolved.Matches[0].Rung > edit.Exact
	unmatched := errors.As(err, &r) && r.Code == edit.NoMatch
	if len(n.steps) == 0 || e.Old == "" || (!healed && !unmatched) {
		return err
	}
	start, end, found := locateOld(n.steps[0].met, e, unmatched)
	if !found {
		return err
	}
	culprit := -1
	for i, s := range n.steps {
		var touched bool
		if start, end, touched = follow(start, end, s.splices); touched && culprit < 0 {
			culprit = i
		}
	}
	first, last := textfile.LineAt(f.Text, start), textfile.LineAt(f.Text, max(start, end-1))
	there := func(m engine.Match) bool { return m.StartLine <= last && first <= m.EndLine }
	if culprit < 0 || (healed && (e.ReplaceAll || slices.ContainsFunc(resolved.Matches, there))) {
		return err
	}
	if healed {
		r = edit.Refuse(edit.NoMatch, "old_string is no longer in the file")
	}
	who := "an earlier operation"
	if index := n.steps[culprit].edit; culprit >= firstStep {
		who = fmt.Sprintf("edit %d", index)
	} else if index >= 0 {
		who = fmt.Sprintf("edit %d of an earlier operation", index)
	}
	r.Message += fmt.Sprintf("; %s in this request consumed its match at line %d", who, first)
	r.Next = fmt.Sprintf("Edits apply in order: quote the text as %s leaves it, or merge the two edits.", who)
	r.Suggestion = nil
	return r
}

// locateOld finds the one place of e.Old in f. It descends the ladder only if thorough.
func locateOld(f *File, e edit.Edit, thorough bool) (start, end int, found bool) {
	if start = strings.Index(f.Text, e.Old); start >= 0 {
		return start, start + len(e.Old), thorough || !strings.Contains(f.Text[start+1:], e.Old)
	}
	if !thorough {
		return 0, 0, false
	}
	matches, err := engine.FindBlock(f.Ladder(), edit.Edit{Old: e.Old, MaxRung: edit.Indent}, engine.Scope{})
	if err != nil || len(matches) != 1 {
		return 0, 0, false
	}
	start, end = textfile.LineSpan(f.Text, matches[0].StartLine, matches[0].EndLine)
	return start, end, true
}
