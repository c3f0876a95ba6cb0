package engine

import (
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/darn/darn/internal/text/find"
	"github.com/darn/darn/internal/text/source"
)

// markEvery is the distance in bytes between a skeleton's marks: the most that
// is read again to find a bone in the text.
const markEvery = 128

// smallScope is the size of scope below which it gets a skeleton of its own.
const smallScope = 8 << 10

// lexAlongside is the size of text whose lexing takes much longer than starting a goroutine.
const lexAlongside = 128 << 10

// A skeleton is a text without anything that a rung may forgive short of drift:
// whitespace, accents, quotes, separators, parentheses and comment leaders.
// Every place where the old text fits in layout is an occurrence of its skeleton
// in the file's, so one search serves four rungs, and [aligner] grades what it finds.
type skeleton struct {
	find.Haystack
	src   string
	marks []mark
}

// A mark ties an offset in the source to the same place in the skeleton.
type mark struct{ src, bones int32 }

func isBone(b byte) bool {
	switch b {
	case ',', ';', '\'', '"', '(', ')', '#', '/', '*', '>', '|', '\\':
		return false
	}
	return b > ' '
}

// appendBones appends what the first character of s leaves in a skeleton, and returns its size.
func appendBones(bones []byte, s string) ([]byte, int) {
	if s[0] < utf8.RuneSelf {
		if isBone(s[0]) {
			bones = append(bones, s[0])
		}
		return bones, 1
	}
	r, size := source.Decode(s)
	if plain := source.PlainOf(r); plain != "" {
		if isBone(plain[0]) {
			bones = append(bones, plain...)
		}
		return bones, size
	}
	if source.IsInvisible(r) {
		return bones, size
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !unicode.IsMark(part) {
			bones = utf8.AppendRune(bones, part)
		}
	}
	return bones, size
}

func newSkeleton(src string) *skeleton {
	s := &skeleton{src: src, marks: make([]mark, 0, len(src)/markEvery+1)}
	var keep [256]uint8
	for b := range byte(utf8.RuneSelf) {
		if isBone(b) {
			keep[b] = 1
		}
	}
	var bones strings.Builder
	bones.Grow(len(src))
	var chunk [256]byte
	for at := 0; at < len(src); {
		s.marks = append(s.marks, mark{int32(at), int32(bones.Len())})
		end := min(at+markEvery, len(src))
		kept, ascii := keepASCII(&chunk, src[at:end], &keep)
		if ascii {
			at = end
		} else {
			kept = kept[:0]
		}
		for at < end {
			var size int
			kept, size = appendBones(kept, src[at:])
			at += size
		}
		bones.Write(kept)
	}
	s.Text = bones.String()
	return s
}

// keepASCII returns the bones of a text that fits the chunk, if it is all ASCII.
// Every healed edit runs the whole file through this loop, so it has no branch.
func keepASCII(chunk *[256]byte, text string, keep *[256]uint8) (bones []byte, ascii bool) {
	var n, all uint8
	for i := range len(text) {
		b := text[i]
		chunk[n] = b
		n += keep[b]
		all |= b
	}
	return chunk[:n], all < utf8.RuneSelf
}

// walk reads on from a mark to the character that holds the source offset or
// the skeleton offset, whichever comes first.
func (s *skeleton) walk(from mark, src, bones int) (int, int) {
	var scratch [16]byte
	at, n := int(from.src), int(from.bones)
	for at < src {
		more, size := appendBones(scratch[:0], s.src[at:])
		if n+len(more) > bones {
			break
		}
		at, n = at+size, n+len(more)
	}
	return at, n
}

// sourceOffset returns where the bone at the offset stands in the source.
func (s *skeleton) sourceOffset(bones int) int {
	i := sort.Search(len(s.marks), func(i int) bool { return int(s.marks[i].bones) > bones })
	at, _ := s.walk(s.marks[i-1], len(s.src), bones)
	return at
}

// bonesOffset returns the length of the skeleton of the source up to the offset.
func (s *skeleton) bonesOffset(src int) int {
	i := sort.Search(len(s.marks), func(i int) bool { return int(s.marks[i].src) > src })
	if i == 0 {
		return 0
	}
	_, n := s.walk(s.marks[i-1], src, len(s.Text))
	return n
}

// skeletonOf returns a skeleton that covers the scope, and the offset in the
// text at which it starts. A small scope does not pay for the whole text.
func (t *Text) skeletonOf(scope span) (*skeleton, int) {
	if t.bones == nil && scope.len() < min(smallScope, len(t.lf)) {
		return newSkeleton(scope.of(t.lf)), scope.start
	}
	if t.bones == nil {
		// Whatever the skeleton finds, or fails to, is then judged by the layout.
		var lexing sync.WaitGroup
		if len(t.lf) >= lexAlongside {
			lexing.Go(func() { t.layout() })
		}
		t.bones = newSkeleton(t.lf)
		lexing.Wait()
	}
	return t.bones, 0
}
