package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// This file holds the names of a change against lines that its author has not seen. Those may
// lack a name that the change relies on, or use one that it takes away.

// reliedOn returns the names that the added lines use before they declare them, if they do.
func (c *change) reliedOn(l *source.Language) wordSet {
	used := wordSet{}
	for _, h := range c.hunks {
		for _, line := range c.added(h) {
			declared := l.Declared(source.Trim(line))
			for _, name := range l.Names(line) {
				if _, seen := used[name]; !seen {
					used[name] = name != declared || !strings.Contains(line, "=")
				}
			}
		}
	}
	return used
}

// takenAway returns the variables, parameters and imports that the removed lines declare, and that the new text does not have.
func (c *change) takenAway(l *source.Language) wordSet {
	gone := wordSet{}
	for _, h := range c.hunks {
		for _, line := range c.removed(h) {
			code := l.WithoutRemark(line)
			gone[l.Declared(code)] = true
			if source.Defines(code) || source.Imports(code) {
				for _, name := range l.Names(code) {
					gone[name] = true
				}
			}
		}
	}
	for _, name := range source.Tokens(c.updated) {
		delete(gone, name)
	}
	return gone
}

// firstName returns the first name in the code that passes the test, or "".
func (t *Text) firstName(code string, test func(name string) bool) string {
	for _, name := range t.lang.Names(code) {
		if isIdentifier(name) && test(name) {
			return name
		}
	}
	return ""
}

// weighReliance weighs the code of a quoted line that the file does not have here.
func (w *weighing) weighReliance(code string) {
	near := span{max(0, w.here.start-maxSlack), min(len(w.t.lineStarts()), w.here.end+maxSlack)}
	if name := w.t.firstName(code, func(name string) bool { return w.reliedOn[name] && !w.t.usesName(name, near) }); name != "" {
		w.otherPlace = objection(fmt.Sprintf("the added lines use %s, which the quote has and the file does not have there", name))
	}
}

// orphanedUse says whether a line that lies among the quoted ones uses a name that c takes away.
func (t *Text) orphanedUse(c *change, l *laying) objection {
	gone, here, quoted := c.takenAway(t.lang), l.lines(), map[int]bool{}
	for n, at := range l.at {
		quoted[at] = l.same[n]
	}
	// The ends of the quote may have no counterparts.
	first := max(0, here.start-slices.Index(l.at, here.start))
	end := here.end + lastText(l.text) - slices.Index(l.at, here.end-1)
	for _, n := range t.linesFrom(first, 1, end-first) {
		if quoted[n] {
			continue
		}
		line := source.Trim(t.lineText(n))
		if name := t.firstName(line, gone.has); name != "" && name != t.lang.Declared(line) && !t.isImport(n) && !IsQuoted(t, n+1) {
			return objection(fmt.Sprintf("line %d uses %s, which the change takes away, and the quote does not show that", n+1, name))
		}
	}
	return ""
}
