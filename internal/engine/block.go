package engine

import (
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A block is one string of an edit, cut into tokens.
type block struct {
	text   string
	tokens []span
	lines  []int // the line of each token, from 0

	bones     string // the text's skeleton
	firstBone int    // the first token that leaves something in it

	lexed *source.Layout // made when first needed
}

func newBlock(text string) *block {
	b := &block{text: text, tokens: tokenize(text), bones: newSkeleton(text).Text}
	b.lines = make([]int, len(b.tokens))
	line, at := 0, 0
	for i, tok := range b.tokens {
		line += source.BreaksIn(text, at, tok.start)
		b.lines[i], at = line, tok.end
	}
	for b.firstBone < len(b.tokens) {
		if bones, _ := appendBones(nil, b.token(b.firstBone)); len(bones) > 0 {
			break
		}
		b.firstBone++
	}
	return b
}

// token returns token i, or "" beyond either end.
func (b *block) token(i int) string {
	if i < 0 || i >= len(b.tokens) {
		return ""
	}
	return b.tokens[i].of(b.text)
}

// between returns what lies between two tokens. Either may be one beyond its end.
func (b *block) between(left, right int) span {
	gap := span{0, len(b.text)}
	if left >= 0 {
		gap.start = b.tokens[left].end
	}
	if right < len(b.tokens) {
		gap.end = b.tokens[right].start
	}
	return gap
}

// gapBefore returns the blanks in front of token i, which may be one beyond the end.
func (b *block) gapBefore(i int) string { return b.between(i-1, i).of(b.text) }

func (b *block) breaksBefore(i int) bool { return strings.Contains(b.gapBefore(i), "\n") }

// weight measures how much a text says, in bytes that are not blank.
func weight(s string) int {
	n := 0
	for i := range len(s) {
		if !source.IsSpaceByte(s[i]) {
			n++
		}
	}
	return n
}
