package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/darn/darn/edit"
)

const (
	// maxCandidates and maxCandidateLines keep a refusal short: a symbol's head tells which it is.
	maxCandidates     = 5
	maxCandidateLines = 4
	// maxListed is how many names the message of a refusal spells out.
	maxListed = 20
	// minLikeness is how alike a name must be to be offered for a misspelt one.
	minLikeness = 0.6
)

// Select returns the symbol of text that each name means. The error joins a
// refusal for each name that has none, or several; candidates hold their text.
func Select(path, text string, names []string) ([]Symbol, error) {
	symbols, err := Outline(path, text)
	if err != nil {
		return nil, err
	}
	var found []Symbol
	var refusals []error
	for _, given := range names {
		for _, name := range namesIn(given, symbols) {
			s, err := Lookup(symbols, name, text)
			found, refusals = append(found, s), append(refusals, err)
		}
	}
	return found, errors.Join(refusals...)
}

// namesIn splits a list of names at its commas, unless one of them is part of a symbol's name.
func namesIn(given string, symbols []Symbol) []string {
	hasComma := func(s Symbol) bool { return strings.Contains(s.Label, ",") && strings.Contains(given, s.Label) }
	if names := strings.Split(given, ","); len(names) > 1 && !slices.ContainsFunc(symbols, hasComma) {
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
		return names
	}
	return []string{given}
}

// Lookup returns the one symbol that name means: the one with that qualified
// name, or else the one whose name ends so. "name#2" is the second of several.
// The error is an [*edit.Refusal]: not_found, or ambiguous with the
// candidates, which quote the text that the symbols are from.
func Lookup(symbols []Symbol, name, text string) (Symbol, error) {
	found := matching(symbols, name)
	if i := strings.LastIndexByte(name, '#'); len(found) == 0 && i > 0 {
		all := matching(symbols, name[:i])
		if n, err := strconv.Atoi(name[i+1:]); err == nil && 1 <= n && n <= len(all) {
			return all[n-1], nil
		}
	}
	switch len(found) {
	case 0:
		return Symbol{}, notFound(symbols, name, text)
	case 1:
		return found[0], nil
	}
	return Symbol{}, ambiguous(found, name, text)
}

func matching(symbols []Symbol, name string) []Symbol {
	for _, name := range [...]string{name, plainName(name)} {
		var whole, ending []Symbol
		for _, s := range symbols {
			// The dot of a heading or a key, as in "Node.js", does not qualify.
			cuts := len(name) < len(s.Label) && (s.Kind == "heading" || s.Kind == "key")
			if s.Name == name {
				whole = append(whole, s)
			} else if rest, ok := strings.CutSuffix(s.Name, name); ok && !cuts && strings.HasSuffix(rest, ".") {
				ending = append(ending, s)
			}
		}
		if len(whole) == 0 {
			whole = ending
		}
		if len(whole) > 0 {
			return definitions(whole)
		}
	}
	return nil
}

// plainName respells "(*T).M", "T::m", "T#m", "m()" and "## Title" as an outline does.
func plainName(name string) string {
	if rest := strings.TrimLeft(name, "#"); strings.HasPrefix(rest, " ") {
		return strings.TrimSpace(rest)
	}
	return strings.NewReplacer("(*", "", "(", "", ")", "", "::", ".", "#", ".").Replace(strings.TrimSpace(name))
}

// definitions drops each prototype or signature whose definition is among the
// symbols, and the fields if anything else is.
func definitions(symbols []Symbol) []Symbol {
	if slices.ContainsFunc(symbols, func(s Symbol) bool { return s.Kind != "field" }) {
		symbols = slices.DeleteFunc(symbols, func(s Symbol) bool { return s.Kind == "field" })
	}
	defined := map[string]bool{}
	for _, s := range symbols {
		defined[s.Name] = defined[s.Name] || s.Kind != "declaration"
	}
	return slices.DeleteFunc(symbols, func(s Symbol) bool { return s.Kind == "declaration" && defined[s.Name] })
}

func ambiguous(found []Symbol, name, text string) error {
	total, seen := map[string]int{}, map[string]int{}
	for _, s := range found {
		total[s.Name]++
	}
	r := edit.Refuse(edit.Ambiguous, "%d symbols are named %.200q", len(found), name)
	var names []string
	for i, s := range found[:min(len(found), maxListed)] {
		if seen[s.Name]++; total[s.Name] > 1 {
			s.Name += "#" + strconv.Itoa(seen[s.Name])
		}
		if names = append(names, s.Name); i < maxCandidates {
			r.Candidates = append(r.Candidates, candidate(s, text))
		}
	}
	if len(found) > maxListed {
		names = append(names, "...")
	}
	r.Next = "Name one of: " + strings.Join(names, ", ")
	return r
}

func notFound(symbols []Symbol, name, text string) error {
	r := edit.Refuse(edit.NotFound, "no symbol is named %.200q", name)
	r.Next = "The file's outline lists its symbols."
	own := func(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]) }
	wanted := own(clip(plainName(name)))
	likeness := map[string]float64{}
	var alike []Symbol
	for _, s := range symbols {
		label := own(s.Label)
		if _, known := likeness[label]; !known && len(label) <= 2*len(wanted) && len(wanted) <= 2*len(label) {
			likeness[label] = levenshtein.Similarity(wanted, label, nil)
		}
		if likeness[label] >= minLikeness {
			alike = append(alike, s)
		}
	}
	slices.SortStableFunc(alike, func(a, b Symbol) int { return int(1000 * (likeness[own(b.Label)] - likeness[own(a.Label)])) })
	for _, s := range alike[:min(len(alike), maxCandidates)] {
		r.Candidates = append(r.Candidates, candidate(s, text))
	}
	if len(alike) > 0 {
		r.Next = fmt.Sprintf("The closest name is %q. %s", alike[0].Name, r.Next)
	}
	return r
}

// candidate shows the first lines of a symbol, from the one that names it.
func candidate(s Symbol, text string) edit.Candidate {
	c := edit.Candidate{StartLine: s.Line, EndLine: s.EndLine, Symbol: s.Name}
	rest := text[strings.LastIndexAny(text[:s.at], "\r\n")+1:]
	var lines []string
	count := s.EndLine - s.Line + 1
	c.Clipped = count > maxCandidateLines
	for range min(count, maxCandidateLines) {
		end := strings.IndexAny(rest, "\r\n")
		if end < 0 {
			end = len(rest)
		}
		if end > maxWords {
			lines, c.Clipped = append(lines, strings.ToValidUTF8(rest[:maxWords], "")), true
			break
		}
		lines, rest = append(lines, rest[:end]), strings.TrimPrefix(strings.TrimPrefix(rest[end:], "\r"), "\n")
	}
	c.Text = strings.Join(lines, "\n")
	return c
}

// Around returns the name of the innermost symbol that holds the lines first
// to last. If none does, it names the first symbol that holds some of them.
func Around(symbols []Symbol, first, last int) string {
	var holder *Symbol
	touched := ""
	for i, s := range symbols {
		switch {
		case s.StartLine <= first && last <= s.EndLine:
			// A line that several symbols share belongs to the outermost of them.
			if holder == nil || s.StartLine > holder.StartLine || s.EndLine < holder.EndLine {
				holder = &symbols[i]
			}
		case touched == "" && s.StartLine <= last && first <= s.EndLine:
			touched = s.Name
		}
	}
	if holder != nil {
		return holder.Name
	}
	return touched
}
