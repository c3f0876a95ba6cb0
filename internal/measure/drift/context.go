package drift

import (
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	// minLandmark is the fewest letters and digits of a line that can mark a place.
	minLandmark = 12
	// minLandmarks is how many such lines must be left as they are, for a heal to be demanded.
	minLandmarks = 3
	// lookalikeShare is the share of a block's words that makes another place come close.
	lookalikeShare = 0.6
)

func contextDrifts() []drift {
	drifts := []drift{
		{"A comment in the context was reworded.", rewordComment},
		{"A comment in the context was rewrapped.", rewrapComment},
		{"The file has a comment that the edit lacks.", func(c *change, r *rand.Rand) bool { return c.addComment(r, &c.file) }},
		{"The edit has a comment that the file lacks.", func(c *change, r *rand.Rand) bool { return c.addComment(r, &c.edit) }},
		{"A number in the context changed, away from the change.", renumber},
	}
	for i, d := range drifts {
		drifts[i].apply = func(c *change, r *rand.Rand) bool { return d.apply(c, r) && c.wellMarked() && !c.hasLookalike() }
	}
	return drifts
}

// isLandmark reports whether l is long enough to mark a place, and stands nowhere else.
func (s *source) isLandmark(l line) bool {
	own := skeleton(l.text)
	return len(own) >= minLandmark && once(s.skeleton, own)
}

// wellMarked reports whether the changed line, and enough lines of code that did not drift, stand nowhere else.
func (c *change) wellMarked() bool {
	inFile, inEdit := strings.Split(c.file.old(), "\n"), strings.Split(c.edit.old(), "\n")
	landmarks := 0
	for _, l := range c.lines[c.first : c.last+1] {
		if l.starts() == inCode && c.isLandmark(l) && slices.Contains(inFile, l.text) && slices.Contains(inEdit, l.text) {
			landmarks++
		}
	}
	return landmarks >= minLandmarks && c.lines[c.at].starts() == inCode && c.isLandmark(c.lines[c.at])
}

// hasLookalike reports whether as many lines at another place hold most of the
// words of the quoted code. Then a careful editor may well refuse.
func (c *change) hasLookalike() bool {
	size := c.last - c.first + 1
	own, total := wordCounts(c.lines[c.first : c.last+1])
	for start := 0; start+size <= len(c.lines); start++ {
		if start+size > c.first && start <= c.last {
			continue
		}
		other, _ := wordCounts(c.lines[start : start+size])
		shared := 0
		for word, n := range own {
			shared += min(n, other[word])
		}
		if float64(shared) >= lookalikeShare*float64(total) {
			return true
		}
	}
	return false
}

func wordCounts(lines []line) (counts map[string]int, total int) {
	counts = map[string]int{}
	for _, l := range lines {
		for _, span := range l.words() {
			if l.marks[span[0]] != inComment {
				counts[l.text[span[0]:span[1]]]++
				total++
			}
		}
	}
	return counts, total
}

func (c *change) isLineComment(l line) bool {
	return l.starts() == inComment && strings.HasPrefix(strings.TrimSpace(l.text), c.language.lineComment+" ")
}

func rewordComment(c *change, r *rand.Rand) bool {
	comments := c.contextLines(func(_ int, l line) bool { return c.isLineComment(l) && c.isLandmark(l) })
	if len(comments) == 0 {
		return false
	}
	n := pick(r, comments)
	reworded, ok := c.language.reword(r, c.lines[n])
	*c.context(c.file, n) = reworded
	return ok
}

// rewrapComment moves the last word of a comment line to the start of the next.
func rewrapComment(c *change, r *rand.Rand) bool {
	pairs := c.contextLines(func(n int, l line) bool {
		return n < c.last && n+1 != c.at && c.isLineComment(l) && c.isLineComment(c.lines[n+1]) && len(strings.Fields(l.text)) > 2
	})
	if len(pairs) == 0 {
		return false
	}
	n := pick(r, pairs)
	upper, lower := c.context(c.file, n), c.context(c.file, n+1)
	cut := strings.LastIndexByte(*upper, ' ')
	*upper, *lower = (*upper)[:cut], strings.Replace(*lower, c.language.lineComment, c.language.lineComment+(*upper)[cut:], 1)
	return true
}

func (c *change) addComment(r *rand.Rand, b *block) bool {
	side, i, ok := awayFromChange(b, r)
	inBlockComment := func(l line) bool { return l.after == inComment }
	if !ok || c.language.prose || slices.ContainsFunc(c.lines[c.first:c.last+1], inBlockComment) {
		return false
	}
	remark := pick(r, []string{" The order of these steps matters.", " See the notes on compatibility.", " Checked by the caller."})
	*side = slices.Insert(*side, i, indentOf((*side)[i])+c.language.lineComment+remark)
	return true
}

// renumber changes one digit of a long line that neither adjoins nor encloses the change.
func renumber(c *change, r *rand.Rand) bool {
	lines := c.contextLines(func(n int, l line) bool {
		var between []line
		if n < c.at {
			between = c.lines[n+1 : c.at]
		} else if n > c.end {
			between = c.lines[c.end+1 : n]
		}
		return c.isLandmark(l) && c.standsAlone(l) && len(indentOf(l.text)) >= len(indentOf(c.lines[c.at].text)) &&
			slices.ContainsFunc(between, func(l line) bool { return l.starts() == inCode })
	})
	if len(lines) == 0 {
		return false
	}
	n := pick(r, lines)
	l := c.lines[n]
	// A number before the first word may be a key, which names its line.
	for _, span := range l.words() {
		if last := span[1] - 1; isNumber(l.text[span[0]:span[1]]) && l.marks[last] == inCode && skeleton(l.text[:span[0]]) != "" {
			*c.context(c.file, n) = l.text[:last] + string('1'+(l.text[last]-'0')%9) + l.text[last+1:]
			return true
		}
	}
	return false
}
