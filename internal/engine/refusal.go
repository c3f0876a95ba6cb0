package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// The budgets, in bytes, keep a whole refusal under 6,000 characters: it must cost less than a read.
const (
	maxCandidates    = 5
	bestBudget       = 2200
	otherBudget      = 240
	lineBudget       = 200
	differenceBudget = 700
	suggestionBudget = 600
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func emptyOld() *edit.Refusal {
	refusal := edit.Refuse(edit.NoMatch, "old_string is empty, which names no place in a file with content")
	refusal.Next = "Quote a line beside the place in old_string, and repeat it in new_string with the addition."
	return refusal
}

func (s *search) whereSearched() string {
	if s.scope.len() == len(s.t.lf) {
		return ""
	}
	if s.scope.len() == 0 {
		return " where the selectors allow"
	}
	return " at " + describeLines(s.t.linesOf(s.scope))
}

func describeLines(lines span) string {
	if lines.len() == 1 {
		return fmt.Sprintf("line %d", lines.end)
	}
	return fmt.Sprintf("lines %d-%d", lines.start+1, lines.end)
}

func (s *search) ambiguous(places []place) *edit.Refusal {
	number := count(len(places), "place")
	if s.crowded {
		number = "at least " + number
	}
	refusal := edit.Refuse(edit.Ambiguous, "old_string fits %s", number)
	if rung := places[0].forgave.rung(); rung != edit.Exact {
		refusal.Message += fmt.Sprintf(" on the %s rung", rung)
	}
	if s.edit.Near > 0 && len(places) > 1 {
		refusal.Message += fmt.Sprintf(", and none is clearly the closest to line %d", s.edit.Near)
	}
	for _, i := range s.byDistance(places) {
		candidate := s.t.candidate(s.t.linesOf(places[i].span), places[i].start, 2*otherBudget)
		candidate.Occurrence = i + 1
		refusal.Candidates = append(refusal.Candidates, candidate)
	}
	refusal.Next = "Add lines to both strings that only the intended place has, or choose with occurrence or near, or change every place with replace_all."
	return refusal
}

// appliedOrTwin refuses an edit whose new text stands in one place while its old text fits another less well.
func (s *search) appliedOrTwin(news, olds []place) *edit.Refusal {
	standing, twin := s.t.linesOf(news[0].span), s.t.linesOf(olds[0].span)
	refusal := edit.Refuse(edit.Ambiguous, "new_string already stands at %s, and old_string fits %s only loosely", describeLines(standing), describeLines(twin))
	refusal.Candidates = s.t.candidates([]span{twin, standing}, s.old)
	refusal.Difference = s.t.difference(s.old, twin)
	refusal.Next = "If the edit was sent before, it is done. If the first candidate is meant, quote it exactly."
	return refusal
}

const resend = "Send the edit again with old_string quoted from the candidate, keeping in new_string what the file has gained."

// objected refuses an edit that fits one place, but cannot be merged there.
func (s *search) objected(p place, why objection) *edit.Refusal {
	lines := s.t.linesOf(p.span)
	refusal := edit.Refuse(edit.NoMatch, "old_string fits %s loosely, but %s", describeLines(lines), why)
	refusal.Difference, refusal.Next = s.t.difference(s.old, lines), resend
	if why == partlyThere {
		grown := len(s.asChange().newLines) - len(s.asChange().oldLines)
		lines = span{max(0, lines.start-grown), min(s.t.linesOf(span{0, len(s.t.lf)}).end, lines.end+grown)}
	}
	refusal.Candidates = s.t.candidates([]span{lines}, s.old)
	return refusal
}

func (s *search) noMatch(d driftResult) *edit.Refusal {
	if s.maxRung < edit.Fuzzy {
		lower := &search{t: s.t, old: s.old, updated: s.updated, scope: s.scope, wholeLines: s.wholeLines, maxRung: edit.Fuzzy}
		if places := lower.inLayout(lower.readings()); len(places) > 0 {
			return s.objected(places[0], objection(fmt.Sprintf("only on the %s rung, and the search stops at %s", places[0].forgave.rung(), s.maxRung)))
		}
	}
	refusal := edit.Refuse(edit.NoMatch, "old_string is not in the file%s", s.whereSearched())
	old := s.likeliest().old
	lines := s.withLandmark(linesOfLikes(s.resemble(old)))
	if len(lines) == 0 {
		refusal.Message += ", and nothing resembles it"
		refusal.Next = "Check the path, or read the file and quote its present text."
		return refusal
	}
	refusal.Message += "; the closest is at " + describeLines(lines[0])
	if d.why != "" {
		refusal.Message += ", but " + string(d.why)
	}
	refusal.Candidates, refusal.Difference, refusal.Next = s.t.candidates(lines, old), s.t.difference(old, lines[0]), resend
	if d.weak != nil {
		if refusal.Suggestion = s.suggest(*d.weak); refusal.Suggestion != nil {
			refusal.Next = "Check that the candidate is the place and that the change still holds there. If so, send the suggestion."
		}
	}
	return refusal
}

// withLandmark adds, in second place, where the old text would lie if a line
// that it changes or a name that it declares stands once in the file, and none
// of the places holds it. The rest may have been rewritten beyond resemblance.
func (s *search) withLandmark(places []span) []span {
	c := s.asChange()
	untouched, within := c.untouched(), s.t.linesOf(s.scope)
	for n, line := range c.oldLines[:min(len(c.oldLines), maxClues)] {
		if line = source.Trim(line); !says(line, 2*distinctLine) || untouched[n] && (n > 0 || declared(s.t.lang, line) == "") {
			continue
		}
		found := slices.Collect(s.t.plain.all(line, s.scope, 2, s.t.busy()))
		if len(found) != 1 {
			continue
		}
		at := s.t.lineAt(found[0])
		if slices.ContainsFunc(places[:min(len(places), 3)], span{at, at + 1}.overlaps) {
			return places
		}
		landmark := span{max(within.start, at-n), min(within.end, at-n+strings.Count(strings.TrimSuffix(c.old, "\n"), "\n")+1)}
		places = slices.DeleteFunc(places, span{at, at + 1}.overlaps)
		places = slices.Insert(places, min(len(places), 1), landmark)
		return places[:min(len(places), maxCandidates)]
	}
	return places
}

// suggest returns the merge at a place as an exact edit, if it is short enough to check.
func (s *search) suggest(p place) *edit.Pair {
	splices, err := s.splicesAt(p)
	if err != nil || len(splices) == 0 || s.placeholder(p) != nil {
		return nil
	}
	merged, err := edit.Apply(s.t.lf, splices)
	if err != nil {
		return nil
	}
	if pair := ShortestPair(s.t.lf, merged); len(pair.Old)+len(pair.New) <= suggestionBudget {
		return &pair
	}
	return nil
}

// candidates quotes the lines, the first at length. In a line too long to quote, it shows the part that holds a word of the text.
func (t *Text) candidates(lines []span, text string) []edit.Candidate {
	var found []edit.Candidate
	budget := bestBudget
	for _, l := range lines {
		bytes := t.bytesOf(l)
		focus := bytes.start
		if first := t.line(l.start); first.len() > budget {
			focus += rarestClue(first.of(t.lf), text)
		}
		found, budget = append(found, t.candidate(l, focus, budget)), otherBudget
	}
	return found
}

// rarestClue returns where the line holds the part of the text that it holds least often.
func rarestClue(line, text string) int {
	at, least := 0, len(line)
	for _, clue := range clues(text, strings.Split(text, "\n")) {
		if n := strings.Count(line, clue); n > 0 && n < least {
			at, least = strings.Index(line, clue), n
		}
	}
	return at
}

func (t *Text) candidate(lines span, focus, budget int) edit.Candidate {
	bytes := t.bytesOf(lines)
	text := strings.TrimSuffix(bytes.of(t.lf), "\n")
	c := edit.Candidate{StartLine: lines.start + 1, EndLine: lines.end, Text: text, Clipped: len(text) > budget}
	if !c.Clipped {
		return c
	}
	if end := strings.LastIndexByte(text[:budget], '\n'); end > 0 {
		c.Text = text[:end]
	} else {
		c.Text = clip(t.lineText(lines.start), focus-bytes.start, budget)
	}
	return c
}

// clip returns about so many bytes of the line around the focus, with an ellipsis for what is cut.
func clip(line string, focus, size int) string {
	if len(line) <= size {
		return line
	}
	start := max(0, min(focus-size/3, len(line)-size))
	end := start + size
	for start > 0 && continues(line, start) {
		start--
	}
	for end > start && continues(line, end) {
		end--
	}
	text := line[start:end]
	if start > 0 {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text
}
