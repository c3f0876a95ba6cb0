package engine

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
)

// An Outcome is what became of one change of a sequence. Its lines are those
// of the text that the change met, and it has no splices of its own.
type Outcome struct {
	Result
	// Err is an [*edit.Refusal], or nil.
	Err error
}

// ResolveAll makes the changes in order, each seeing those before it, and
// returns the splices of t that they come to. A refused change is left out, so
// that it does not hide the next refusal.
func ResolveAll(t *Text, changes []Change, past History) ([]edit.Splice, []Outcome) {
	outcomes, now := make([]Outcome, len(changes)), t
	for i, c := range changes {
		result, err := Resolve(now, c, past)
		if err == nil && len(result.Splices) > 0 {
			var edited string
			if edited, err = edit.Apply(now.raw, result.Splices); err == nil {
				now = newText(t.lang, edited)
			}
		}
		result.Splices = nil
		outcomes[i] = Outcome{result, err}
	}
	return linediff.Diff(t.raw, now.raw), outcomes
}
