package drift

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

func unicodeDrifts() []drift {
	return []drift{
		{"The file has typographic punctuation and spaces where the edit has plain ones.", typesetFile},
		{"The edit has typographic punctuation and spaces where the file has plain ones.", typesetEdit},
		{"The file and the edit compose an accent differently.", accent},
	}
}

// typeset returns l with look-alikes in place of about half of the plain
// characters that the test allows, but for the indent.
func typeset(r *rand.Rand, l line, allowed func(i int) bool) string {
	lookalikes := map[byte][]string{'\'': {"‘", "’"}, '"': {"“", "”"}, '-': {"–", "—"}, ' ': {"\u00A0"}}
	var out strings.Builder
	for i := range len(l.text) {
		inside := i >= len(indentOf(l.text)) && i < len(strings.TrimRight(l.text, " "))
		if others := lookalikes[l.text[i]]; others != nil && inside && allowed(i) && r.IntN(2) == 0 {
			out.WriteString(pick(r, others))
		} else {
			out.WriteByte(l.text[i])
		}
	}
	return out.String()
}

// isProse reports whether byte i of l can be any character without harm to the syntax.
func (c *change) isProse(l line, i int) bool {
	return l.marks[i] == inComment || c.language.prose && l.marks[i] == inCode && skeleton(l.text[:i]) != ""
}

func typesetFile(c *change, r *rand.Rand) bool {
	for _, n := range c.contextLines(func(int, line) bool { return true }) {
		l := c.lines[n]
		*c.context(c.file, n) = typeset(r, l, func(i int) bool { return c.isProse(l, i) })
	}
	return true
}

// typesetEdit also curls the quotes of strings, as a chat window does.
func typesetEdit(c *change, r *rand.Rand) bool {
	for _, n := range c.contextLines(func(int, line) bool { return true }) {
		l := c.lines[n]
		*c.context(c.edit, n) = typeset(r, l, func(i int) bool { return c.isProse(l, i) || l.text[i] == '"' || l.text[i] == '\'' })
	}
	return true
}

func accent(c *change, r *rand.Rand) bool {
	forms := pick(r, [][2]string{{"\u00E9", "e\u0301"}, {"e\u0301", "\u00E9"}})
	for _, n := range c.contextLines(func(int, line) bool { return true }) {
		l := c.lines[n]
		if i := strings.LastIndexByte(l.text, 'e'); i >= 0 && c.isProse(l, i) {
			*c.context(c.file, n) = l.text[:i] + forms[0] + l.text[i+1:]
			*c.context(c.edit, n) = l.text[:i] + forms[1] + l.text[i+1:]
		}
	}
	return true
}

func copyingDrifts() []drift {
	return []drift{
		{"The edit was copied with its line numbers.", number},
		{"The edit was escaped once too often.", escape},
	}
}

func number(c *change, r *rand.Rand) bool {
	gutter := pick(r, []string{"%6d\t%s", "%6d→%s", "%d\t%s"})
	for _, part := range []struct {
		lines []string
		first int
	}{{c.edit.head, c.first}, {c.edit.removed, c.at}, {c.edit.added, c.first + len(c.edit.head)}, {c.edit.tail, c.end + 1}} {
		for i, text := range part.lines {
			part.lines[i] = fmt.Sprintf(gutter, part.first+i+1, text)
		}
	}
	// One numbering serves both sides only if the change keeps the number of lines.
	return len(c.edit.added) == len(c.edit.removed)
}

func escape(c *change, _ *rand.Rand) bool {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\t", `\t`, "\n", `\n`)
	c.edit = block{removed: []string{escaper.Replace(c.edit.old())}, added: []string{escaper.Replace(c.edit.new())}}
	return true
}
