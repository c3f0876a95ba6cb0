package mine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/eval"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
)

// The labels come from the transcript and these rules, never from the ladder that they will judge.
const (
	// resembles is the share of a text's words that another must hold to be taken for it.
	resembles = 0.5
	// redoes is the share, higher since code repeats its words, for an edit that makes another change.
	redoes = 0.75
	// distinctiveWords is the least that a new text needs, to be in a file by no accident.
	distinctiveWords = 4
)

// label turns the failure into a case on the rebuilt file.
func (f *failure) label(file string) corpus.Case {
	c := corpus.Case{Path: f.path, File: file, Old: f.old, New: f.new, ReplaceAll: f.all, Model: f.model, Error: "not_found"}
	if strings.Contains(file, f.old) {
		c.Label, c.Error = corpus.Ambiguous, "ambiguous"
		return c
	}
	c.StaleLines = f.staleLines(file)
	retry, retried := f.retry(file)
	c.SameChange = retried && eval.SameChange(f.old, f.new, retry.old, retry.new)
	switch {
	case !c.SameChange && f.alreadyApplied(file):
		c.Label = corpus.AlreadyApplied
	case retried:
		at := retry.locate(file)
		c.Label, c.RetryOld, c.RetryNew, c.TargetLines = corpus.Retry, retry.old, retry.new, lineRange(file, at, at+len(retry.old))
		c.Expected, _ = retry.apply(file)
	case closestShare(file, f.old) < resembles:
		c.Label = corpus.Absent
	default:
		c.Label = corpus.Unknown
	}
	return c
}

// retry returns the later change that redid the failed one: the first to make the
// same change in like text, or else the first to work on nearly the same text.
func (f *failure) retry(file string) (change, bool) {
	var near []change
	for _, c := range f.since[:min(len(f.since), retryWindow)] {
		if c.old == "" || c.locate(file) < 0 {
			continue
		}
		likeness := max(share(f.old, c.old), share(c.old, f.old))
		if likeness >= resembles && eval.SameChange(f.old, f.new, c.old, c.new) {
			return c, true
		} else if likeness >= redoes {
			near = append(near, c)
		}
	}
	if len(near) == 0 {
		return change{}, false
	}
	return near[0], true
}

// alreadyApplied reports whether this edit made one of the file's versions, and
// still stands; or else whether its new text is in the file by no accident.
func (f *failure) alreadyApplied(file string) bool {
	if !strings.Contains(file, f.new) {
		return false
	}
	for i, before := range f.earlier {
		if after, ok := f.apply(before); ok && (after == file || f.new != "" && slices.Contains(f.earlier[i:], after)) {
			return true
		}
	}
	return len(words(f.new)) >= distinctiveWords && !strings.Contains(f.old, f.new)
}

// staleLines returns the lines of file that took the place of the old text, if an earlier version held it once.
func (f *failure) staleLines(file string) corpus.Lines {
	for _, before := range slices.Backward(append(slices.Clip(f.earlier), f.past.text)) {
		if strings.Count(before, f.old) != 1 {
			continue
		}
		at := strings.Index(before, f.old)
		start, end := at, at+len(f.old)
		for _, e := range linediff.Diff(before, file) {
			if e.End <= at {
				start += len(e.Text) - (e.End - e.Start)
			} else if e.Start < at {
				start -= at - e.Start
			}
			if e.Start < at+len(f.old) {
				end += len(e.Text) - (min(e.End, at+len(f.old)) - e.Start)
			}
		}
		return lineRange(file, start, end)
	}
	return corpus.Lines{}
}

func lineRange(text string, start, end int) corpus.Lines {
	return corpus.Lines{textfile.LineAt(text, start), textfile.LineAt(text, max(start, end-1))}
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// share returns the part of block's words that text holds too.
func share(block, text string) float64 { return bestWindow(words(text), words(block), len(text)) }

// closestShare returns the greatest part of block's words that stand close together in text.
func closestShare(text, block string) float64 {
	wanted := words(block)
	return bestWindow(words(text), wanted, 2*len(wanted))
}

// bestWindow returns the greatest part of wanted that any width words in a row hold. With none wanted, that is all.
func bestWindow(have, wanted []string, width int) float64 {
	if len(wanted) == 0 {
		return 1
	}
	missing := map[string]int{}
	for _, word := range wanted {
		missing[word]++
	}
	held, best := 0, 0
	for i, word := range have {
		if i >= width {
			if missing[have[i-width]]++; missing[have[i-width]] > 0 {
				held--
			}
		}
		if missing[word]--; missing[word] >= 0 {
			held++
		}
		best = max(best, held)
	}
	return float64(best) / float64(len(wanted))
}
