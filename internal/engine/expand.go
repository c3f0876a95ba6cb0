package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// expand writes out the elision comments of the new text, where they have one reading.
func (s *search) expand() {
	updated := s.expanded(s.old, s.updated)
	if updated == s.updated || updated == s.old {
		return
	}
	// A new head for the same definition is no wrapper around the old one.
	oldHead, oldName := headOf(s.t.lang, s.old)
	if head, name := headOf(s.t.lang, s.updated); name != "" && name == oldName && head != oldHead {
		return
	}
	s.updated, s.read = updated, nil
	s.warnings = append(s.warnings, s.say("the comment in new_string that leaves out code was replaced by that code"))
}

// headOf returns the text down to the line that opens its first outermost block, and the name that is declared there, if any.
func headOf(lang *source.Language, text string) (head, name string) {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		code := lang.WithoutRemark(line)
		if code == "" || code[0] == '@' || source.IndentOf(line) != source.IndentOf(text) {
			continue
		}
		if code[0] != ')' {
			name = lang.Declared(code)
		}
		if strings.HasSuffix(code, ":") || strings.HasSuffix(code, "{") {
			return text[:end], name[strings.LastIndexByte(name, ' ')+1:]
		}
	}
	return "", ""
}

// expanded returns the new text with each elision comment replaced by the lines that
// it stands for, if every one has a single reading, and else the text as it is.
//
// That is so where the comment is all that replaces some lines, or where it is the body of a
// block that the edit opens around them. Beside other new code, it is not known which lines
// that code is meant to replace.
func (s *search) expanded(old, updated string) string {
	if s.edit.Force || s.maxRung < edit.Fuzzy {
		return updated
	}
	fresh := newElisions(s.t.lang, old, updated)
	if len(fresh) == 0 {
		return updated
	}
	c := newChange(old, updated)
	lines := slices.Clone(c.newLines)
	for n, h := range slices.Backward(c.hunks) {
		isFresh := func(line string) bool { return fresh[source.Trim(line)] }
		i := slices.IndexFunc(c.added(h), isFresh)
		if i < 0 {
			continue
		}
		if whole := c.wholeWrapper(h, i); whole != h {
			h = whole
		} else if c.removesBeside(n) {
			return updated
		}
		first := nextText(c.removed(h), 0, 1)
		if len(codeLines(s.t.lang, c.removed(h))) == 0 || !s.t.lang.IsRemark(c.added(h)[i]) || !isSureElision(c.added(h)[i]) || slices.ContainsFunc(c.added(h)[i+1:], isFresh) || !s.standsForAll(c, h, i) {
			return updated
		}
		body, ok := s.t.shifted(c.removed(h), source.IndentOf(c.removed(h)[first]), source.IndentOf(c.added(h)[i]))
		if !ok {
			return updated
		}
		lines = slices.Replace(lines, h.b.start+i, h.b.start+i+1, body...)
	}
	return strings.Join(lines, "\n")
}

// removesBeside says whether a hunk that only blank lines and brackets part from hunk n takes
// lines away. A diff pairs those at will, so an elision in the one may stand for the other too.
func (c *change) removesBeside(n int) bool {
	adjoins := func(other, above int) bool {
		if other < 0 || other == len(c.hunks) {
			return false
		}
		between, h := c.oldLines[c.hunks[above].a.end:c.hunks[above+1].a.start], c.hunks[other]
		return len(withText(c.removed(h))) > len(withText(c.added(h))) && !slices.ContainsFunc(between, hasName)
	}
	return adjoins(n-1, n-1) || adjoins(n+1, n)
}

// wholeWrapper extends a hunk whose added line i is in a block that it opens, to the end of that statement.
// A diff takes the statement's closing bracket, or a line of another clause, for one that the old text has too.
func (c *change) wholeWrapper(h hunk, i int) hunk {
	added := c.added(h)
	opener := slices.IndexFunc(added[:i], func(line string) bool { return source.OpensBlock(line) && source.Depth(line) < source.Depth(added[i]) })
	if opener < 0 {
		return h
	}
	end := h.b.start + i + 1
	for n := end; n < len(c.newLines); n++ {
		line, level := c.newLines[n], source.Depth(added[opener])
		if source.IsEmpty(line) {
			continue
		}
		if source.Depth(line) < level || source.Depth(line) == level && !source.OneOf(source.FirstToken(line), "} ) ] else elif except finally catch rescue ensure end fi done") {
			break
		}
		end = n + 1
	}
	last := h
	for _, later := range c.hunks {
		if later.b.start >= h.b.end && later.b.start < end {
			last = later
		}
	}
	kept := max(0, end-last.b.end)
	return hunk{span{h.a.start, last.a.end + kept}, span{h.b.start, last.b.end + kept}}
}

// isBareDots says whether a line may be meant as it is: three dots are a statement of Python, and shorten output in a manual.
func isBareDots(line string) bool { return source.Canon(source.Trim(line)) == "..." }

// standsForAll says whether added line i of the hunk, an elision, can only mean all of the lines that the hunk removes.
func (s *search) standsForAll(c *change, h hunk, i int) bool {
	added, removed := c.added(h), c.removed(h)
	others := codeLines(s.t.lang, added)
	if len(others) == 0 {
		return true
	}
	opener := slices.IndexFunc(added[:i], func(line string) bool { return source.OpensBlock(line) && source.Depth(line) < source.Depth(added[i]) })
	code := codeLines(s.t.lang, removed)
	if opener < 0 || len(code) == 0 || !isWholeBody(s.t.lang, added, i) || source.Depth(added[i]) <= source.Depth(code[0]) || source.OpensBlock(code[len(code)-1]) {
		return false
	}
	// A new line that is like an old one may replace it. In the wrapper's other clauses, only the very line does.
	var rivals []string
	for n, line := range added {
		inClause := n > i && source.Depth(line) > source.Depth(added[opener])
		if !inClause || slices.ContainsFunc(code, func(was string) bool { return source.Trim(was) == source.Trim(line) }) {
			rivals = append(rivals, line)
		}
	}
	worded := slices.DeleteFunc(slices.Clone(code), func(line string) bool { return !hasWords(line, 1) })
	redeclares := source.OpensBlock(code[0]) && slices.ContainsFunc(others, func(line string) bool {
		return source.FirstToken(line) == source.FirstToken(code[0]) && (s.t.lang.Declared(source.Trim(line)) != "" || sharesName(line, code[0]))
	})
	return unmatched(worded, codeLines(s.t.lang, rivals)) == len(worded) && !redeclares
}

// isWholeBody says whether line i is all the code of a block that the line above it opens.
func isWholeBody(l *source.Language, lines []string, i int) bool {
	isOutside := func(line string) bool {
		return source.Depth(line) < source.Depth(lines[i])
	}
	above, below := codeLines(l, lines[:i]), codeLines(l, lines[i+1:])
	return len(above) > 0 && isOutside(above[len(above)-1]) && (len(below) == 0 || isOutside(below[0]))
}

// shifted returns whole statements with one indent in the place of another. Lines inside a string keep theirs.
func (t *Text) shifted(lines []string, from, to string) ([]string, bool) {
	text := strings.Join(lines, "\n") + "\n"
	lexed, at := source.Lex(t.lang, text), 0
	out := slices.Clone(lines)
	for n, line := range lines {
		inString := lexed.Between(at) == source.Literal
		if at += len(line) + 1; inString || source.IsEmpty(line) {
			continue
		}
		rest, ok := strings.CutPrefix(line, from)
		if !ok && from != to {
			return nil, false
		}
		if ok {
			out[n] = to + rest
		}
	}
	return out, true
}
