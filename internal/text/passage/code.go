package passage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/source"
)

// A code is lines in a language: a file's, or those of a block.
type code struct {
	lang *source.Language
	// lines have no endings.
	lines []string

	// layout and offsets, where each line starts in the text that was lexed, are worked out when first needed.
	layout  *source.Layout
	offsets []int
	step    *string
}

// line returns line n, and "" beyond either end.
func (c *code) line(n int) string {
	if n < 1 || n > len(c.lines) {
		return ""
	}
	return c.lines[n-1]
}

func (c *code) indent(n int) string { return source.IndentOf(c.line(n)) }
func (c *code) depth(n int) int     { return source.Width(c.indent(n)) }
func (c *code) blank(n int) bool    { return isBlank(c.line(n)) }

func isBlank(line string) bool { return strings.Trim(line, " \t") == "" }

func (c *code) lex() *source.Layout {
	if c.layout == nil {
		text, lead := joined(c.lines), ""
		if c.lang.Name == "PHP" && !strings.Contains(text, "<?") {
			lead = "<?php\n"
		}
		c.layout, c.offsets = source.Lex(c.lang, lead+text), []int{len(lead)}
		for n, line := range c.lines {
			c.offsets = append(c.offsets, c.offsets[n]+len(line)+1)
		}
	}
	return c.layout
}

// class says what line n starts in.
func (c *code) class(n int) source.Class { return c.lex().Between(c.offsets[n-1]) }

// quoted says that line n starts inside a string, so that its indent is content.
func (c *code) quoted(n int) bool { return c.class(n) == source.Literal }

// bare returns the code of line n, without its indent and a comment that ends it.
func (c *code) bare(n int) string {
	line := strings.TrimRight(c.line(n), " \t")
	if line == "" {
		return ""
	}
	if r := c.lex().At(c.offsets[n-1] + len(line) - 1); r.Class == source.LineComment || r.Class == source.BlockComment {
		line = line[:max(0, int(r.Start)-c.offsets[n-1])]
	}
	return strings.Trim(line, " \t")
}

// next returns the first line from n, going by step, that is not blank. It may be one beyond an end.
func (c *code) next(n, step int) int {
	for n >= 1 && n <= len(c.lines) && c.blank(n) {
		n += step
	}
	return n
}

// blanks counts the blank lines from n on, going by step.
func (c *code) blanks(n, step int) int { return (c.next(n, step) - n) * step }

// opens says that line n asks for deeper lines below it.
func (c *code) opens(n int) bool {
	bare := c.bare(n)
	return endsWithAny(bare, "{([:") && c.class(n+1) == source.Code
}

func endsWithAny(s, chars string) bool { return strings.TrimRight(s, chars) != s }

// closes says that line n ends the block above it, or goes on with the statement that opened that block.
func (c *code) closes(n int) bool {
	line := strings.TrimLeft(c.line(n), " \t")
	word := source.NextToken(line, 0).Of(line)
	words := "} ) ] else catch finally"
	switch c.lang.Name {
	case "Python", "Starlark":
		words = "} ) ] else elif except finally"
	case "Ruby", "Lua", "Elixir", "Julia":
		words = "} ) ] else elsif elseif rescue ensure end"
	case "shell", "zsh":
		words = "} ) else elif fi done esac"
	}
	return source.OneOf(word, words)
}

// statement returns the line that starts the string, comment or bracket which line n goes on with, if that ends above the line below.
func (c *code) statement(n, below int) int {
	for n >= 1 {
		start, open := c.lex().OpenedBefore(c.offsets[n-1])
		if outer, stillOpen := c.layout.OpenedBefore(c.offsets[below-1]); !open || stillOpen && outer == start {
			break
		}
		first, _ := slices.BinarySearch(c.offsets, start+1)
		n = min(first, n-1)
	}
	return n
}

// unit returns the commonest step of indent, or "" if no line is deeper than the one before.
func (c *code) unit() string {
	if c.step != nil {
		return *c.step
	}
	votes, best, above := map[string]int{}, "", 0
	for n := 1; n <= len(c.lines); n++ {
		if class := c.class(n); c.blank(n) || class != source.Code {
			continue
		}
		if step, deeper := strings.CutPrefix(c.indent(n), c.indent(above)); deeper && above > 0 && step != "" && step != " " {
			if step[0] == '\t' {
				step = "\t"
			}
			// A line that is aligned with a bracket above says little of the unit.
			if votes[step]++; c.opens(above) {
				votes[step] += 2
			}
			if votes[step] > votes[best] {
				best = step
			}
		}
		above = n
	}
	c.step = &best
	return best
}

// head returns the first line that is neither blank, a comment nor a decorator, or else the first.
func (c *code) head() int {
	for n := 1; n <= len(c.lines); n++ {
		bare := c.bare(n)
		if _, inside := c.lex().OpenedBefore(c.offsets[n-1]); bare != "" && !inside && bare[0] != '@' && !strings.HasPrefix(bare, "#[") {
			return n
		}
	}
	return 1
}

var (
	heading  = regexp.MustCompile(`^#{1,6} `)
	function = regexp.MustCompile(`^((export|default|pub(\(\w+\))?|async|unsafe|public|private|protected|static|abstract|final) )*(def|class|func|fn|function\*?) `)
	// A typeHead starts a definition only if more lines follow. The last form is a function that has no keyword.
	typeHead = regexp.MustCompile(`^((export|default|pub(\(\w+\))?|public|private|typedef) )*(impl|struct|enum|trait|interface|type|module|mod|namespace|template)[ <]|` +
		`^(export )?const \w+.*=> [{(]$|^[\w<>\[\]*&:~, ]+\(.*\)[^;=]*\{$`)
)

// isDefinition says that the lines start with something that blank lines set apart, as they do a function.
func (c *code) isDefinition() bool {
	switch {
	case c.lang.Name == "Markdown":
		return heading.MatchString(c.line(c.next(1, 1)))
	case c.lang.Name == "" || c.isProse():
		return false
	}
	n := c.head()
	head := c.bare(n)
	control := source.OneOf(source.NextToken(head, 0).Of(head), "if for foreach while switch else catch with match return go defer do try select")
	return function.MatchString(head) || !control && n < len(c.lines) && typeHead.MatchString(head)
}

// isProse says that a line's indent does not follow from its place.
func (c *code) isProse() bool {
	return c.lang.Wrap == source.WrapProse || c.lang.Spacing == source.SpacingData
}

func (c *code) isJSON() bool { return strings.HasPrefix(c.lang.Name, "JSON") }
