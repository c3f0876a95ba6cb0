package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Withheld stands in for a message that would show something of a denied file.
const Withheld = "(withheld: the message concerns a denied file)"

const (
	// minSecret is the shortest text worth looking for: shorter ones stand in any message by chance.
	minSecret = 6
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
		if slices.ContainsFunc(secrets(), func(secret string) bool { return strings.Contains(message, secret) }) {
			return Withheld
		}
		return message
	}
}

// secrets returns the names, lines and values of the denied files.
func (p *Policy) secrets() []string {
	if !slices.ContainsFunc(p.Sources, func(s *Source) bool { return len(s.Rules.Deny) > 0 }) {
		return nil
	}
	denied := slices.DeleteFunc(slices.Clone(p.ruled()), func(f ruledFile) bool { return p.Check(f.path, false) == nil })
	slices.SortFunc(denied, func(a, b ruledFile) int { return int(a.info.Size() - b.info.Size()) })
	var secrets []string
	var read int64
	for _, f := range denied {
		secrets = append(secrets, filepath.FromSlash(p.Show(f.path))+":")
		if read += f.info.Size(); read > maxSecretBytes {
			continue
		}
		data, _ := os.ReadFile(f.path) // what darn cannot read, its commands cannot quote
		for line := range strings.Lines(string(data)) {
			value := line[strings.IndexAny(line, "=:")+1:]
			for _, text := range []string{strings.TrimSpace(line), strings.Trim(value, " \t\r\n\"',;")} {
				if len(text) >= minSecret {
					secrets = append(secrets, text)
				}
			}
		}
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}
