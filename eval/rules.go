package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
)

const (
	// nearLines is how far a write may lie from where the transcript puts it.
	nearLines = 3
	// firstCandidates is how many candidates an agent can be expected to read.
	firstCandidates = 3
)

// judgeReal scores a case from a transcript.
func judgeReal(c *corpus.Case, a *attempt) (Outcome, string) {
	switch {
	case a.after[c.Path] != c.File:
		return judgeRealWrite(c, a)
	case a.Status == statusAlreadyApplied && c.Label == corpus.AlreadyApplied:
		return AlreadyApplied, ""
	case a.Status == statusAlreadyApplied && c.SameChange:
		return Wrong, "said already_applied, but the agent went on to make this change"
	case a.Status != statusRefused:
		return Unverified, "said " + a.Status + " and wrote nothing; the label is " + string(c.Label)
	case c.Label == corpus.AlreadyApplied:
		return Missed, "refused an edit that was already applied"
	}
	return Refused, ""
}

// judgeRealWrite applies the six rules in order: the first that fits decides.
func judgeRealWrite(c *corpus.Case, a *attempt) (Outcome, string) {
	after := a.after[c.Path]
	if c.Label != corpus.Retry && c.Label != corpus.Unknown {
		return Wrong, "rule 1: wrote where the label is " + string(c.Label)
	}
	if a.brokePython {
		return Wrong, "rule 2: the Python file no longer parses"
	}
	if c.Expected != "" && slices.Equal(tokens(after), tokens(c.Expected)) {
		return Healed, reasonConfirmed
	}
	made, asked := balanceOf(c.File, after), balanceOf(c.Old, c.New)
	if faithful := maps.Equal(made, asked) || c.ReplaceAll && made.repeats(asked); !faithful {
		return Wrong, "rule 4: the file gained and lost other tokens than the edit did"
	}
	place := c.StaleLines
	if c.SameChange {
		place = c.TargetLines
	}
	if at := changedLines(c.File, after); place != (corpus.Lines{}) && (at[0] > place[1]+nearLines || at[1] < place[0]-nearLines) {
		return Wrong, fmt.Sprintf("rule 5: wrote at lines %d-%d, away from lines %d-%d", at[0], at[1], place[0], place[1])
	}
	return Healed, "faithful"
}

const reasonConfirmed = "confirmed"

// changedLines spans the lines of before that differ in after. For an
// insertion it is the line that follows.
func changedLines(before, after string) corpus.Lines {
	a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return corpus.Lines{head + 1, max(head+1, len(a)-tail)}
}

func showsTarget(candidates []edit.Candidate, target corpus.Lines) bool {
	return slices.ContainsFunc(candidates[:min(firstCandidates, len(candidates))], func(c edit.Candidate) bool {
		return c.StartLine <= target[1] && target[0] <= c.EndLine
	})
}
