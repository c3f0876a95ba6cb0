package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file doubts the depth that a heal gives an added statement. The matched lines may be at another depth than
// quoted because the whole quote is, or because a block has been put around them, or taken away, and nothing else has moved.

// hasOtherDepth says whether the statement after the gap, which has the quoted indent and would get the other one, may be meant at another depth.
// It is called for the added statements in order, and notes the parent of those that follow.
func (m *merger) hasOtherDepth(g gap, quoted, indent string) bool {
	r, here := &m.statements, indentPair{ours: quoted, theirs: indent}
	sameUnit := r.ours == r.theirs && r.levels != nil
	switch {
	case r.readsTwoWays(quoted):
		return true
	case m.lexed.At(m.lexedEnd(g)).Class.IsComment() || m.t.lang.Wrap == source.WrapProse:
		return false
	case m.parent != nil && source.Width(quoted) > source.Width(m.parent.ours):
		// The keys of a YAML list follow no unit.
		return sameUnit && !m.t.lang.Has(source.FreeIndent|source.BlockScalars) && !isShift([]indentPair{*m.parent, here})
	}
	m.parent = &here
	switch {
	case sameUnit && m.nestsDefinition(g, here):
		return true
	case m.t.lang.Has(source.FreeIndent):
		return false
	case source.Width(indent) >= r.floor:
		return sameUnit && r.liesBetweenShifts(quoted)
	}
	// It leaves the matched lines' block, so it must be level with one of those around them.
	if m.outerDepths == nil {
		m.outerDepths = m.t.outerDepths(m.fit.core().start)
		m.reachesMargin = slices.Contains(mapped(withText(strings.Split(m.updated.text, "\n")), source.IndentOf), "")
	}
	isLevel := func(indent string) bool {
		return source.Width(indent) < r.floor && (indent == "" || slices.Contains(m.outerDepths, source.Width(indent)))
	}
	return !isLevel(indent) || sameUnit && here.differs() && !m.reachesMargin && isLevel(quoted)
}

// nestsDefinition says whether a definition, at a depth that the quote does not show, would be moved in behind a block that is none.
func (m *merger) nestsDefinition(g gap, at indentPair) bool {
	line, _, _ := strings.Cut(m.updated.text[g.at+len(g.text):], "\n")
	shows := func(p indentPair) bool {
		return p.theirs == at.theirs && !source.IsCloser(m.t.lineText(m.t.lineAt(p.at)))
	}
	return source.Width(at.theirs) > source.Width(at.ours) && m.t.followsOtherBlock(at.theirs+line, m.fit.core().start) && !slices.ContainsFunc(m.fit.indents, shows)
}

// followsOtherBlock says whether a line starts a definition, and is level with a block around the offset that is none.
func (t *Text) followsOtherBlock(line string, offset int) bool {
	defines := func(line string) bool { return source.Defines(line) || t.lang.OwnName(source.Trim(line)) != "" }
	return defines(line) && slices.ContainsFunc(t.openers(t.lineAt(offset)), func(n int) bool {
		return source.IndentOf(t.lineText(n)) == source.IndentOf(line) && !defines(t.lineText(n))
	})
}
