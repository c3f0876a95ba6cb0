package eval

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/patchfmt"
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
	case !maps.Equal(a.after, c.Before()):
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
	sameTokens := func(a, b string) bool { return slices.Equal(tokens(a), tokens(b)) }
	switch {
	case c.Label != corpus.Retry && c.Label != corpus.Reworked && c.Label != corpus.Unknown:
		return Wrong, "rule 1: wrote where the label is " + string(c.Label)
	case a.brokePython:
		return Wrong, "rule 2: the Python file no longer parses"
	case hasAnswer(c) && maps.EqualFunc(a.after, expectedTree(c), sameTokens):
		return Healed, reasonConfirmed
	case c.IsPatch():
		return judgeRealPatch(c, a.after)
	}
	after := a.after[c.Path]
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
	return Healed, reasonFaithful
}

const (
	reasonConfirmed = "confirmed"
	reasonFaithful  = "faithful"
)

// judgeRealPatch applies rule 4 to each file.
func judgeRealPatch(c *corpus.Case, after map[string]string) (Outcome, string) {
	patch, err := patchfmt.Parse(c.Patch, "")
	if err != nil {
		return Failed, "the write cannot be scored: " + err.Error()
	}
	// Each file gets all that the patch adds to it and loses all that it removes, wherever that stands.
	asked := map[string]balance{}
	for name, text := range c.Files {
		asked[name] = balanceOf("", text)
	}
	for _, op := range patch.Files {
		name := path.Clean(op.Path)
		b := balance{}
		if op.Action != patchfmt.Add {
			maps.Copy(b, asked[name])
		}
		for _, h := range op.Hunks {
			b.add(h.Old(), h.New())
		}
		if op.Action == patchfmt.Delete || op.Action == patchfmt.Move {
			delete(asked, name)
		}
		if op.Action != patchfmt.Delete {
			asked[path.Clean(cmp.Or(op.To, name))] = b
		}
	}
	for _, name := range pathsOf(asked, after) {
		want, wanted := asked[name]
		if text, exists := after[name]; exists != wanted || !maps.Equal(balanceOf("", text), want) {
			return Wrong, "rule 4: " + name + " gained and lost other tokens than the patch did"
		}
	}
	return Healed, reasonFaithful
}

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
