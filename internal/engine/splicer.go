package engine

import (
	"strings"

	"github.com/darn/darn/edit"
)

// A splicer builds the splices for a stretch of the file from what is kept of
// it and what is added, in order.
type splicer struct {
	text    string
	at      int
	added   strings.Builder
	splices []edit.Splice
}

// keep passes over bytes of the file. Bytes that were already passed are written again.
func (s *splicer) keep(bytes span) {
	switch {
	case bytes.len() == 0:
	case bytes.start < s.at:
		s.add(bytes.of(s.text))
	default:
		s.flush(bytes.start)
		s.at = bytes.end
	}
}

func (s *splicer) add(text string) { s.added.WriteString(text) }

// flush replaces the bytes up to the offset with what was added.
func (s *splicer) flush(to int) {
	if splice, changes := trimmedSplice(s.text, span{s.at, to}, s.added.String()); changes {
		s.splices = append(s.splices, splice)
	}
	s.added.Reset()
	s.at = to
}

// trimmedSplice returns the least splice that puts the replacement for the bytes.
func trimmedSplice(text string, bytes span, replacement string) (edit.Splice, bool) {
	old := bytes.of(text)
	prefix, suffix := commonEnds(old, replacement)
	splice := edit.Splice{Start: bytes.start + prefix, End: bytes.end - suffix, Text: replacement[prefix : len(replacement)-suffix]}
	return splice, old != replacement
}

// commonEnds returns the lengths of the prefix and suffix that a and b share,
// without overlap and without cutting a character.
func commonEnds(a, b string) (prefix, suffix int) {
	// Comparing strings is much faster than comparing their bytes.
	const stride = 256
	limit := min(len(a), len(b))
	for prefix+stride <= limit && a[prefix:prefix+stride] == b[prefix:prefix+stride] {
		prefix += stride
	}
	for prefix < limit && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix > 0 && (continues(a, prefix) || continues(b, prefix)) {
		prefix--
	}
	limit -= prefix
	for suffix+stride <= limit && a[len(a)-suffix-stride:len(a)-suffix] == b[len(b)-suffix-stride:len(b)-suffix] {
		suffix += stride
	}
	for suffix < limit && a[len(a)-suffix-1] == b[len(b)-suffix-1] {
		suffix++
	}
	for suffix > 0 && continues(a, len(a)-suffix) {
		suffix--
	}
	return prefix, suffix
}

// continues says whether the byte at the offset is a later byte of a UTF-8 character.
func continues(s string, at int) bool { return at < len(s) && s[at]&0xc0 == 0x80 }
