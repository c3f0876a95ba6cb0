package mine

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/text/textfile"
)

// ran records a shell command, started in dir, and what it printed if it succeeded.
func (t *transcript) ran(command, dir string, output *string) {
	if output != nil && t.printed(command, dir, *output) || onlyReads(command) {
		return
	}
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n/'\"()<>|&;,=", r) })
	for _, word := range words {
		t.named[word] = true
	}
	for name, h := range t.files {
		if slices.Contains(words, path.Base(name)) {
			h.suspect(unknown)
		} else {
			h.suspect(commandRan)
		}
	}
}

// printed records the output of `cat FILE`, `sed -n A,Bp FILE` or `nl -ba FILE | sed -n A,Bp`,
// which is how Codex reads. It reports whether the command is one of them.
func (t *transcript) printed(command, dir, output string) bool {
	words := strings.Fields(strings.NewReplacer("'", "", `"`, "").Replace(command))
	var file, span string
	switch {
	case len(words) == 2 && words[0] == "cat":
		file, span = words[1], "1,$p"
	case len(words) == 4 && words[0] == "sed" && words[1] == "-n":
		file, span = words[3], words[2]
	case len(words) == 7 && words[0] == "nl" && words[1] == "-ba" && slices.Equal(words[3:6], []string{"|", "sed", "-n"}):
		file, span = words[2], words[6]
		_, output = withoutNumbers(output)
	}
	from, to, _ := strings.Cut(strings.TrimSuffix(span, "p"), ",")
	first, err := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if to == "$" {
		last, lastErr = math.MaxInt, nil
	}
	if err != nil || lastErr != nil || first < 1 || strings.ContainsAny(file, "*?$<>;|&") {
		return false
	}
	// A client clips long output, and says so inside it.
	if !strings.Contains(output, " truncated…") && !strings.Contains(output, "[... omitted ") {
		output = textfile.ToLF(output)
		t.file(dir, file).sawLines(first, output, textfile.CountLines(output) <= last-first)
	}
	return true
}

// withoutNumbers returns the number of the first line of a numbered listing, and its text.
func withoutNumbers(listing string) (first int, text string) {
	var out strings.Builder
	for line := range strings.Lines(listing) {
		line = strings.TrimLeft(line, " ")
		rest := strings.TrimLeft(line, "0123456789")
		n, err := strconv.Atoi(line[:len(line)-len(rest)])
		if err != nil {
			break
		}
		first = cmp.Or(first, n)
		for _, separator := range []string{"→", ": ", "\t"} {
			if after, ok := strings.CutPrefix(rest, separator); ok {
				rest = after
				break
			}
		}
		out.WriteString(rest)
	}
	return first, out.String()
}

// onlyReads reports whether every program of a command line is known to write no file.
func onlyReads(command string) bool {
	command = strings.NewReplacer("2>&1", "", "2>/dev/null", "", `\|`, "").Replace(command)
	if strings.ContainsAny(command, ">`") || strings.Contains(command, "$(") {
		return false
	}
	for _, part := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune("|&;\n", r) }) {
		words := append(strings.Fields(part), "", "")
		switch words[0] {
		case "", "cat", "cd", "diff", "echo", "file", "grep", "head", "hexdump", "ls", "nl", "od", "pwd", "rg", "stat", "tail", "wc", "xxd":
		case "sed":
			if words[1] != "-n" || slices.Contains(words, "-i") {
				return false
			}
		case "git":
			if !slices.Contains([]string{"blame", "diff", "grep", "log", "show", "status"}, words[1]) {
				return false
			}
		default:
			return false
		}
	}
	return true
}
