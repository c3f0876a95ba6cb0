package engine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

const (
	// maxClues bounds the words and lines of the old text that are looked up.
	maxClues = 48
	// commonClue is the number of hits from which a clue says nothing, and is not followed to its end.
	commonClue = 400
	// maxWindows is how many stretches of the file are compared line by line.
	maxWindows = 10
	// leastScore is the resemblance below which a place is not worth showing.
	leastScore = 0.2
)

// A likeness is a stretch of the file that resembles the old text.
type likeness struct {
	// lines is where the old text would lie, and paired the part of it that resembles.
	lines, paired span
	// score runs from 0 to 1, which means equal but for whitespace.
	score float64
	// pairs are the lines of the old text with the lines of the file that resemble them, and equal those that are the same.
	pairs, equal []link
}

// A hit is a line of the file that holds a clue.
type hit struct{ line, clue int }

// resemble returns the places in the scope that most resemble the text, best first.
func (s *search) resemble(text string) []likeness {
	if likes, ok := s.likes[text]; ok || s.scope.len() == 0 {
		return likes
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	hits, worth := s.followClues(clues(text, lines))
	within := s.t.linesOf(s.scope)
	ours, height := printsOfLines(lines), len(lines)
	var likes []likeness
	for _, window := range bestWindows(hits, worth, height) {
		slack := max(min(height-1+pushReach, maxSlack), height/8) // a long text has lines between its clues
		around := span{max(within.start, window.start-slack), min(within.end, window.end+slack)}
		theirs := printsOf(around, s.t.lineText)
		like := compareLines(ours, theirs)
		// A window may hold two twins, so what the best one leaves is compared again.
		again := slices.DeleteFunc(theirs, func(p *linePrint) bool { return like.paired.holds(p.line) })
		for _, like := range []likeness{like, compareLines(ours, again)} {
			if like.score >= leastScore {
				like.lines = span{max(within.start, like.lines.start), min(within.end, like.lines.end)}
				likes = append(likes, like)
			}
		}
	}
	slices.SortStableFunc(likes, func(a, b likeness) int { return cmp.Compare(b.score, a.score) })
	var distinct []likeness
	for _, like := range likes {
		if !slices.ContainsFunc(distinct, func(d likeness) bool { return d.paired.overlaps(like.paired) }) {
			distinct = append(distinct, like)
		}
	}
	if s.likes == nil {
		s.likes = map[string][]likeness{}
	}
	s.likes[text] = distinct
	return distinct
}

// likenessAround returns how the text resembles the given lines and the few around them.
func (s *search) likenessAround(text string, lines span) likeness {
	ours := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	slack := max(0, len(ours)-lines.len()) + pushReach
	return compareLines(printsOfLines(ours), printsOf(span{max(0, lines.start-slack), min(len(s.t.lineStarts()), lines.end+slack)}, s.t.lineText))
}

// clues returns strings that the text's place is likely to hold: its lines and its words.
func clues(text string, lines []string) []string {
	var found []string
	seen := map[string]bool{}
	take := func(texts []string, least, most int) {
		texts = slices.DeleteFunc(texts, func(t string) bool {
			skip := seen[t] || !hasWords(t, least)
			seen[t] = true
			return skip
		})
		for i := range min(most, len(texts)) {
			found = append(found, texts[i*len(texts)/min(most, len(texts))])
		}
	}
	take(mapped(lines, source.Trim), distinctLine, maxClues/3)
	take(textsOf(text, tokenize(text)), 2, maxClues-len(found))
	// The halves of a lone name still stand in a misspelling of it.
	if len(found) <= 3 {
		for _, word := range slices.Clone(found) {
			take([]string{word[:len(word)/2], word[len(word)/2:]}, 3, 2)
		}
	}
	return found
}

// followClues returns the lines that hold each clue, in order, and what each clue is worth.
func (s *search) followClues(clues []string) ([]hit, []float64) {
	var rare, frequent []hit
	worth := make([]float64, len(clues))
	for i, clue := range clues {
		offsets := slices.Collect(s.t.occurrences(clue, s.scope, commonClue))
		worth[i] = math.Sqrt(float64(len(clue))) * math.Log(1+commonClue/float64(max(1, len(offsets))))
		into := &rare
		if len(offsets) == commonClue {
			into, offsets = &frequent, offsets[:maxWindows]
		}
		for _, at := range offsets {
			*into = append(*into, hit{s.t.lineAt(at), i})
		}
	}
	if len(rare) == 0 {
		rare = frequent
	}
	slices.SortFunc(rare, func(a, b hit) int { return a.line - b.line })
	return rare, worth
}

// bestWindows returns the stretches of the given height that hold the most telling clues.
func bestWindows(hits []hit, worth []float64, height int) []span {
	type window struct {
		lines span
		worth float64
	}
	windows := make([]window, 0, len(hits))
	inside, total, end := make([]int, len(worth)), 0.0, 0
	for start, first := range hits {
		for ; end < len(hits) && hits[end].line < first.line+height+height/4; end++ {
			if inside[hits[end].clue]++; inside[hits[end].clue] == 1 {
				total += worth[hits[end].clue]
			}
		}
		if start == 0 || hits[start-1].line != first.line {
			windows = append(windows, window{span{first.line, hits[end-1].line + 1}, total})
		}
		if inside[first.clue]--; inside[first.clue] == 0 {
			total -= worth[first.clue]
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(b.worth, a.worth) })
	var best []span
	for _, w := range windows {
		if len(best) == maxWindows || w.worth < windows[0].worth/4 {
			break
		}
		if !slices.ContainsFunc(best, w.lines.overlaps) {
			best = append(best, w.lines)
		}
	}
	return best
}

func linesOfLikes(likes []likeness) []span {
	var lines []span
	for _, like := range likes[:min(len(likes), maxCandidates)] {
		// A place far less alike than the best one only costs the reader time.
		if like.score >= likes[0].score*2/3 {
			lines = append(lines, like.lines)
		}
	}
	return lines
}
