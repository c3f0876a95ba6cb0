package engine

import (
	"slices"
	"sort"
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

// copies says how often a file has a line, whatever its indent, and where the last one is.
type copies struct{ count, last int }

// A repetition is the copies of each distinctive line of a file, and how many tenths of those lines have any.
type repetition struct {
	copies map[string]copies
	tenths int
}

func (t *Text) repeats() *repetition {
	if t.repeated == nil {
		t.repeated = &repetition{copies: make(map[string]copies, len(t.lineStarts()))}
		for n := range t.lineStarts() {
			if line := source.Trim(t.lineText(n)); hasWords(line, distinctLine) {
				t.repeated.copies[line] = copies{t.repeated.copies[line].count + 1, n}
			}
		}
		t.repeated.tenths = t.repeatedTenths(t.linesFrom(0, 1, len(t.lineStarts())))
	}
	return t.repeated
}

func (t *Text) copiesOf(line string) copies { return t.repeats().copies[source.Trim(line)] }

// repeatedTenths returns how many tenths of the distinctive lines among the given ones have copies.
func (t *Text) repeatedTenths(lines []int) int {
	all, repeated := 0, 0
	for _, n := range lines {
		count := t.copiesOf(t.lineText(n)).count
		all, repeated = all+min(count, 1), repeated+min(count/2, 1)
	}
	return tenths(repeated, all)
}

// tenths returns a part's share of the whole, a little less where the whole is too small to tell much.
func tenths(part, whole int) int { return (10*part + (whole+1)/2) / (whole + 1) }

// linesAround returns so many lines above the given ones, and below.
func (t *Text) linesAround(lines span, reach int) []int {
	return append(t.linesFrom(lines.start-1, -1, reach), t.linesFrom(lines.end, 1, reach)...)
}

// withNeighbors widens the lines to the next one above, and below, that is not blank.
func (t *Text) withNeighbors(lines span) span {
	bytes := t.bytesOf(lines)
	return span{t.lineAt(source.SkipBlankBack(t.lf, bytes.start)), t.lineAt(source.SkipBlank(t.lf, bytes.end)) + 1}
}

// usesName says whether the name stands in the given lines, and not only inside longer ones or commented out.
func (t *Text) usesName(name string, lines span) bool {
	for at := range t.occurrences(name, t.bytesOf(lines), maxPlaces) {
		if !source.SplitsWord(t.lf, at) && !source.SplitsWord(t.lf, at+len(name)) && t.layout().At(at).Class != source.LineComment {
			return true
		}
	}
	return false
}

// openers returns the lines that open the blocks around line n, innermost first. It goes by indents.
func (t *Text) openers(n int) (found []int) {
	if t.openedAt == nil {
		t.openedAt = t.findOpeners()
	}
	for at := t.openedAt[n]; at >= 0; at = t.openedAt[at] {
		found = append(found, int(at))
	}
	return found
}

// findOpeners returns for each line the nearest statement above it that is less deep, or -1.
func (t *Text) findOpeners() []int32 {
	openedAt := make([]int32, len(t.lineStarts()))
	type opener struct{ line, depth int }
	open := []opener{{-1, -1}}
	for n := range openedAt {
		text := t.lineText(n)
		indent := source.IndentOf(text)
		outside := sort.Search(len(open), func(i int) bool { return open[i].depth >= source.Width(indent) })
		if outside < len(open) && source.BraceOf(t.lineText(open[outside].line), text) {
			outside++
		}
		openedAt[n] = int32(open[outside-1].line)
		// The end of a long signature is level with its start, which is the opener.
		if start := t.line(n).start + len(indent); !source.IsEmpty(text) && t.isStatement(start) && strings.IndexByte(")]", t.lf[start]) < 0 {
			open = append(open[:outside], opener{n, source.Width(indent)})
		}
	}
	return openedAt
}

// scopeOf returns the line that opens the block or section which would hold a new line above line n, or -1.
func (t *Text) scopeOf(line string, n int) int {
	level := t.lang.SectionLevel(line)
	for _, at := range t.linesFrom(n-1, -1, maxWindowLines) {
		above := t.lineText(at)
		outer := t.lang.SectionLevel(above)
		holds := outer > 0 && (level == 0 || outer < level) || source.Depth(above) < source.Depth(line) && !source.Ends(above)
		if holds && !source.IsEmpty(above) && t.isStatement(source.SkipBlank(t.lf, t.line(at).start)) {
			return at
		}
	}
	return -1
}

// isStatement says whether the line whose first token is at the offset is code that does not go on with the line above.
func (t *Text) isStatement(offset int) bool {
	return t.layout().Between(offset) == source.Code && !t.layout().At(offset).Class.IsComment()
}

// isUnderlined says whether line n is a heading of prose by the rule under it.
func (t *Text) isUnderlined(n int) bool {
	return n+1 < len(t.lineStarts()) && t.lang.IsRule(t.lineText(n+1))
}

// isImport says whether line n is an import or a part of one.
func (t *Text) isImport(n int) bool {
	line := t.lineText(n)
	return source.Imports(line) || strings.HasPrefix(line, "} from ") ||
		slices.ContainsFunc(t.openers(n), func(at int) bool { return source.Imports(t.lineText(at)) })
}
