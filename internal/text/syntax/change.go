package syntax

import "strings"

// A change is two texts that agree in their first head and last tail bytes.
type change struct {
	before, after string
	head, tail    int
}

// compareStep is how many bytes are compared at once, for the speed of memequal.
const compareStep = 256

func compare(before, after string) change {
	head, room := 0, min(len(before), len(after))
	for _, step := range [...]int{compareStep, 1} {
		for head+step <= room && before[head:head+step] == after[head:head+step] {
			head += step
		}
	}
	b, a := before[head:], after[head:]
	for _, step := range [...]int{compareStep, 1} {
		for len(b) >= step && len(a) >= step && b[len(b)-step:] == a[len(a)-step:] {
			b, a = b[:len(b)-step], a[:len(a)-step]
		}
	}
	return change{before, after, head, len(before) - head - len(b)}
}

// lines returns the first and last line of after that the change touches.
func (c change) lines() (first, last int) {
	return lineAt(c.after, c.head), lineAt(c.after, len(c.after)-c.tail)
}

// mayRepair reports whether the first error was, of before, is gone and the
// first error now, of after, is one that it had been hiding.
func (c change) mayRepair(was, now Problem) bool {
	first, last := c.lines()
	if was.Line >= first {
		was.Line = max(last, was.Line+lineAt(c.after, len(c.after))-lineAt(c.before, len(c.before)))
	}
	return now.Line > was.Line
}

// paragraphs widens the change to unindented lines that follow a blank line,
// and returns the lengths of the head and the tail that remain.
func (c change) paragraphs() (head, tail int) {
	text := c.before
	starts := func(i int) bool {
		return !strings.ContainsRune(" \t\r\n)]}", rune(text[i])) &&
			(strings.HasSuffix(text[:i], "\n\n") || strings.HasSuffix(text[:i], "\n\r\n"))
	}
	head = max(c.head-1, 0)
	for head > 0 && !starts(head) {
		head--
	}
	end := min(len(text)-c.tail+len("\n\r\n"), len(text)) // the blank line must be in both texts
	for end < len(text) && !starts(end) {
		end++
	}
	return head, len(text) - end
}
