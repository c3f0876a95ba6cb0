package engine

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

const (
	// maxSlack bounds the lines beyond a window in which the old text's ends are looked for.
	maxSlack = 30
	// maxCells bounds the pairs of lines that are compared for one window. Beyond it only equal lines pair.
	maxCells = 60_000
	// leastSimilarity is what two lines must have in common to be paired at all.
	leastSimilarity = 0.35
	// skipCost is the weight that a line of the file costs a likeness when the old text lacks it.
	skipCost = 3
	// maxPrinted bounds the bytes of a line that make its print, which more would fill.
	maxPrinted = 600
)

// A linePrint is a line with the set of its three-byte runs: a cheap filter for similarity.
type linePrint struct {
	line      int
	text, key string
	bits      [16]uint64
	set       int
}

func newPrint(line string) *linePrint {
	p := &linePrint{text: line, key: source.Squeezed(line)}
	var run uint32
	for i := range min(len(p.key), maxPrinted) {
		run = run<<8&0xffffff | uint32(p.key[i])
		bit := run * 2654435761 >> 22
		p.bits[bit/64] |= 1 << (bit % 64)
	}
	for _, word := range p.bits {
		p.set += bits.OnesCount64(word)
	}
	return p
}

// printsOf returns the prints of the lines that are not blank.
func printsOf(lines span, text func(int) string) []*linePrint {
	prints := make([]*linePrint, 0, lines.len())
	for n := lines.start; n < lines.end; n++ {
		if p := newPrint(text(n)); p.key != "" {
			p.line = n
			prints = append(prints, p)
		}
	}
	return prints
}

func printsOfLines(lines []string) []*linePrint {
	return printsOf(span{0, len(lines)}, func(n int) string { return lines[n] })
}

// similarity runs from 0 to 1, which only equal lines reach.
func (p *linePrint) similarity(q *linePrint) float64 {
	if p.key == q.key {
		return 1
	}
	return min(0.97, 2*float64(p.shared(q))/float64(max(1, p.set+q.set)))
}

// closest returns the similarity of the line to the most similar of the others.
func (p *linePrint) closest(others []*linePrint) (best float64) {
	for _, q := range others {
		best = max(best, p.similarity(q))
	}
	return best
}

func (p *linePrint) shared(q *linePrint) int {
	n := 0
	for i := range p.bits {
		n += bits.OnesCount64(p.bits[i] & q.bits[i])
	}
	return n
}

// similarityAtEnd is similarity for the first or last line of an old text, which may be only a part of its line.
func (p *linePrint) similarityAtEnd(q *linePrint) float64 {
	const partial = 0.75
	if len(p.key) < distinctLine || len(q.key) <= len(p.key) {
		return p.similarity(q)
	}
	if strings.Contains(q.key, p.key) || len(q.key) > maxPrinted && (strings.Contains(q.key, p.key[:distinctLine]) || strings.Contains(q.key, p.key[len(p.key)-distinctLine:])) {
		return max(p.similarity(q), partial)
	}
	covered := float64(p.shared(q)) / float64(p.set)
	return max(p.similarity(q), partial*covered*covered*min(1, 200/float64(q.set)))
}

// compareLines pairs the old text's lines with the file's, in order, so that most is alike.
func compareLines(ours, theirs []*linePrint) likeness {
	similarity := func(l link) float64 {
		if (l.a == 0 || l.a == len(ours)-1) && ours[l.a].key != theirs[l.b].key {
			return (1 - lead) * ours[l.a].similarityAtEnd(theirs[l.b])
		}
		return ours[l.a].similarity(theirs[l.b])
	}
	var links []link
	if len(ours)*len(theirs) <= maxCells {
		links = bestChain(ours, len(theirs), similarity)
	} else {
		links = common(keysOf(ours), keysOf(theirs))
	}
	if len(links) == 0 {
		return likeness{}
	}
	first, last := links[0], links[len(links)-1]
	like := likeness{paired: span{theirs[first.b].line, theirs[last.b].line + 1}}
	like.lines = span{like.paired.start - (ours[first.a].line - ours[0].line), like.paired.end + ours[len(ours)-1].line - ours[last.a].line}
	total := 0.0
	for i, l := range links[1:] {
		total += float64(l.b-links[i].b-1) * skipCost
	}
	for _, p := range ours {
		total += float64(len(p.key))
	}
	for _, l := range links {
		like.score += similarity(l) * float64(len(ours[l.a].key)) / total
		like.pairs = append(like.pairs, link{ours[l.a].line, theirs[l.b].line})
		if ours[l.a].key == theirs[l.b].key {
			like.equal = append(like.equal, link{ours[l.a].line, theirs[l.b].line})
		}
	}
	return like
}

func keysOf(prints []*linePrint) []string {
	keys := make([]string, len(prints))
	for i, p := range prints {
		keys[i] = p.key
	}
	return keys
}

// bestChain is a local alignment: the file's lines outside the chain are free, and those inside it cost.
func bestChain(ours []*linePrint, theirs int, similarity func(link) float64) []link {
	columns := theirs + 1
	scores := make([]float64, (len(ours)+1)*columns)
	best := link{}
	for i := 1; i <= len(ours); i++ {
		for j := 1; j <= theirs; j++ {
			score := max(0, scores[(i-1)*columns+j], scores[i*columns+j-1]-skipCost)
			if alike := similarity(link{i - 1, j - 1}); alike >= leastSimilarity {
				score = max(score, scores[(i-1)*columns+j-1]+alike*float64(len(ours[i-1].key)))
			}
			if scores[i*columns+j] = score; score > scores[best.a*columns+best.b] {
				best = link{i, j}
			}
		}
	}
	var chain []link
	for i, j := best.a, best.b; scores[i*columns+j] > 0; {
		switch scores[i*columns+j] {
		case scores[(i-1)*columns+j]:
			i--
		case scores[i*columns+j-1] - skipCost:
			j--
		default:
			i, j = i-1, j-1
			chain = append(chain, link{i, j})
		}
	}
	slices.Reverse(chain)
	return chain
}
