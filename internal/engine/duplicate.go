package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// This file finds what a heal would declare a second time. Someone has then made it already, in a way of their own.

// blockReach is how many bytes around a change are read for the names of its block.
const blockReach = 4000

// duplicate says whether the splices repeat a key, item or definition in its block, and c itself does not.
// One that the author has seen in the version that was read, if that is known, is being moved.
func (t *Text) duplicate(c *change, splices []edit.Splice, at *site) objection {
	var added []string
	for _, h := range c.hunks {
		for _, line := range c.added(h) {
			// The author of a quote that fits has seen the block, and may mean an overload. Then only the very line is a repeat.
			if name := t.lang.SoleName(line); name != "" && (at.old.stands == loosely || t.copiesOf(line).count > 0) {
				added = append(added, name)
			}
		}
	}
	if len(added) == 0 || len(splices) == 0 {
		return ""
	}
	bytes := t.around(span{splices[0].Start, splices[len(splices)-1].End}, blockReach)
	preceding := t.preceding(bytes.start)
	merged, _ := t.spliced(bytes, splices) // splices that do not apply repeat nothing
	after := t.repeatedNames(preceding + merged)
	if !slices.ContainsFunc(added, func(name string) bool { return after[name] > 0 }) {
		return ""
	}
	before, old, updated := t.repeatedNames(preceding+bytes.of(t.lf)), t.repeatedNames(c.old), t.repeatedNames(c.updated)
	was := at.history.was
	for _, name := range added {
		if after[name]-before[name] > max(0, updated[name]-old[name]) && (was == nil || t.declares(name) > was.declares(name)) {
			return objection(fmt.Sprintf("the change adds %q to a block that has it already", clip(name, 0, lineBudget/2)))
		}
	}
	return ""
}

// declares counts the lines that have the sole name.
func (t *Text) declares(name string) (count int) {
	for at := range t.occurrences(slices.MaxFunc(source.Tokens(name), func(a, b string) int { return len(a) - len(b) }), span{0, len(t.lf)}, maxPlaces) {
		if t.lang.SoleName(t.lineText(t.lineAt(at))) == name {
			count++
		}
	}
	return count
}

// repeatedNames counts the lines whose sole name an earlier line of their block or section has.
func (t *Text) repeatedNames(text string) map[string]int {
	type level struct {
		depth int
		names wordSet
	}
	t = t.withContent(text)
	repeated, open := map[string]int{}, []level(nil)
	for n := range t.lineStarts() {
		line := t.lineText(n)
		if source.IsEmpty(line) || !t.isStatement(source.SkipBlank(t.lf, t.line(n).start)) {
			continue
		}
		if t.lang.SectionLevel(line) > 0 || line == "---" || strings.HasPrefix(line, "1. ") {
			open = nil
		}
		depth := source.Depth(line)
		open = slices.DeleteFunc(open, func(inner level) bool { return inner.depth > depth })
		if len(open) == 0 || open[len(open)-1].depth < depth {
			open = append(open, level{depth, wordSet{}})
		}
		name, names := t.lang.SoleName(line), open[len(open)-1].names
		if names[name] {
			repeated[name]++
		}
		names[name] = true
	}
	return repeated
}
