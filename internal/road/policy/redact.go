package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Withheld stands in for a message that would show something of a denied file.
const Withheld = "(withheld: the message concerns a denied file)"

const (
	// minSecret is the shortest text worth looking for: shorter ones stand in any message by chance.
	minSecret = 6
	// maxSecret is how much of a long line is looked for, since a message may quote only its start.
	maxSecret = 40
	// maxSecretBytes bounds what is read of the denied files. The smallest go
	// first, since keys and tokens are small and data sets are not.
	maxSecretBytes = 8 << 20
)

// Redactor returns a function that replaces a message with [Withheld] if it is
// about a denied file, names one, or quotes a line or a value from one. abs is
// the file that the message is about, if that is known.
func (p *Policy) Redactor() func(abs, message string) string {
	secrets := sync.OnceValue(p.secrets)
	return func(abs, message string) string {
		if abs != "" && (p.Check(abs, false) != nil || p.Check(realPath(abs), false) != nil) {
			return Withheld
		}
		if slices.ContainsFunc(strings.Fields(message), p.citesDenied) || slices.ContainsFunc(secrets(), func(secret string) bool {
			return message == secret || (len(secret) >= minSecret && strings.Contains(message, secret))
		}) {
			return Withheld
		}
		return message
	}
}

// citesDenied reports whether a word is the "path:" of a denied file.
func (p *Policy) citesDenied(word string) bool {
	name, _, cites := strings.Cut(word, ":")
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.opts.Roots[0], name)
	}
	if !cites || p.Check(name, false) == nil {
		return false
	}
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// secrets returns the lines and values of the denied files.
func (p *Policy) secrets() []string {
	if !slices.ContainsFunc(p.Sources, func(s *Source) bool { return len(s.Rules.Deny) > 0 }) {
		return nil
	}
	denied := slices.DeleteFunc(slices.Clone(p.ruled()), func(f ruledFile) bool { return p.Check(f.path, false) == nil })
	slices.SortFunc(denied, func(a, b ruledFile) int { return int(a.info.Size() - b.info.Size()) })
	var secrets []string
	var read int64
	for _, f := range denied {
		if read += f.info.Size(); read > maxSecretBytes {
			break
		}
		data, _ := os.ReadFile(f.path) // what darn cannot read, its commands cannot quote
		for line := range strings.Lines(string(data)) {
			for _, text := range quotable(line) {
				secrets = append(secrets, text[:min(len(text), maxSecret)])
			}
		}
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}

// quotable returns the line, the value after its first "=" or ":", and each of
// its words that mixes letters and digits, as keys do.
func quotable(line string) []string {
	const quoting = " \t\r\n\"',;"
	texts := []string{strings.TrimSpace(line), strings.Trim(line[strings.IndexAny(line, "=:")+1:], quoting)}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(quoting+"=:@{}[]", r) }) {
		if strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsFunc(word, unicode.IsDigit) {
			texts = append(texts, word)
		}
	}
	return texts
}
