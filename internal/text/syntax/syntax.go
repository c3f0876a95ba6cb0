// Package syntax checks that a text parses, and lists the symbols it declares.
// A path only tells the language; it is never opened. Lines count from 1 and
// end at LF, CRLF or a lone CR. Nothing is kept between calls.
package syntax

import (
	"errors"
	"fmt"
)

// A Problem is a syntax error.
type Problem struct {
	Line    int
	Message string
}

// A Verdict is the outcome of the parse check of one change. The zero Verdict
// means that there is nothing to report.
type Verdict struct {
	// Problem is the first error that the change introduced.
	Problem *Problem
	// Skipped is a warning for the user: the language is one that darn checks,
	// but the check could not decide, for the reason given.
	Skipped string
}

// A checker is one test that a text must pass. Each of a language's checkers
// judges a change on its own, so one that has always failed on a file does not
// blind the others.
type checker struct {
	// limit is the size of the largest text that is given to parse.
	limit int
	// parse lists the errors of a prepared text. Its error says why it gave up.
	parse func(text string) ([]Problem, error)
	// worsens judges a change to a text that already had errors. It may be nil.
	worsens func(c change, was, now []Problem) Verdict
	// fallible says that parse faults some valid code.
	fallible bool
}

func (c checker) run(text string) ([]Problem, error) {
	if len(text) > c.limit {
		return nil, fmt.Errorf("the file is larger than %d MiB", c.limit>>20)
	}
	return c.parse(prepare(text))
}

// judge parses before only if after has errors, which is the rare case.
func (c checker) judge(before, after string) (Verdict, error) {
	now, err := c.run(after)
	if err != nil || len(now) == 0 {
		return Verdict{}, err
	}
	was, err := c.run(before)
	switch {
	case err != nil:
		return Verdict{}, err
	case len(was) == 0:
		return Verdict{Problem: &now[0]}, nil
	case c.worsens == nil:
		return Verdict{}, nil
	}
	return c.worsens(compare(prepare(before), prepare(after)), was, now), nil
}

// Check says whether changing before into after breaks the file's syntax:
// before parsed and after does not, or after has an error that is surely new.
func Check(path, before, after string) Verdict {
	lang := detect(path, after)
	if len(lang.checkers) == 0 || before == after {
		return Verdict{}
	}
	if c := compare(before, after); lang.name == "Go" && keepsGoWhole(c) || lang.skim != nil && lang.passesInExcerpt(c) {
		return Verdict{}
	}
	return lang.checkWhole(before, after)
}

func (l language) checkWhole(before, after string) Verdict {
	var open Verdict
	for _, c := range l.checkers {
		v, err := c.judge(before, after)
		switch {
		case v.Problem != nil:
			return v
		case err != nil:
			open.Skipped = fmt.Sprintf("the %s syntax was not checked in full: %v", l.name, err)
		case v.Skipped != "":
			open = v
		}
	}
	return open
}

// Breaks returns the first error that the change introduced, or nil.
func Breaks(path, before, after string) *Problem { return Check(path, before, after).Problem }

// Problems lists the syntax errors of text. It finds none in a text that this
// build cannot check, or that is beyond the limits.
func Problems(path, text string) []Problem {
	for _, c := range detect(path, text).checkers {
		if found, _ := c.run(text); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Flaw returns the first error of text that is surely one, and not a gap in a grammar, or nil.
func Flaw(path, text string) *Problem {
	if checkers := detect(path, text).checkers; len(checkers) > 0 && !checkers[0].fallible {
		if found, _ := checkers[0].run(text); len(found) > 0 {
			return &found[0]
		}
	}
	return nil
}

var errTooDeep = errors.New("the file is nested too deeply")

// exact returns the checker for a parser that makes no mistakes of its own. In
// a broken file, an error is new if the top-level paragraphs around the change
// parsed by themselves and no longer do: errors elsewhere cannot leak into that.
// The header, which has no line ending, makes a file of later paragraphs.
func exact(limit int, parse func(string) ([]Problem, error), header string) checker {
	worsens := func(c change, was, now []Problem) Verdict {
		start, tail := c.paragraphs()
		head := header
		if start == 0 {
			head = ""
		}
		if found, err := parse(head + c.before[start:len(c.before)-tail]); err != nil || len(found) > 0 {
			return Verdict{}
		}
		found, _ := parse(head + c.after[start:len(c.after)-tail])
		if len(found) == 0 || c.mayRepair(was[0], now[0]) {
			return Verdict{}
		}
		found[0].Line += lineAt(c.after, start) - 1
		return Verdict{Problem: &found[0]}
	}
	return checker{limit: limit, parse: parse, worsens: worsens}
}
