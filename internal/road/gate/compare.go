package gate

import (
	"regexp"
	"sort"
	"strings"
	"sync"

	"github.com/darn/darn/internal/text/linediff"
)

// A Finding is one error that a check reported. Path and Line are zero where
// the check did not say.
type Finding struct {
	Path         string
	Line, Column int
	Message      string
}

// A Change is what a transaction does to one file.
type Change struct {
	// Path is the file's name afterwards, and From its name before a move.
	Path, From    string
	Before, After string
}

// positions matches the parts of a message that differ between two reports of
// one error: line numbers, times of day, durations and addresses.
var positions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*\d+:|:\d+|\b(line|col|column|offset) \d+|\(\d+,\d+\)|\b\d+(\.\d+)?(ns|µs|ms|s)\b|\b0x[0-9a-f]+`)
})

// Compare returns the indexes of the findings in after that the changes
// introduced, and of those in before that they resolved.
//
// Two findings are the same error when file and message agree and they are on
// the same line, wherever the changes have pushed, rewritten or moved that line.
// Each finding pairs with at most one other, so a second copy of an old error is new.
func Compare(before, after []Finding, changes []Change) (introduced, resolved []int) {
	oldFiles, newFiles := map[string]*shift{}, map[string]*shift{}
	for _, c := range changes {
		s := &shift{Change: c}
		newFiles[c.Path] = s
		if c.From != "" {
			oldFiles[c.From] = s
		} else if oldFiles[c.Path] == nil {
			oldFiles[c.Path] = s
		}
	}
	olds, news := identify(before, oldFiles, oldSide), identify(after, newFiles, newSide)
	resolved, introduced = indexes(len(before)), indexes(len(after))
	for way := range len(identity{}) {
		waiting := map[key][]int{}
		for _, i := range resolved {
			waiting[olds[i][way]] = append(waiting[olds[i][way]], i)
		}
		var unpaired []int
		for _, i := range introduced {
			if k := news[i][way]; len(waiting[k]) > 0 {
				waiting[k] = waiting[k][1:]
			} else {
				unpaired = append(unpaired, i)
			}
		}
		introduced, resolved = unpaired, nil
		for _, rest := range waiting {
			resolved = append(resolved, rest...)
		}
		sort.Ints(resolved)
	}
	return introduced, resolved
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// A key is equal for two reports of one error.
type key struct {
	path, message string
	place         int
	source        string
}

// An identity holds the ways to recognise a finding, the surest first: by its
// place and exact words, by its place, by its line's text, by being at the end of the file.
type identity [4]key

// endOfFile is the place of an error such as an unclosed bracket, which is
// reported on the last line, whichever that is.
const endOfFile = 0

func identify(findings []Finding, files map[string]*shift, side int) []identity {
	all := make([]identity, len(findings))
	for i, f := range findings {
		k := key{path: f.Path, message: positions().ReplaceAllString(f.Message, "#"), place: f.Line}
		s := files[f.Path]
		inChange := s != nil && f.Line > 0
		if s != nil {
			k.path = s.Path
		}
		if inChange {
			k.place = s.place(side, f.Line)
		}
		exact, moved, last := k, k, k
		if inChange && s.text(side, f.Line) != "" {
			moved.place, moved.source = 0, s.text(side, f.Line)
		}
		if inChange && f.Line >= len(s.lines[side]) {
			last.place = endOfFile
		}
		exact.message = f.Message
		all[i] = identity{exact, k, moved, last}
	}
	return all
}

const oldSide, newSide = 0, 1

// A shift relates the lines of a file before and after a change. The diff is
// computed only if a finding is in the file.
type shift struct {
	Change
	lines [2][]string
	hunks []linediff.Hunk
}

// place names a line alike on both sides: an untouched line by its number
// after the change, a touched one by the negated number of its hunk.
func (s *shift) place(side, line int) int {
	if s.lines[oldSide] == nil {
		for i, text := range []string{s.Before, s.After} {
			s.lines[i] = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		}
		s.hunks = linediff.Hunks(s.Before, linediff.Diff(s.Before, s.After))
	}
	span := func(i, side int) (first, next int) {
		h := s.hunks[i]
		if side == oldSide {
			return h.OldLine, h.OldLine + h.Removed
		}
		return h.NewLine, h.NewLine + h.Added
	}
	passed := sort.Search(len(s.hunks), func(i int) bool { _, next := span(i, side); return next > line })
	if passed < len(s.hunks) {
		if first, _ := span(passed, side); first <= line {
			return -passed - 1
		}
	}
	if side == newSide || passed == 0 {
		return line
	}
	_, oldNext := span(passed-1, oldSide)
	_, newNext := span(passed-1, newSide)
	return line + newNext - oldNext
}

func (s *shift) text(side, line int) string {
	if line > len(s.lines[side]) {
		return ""
	}
	return strings.TrimSpace(s.lines[side][line-1])
}
