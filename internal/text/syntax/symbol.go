package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

const (
	// maxNesting is deeper than people write, and bounds every recursion over a text.
	maxNesting = 200
	// maxNameBytes bounds all qualified names together, which can grow with the square of the text.
	maxNameBytes = 32 << 20
	// maxProblems is more than anyone reads, and bounds the work of numbering their lines.
	maxProblems = 100
)

// A Symbol is a named part of a file: a function, type, heading or key.
type Symbol struct {
	// Name is qualified by the enclosing symbols, as in "Server.Close".
	Name string
	// Label is the part of Name that the enclosing symbol does not supply.
	Label string
	// Kind is a word such as "function", "method", "class", "heading" or "key".
	Kind string
	// StartLine and EndLine include the symbol's doc comment and decorators.
	StartLine, EndLine int
	// Start and End are the symbol's bytes in the text.
	Start, End int
	// Line is the line that holds the name.
	Line int
	// Depth counts the enclosing symbols.
	Depth int

	at    int    // the offset of the name
	owner string // what qualifies the symbols inside, if not Label: "T" for Rust's "impl T"
}

// Outline lists the symbols of text in order, each before those that it
// encloses. In a text with syntax errors it lists those that it can make out.
// The error is an [*edit.Refusal].
func Outline(path, text string) ([]Symbol, error) {
	lang := detect(path, text)
	if lang.outline == nil {
		return nil, noOutline(lang.name)
	}
	if len(text) > maxParsed {
		return nil, edit.Refuse(edit.TooLarge, "a file larger than %d MiB has no outline", maxParsed>>20)
	}
	text = prepare(text)
	symbols, err := lang.outline(text)
	if err != nil {
		return nil, edit.Refuse(edit.TooLarge, "there is no outline: %v", err)
	}
	symbols = slices.DeleteFunc(symbols, func(s Symbol) bool { return s.Label == "" || s.End <= s.Start })
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	if !qualify(symbols) {
		return nil, edit.Refuse(edit.TooLarge, "there is no outline: the file has too many nested names")
	}
	locate(symbols, text, lang.comment)
	return symbols, nil
}

func noOutline(language string) error {
	r := edit.Refuse(edit.Unsupported, "this kind of file has no outline; darn outlines %s", strings.Join(OutlineLanguages(), ", "))
	if language != "" {
		r.Message = "this build has no outline for " + language + ", which needs CGO_ENABLED=1; it outlines " + strings.Join(OutlineLanguages(), ", ")
	}
	r.Next = "Read by line numbers, and narrow an edit with before, after or near."
	return r
}

// qualify sets Name and Depth from how the sorted symbols nest. It fails beyond maxNameBytes.
func qualify(symbols []Symbol) bool {
	type scope struct {
		name       string
		start, end int
	}
	var open []scope
	total := 0
	for i := range symbols {
		s := &symbols[i]
		// Names that share one declaration, as in "var a, b int", do not enclose each other.
		for n := len(open); n > 0 && (open[n-1].end < s.End || open[n-1].start == s.Start && open[n-1].end == s.End); n-- {
			open = open[:n-1]
		}
		prefix := ""
		if len(open) > 0 {
			if prefix = open[len(open)-1].name; s.Kind != "item" {
				prefix += "."
			}
		}
		s.Label = clip(s.Label)
		s.Name, s.Depth = prefix+s.Label, len(open)
		if total += len(s.Name); total > maxNameBytes {
			return false
		}
		inner := scope{s.Name, s.Start, s.End}
		if s.owner != "" {
			inner.name = prefix + clip(s.owner)
		}
		open = append(open, inner)
	}
	return true
}

// locate numbers the symbols' lines, taking in the comment above each.
func locate(symbols []Symbol, text, comment string) {
	var starts []int
	for at := range linesOf(text) {
		starts = append(starts, at)
	}
	line := func(offset int) int {
		n, _ := slices.BinarySearch(starts, offset+1)
		return n
	}
	for i := range symbols {
		s := &symbols[i]
		s.End = len(strings.TrimRight(text[:min(s.End, len(text))], " \t\r\n"))
		if n := line(s.Start); comment != "" && (i == 0 || symbols[i-1].Line != n) {
			s.Start = commentAbove(text, starts[:n], s.Start, comment)
		}
		s.StartLine, s.Line, s.EndLine = line(s.Start), line(s.at), line(max(s.End-1, s.Start))
	}
}

// commentAbove returns the offset of the comments that stand right above the
// symbol at start, at its indent. The last of starts is that of the symbol's line.
func commentAbove(text string, starts []int, start int, comment string) int {
	n := len(starts) - 1
	indent := text[starts[n]:start]
	if strings.Trim(indent, " \t") != "" {
		return start
	}
	for n--; n >= 0; n-- {
		above := strings.TrimRight(text[starts[n]:starts[n+1]], " \t\r\n")
		opener := comment
		if comment == "//" && strings.HasSuffix(above, "*/") && !strings.HasPrefix(above, indent+comment) {
			for opener = "/*"; n > 0 && !strings.Contains(above, "/*") && !strings.Contains(text[starts[n-1]:starts[n]], "*/"); n-- {
				above = text[starts[n-1]:starts[n]]
			}
		}
		if !strings.HasPrefix(above, indent+opener) || strings.HasPrefix(above, "#!") || strings.HasPrefix(above, indent+"//!") {
			break
		}
		start = starts[n] + len(indent)
	}
	return start
}
