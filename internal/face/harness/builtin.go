package harness

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// maxContextLines bounds the search for a pair: darn's own already failed, and a longer one rarely helps.
const maxContextLines = 12

// maxLineRest is the most of a line that is worth quoting on either side of a pair.
const maxLineRest = 120

// wholeLines extends a pair, whose old text stands in text once, to the ends of its lines.
// The shortest pair may be a single digit, which another edit of the same turn soon makes
// ambiguous. The first indent is left out: it is what models miscopy.
func wholeLines(text string, p edit.Pair) edit.Pair {
	before, after, _ := strings.Cut(text, p.Old)
	head := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
	tail, _, _ := strings.Cut(after, "\n")
	if len(head) > maxLineRest {
		head = ""
	}
	if tail = strings.TrimRight(tail, " \t"); len(tail) > maxLineRest || strings.HasSuffix(p.Old, "\n") {
		tail = ""
	}
	return edit.Pair{Old: head + p.Old + tail, New: head + p.New + tail}
}

// A builtin models a harness's own editor on exact matches: the text that it
// would write, or false if it would find none or several.
type builtin func(text string, p edit.Pair) (string, bool)

// claudeEdit models Edit on the file at path, whose text it sees with "\n".
func claudeEdit(path string) builtin {
	markdown := slices.Contains([]string{".md", ".mdx"}, strings.ToLower(filepath.Ext(path)))
	return func(text string, p edit.Pair) (string, bool) {
		if !unique(text, p.Old) {
			return "", false
		}
		if !markdown {
			lines := strings.Split(p.New, "\n")
			for i := range lines {
				lines[i] = strings.TrimRightFunc(lines[i], unicode.IsSpace)
			}
			p.New = strings.Join(lines, "\n")
		}
		if p.New == "" && !strings.HasSuffix(p.Old, "\n") && strings.Contains(text, p.Old+"\n") {
			p.Old += "\n"
		}
		return strings.Replace(text, p.Old, p.New, 1), true
	}
}

// always is the guesses of an editor that pastes the new text over whatever resembles the old.
func always(string, string) bool { return true }

// sameWords is the guesses of an editor that forgives some spacing and punctuation, and refuses several exact matches.
func sameWords(text, old string) bool {
	words := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, norm.NFKC.String(text))
	}
	return !strings.Contains(text, old) && strings.Contains(words(text), words(old))
}

// encodingDamage is the damage of an editor that takes every file for UTF-8.
func encodingDamage(file *textfile.File) string {
	if file.Encoding != textfile.UTF8 {
		return "damage the text that is not UTF-8"
	}
	return ""
}

// fit returns a pair with which the builtin makes the change that p, taken
// literally, makes in text. It tries p, and then the bare difference with the
// least context on either side.
func (b builtin) fit(text string, p edit.Pair) (edit.Pair, bool) {
	want := strings.Replace(text, p.Old, p.New, 1)
	if got, ok := b(text, p); ok && got == want {
		return p, true
	}
	core := difference(text, want)
	starts, ends := []int{core.Start}, []int{core.End}
	for range maxContextLines {
		start, end := starts[len(starts)-1], ends[len(ends)-1]
		if start > 0 {
			starts = append(starts, strings.LastIndexByte(text[:start-1], '\n')+1)
		}
		if end < len(text) {
			line, _, _ := strings.Cut(text[end+1:], "\n")
			ends = append(ends, end+1+len(line))
		}
	}
	for context := range len(starts) + len(ends) {
		for i := max(0, context+1-len(ends)); i <= context && i < len(starts); i++ {
			start, end := starts[i], ends[context-i]
			try := edit.Pair{Old: text[start:end], New: text[start:core.Start] + core.Text + text[core.End:end]}
			if got, ok := b(text, try); ok && got == want {
				return try, true
			}
		}
	}
	return p, false
}

// difference returns the shortest splice of whole characters that turns a into b.
func difference(a, b string) edit.Splice {
	start, tail := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start > 0 && start < len(a) && !utf8.RuneStart(a[start]) {
		start--
	}
	for start+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return edit.Splice{Start: start, End: len(a) - tail, Text: b[start : len(b)-tail]}
}

// unique reports whether old stands in text once, counting matches that overlap.
func unique(text, old string) bool {
	first := strings.Index(text, old)
	return old != "" && first >= 0 && first == strings.LastIndex(text, old)
}
