package engine

import (
	"cmp"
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
	suggestionBudget = 900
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
	refusal := &edit.Refusal{Code: edit.Ambiguous, Message: s.say("old_string fits %s", number)}
	if places[0].forgave != 0 {
		refusal.Message += " after ignoring " + strings.Join(places[0].forgave.words(""), " and ")
	}
	if s.edit.Near > 0 && len(places) > 1 {
		refusal.Message += fmt.Sprintf(", and none is clearly the closest to line %d", s.edit.Near)
	}
	for _, i := range s.byDistance(places) {
		candidate := s.t.candidate(s.t.linesOf(places[i].span), places[i].start, 2*otherBudget)
		candidate.Occurrence = i + 1
		refusal.Candidates = append(refusal.Candidates, candidate)
	}
	TellApart(s.t, refusal.Candidates)
	refusal.Next = "Add lines to both strings that only the intended place has, or choose with occurrence or near, or change every place with replace_all."
	return refusal
}

var hunkWords = strings.NewReplacer(resend, resendHunk, confirm, confirmHunk,
	"old_string", "the hunk's old text", "new_string", "the hunk's new text", "the edit", "the hunk")

// say formats a message in the words of the request: an edit's fields, or a hunk. What it quotes is left alone.
func (s *search) say(format string, args ...any) string {
	if s.hunk {
		format = hunkWords.Replace(format)
	}
	return fmt.Sprintf(format, args...)
}

// refusal explains why the best site was not written to, and shows it.
func (s *search) refusal(at *site, ruled ruling, why objection) *edit.Refusal {
	refusal := &edit.Refusal{Code: edit.NoMatch, Next: s.say(resend)}
	if at.old.stands == byteForByte {
		refusal.Next = insist // to quote the candidate would be to send the same again
	}
	old := s.likeliest().old
	var places []span
	if at.old.stands >= inLayout {
		old, places = s.readingAt(at.old.place).old, []span{s.t.linesOf(at.old.span)}
		refusal.Message = s.say("old_string fits %s, but %s", describeLines(places[0]), why)
	} else {
		places = s.closest(at, old)
		refusal.Message = s.say("old_string is not in the file%s", s.whereSearched())
		if len(places) == 0 {
			refusal.Message += ", and nothing resembles it"
			refusal.Next = "Check the path, or read the file and quote its present text."
			return refusal
		}
		refusal.Message += "; the closest is at " + describeLines(places[0])
		if why = cmp.Or(s.beyondRung(), why); why != "" {
			refusal.Message += ", but " + string(why)
		}
	}
	refusal.Difference = s.difference(old, places[0])
	if slices.Contains([]objection{otherNeighbor, belongsAbove, blockAbove, blockGoesOn}, why) {
		// The line that is meant may lie just beyond those of the quote.
		places[0] = s.t.linesOf(s.t.around(s.t.bytesOf(places[0]), 1))
	}
	switch {
	case at.history.madeBy != "":
		refusal.Code, refusal.Next = edit.Ambiguous, SendWithForce
	case at.rival != nil && why == at.rival.objection:
		if !slices.ContainsFunc(places, at.rival.lines.overlaps) {
			places = slices.Insert(places, 1, at.rival.lines)
		}
		if at.old.stands >= inLayout {
			refusal.Code = edit.Ambiguous
		}
		refusal.Next = s.say("If the edit was sent before, it may be done. Otherwise quote old_string exactly from the candidate that is meant.")
		if s.edit.Near > 0 {
			refusal.Next += " Give that candidate's line number too."
		}
	case at.added.echoed() && !at.showsResult && max(places[0].start-at.added.line, at.added.line-places[0].end) > 2*pushReach:
		places = slices.Insert(places, 1, span{at.added.line, at.added.line + 1})
	case at.added.echoed() && !at.showsResult:
		places[0] = span{min(places[0].start, at.added.line), max(places[0].end, at.added.line+1)}
	case at.showsResult && at.old.stands == nowhere:
		refusal.Next = s.say("Check whether the edit is made already. If it is not, send it again with old_string quoted from the file as it is.")
	case why != "" && why == at.context.otherPlace:
		refusal.Next = s.say("The candidate may be another place than is meant. Read the file, and send the edit again with old_string quoted from the right one.")
	case why == fragment:
		refusal.Next = s.say(resend)
	case why == lostTwin:
		refusal.Code, refusal.Next = edit.Ambiguous, s.say("Send the edit again with more of the lines around the place that is meant.")
	case why == unknownDepth:
		refusal.Next = s.say("Send it again with old_string indented as the candidate is, its first line too, and each new line at the depth that it is to have.")
	case ruled == suggest:
		if refusal.Suggestion = s.suggest(at); refusal.Suggestion != nil {
			refusal.Next = s.say(confirm)
		}
	}
	if s.resent && at.old.stands == byteForByte {
		refusal.Next = SendAlone
	}
	refusal.Candidates = s.t.candidates(places[:min(len(places), maxCandidates)], old)
	return refusal
}

