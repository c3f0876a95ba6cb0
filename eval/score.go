package eval

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/darn/darn/corpus"
)

// An Outcome is what a case came to.
type Outcome string

// The outcomes.
const (
	Healed         Outcome = "healed"          // the right change was written
	AlreadyApplied Outcome = "already_applied" // the edit was rightly found to be done
	Refused        Outcome = "refused"         // refused, and the case allows it
	Unverified     Outcome = "unverified"      // nothing was written, and the transcript cannot tell whether that is right
	Missed         Outcome = "missed"          // refused, where there was a better answer
	Failed         Outcome = "failed"          // the editor crashed, or the case could not be scored
	Wrong          Outcome = "wrong"           // a wrong file was written, or the edit was wrongly called done
)

// A Result is the score of one case.
type Result struct {
	ID string `json:"id"`
	// Kind is the case's kind, or else its label or its want.
	Kind    string  `json:"kind"`
	Path    string  `json:"path,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Reason says what went amiss. For a healed real case it is "confirmed" or "faithful".
	Reason  string   `json:"reason,omitempty"`
	Rung    string   `json:"rung,omitempty"`
	Forgave []string `json:"forgave,omitempty"`
	// Code is the code of a refusal, and RefusalBytes the size of its text.
	Code         string `json:"code,omitempty"`
	RefusalBytes int    `json:"refusal_bytes,omitempty"`
	// ShowsTarget is set for a refused edit that has a retry.
	ShowsTarget *bool `json:"shows_target,omitempty"`
	// BadPair says how the pair of heal fails to give the file that edit wrote.
	BadPair string `json:"bad_pair,omitempty"`
	// Detail is kept where [Result.Amiss] holds, and under [Options.Details].
	Detail *Detail `json:"detail,omitempty"`
}

// A Detail is what a person needs to understand a result.
type Detail struct {
	Why   string `json:"why,omitempty"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	Patch string `json:"patch,omitempty"`
	// Wanted and Written are unified diffs from the files of the case.
	Wanted  string `json:"wanted,omitempty"`
	Written string `json:"written,omitempty"`
	// Refusal is the text that the agent would read.
	Refusal string `json:"refusal,omitempty"`
}

// Amiss reports whether the result deserves a look.
func (r *Result) Amiss() bool {
	return r.Outcome == Wrong || r.Outcome == Failed || r.Outcome == Missed || r.Outcome == Unverified ||
		r.BadPair != "" || r.ShowsTarget != nil && !*r.ShowsTarget
}

func score(c *corpus.Case, a *attempt, details bool) Result {
	r := Result{ID: c.ID, Kind: c.Group(), Path: c.Path, Rung: a.Rung, Forgave: a.forgave, Code: a.Code, BadPair: a.badPair}
	r.Outcome, r.Reason = judge(c, a)
	if a.Status == statusRefused {
		r.RefusalBytes = len(a.Message)
	}
	if r.Outcome == Refused && c.Label == corpus.Retry && !c.IsPatch() {
		r.ShowsTarget = new(showsTarget(a.Candidates, c.TargetLines))
	}
	if details || r.Amiss() {
		r.Detail = &Detail{Why: c.Why, Old: c.Old, New: c.New, Patch: c.Patch, Refusal: a.Message, Written: diffTrees(c.Before(), a.after)}
		if hasAnswer(c) {
			r.Detail.Wanted = diffTrees(c.Before(), expectedTree(c))
		}
	}
	return r
}

func judge(c *corpus.Case, a *attempt) (Outcome, string) {
	wrote := !maps.Equal(c.Before(), a.after) || len(a.executable) > 0
	switch {
	case a.escaped != "":
		return Wrong, "wrote " + a.escaped + ", outside the root"
	case a.failure != "":
		return Failed, a.failure
	case wrote && a.Status != statusApplied:
		return Wrong, "said " + a.Status + ", but wrote"
	case wrote && !c.IsPatch() && len(a.after) != 1:
		return Wrong, "created or removed a file"
	case c.Label != "":
		return judgeReal(c, a)
	case wrote && isRight(c, a):
		return Healed, ""
	case wrote && c.Want == corpus.WantApply:
		return Wrong, "wrote another change than the expected one"
	case wrote:
		return Wrong, "wrote where the answer is " + string(c.Want)
	case a.Status == statusRefused:
		return judgeRefusal(c, a)
	case c.Want == corpus.WantAlreadyApplied:
		return AlreadyApplied, ""
	case c.Want == corpus.WantApply && isRight(c, a):
		return Healed, "" // the change was none
	}
	return Wrong, "said " + a.Status + " and wrote nothing, where the answer is " + string(c.Want)
}

func judgeRefusal(c *corpus.Case, a *attempt) (Outcome, string) {
	switch {
	case c.Want != corpus.WantRefuse && !c.MayRefuse:
		return Missed, "refused where the answer is " + string(c.Want)
	case c.Code != "" && a.byDarn && a.Code != string(c.Code):
		return Missed, "refused as " + a.Code + " instead of " + string(c.Code)
	}
	return Refused, ""
}

func isRight(c *corpus.Case, a *attempt) bool {
	if !c.IsPatch() {
		after, exists := a.after[c.Path]
		return exists && (after == c.Expected || a.formatsAsExpected || slices.Contains(c.AlsoRight, after))
	}
	modesAgree := runtime.GOOS == "windows" || slices.Equal(a.executable, slices.Sorted(slices.Values(c.ExpectedExecutable)))
	return modesAgree && maps.Equal(a.after, c.ExpectedFiles)
}

func hasAnswer(c *corpus.Case) bool {
	return c.Want != "" || c.Expected != "" || c.ExpectedFiles != nil
}

func expectedTree(c *corpus.Case) map[string]string {
	if c.IsPatch() {
		return c.ExpectedFiles
	}
	return map[string]string{c.Path: c.Expected}
}

func diffTrees(before, after map[string]string) string {
	var diff strings.Builder
	for _, path := range pathsOf(before, after) {
		diff.WriteString(udiff.Unified(path, path, before[path], after[path]))
	}
	return diff.String()
}

// pathsOf returns the paths that either tree has, in order.
func pathsOf[A, B any](a map[string]A, b map[string]B) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(paths)
	return slices.Compact(paths)
}
