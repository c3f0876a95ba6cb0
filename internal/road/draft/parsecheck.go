package draft

import (
	"bytes"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// checkSyntax refuses a heal or an edit by reference, and warns of any other change, that breaks a file which parsed.
func (d *Draft) checkSyntax(e *entry) error {
	n := e.now
	var was []byte
	if n.home != nil {
		was = n.home.Data
	}
	if n.home == nil && !n.unvouched || n.mode == tree.LinkMode || bytes.Equal(was, n.data) {
		return nil
	}
	before, errBefore := textfile.Decode(was, n.encoding)
	after, errAfter := e.text("")
	if errBefore != nil || errAfter != nil {
		return nil //nolint:nilerr // what is not text has no syntax
	}
	if err := n.checkCells(before.Text, after); err != nil {
		return err
	}
	verdict := syntax.Check(e.path, before.Text, after.Text)
	problem := verdict.Problem
	switch {
	case verdict.Skipped != "" && n.unvouched:
		d.Warn("%s: %s", e.path, verdict.Skipped)
	case problem == nil:
	case !n.unvouched:
		d.Warn("%s no longer parses: line %d: %s", e.path, problem.Line, problem.Message)
	default:
		r := refuse.File(edit.BreaksSyntax, e.path, "file would no longer parse: line %d: %s", problem.Line, problem.Message)
		r.Line = problem.Line
		if step, nearest := n.blame(r); step >= 0 && n.steps[step].unquoted {
			r.Message = "the " + r.Message
		} else if r.Message = "the healed " + r.Message; step >= 0 {
			n.pointAtHeal(r, step, nearest, before.Text)
		}
		return refuse.Next(r, "Check that new_string is complete and balanced. If the file is meant not to parse, use force.")
	}
	return nil
}

// maxCandidateBytes is a long function. A refusal never echoes a whole file.
const maxCandidateBytes = 6000

// blame gives r the unvouched edit that lies closest to r.Line, and returns that and its step, or -1.
func (n *node) blame(r *edit.Refusal) (step int, nearest tree.Placed) {
	step, least := -1, 0
	for i, s := range n.steps {
		for _, p := range s.placed {
			if distance := max(p.StartLine-r.Line, r.Line-p.EndLine, 0); s.lacksQuote(p) && (step < 0 || distance < least) {
				nearest, step, least, r.Op, r.Edit = p, i, distance, s.op, p.Edit
			}
		}
	}
	return step, nearest
}

// pointAtHeal gives r the place in onDisk of a healed edit as a candidate, so that it can be quoted exactly without a read.
func (n *node) pointAtHeal(r *edit.Refusal, step int, nearest tree.Placed, onDisk string) {
	met := n.steps[0].met.Text
	for _, s := range n.steps[:step] {
		met, _ = edit.Apply(met, s.splices) // they have been applied before
	}
	met = n.steps[step].textBefore(r.Path, met, nearest.Edit-n.steps[step].edit)
	start, end := textfile.LineSpan(met, nearest.StartLine, nearest.EndLine)
	start, end = follow(start, end, linediff.Diff(met, onDisk))
	c := edit.Candidate{StartLine: textfile.LineAt(onDisk, start), EndLine: textfile.LineAt(onDisk, max(start, end-1))}
	if c.Clipped = end-start > maxCandidateBytes; c.Clipped {
		c.Text = textfile.ToLF(strings.ToValidUTF8(onDisk[start:start+maxCandidateBytes], ""))
	} else {
		c.Text = textfile.ToLF(onDisk[start:end])
	}
	r.Candidates = []edit.Candidate{c}
}

// lacksQuote says that no exact quote vouches for what the step placed.
func (s step) lacksQuote(p tree.Placed) bool {
	return (s.unquoted || p.Rung > edit.Exact) && !p.Forced && !p.AlreadyApplied
}

// follow returns where the bytes [start, end) are after the splices.
func follow(start, end int, splices []edit.Splice) (newStart, newEnd int) {
	newStart, newEnd = start, end
	for _, s := range splices {
		growth := len(s.Text) - (s.End - s.Start)
		switch {
		case s.End <= start:
			newStart, newEnd = newStart+growth, newEnd+growth
		case s.Start < end:
			newStart -= max(0, start-s.Start)
			newEnd += growth + max(0, s.End-end)
		}
	}
	return newStart, newEnd
}
