package engine

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// around returns the bytes, and so many more on each side.
func (t *Text) around(bytes span, by int) span {
	return span{max(0, bytes.start-by), min(len(t.lf), bytes.end+by)}
}

// inner returns the bytes without the blanks at their ends.
func (t *Text) inner(bytes span) span {
	start := min(source.SkipBlank(t.lf, bytes.start), bytes.end)
	return span{start, max(start, source.SkipBlankBack(t.lf, bytes.end))}
}

// linesLike returns the first few lines of the file that are the given one but for their indent.
func (t *Text) linesLike(line string, most int) []int {
	var found []int
	line = source.Trim(line)
	for at := range t.plain.all(line, span{0, len(t.lf)}, commonClue, t.busy()) {
		if source.StartsLine(t.lf, at) && source.EndsLine(t.lf, at+len(line)) {
			if found = append(found, t.lineAt(at)); len(found) == most {
				break
			}
		}
	}
	return found
}

// hasWordNear says whether the name stands in the given lines or the few around them.
func (t *Text) hasWordNear(name string, lines span) bool {
	near := span{max(0, lines.start-maxSlack), min(len(t.lineStarts()), lines.end+maxSlack)}
	text := t.bytesOf(near).of(t.lf)
	return strings.Contains(text, name) && slices.Contains(tokenTexts(text), name)
}

// openerReach is how many lines above a line the blocks around it are looked for.
const openerReach = 5000

// openers returns the lines that open the blocks around line n, innermost first. It goes by indents.
func (t *Text) openers(n int) []int {
	var found []int
	least := source.Depth(t.lineText(n))
	for above := n - 1; above >= max(0, n-openerReach) && least > 0; above-- {
		text := t.lineText(above)
		indent := source.IndentOf(text)
		if source.Width(indent) >= least || source.Trim(text) == "" {
			continue
		}
		// The end of a long signature is level with its start, which is the opener.
		if start := t.line(above).start + len(indent); t.isStatement(start) && strings.IndexByte(")]", t.lf[start]) < 0 {
			found, least = append(found, above), source.Width(indent)
		}
	}
	return found
}

// isStatement says whether the line whose first token is at the offset is code that does not go on with the line above.
func (t *Text) isStatement(offset int) bool {
	return t.layout().Between(offset) == source.Code && !t.layout().At(offset).Class.IsComment()
}

// isUnderlined says whether line n is a heading of prose by the rule under it.
func (t *Text) isUnderlined(n int) bool {
	if t.lang.Wrap != source.WrapProse || n+1 == len(t.lineStarts()) {
		return false
	}
	rule := source.Trim(t.lineText(n + 1))
	return len(rule) >= 3 && source.OneOf(rule[:1], "= - ~ ^") && strings.Trim(rule, rule[:1]) == ""
}

// isImport says whether a line, which the file has as line n if that is not -1, is an import or a part of one.
func (t *Text) isImport(n int, line string) bool {
	if imports(line) || source.OneOf(nextToken(line, 0).of(line), "use using") || strings.HasPrefix(line, "#include") || strings.HasPrefix(line, "} from ") {
		return true
	}
	return n >= 0 && slices.ContainsFunc(t.openers(n), func(at int) bool { return imports(t.lineText(at)) })
}
