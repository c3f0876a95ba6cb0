// Package pattern turns a literal text or a regular expression, and its replacement, into splices.
package pattern

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// A Pattern is something to look for, with what takes its place. It sees every line ending as "\n".
type Pattern struct {
	literal, replacement string
	re                   *regexp.Regexp
}

// Compile prepares a pattern. In a regular expression, ^ and $ match at every line.
// Unless forced, it refuses a replacement that names a group as sed does.
func Compile(pattern, replacement string, regex, force bool) (*Pattern, error) {
	p := &Pattern{literal: textfile.ToLF(pattern), replacement: textfile.ToLF(replacement)}
	if pattern == "" {
		return nil, edit.Refuse(edit.Malformed, "the pattern is empty")
	}
	if !regex {
		return p, nil
	}
	if _, err := regexp.Compile(pattern); err != nil {
		r := edit.Refuse(edit.Malformed, "the pattern: %.300s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		r.Next = "The syntax is RE2's, which has no lookaround and no backreferences."
		return nil, r
	}
	p.re = regexp.MustCompile("(?m)" + p.literal)
	return p, p.checkGroups(force)
}

var reference = regexp.MustCompile(`\$\$|\$\{(\w+)\}|\$(\d+|\w+)|\\\\|\\([1-9])`)

// checkGroups refuses what the library would silently replace by nothing, and has $1x mean ${1}x.
func (p *Pattern) checkGroups(force bool) (err error) {
	p.replacement = reference.ReplaceAllStringFunc(p.replacement, func(ref string) string {
		m := reference.FindStringSubmatch(ref)
		name := m[1] + m[2]
		number, notNumber := strconv.Atoi(name + m[3])
		isGroup := notNumber == nil && number <= p.re.NumSubexp() || name != "" && slices.Contains(p.re.SubexpNames(), name)
		switch {
		case m[3] != "" && isGroup && !force:
			err = edit.Refuse(edit.Malformed, "the replacement has %s: write $%s for that group, or use force to write it as it is", ref, m[3])
		case name == "":
		case !isGroup:
			err = edit.Refuse(edit.Malformed, "the replacement has %.40s, and the pattern has no such group; write $$ for a dollar sign", ref)
		case notNumber == nil:
			return "${" + strconv.Itoa(number) + "}"
		}
		return ref
	})
	return err
}

// Splices returns one splice for each match in text, and refuses if there are more than limit.
func (p *Pattern) Splices(text string, limit int) ([]edit.Splice, error) {
	lf := textfile.ToLF(text)
	var splices []edit.Splice
	if p.re == nil {
		for at := 0; len(splices) <= limit; {
			i := strings.Index(lf[at:], p.literal)
			if i < 0 {
				break
			}
			at += i + len(p.literal)
			splices = append(splices, edit.Splice{Start: at - len(p.literal), End: at, Text: p.replacement})
		}
	} else {
		var err error
		if splices, err = p.matches(lf, limit); err != nil {
			return nil, err
		}
	}
	if len(splices) > limit {
		return nil, tooMany()
	}
	if len(splices) > 0 && strings.Contains(text, "\r") {
		inOwnEndings(text, splices)
	}
	return splices, nil
}

func tooMany() error {
	r := edit.Refuse(edit.TooLarge, "the pattern has too many matches, or they grow too large, for one transaction")
	r.Next = "Narrow the pattern or the glob."
	return r
}

func (p *Pattern) matches(text string, limit int) (splices []edit.Splice, err error) {
	size := 0
	for _, m := range p.re.FindAllStringSubmatchIndex(text, limit+2) {
		startsLine, endsLine := m[0] == 0 || text[m[0]-1] == '\n', m[1] == len(text) || text[m[1]] == '\n'
		s := edit.Splice{Start: m[0], End: m[1], Text: string(p.re.ExpandString(nil, p.replacement, text, m))}
		switch size += len(s.Text); {
		case size > edit.MaxFileBytes:
			return nil, tooMany()
		case s.Start < s.End:
		case s.Text == "" || startsLine && s.Start == len(text): // no line starts after the final newline
			continue
		case !startsLine && !endsLine:
			r := edit.Refuse(edit.Malformed, "the pattern matches the empty text inside line %d, so the replacement would go between its characters", textfile.LineAt(text, s.Start))
			r.Next = "Make it match at least one character: + where it has *."
			return nil, r
		}
		splices = append(splices, s)
	}
	return splices, nil
}

// inOwnEndings restates splices of a text that was spelled with "\n" as splices of the text itself.
func inOwnEndings(text string, splices []edit.Splice) {
	var crlfs []int // where each is, once it is spelled "\n"
	for at := range len(text) - 1 {
		if text[at] == '\r' && text[at+1] == '\n' {
			crlfs = append(crlfs, at-len(crlfs))
		}
	}
	usual := textfile.Ending(text)
	for i, s := range splices {
		s.Start, s.End = s.Start+sort.SearchInts(crlfs, s.Start), s.End+sort.SearchInts(crlfs, s.End)
		ending := usual
		if strings.ContainsAny(text[s.Start:s.End], "\r\n") {
			ending = textfile.Ending(text[s.Start:s.End])
		}
		splices[i] = edit.Splice{Start: s.Start, End: s.End, Text: strings.ReplaceAll(s.Text, "\n", ending)}
	}
}
