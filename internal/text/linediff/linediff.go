// Package linediff compares two texts line by line, in time and memory that
// grow about linearly whatever the texts are. Where a shortest difference would
// cost more, it returns a longer one, which is still correct.
package linediff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

const (
	// splitAbove is the size from which a region is halved at a shared passage
	// before its lines are listed: comparing bytes is far cheaper than hashing lines.
	splitAbove = 32 << 10
	// passage is the length of that passage: several lines, and so nearly always unique.
	passage = 256
	// maxDepth bounds how often a region is divided, and so the cost of a hostile text.
	maxDepth = 32
	// stride is how many bytes are compared at once while trimming.
	stride = 1 << 10
)

// Diff returns the splices that turn a into b, in order and apart. Each replaces
// whole lines with whole lines.
func Diff(a, b string) []edit.Splice {
	d := differ{b: b}
	d.region(a, b, 0, 0, 0)
	return d.splices
}

type differ struct {
	b       string
	splices []edit.Splice
}

// region compares the lines a and b, which start at the given offsets of their texts.
func (d *differ) region(a, b string, atA, atB, depth int) {
	head := commonHead(a, b)
	a, b, atA, atB = a[head:], b[head:], atA+head, atB+head
	tail := commonTail(a, b)
	a, b = a[:len(a)-tail], b[:len(b)-tail]
	if a == "" || b == "" || depth == maxDepth {
		d.add(atA, atA+len(a), atB, atB+len(b))
		return
	}
	if i, j, found := sharedPassage(a, b); found {
		d.region(a[:i], b[:j], atA, atB, depth+1)
		d.region(a[i:], b[j:], atA+i, atB+j, depth+1)
		return
	}
	linesA, startsA := split(a)
	linesB, startsB := split(b)
	pairs := Landmarks(linesA, linesB)
	if len(pairs) == 0 {
		for _, c := range withoutLandmarks(linesA, linesB) {
			d.add(atA+startsA[c.Start], atA+startsA[c.End], atB+startsB[c.ReplStart], atB+startsB[c.ReplEnd])
		}
		return
	}
	i, j := 0, 0
	for _, p := range append(pairs, Pair{len(linesA), len(linesB)}) {
		if p.A > i || p.B > j {
			d.region(a[startsA[i]:startsA[p.A]], b[startsB[j]:startsB[p.B]], atA+startsA[i], atB+startsB[j], depth+1)
		}
		i, j = p.A+1, p.B+1
	}
}

// withoutLandmarks compares lines of which none stands once on each side. The
// search for a shortest difference gives up after some dozens of changes. What a
// replacement of every match did is then better told line by line.
func withoutLandmarks(a, b []string) []lcs.Diff {
	searched, removed := lcs.DiffLines(a, b), 0
	if len(a) != len(b) {
		return searched
	}
	for _, c := range searched {
		removed += c.End - c.Start
	}
	var paired []lcs.Diff
	for i := range a {
		if a[i] == b[i] {
			continue
		}
		if removed--; removed <= 0 {
			return searched
		}
		if last := len(paired) - 1; last >= 0 && paired[last].End == i {
			paired[last].End, paired[last].ReplEnd = i+1, i+1
		} else {
			paired = append(paired, lcs.Diff{Start: i, End: i + 1, ReplStart: i, ReplEnd: i + 1})
		}
	}
	return paired
}

func (d *differ) add(start, end, startB, endB int) {
	if start == end && startB == endB {
		return
	}
	if last := len(d.splices) - 1; last >= 0 && d.splices[last].End == start {
		start, startB = d.splices[last].Start, startB-len(d.splices[last].Text)
		d.splices = d.splices[:last]
	}
	d.splices = append(d.splices, edit.Splice{Start: start, End: end, Text: d.b[startB:endB]})
}

// startsLine reports whether a line starts at offset i. The end of an unended line does not count.
func startsLine(text string, i int) bool {
	return i == 0 || text[i-1] == '\n' || (text[i-1] == '\r' && (i == len(text) || text[i] != '\n'))
}

// commonHead returns the length of the whole lines that a and b start with.
func commonHead(a, b string) int {
	n, most := 0, min(len(a), len(b))
	for n+stride <= most && a[n:n+stride] == b[n:n+stride] {
		n += stride
	}
	for n < most && a[n] == b[n] {
		n++
	}
	if n == len(a) && n == len(b) {
		return n
	}
	for !startsLine(a, n) || !startsLine(b, n) {
		n--
	}
	return n
}

// commonTail returns the length of the whole lines that a and b end with.
func commonTail(a, b string) int {
	n, most := 0, min(len(a), len(b))
	for n+stride <= most && a[len(a)-n-stride:len(a)-n] == b[len(b)-n-stride:len(b)-n] {
		n += stride
	}
	for n < most && a[len(a)-n-1] == b[len(b)-n-1] {
		n++
	}
	for n > 0 && (!startsLine(a, len(a)-n) || !startsLine(b, len(b)-n)) {
		n--
	}
	return n
}

// sharedPassage finds lines near the middle of a long a that stand once in a and once in b.
func sharedPassage(a, b string) (i, j int, found bool) {
	if len(a) < splitAbove {
		return 0, 0, false
	}
	for _, eighths := range [...]int{4, 3, 5} {
		i = len(a) / 8 * eighths
		ending := strings.IndexByte(a[i:], '\n')
		if i += ending; ending < 0 || i+passage > len(a) {
			continue
		}
		text := a[i : i+passage]
		j = strings.Index(b, text)
		if j >= 0 && !strings.Contains(b[j+1:], text) && strings.Index(a, text) == i && !strings.Contains(a[i+1:], text) {
			return i + 1, j + 1, true
		}
	}
	return 0, 0, false
}

// split returns the lines of text and where each starts, with len(text) last.
func split(text string) (lines []string, starts []int) {
	count := textfile.CountLines(text)
	lines, starts = make([]string, 0, count), make([]int, 1, count+1)
	for _, line := range textfile.Lines(text) {
		lines, starts = append(lines, line), append(starts, starts[len(lines)]+len(line))
	}
	return lines, starts
}
