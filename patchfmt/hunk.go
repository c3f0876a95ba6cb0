package patchfmt

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

const wantBodyLine = `a line that starts with " ", "-" or "+"`

// A hunkHeader is what an "@@" line says.
type hunkHeader struct {
	// numbered says that old and new were given.
	numbered bool
	old, new lineRange
	// text is the rest of the line.
	text string
}

type lineRange struct{ start, count int }

// parseHunkHeader reads "@@ -1,3 +1,4 @@ text", "@@ ... @@ text", "@@ text @@", "@@ text" or "@@".
func parseHunkHeader(line string) hunkHeader {
	rest := strings.TrimSpace(line[len("@@"):])
	inner, text, _ := strings.Cut(rest, "@@")
	fields := strings.Fields(inner)
	hasRanges := len(fields) == 2 && fields[0][0] == '-' && fields[1][0] == '+'
	if !hasRanges && strings.Trim(inner, ". …") != "" {
		return hunkHeader{text: strings.TrimSuffix(rest, " @@")}
	}
	header := hunkHeader{text: strings.TrimSpace(text)}
	if hasRanges {
		var oldOK, newOK bool
		header.old, oldOK = parseRange(fields[0][1:])
		header.new, newOK = parseRange(fields[1][1:])
		header.numbered = oldOK && newOK
	}
	return header
}

func parseRange(s string) (lineRange, bool) {
	start, count, _ := strings.Cut(s, ",")
	first, startErr := strconv.ParseUint(start, 10, 64)
	n, countErr := strconv.ParseUint(cmp.Or(count, "1"), 10, 64)
	const beyondAnyFile = math.MaxInt32 / 4 // keeps sums of line numbers from overflowing
	return lineRange{int(min(first, beyondAnyFile)), int(min(n, beyondAnyFile))}, startErr == nil && countErr == nil
}

// first returns the line at which the range starts. Diffs name an empty range by the line before it.
func (r lineRange) first() int {
	if r.count == 0 {
		return r.start + 1
	}
	return max(1, r.start)
}

// number gives the hunk, whose lines have been read, the header's line numbers.
func (h *Hunk) number(header hunkHeader) {
	oldCount, newCount := h.sizes()
	// Without old lines, a count above zero leaves open whether the number is
	// the line before the insertion or the line after it.
	if !header.numbered || (oldCount == 0 && header.old.count > 0) {
		return
	}
	h.OldLine, h.NewLine = header.old.first(), header.new.first()
	h.Short = oldCount < header.old.count || newCount < header.new.count
}

// sizes returns the number of lines on each side.
func (h *Hunk) sizes() (oldCount, newCount int) {
	return len(h.Lines) - h.Count(Added), len(h.Lines) - h.Count(Removed)
}

func isBodyLine(line string) bool {
	return line != "" && (line[0] == ' ' || line[0] == '-' || line[0] == '+')
}

// isNoNewline recognizes "\ No newline at end of file" in any language.
func isNoNewline(line string) bool { return strings.HasPrefix(line, `\ `) }

// add appends a line of the patch, which is empty, a body line, or the mark of a missing newline.
func (h *Hunk) add(raw string) {
	switch last := len(h.Lines) - 1; {
	case trimEnding(raw) == "":
		h.Lines = append(h.Lines, Line{Context, raw})
		h.Spacing++
	case !isNoNewline(raw):
		h.Lines = append(h.Lines, Line{Op(raw[0]), raw[1:]})
		h.Spacing = 0
	case last >= 0 && h.Spacing == 0:
		h.Lines[last].Text = strings.TrimSuffix(h.Lines[last].Text, "\n")
	}
}

// finish takes back each mark of a missing newline that is not on the last line of a side.
func (h *Hunk) finish() {
	oldFollows, newFollows := false, false
	for i := len(h.Lines) - 1 - h.Spacing; i >= 0; i-- {
		line := &h.Lines[i]
		inOld, inNew := line.Op != Added, line.Op != Removed
		if !strings.HasSuffix(line.Text, "\n") {
			if (inOld && oldFollows) || (inNew && newFollows) {
				line.Text += "\n"
			} else {
				h.dropSpacing()
			}
		}
		oldFollows, newFollows = oldFollows || inOld, newFollows || inNew
	}
}

func (h *Hunk) dropSpacing() { h.Lines, h.Spacing = h.Lines[:len(h.Lines)-h.Spacing], 0 }

// wholeFile makes the hunk the content of an added or deleted file, where a line
// that lost its sign has only one reading. It reports false for another sign,
// and for an unsigned first or last line, which may be a remark.
func (h *Hunk) wholeFile(op Op) bool {
	h.dropSpacing()
	for i, line := range h.Lines {
		_, unsigned := slices.BinarySearch(h.Unsigned, i)
		lostSign := line.Op == Context && (trimEnding(line.Text) == "" || unsigned && isContent(line.Text) && i > 0 && i < len(h.Lines)-1)
		if line.Op != op && !lostSign {
			return false
		}
		h.Lines[i].Op = op
	}
	h.Unsigned = nil
	return true
}

// isContent reports whether a line without a sign is neither a marker nor stands for lines left out.
func isContent(line string) bool {
	line = strings.TrimSpace(line)
	return !strings.HasPrefix(line, "***") && !strings.HasPrefix(line, "...") && !strings.HasPrefix(line, "…")
}

// replacement returns the hunk that turns one list of lines into another.
func replacement(before, after []string, line int) Hunk {
	head, tail, most := 0, 0, min(len(before), len(after))
	for head < most && before[head] == after[head] {
		head++
	}
	for head+tail < most && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	h := Hunk{Line: line}
	add := func(op Op, lines []string) {
		for _, text := range lines {
			h.Lines = append(h.Lines, Line{op, withLF(text)})
		}
	}
	add(Context, before[:head])
	add(Removed, before[head:len(before)-tail])
	add(Added, after[head:len(after)-tail])
	add(Context, before[len(before)-tail:])
	return h
}