// closest returns the places to show for an old text that stands nowhere, the site's first.
func (s *search) closest(at *site, old string) []span {
	places := s.withLandmark(linesOfLikes(s.resemble(old)))
	if l := at.old.laying; l != nil && l.lines().len() > 0 && (len(places) == 0 || !places[0].overlaps(l.lines())) {
		places = slices.Insert(slices.DeleteFunc(places, l.lines().overlaps), 0, l.lines())
	}
	return places
}

// beyondRung says so if the old text would fit on a rung that the edit does not allow.
func (s *search) beyondRung() objection {
	if s.maxRung == edit.Fuzzy {
		return ""
	}
	places := s.plain(edit.Fuzzy).inLayout(s.readings())
	if len(places) == 0 {
		return ""
	}
	return objection(fmt.Sprintf("it fits only on the %s rung, and the search stops at %s", places[0].forgave.rung(), s.maxRung))
}

// suggest returns the merge at a site as an exact edit of whole lines, if it is short enough to check.
func (s *search) suggest(at *site) *edit.Pair {
	merged, err := edit.Apply(s.t.lf, at.splices)
	if err != nil || len(at.splices) == 0 || s.placeholder(at.old.place) != nil {
		return nil
	}
	pair := ShortestPair(s.t.lf, merged)
	start := strings.Index(s.t.lf, pair.Old)
	lines := s.t.linesOf(span{start, start + len(pair.Old)})
	head, tail := s.t.lf[s.t.line(lines.start).start:start], s.t.lf[min(start+len(pair.Old), s.t.line(lines.end-1).end):s.t.line(lines.end-1).end]
	if pair = (edit.Pair{Old: head + pair.Old + tail, New: head + pair.New + tail}); len(pair.Old)+len(pair.New) > suggestionBudget {
		return nil
	}
	return &pair
}

// SendWithForce is the way on for a change that a recorded write has made.
const SendWithForce = "If it is meant a second time, send it again with force."

// SendAlone is the way on for a change that is in doubt only because others of its request are applied.
const SendAlone = "Other changes of this request are applied already, and this one may be too. If it is not, send the request again without those."

const (
	resend      = "Send the edit again with old_string quoted from the candidate, keeping in new_string what the file has gained."
	insist      = "Check whether the candidate has the change. If it does not, send the request again with force."
	confirm     = "Check that the candidate is the place and that the change still holds there. If so, send the suggestion."
	confirmHunk = "Check that the candidate is the place and that the change still holds there. If so, send the patch again, with the suggestion's lines as this hunk."
	resendHunk  = "Send the patch again, with the context and removed lines of this hunk quoted from the candidate."
)

// withLandmark adds, in second place, where the old text would lie if a line
// that it changes or a name that it declares stands once in the file, and none
// of the places holds it. The rest may have been rewritten beyond resemblance.
func (s *search) withLandmark(places []span) []span {
	c := s.asChange()
	untouched, within := c.untouched(), s.t.linesOf(s.scope)
	for n, line := range c.oldLines[:min(len(c.oldLines), maxClues)] {
		if line = source.Trim(line); !hasWords(line, 2*distinctLine) || untouched[n] && (n > 0 || s.t.lang.Declared(line) == "") {
			continue
		}
		found := slices.Collect(s.t.occurrences(line, s.scope, 2))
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

// Candidate quotes the lines from first to last, which count from 1, as one of several candidates.
func Candidate(t *Text, first, last int) edit.Candidate {
	return t.candidate(span{first - 1, last}, t.line(first-1).start, bestBudget/2)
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
