package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/txn"
)

const (
	// noteBytes keeps a refusal cheaper than reading the file again, and under Codex's limit of about 2,500 tokens.
	noteBytes = 6000
	// maxPlaces is how many matches a note lists.
	maxPlaces = 5
	// leastCandidateBytes still shows a line of a candidate.
	leastCandidateBytes = 120
)

// editRefusals returns the refusals in err that concern an edit's text, with next
// steps for a tool that has none of darn's selectors. Any other, such as a denied
// or missing file, is left to the harness.
func editRefusals(err error, narrow string) (refusals []*edit.Refusal) {
	for _, r := range edit.Refusals(err) {
		switch r.Code {
		case edit.NoMatch:
		case edit.Ambiguous:
			r.Next = narrow
		case edit.Stale, edit.Conflict:
			r.Next = "Read these lines again, and send the edit as they now are."
		case edit.Placeholder:
			r.Next = "Write out the code that the comment stands for, or leave those lines out of the edit. " +
				"If the comment is meant, make two edits: remove the code, and then add the comment."
		case edit.BreaksSyntax:
			r.Next = "Quote the lines exactly as the file has them, and check that the new text is complete."
		default:
			continue
		}
		if citesLedger(r.Message) {
			r.Next = strings.TrimSpace(onceMore)
		}
		refusals = append(refusals, r)
	}
	return refusals
}

// refusalNote shows the refusals within room. It gives up the suggestion before it
// clips, since half of a pair must never be sent, and then the texts of candidates.
func (c call) refusalNote(refusals []*edit.Refusal, room int) string {
	if c.placesOnly {
		for _, r := range refusals {
			r.Message, r.Difference, r.Suggestion = "nothing was written, so read the file at the candidates", "", nil
			for i := range r.Candidates {
				r.Candidates[i].Text = ""
			}
		}
	}
	note := func() string { return "darn: " + render.Refusals(refusals) }
	for _, r := range slices.Backward(refusals) {
		if len(note()) > room {
			r.Suggestion = nil
		}
	}
	for limit := room / 2; len(note()) > room && limit >= leastCandidateBytes; limit /= 2 {
		for _, r := range refusals {
			r.Difference = render.Clip(r.Difference, limit)
			for i := range r.Candidates {
				r.Candidates[i].Text = render.Clip(r.Candidates[i].Text, limit)
			}
		}
	}
	return render.Clip(note(), room)
}

// onceMore is how a model makes a change that darn takes for a repeat.
const onceMore = "To add the same lines once more on purpose, quote every copy that is there, with the line before them and the line after.\n"

// citesLedger reports whether a warning or a refusal of the engine says that a recorded write made the change.
func citesLedger(message string) bool { return strings.Contains(message, " made this change") }

func alreadyApplied(path string, matches []txn.Placed) string {
	at := ""
	if len(matches) > 0 {
		at = " at " + placed(matches)
	}
	return fmt.Sprintf("darn: already applied: %s has this change%s. Do not send it again. %s", path, at, onceMore)
}

// placed says where the matches are, and what was overlooked to find them.
func placed(matches []txn.Placed) string {
	var places []string
	for _, m := range matches[:min(len(matches), maxPlaces)] {
		place := fmt.Sprintf("line %d", m.StartLine)
		if m.EndLine > m.StartLine {
			place = fmt.Sprintf("lines %d-%d", m.StartLine, m.EndLine)
		}
		if len(m.Forgave) > 0 {
			place += " (ignored: " + strings.Join(m.Forgave, "; ") + ")"
		}
		places = append(places, place)
	}
	if more := len(matches) - len(places); more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(places, ", ")
}
