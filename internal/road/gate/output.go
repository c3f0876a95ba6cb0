package gate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxLine is how much of an output line is read: no message is longer, but a
// quoted line of minified code can be.
const maxLine = 2000

// grammar holds the shapes of compilers' and linters' output.
type grammar struct {
	// location is what follows a path: ":3:7:", "(3,7):", ": line 3:", `", line 3`.
	location *regexp.Regexp
	colour   *regexp.Regexp
	// tally is a count of errors, which changes when one is fixed.
	tally *regexp.Regexp
	// excerpt is source code quoted under a message.
	excerpt *regexp.Regexp
	alarm   *regexp.Regexp
	// line is a line number in a message that names no file.
	line *regexp.Regexp
}

var shapes = sync.OnceValue(func() grammar {
	return grammar{
		location: regexp.MustCompile(`(?::(\d+)(?::(\d+))?|\((\d+)(?:,(\d+))?\)|(?:"?,|:) line (\d+)())(?::|,| -|\s|$)`),
		colour:   regexp.MustCompile(`\x1b\[[0-9;]*[mK]`),
		tally:    regexp.MustCompile(`(?i)^\W*(found |total:? |.*(due to|generated) )?\d+ (\w+ )?(errors?|warnings?|problems?|issues?|failed|failures?|passed)\b`),
		excerpt:  regexp.MustCompile(`^(\s|\d+\s*\|)`),
		alarm:    regexp.MustCompile(`(?i)error|fail|fatal|panic`),
		line:     regexp.MustCompile(`^(\d+):|\bline (\d+)`),
	}
})

// A Report is what one run of a check found.
type Report struct {
	// Findings is empty if and only if the check passed.
	Findings []Finding
	// Context is the rest of the output, line by line.
	Context []Finding
}

// Since returns the findings that the changes introduced and those that they
// resolved, given the report from before them. The likeliest causes come first.
func (r Report) Since(baseline Report, changes []Change) (introduced, resolved []Finding) {
	added, gone := Compare(slices.Concat(baseline.Findings, baseline.Context), r.Findings, changes)
	var chatter []Finding
	for _, i := range added {
		if f := r.Findings[i]; f.Path != "" || shapes().alarm.MatchString(f.Message) {
			introduced = append(introduced, f)
		} else {
			chatter = append(chatter, f)
		}
	}
	for _, i := range gone {
		if i < len(baseline.Findings) {
			resolved = append(resolved, baseline.Findings[i])
		}
	}
	return append(introduced, chatter...), resolved
}

// Report reads the errors out of an outcome. locate turns a name in the output
// into the path of a file, or into "" if there is no such file.
//
// Where no line has a location, each line is a finding. Otherwise the lines
// without one are context, unless they announce an error themselves.
func (o Outcome) Report(locate func(name string) string) Report {
	if o.Exit == 0 {
		return Report{}
	}
	var located, alarms, context, plain []Finding
	var previous string // the last line that was not indented
	unexplained := 0    // how many findings at the end of located still lack their message
	for line := range strings.Lines(o.Output) {
		line = shapes().colour.ReplaceAllString(line[:min(len(line), maxLine)], "")
		text := strings.TrimSpace(line)
		if text == "" {
			continue
		}
		if f, ok := parseLocation(text, locate); ok {
			switch {
			case strings.HasPrefix(text, "-->"): // rustc and ruff put the message first
				f.Message = previous
				if n := len(alarms); n > 0 && alarms[n-1].Message == previous {
					alarms = alarms[:n-1]
				}
			case strings.HasPrefix(text, `File "`): // Python puts it last
				unexplained++
			}
			located = append(located, f)
			continue
		}
		if shapes().tally.MatchString(text) {
			continue
		}
		plain = append(plain, Finding{Message: text})
		if shapes().excerpt.MatchString(line) {
			context = append(context, Finding{Message: text})
			continue
		}
		if previous = text; unexplained == 0 && shapes().alarm.MatchString(text) {
			alarms = append(alarms, Finding{Message: text})
		} else {
			context = append(context, Finding{Message: text})
		}
		for ; unexplained > 0; unexplained-- {
			located[len(located)-unexplained].Message = text
		}
	}
	switch {
	case len(located) > 0:
		return Report{append(located, alarms...), context}
	case len(plain) > 0:
		return Report{Findings: plain}
	}
	// A bare count is all that there is to compare.
	summary := strings.Join(strings.Fields(o.Output[:min(len(o.Output), maxLine)]), " ")
	return Report{Findings: []Finding{{Message: cmp.Or(summary, fmt.Sprintf("exit status %d, with no output", o.Exit))}}}
}

// parseLocation finds the first "path:line" in text whose path is a file. A
// path may hold spaces, and may follow words such as "vet: ".
func parseLocation(text string, locate func(string) string) (Finding, bool) {
	// Tools put the location first or nearly so; looking further would cost a stat for every word.
	const maxPlaces, maxWords = 3, 8
	for _, m := range shapes().location.FindAllStringSubmatchIndex(text, maxPlaces) {
		name := text[:m[0]]
		for range maxWords {
			if path := locate(strings.TrimLeft(name, `"'`)); path != "" {
				f := Finding{Path: path, Message: cmp.Or(strings.TrimSpace(text[m[1]:]), strings.TrimSpace(text[:m[0]-len(name)]), "error")}
				for i := 2; i < len(m); i += 4 {
					if m[i] >= 0 {
						f.Line, _ = strconv.Atoi(text[m[i]:m[i+1]]) // zero where absent
						f.Column, _ = strconv.Atoi(text[max(m[i+2], 0):max(m[i+3], 0)])
					}
				}
				return f, true
			}
			var more bool
			if _, name, more = strings.Cut(name, " "); !more {
				break
			}
		}
	}
	return Finding{}, false
}

// Attribute gives a finding without a location the likeliest one: the changed
// file that its message names, or else the only changed file.
func (f Finding) Attribute(files []string) Finding {
	if f.Path != "" {
		return f
	}
	for _, file := range files {
		if len(file) > len(f.Path) && (len(files) == 1 || strings.Contains(f.Message, file)) {
			f.Path = file
		}
	}
	if m := shapes().line.FindStringSubmatch(f.Message); m != nil && f.Path != "" {
		f.Line, _ = strconv.Atoi(m[1] + m[2]) // zero where absurd
	}
	return f
}
