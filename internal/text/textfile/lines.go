package textfile

import (
	"iter"
	"strings"
)

// cutLine returns the first line of text with its ending, and the rest. A line
// ends with "\n", "\r\n" or "\r".
func cutLine(text string) (line, rest string) {
	for i := range len(text) {
		if text[i] == '\n' || (text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n")) {
			return text[:i+1], text[i+1:]
		}
	}
	return text, ""
}

// Lines yields each line's number and text, with its ending.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for n, line, rest := 1, "", text; rest != ""; n++ {
			if line, rest = cutLine(rest); !yield(n, line) {
				return
			}
		}
	}
}

// TrimEnding returns line without its ending.
func TrimEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

func countEndings(text string) int {
	endings := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		endings += returns - strings.Count(text, "\r\n")
	}
	return endings
}

// CountLines returns the number of lines. A final line ending starts no new one.
func CountLines(text string) int {
	if TrimEnding(text) == text && text != "" {
		return countEndings(text) + 1
	}
	return countEndings(text)
}

// LineAt returns the number of the line that holds the byte at offset.
func LineAt(text string, offset int) int {
	if strings.HasPrefix(text[offset:], "\n") {
		return 1 + countEndings(strings.TrimSuffix(text[:offset], "\r"))
	}
	return 1 + countEndings(text[:offset])
}

// LineSpan returns the bytes that the lines first to last take, with their
// endings. Lines beyond the text take none.
func LineSpan(text string, first, last int) (start, end int) {
	for n, line := range Lines(text) {
		if n > last {
			break
		}
		if end += len(line); n < first {
			start = end
		}
	}
	return start, end
}

// ByteOffset returns where the code point with the given index starts, and false
// if the text is shorter. A byte that is not UTF-8 counts as one code point.
func ByteOffset(text string, codePoint int) (int, bool) {
	for offset := range text {
		if codePoint == 0 {
			return offset, true
		}
		codePoint--
	}
	return len(text), codePoint == 0
}

// ToLF spells every line ending as "\n".
func ToLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Ending returns the line ending that most lines of text have, and "\n" if there is none.
func Ending(text string) string {
	crlf := strings.Count(text, "\r\n")
	lf, cr := strings.Count(text, "\n")-crlf, strings.Count(text, "\r")-crlf
	switch {
	case crlf > lf && crlf >= cr:
		return "\r\n"
	case cr > lf && cr > crlf:
		return "\r"
	}
	return "\n"
}
