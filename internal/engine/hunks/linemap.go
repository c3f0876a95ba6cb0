package hunks

import (
	"cmp"
	"slices"
)

// A lineMap says where the lines of one version of a file stand in another. It
// pairs the lines that are unique in both, then their equal neighbors, so it
// follows moved blocks and takes linear time.
type lineMap struct {
	from, to *text
	// at[n] is the line that n became, or zero. The seams before the first line
	// and after the last count as lines, so that they can be neighbors.
	at []int
	// taken[n] says that some line became n.
	taken []bool
	// above[n] and below[n] are what the nearest paired lines became, n included.
	above, below []int
	// fromOpeners and toOpeners hold the line that opens the block of each line.
	fromOpeners, toOpeners []int
}

func mapLines(from, to *text) *lineMap {
	m := &lineMap{
		from: from, to: to, at: make([]int, from.end()+1), taken: make([]bool, to.end()+1),
		fromOpeners: from.openers(), toOpeners: to.openers(),
	}
	m.at[from.end()], m.taken[to.end()] = to.end(), true
	m.pairUnique(from.all(), to.all())
	m.pairNeighbors()
	// A line that is repeated in the file may be unique between its paired neighbors.
	for n := 1; n < from.end(); n++ {
		ours, theirs := span{n, n}, span{m.at[n-1] + 1, m.at[n-1] + 1}
		for ; m.at[n] == 0; n++ {
			ours.end++
		}
		for theirs.end < to.end() && !m.taken[theirs.end] && ours.start < ours.end {
			theirs.end++
		}
		if ours.start < ours.end && theirs.end == m.at[n] {
			m.pairUnique(ours, theirs)
		}
	}
	m.pairNeighbors()
	m.above, m.below = slices.Clone(m.at), slices.Clone(m.at)
	for n, back := 1, from.end()-1; n <= from.end(); n, back = n+1, back-1 {
		m.above[n], m.below[back] = cmp.Or(m.above[n], m.above[n-1]), cmp.Or(m.below[back], m.below[back+1])
	}
	return m
}

func (m *lineMap) pair(a, b int) {
	if a >= 1 && b >= 1 && b < len(m.taken) && m.at[a] == 0 && !m.taken[b] && m.from.line(a) == m.to.line(b) {
		m.at[a], m.taken[b] = b, true
	}
}

func (m *lineMap) pairUnique(ours, theirs span) {
	numbers := m.to.uniqueLines(theirs)
	for line, n := range m.from.uniqueLines(ours) {
		m.pair(n, numbers[line])
	}
}

// pairNeighbors goes downwards first: a body belongs to the declaration above it.
func (m *lineMap) pairNeighbors() {
	for n := range m.from.end() {
		if n == 0 || m.at[n] != 0 {
			m.pair(n+1, m.at[n]+1)
		}
	}
	for n := m.from.end(); n > 0; n-- {
		m.pair(n-1, m.at[n]-1)
	}
}

// uniqueLines returns the number of each line that occurs once in s, and zero for the others.
func (t *text) uniqueLines(s span) map[string]int {
	numbers := make(map[string]int, s.end-s.start)
	for n := s.start; n < s.end; n++ {
		if _, seen := numbers[t.line(n)]; seen || isBlank(t.line(n)) {
			numbers[t.line(n)] = 0
		} else {
			numbers[t.line(n)] = n
		}
	}
	return numbers
}

// openers returns, for each line, the nearest line above it with a smaller indent, or zero.
func (t *text) openers() []int {
	openers := make([]int, t.end()+1)
	above := 0
	for n := 1; n < t.end(); n++ {
		if openers[n] = above; isBlank(t.line(n)) {
			continue
		}
		for openers[n] > 0 && indentOf(t.line(openers[n])) >= indentOf(t.line(n)) {
			openers[n] = openers[openers[n]]
		}
		above = n
	}
	return openers
}

// sameBlock reports whether line a of the first version and line b of the second lie in blocks that open alike.
func (m *lineMap) sameBlock(a, b int) bool {
	for a, b = m.fromOpeners[a], m.toOpeners[min(b, m.to.end())]; a > 0 && b > 0; a, b = m.fromOpeners[a], m.toOpeners[b] {
		if squeeze(m.from.line(a)) != squeeze(m.to.line(b)) {
			return false
		}
	}
	return a == b
}

// A support counts the neighbors on each side that went along with some lines.
type support struct{ above, below int }

func (s support) bothSides() bool { return s.above > 0 && s.below > 0 }
func (s support) total() int      { return s.above + s.below }

// follow returns where the lines went. The support is zero unless they stayed together.
func (m *lineMap) follow(lines span) (span, support) {
	const enough = 32 // neighbors; more would only tell apart longer runs of repeated lines
	shift := m.at[lines.start] - lines.start
	along := func(n int) bool { return n >= 0 && n < len(m.at) && m.at[n] == n+shift && (n == 0 || m.at[n] != 0) }
	for n := lines.start; n < lines.end; n++ {
		if !along(n) {
			return span{}, support{}
		}
	}
	var s support
	for s.above < enough && along(lines.start-1-s.above) {
		s.above++
	}
	for s.below < enough && along(lines.end+s.below) {
		s.below++
	}
	return span{lines.start + shift, lines.end + shift}, s
}

// window returns the lines between the nearest neighbors of lines that are still there, both included.
func (m *lineMap) window(lines span) span {
	first, last := m.above[lines.start-1], m.below[lines.end]
	return span{max(1, min(first, last)), min(m.to.end(), max(first, last)+1)}
}
