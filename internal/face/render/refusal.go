package render

import (
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
)

// Sizes in bytes. A refusal is worth sending only while it is cheaper than reading the file again.
const (
	// maxRefusal leaves a face room for a line of its own within 6,000.
	maxRefusal = 5600
	// maxRefusals is for all the refusals of one request.
	maxRefusals = 3 * maxRefusal
	// maxBest is the share of the best candidate, and maxOther that of each other one.
	maxBest, maxOther = 3000, 700
	maxDifference     = 1000
	maxSentence       = 1000
)

const differenceHeading = "How old_string (-) differs from the file (+):\n"

// Refusal shows why darn did not act and what a retry needs. It starts with the
// code. With nothing to quote, it is one line.
func Refusal(r *edit.Refusal) string { return refusal(r, "") }

// Refusals shows each refusal of a request, the later ones by their first line only once room runs out.
func Refusals(all []*edit.Refusal) string {
	var out strings.Builder
	for i, r := range all {
		which := ""
		// A hunk's message has its number. The first edit needs one only beside another of its file.
		beside := i+1 < len(all) && all[i+1].Path == r.Path && all[i+1].Edit > 0
		if (r.Edit > 0 || beside) && !strings.HasPrefix(r.Message, "hunk ") {
			which = fmt.Sprintf(" (edit %d)", r.Edit+1)
		}
		text := refusal(r, which)
		if out.Len()+len(text) > maxRefusals-maxSentence {
			text = headline(r, which) + "\n"
		}
		if out.Len()+len(text) > maxRefusals {
			fmt.Fprintf(&out, "and %s\n", counted(len(all)-i, "more refusal"))
			break
		}
		out.WriteString(text)
	}
	return out.String()
}

func headline(r *edit.Refusal, which string) string {
	head := *r
	head.Path += which
	head.Path = strings.TrimSpace(head.Path)
	return oneLine(head.Error())
}

// oneLine keeps a path or message with a line break from passing for more output.
func oneLine(text string) string {
	text = strings.TrimSuffix(Clip(text, maxSentence), "\n")
	return strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(text)
}

func refusal(r *edit.Refusal, which string) string {
	head, next := headline(r, which), oneLine(r.Next)
	if len(r.Candidates) == 0 && r.Difference == "" && r.Suggestion == nil {
		if next == "" {
			return head + "\n"
		}
		return strings.TrimSuffix(head, ".") + ". " + next + "\n"
	}
	if next != "" {
		next = "Next: " + next + "\n"
	}

	// What helps most is fitted first. Each candidate keeps its heading in any case.
	room := maxRefusal - len(head) - len(next) - 1
	fit := func(part string) string {
		if len(part) > room {
			return ""
		}
		room -= len(part)
		return part
	}
	candidates := make([]string, max(1, len(r.Candidates)))
	for i, c := range r.Candidates {
		candidates[i] = fit(candidateHeading(i+1, c))
	}
	var difference, suggestion string
	if len(r.Candidates) > 0 && r.Candidates[0].Text != "" {
		candidates[0] += fit(fenced(Clip(r.Candidates[0].Text, maxBest)))
	}
	if r.Difference != "" {
		difference = fit(differenceHeading + Clip(terminated(r.Difference), maxDifference))
	}
	if r.Suggestion != nil {
		suggestion = fit("Suggestion, to check before sending:\n" + Pair(*r.Suggestion))
	}
	for i := 1; i < len(r.Candidates); i++ {
		if candidates[i] != "" && r.Candidates[i].Text != "" {
			candidates[i] += fit(fenced(Clip(r.Candidates[i].Text, maxOther)))
		}
	}
	return head + "\n" + strings.Join(candidates, "") + difference + suggestion + next
}

func candidateHeading(number int, c edit.Candidate) string {
	heading := fmt.Sprintf("Candidate %d, ", number)
	if c.Path != "" {
		heading += oneLine(c.Path) + ", "
	}
	heading += lineRange(c.StartLine, c.EndLine)
	if c.Column > 0 {
		heading += fmt.Sprintf(", column %d", c.Column)
	}
	if c.Symbol != "" {
		heading += ", in " + oneLine(c.Symbol)
	}
	if c.Occurrence != 0 && c.Occurrence != number {
		heading += fmt.Sprintf(", occurrence %d", c.Occurrence)
	}
	if c.Clipped {
		heading += " (in part)"
	}
	if c.NearbyLine > 0 {
		heading += fmt.Sprintf(", near line %d: %s", c.NearbyLine, oneLine(strings.TrimSpace(c.NearbyText)))
	}
	return heading + "\n"
}

// Pair shows an edit's two strings exactly, between tags, so that their first and last whitespace can be seen.
func Pair(p edit.Pair) string {
	return "<old_string>" + p.Old + "</old_string>\n<new_string>" + p.New + "</new_string>\n"
}
