package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file is about a place inside a block comment or a string. It may be a copy of the code that is meant, or what is left of that.

// isInert says whether the bytes lie inside one block comment or string, which starts on an earlier line.
func (t *Text) isInert(bytes span) bool {
	bytes = t.inner(bytes)
	r := t.layout().At(bytes.start)
	return slices.Contains([]source.Class{source.BlockComment, source.Literal, source.Docstring}, r.Class) &&
		int(r.Start) < t.line(t.lineAt(bytes.start)).start && bytes.end <= int(r.End)
}

// liveRival returns, for a heal at an inert place, why it may be meant for code: code that is much like the quote stands
// elsewhere, or the quote is itself code and has been commented out. It may be nil.
func (s *search) liveRival(p place) *rival {
	if s.edit.Force || !s.t.isInert(p.span) {
		return nil
	}
	old := s.readingAt(p).old
	for _, like := range s.resemble(old) {
		if bytes := s.t.bytesOf(like.paired); like.score >= akin+lead && !bytes.overlaps(p.span) && s.t.isStatement(s.t.inner(bytes).start) {
			return &rival{like.lines, objection(fmt.Sprintf("that is inside a comment or string, and code like it stands at %s", describeLines(like.paired)))}
		}
	}
	if s.t.layout().At(s.t.inner(p.span).start).Class == source.BlockComment && slices.ContainsFunc(mapped(strings.Split(old, "\n"), source.Trim), looksLikeCode) {
		return &rival{s.t.linesOf(p.span), "the file has it commented out"}
	}
	return nil
}

// looksLikeCode says whether a line is more likely a statement than a sentence.
func looksLikeCode(line string) bool {
	return !strings.HasPrefix(line, "*") && (source.OneOf(previousToken(line, len(line)).of(line), "; {") || strings.Contains(line, " = ") ||
		source.StartsWord(line) && strings.Contains(strings.Fields(line)[0], "("))
}

// objectToInert objects to a heal where the trail leads, if that was code and has been put into a comment or string.
func (t *trail) objectToInert(p place) objection {
	wasQuoted := func(n int) bool { return IsQuoted(t.was, n+1) }
	if p.reading == nil || !t.now.isInert(p.span) || slices.ContainsFunc(t.was.linesFrom(t.lines.start, 1, t.lines.len()), wasQuoted) {
		return ""
	}
	return objection("it has been put into a comment or string since " + t.version.Name)
}
