package harness

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
)

// shellCommand spells argv for the shell that runs a hook. Only the program can need quotes.
func shellCommand(argv []string) string {
	program := filepath.ToSlash(argv[0])
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+:@", r)
	}
	switch {
	case !strings.ContainsFunc(program, special):
	case runtime.GOOS != "windows":
		program = "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	case argv[2] == "gemini":
		// Gemini CLI uses PowerShell, where a quoted name alone is only a string.
		program = `& "` + program + `"`
	default:
		program = `"` + program + `"`
	}
	return program + " " + strings.Join(argv[1:], " ")
}

// shellWords splits a command line at unquoted spaces. It undoes shellCommand, and expands nothing.
func shellWords(command string) []string {
	var (
		words   []string
		word    []rune
		quote   rune
		escaped bool
	)
	for _, r := range strings.TrimPrefix(command, "& ") + " " {
		switch {
		case escaped:
			word, escaped = append(word, r), false
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word = append(word, r)
		case r == '\'' || r == '"':
			quote = r
		case r == '\\':
			escaped = true
		case r != ' ':
			word = append(word, r)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	return words
}
