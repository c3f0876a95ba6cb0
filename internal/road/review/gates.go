package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/gate"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// A GateStatus says how a gate judged a change.
type GateStatus string

// The statuses of a gate.
const (
	GatePending     GateStatus = "pending"     // it has not run, as in a preview
	GatePassed      GateStatus = "passed"      // the change introduced no error
	GateFailed      GateStatus = "failed"      // the change introduced an error
	GateUnavailable GateStatus = "unavailable" // it gave no verdict
)

// A GateResult is one gate's verdict on a change. Each list holds at most twenty errors.
type GateResult struct {
	Name       string      `json:"name"`
	Status     GateStatus  `json:"status"`
	Introduced []GateError `json:"introduced,omitempty"`
	// Resolved are errors that the change removes, at the lines where they were.
	Resolved []GateError `json:"resolved,omitempty"`
	// Preexisting counts the errors that were there before the change and still are.
	Preexisting int `json:"preexisting,omitempty"`
}

// A GateError is one error that a gate reported. Path and Line are zero where it did not say.
type GateError struct {
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

const (
	// maxGateErrors is enough to act on; one mistake can cause thousands.
	maxGateErrors = 20
	// maxGateMessage fits any compiler's message, but not a quoted line of minified code.
	maxGateMessage = 500
)

// A gateRun is what a gate found before or after the write.
type gateRun struct {
	gate.Report
	outcome gate.Outcome
}

// Before runs the gates on the files as they are, to learn which errors are not the plan's.
func (s *Review) Before(ctx context.Context) (err error) {
	s.baselines = make([]gateRun, len(s.gates))
	for i, g := range s.gates {
		if s.baselines[i], err = s.probe(ctx, g, beforeWrite); err != nil {
			return s.conclude(i, GateUnavailable, s.unavailable(ctx, g, s.baselines[i].outcome, err))
		}
	}
	return nil
}

// After runs every gate, so that one answer names all that is wrong.
func (s *Review) After(ctx context.Context) error {
	if len(s.gates) == 0 {
		return nil
	}
	var errs []error
	changes := s.textChanges(s.plan.Changes)
	for i, g := range s.gates {
		was := s.baselines[i]
		now, err := s.probe(ctx, g, afterWrite)
		introduced, resolved := now.Since(was.Report, changes)
		switch {
		case err != nil:
		case isSyntaxGate(g):
			introduced, err = s.syntaxErrors(g, introduced, resolved)
		case len(was.Findings) > 0 && len(introduced) == 0 && now.outcome.Clipped:
			now.outcome, err = gate.Outcome{}, errors.New("it failed before the change too, with more output than can be compared")
		}
		if err != nil {
			return errors.Join(append(errs, s.conclude(i, GateUnavailable, s.unavailable(ctx, g, now.outcome, err)))...)
		}
		result := &s.Gates[i]
		result.Introduced, result.Resolved = s.shown(g, introduced), s.shown(g, resolved)
		result.Preexisting = max(0, len(now.Findings)-len(introduced))
		if len(introduced) == 0 {
			errs = append(errs, s.conclude(i, GatePassed, nil))
		} else {
			errs = append(errs, s.conclude(i, GateFailed, gateRefusals(result)))
		}
	}
	return errors.Join(errs...)
}

// conclude logs the status of the ith gate, and returns its refusal. The ledger has it with the write's own entry.
func (s *Review) conclude(i int, status GateStatus, refusal error) error {
	s.Gates[i].Status = status
	d := &Decision{Event: "gate", Paths: ChangedPaths(s.plan)}
	if refusal != nil {
		d = Refused("gate", refusal)
	}
	d.Decision, d.Gate = string(status), s.gates[i].Name
	d.Verb, d.Intent, d.Plan = s.About.Verb, s.About.Intent, s.About.Plan
	return errors.Join(refusal, s.Audit.Append(d))
}

func gateRefusals(result *GateResult) error {
	var errs []error
	for i, e := range result.Introduced {
		r := &edit.Refusal{Code: edit.GateFailed, Gate: result.Name, Path: e.Path, Line: e.Line}
		if r.Message = fmt.Sprintf("gate %s: %s", result.Name, e.Message); e.Line > 0 {
			r.Message = fmt.Sprintf("gate %s: line %d: %s", result.Name, e.Line, e.Message)
		}
		if i == 0 {
			r.Next = "Correct the change and send it again."
		}
		errs = append(errs, r)
	}
	return errors.Join(errs...)
}

// shown fits findings for a result: few, short, and with nothing of a denied file.
func (s *Review) shown(g step, findings []gate.Finding) []GateError {
	var files []string
	for _, c := range s.changesOf(g) {
		if !c.Derived {
			files = append(files, c.Path)
		}
	}
	var shown []GateError
	for _, f := range findings[:min(len(findings), maxGateErrors)] {
		f, about := f.Attribute(files), ""
		if f.Path != "" {
			about = s.Abs(f.Path)
		}
		shown = append(shown, GateError{f.Path, f.Line, clipMessage(s.redact(about, f.Message))})
	}
	return shown
}

func clipMessage(message string) string {
	if len(message) > maxGateMessage {
		message = message[:maxGateMessage] + "..."
	}
	return strings.ToValidUTF8(strings.ReplaceAll(message, "\n", " "), "")
}

func isSyntaxGate(g step) bool { return len(g.Run) == 0 && g.Name == policy.SyntaxGate }

// probe runs a gate on the files as they are in the phase.
func (s *Review) probe(ctx context.Context, g step, image phase) (run gateRun, err error) {
	switch {
	case len(g.Run) > 0:
		run.outcome, err = s.run(ctx, g, image)
		run.Report = run.outcome.Report(s.locator(g))
	case isSyntaxGate(g):
		for _, c := range s.changesOf(g) {
			if text := gateText(image(c), c.Encoding); text != "" {
				for _, p := range syntax.Problems(c.Path, text) {
					run.Findings = append(run.Findings, gate.Finding{Path: c.Path, Line: p.Line, Message: p.Message})
				}
			}
		}
	default:
		var paths []string
		for _, c := range s.changesOf(g) {
			paths = append(paths, c.Abs)
		}
		ctx, cancel := context.WithTimeout(ctx, g.Timeout.Duration)
		defer cancel()
		if run.Findings, err = s.ServerErrors(ctx, paths); err != nil && ctx.Err() != nil {
			err = fmt.Errorf("timed out after %s", g.Timeout)
		}
	}
	return run, err
}

// syntaxErrors decides what counts for the syntax gate. After one error a
// parser's further ones are guesses, which a repair may well change. So an error
// counts if the parse check is sure of it, or if it comes on top of all the old ones.
func (s *Review) syntaxErrors(g step, added, resolved []gate.Finding) ([]gate.Finding, error) {
	byPath, repaired := map[string][]gate.Finding{}, map[string]bool{}
	for _, f := range added {
		byPath[f.Path] = append(byPath[f.Path], f)
	}
	for _, f := range resolved {
		repaired[f.Path] = true
	}
	var introduced []gate.Finding
	for _, c := range s.textChanges(s.changesOf(g)) {
		switch v := syntax.Check(c.Path, c.Before, c.After); {
		case c.After == "":
		case v.Problem != nil:
			introduced = append(introduced, gate.Finding{Path: c.Path, Line: v.Problem.Line, Message: v.Problem.Message})
		case v.Skipped != "" && len(syntax.Problems(c.Path, c.Before)) == 0:
			return nil, fmt.Errorf("%s: %s", c.Path, v.Skipped)
		case !repaired[c.Path] && !repaired[c.From]:
			introduced = append(introduced, byPath[c.Path]...)
		}
	}
	return introduced, nil
}

// textChanges spells changes for [gate.Compare], in which a move is one change.
func (s *Review) textChanges(changes []tree.Change) []gate.Change {
	bases := map[string]tree.Image{}
	for _, c := range s.plan.Changes {
		bases[c.Path] = c.Before
	}
	var texts []gate.Change
	for _, c := range changes {
		if c.From != "" {
			c.Before = bases[c.From]
		}
		if c.After.Exists() {
			texts = append(texts, gate.Change{Path: c.Path, From: c.From, Before: gateText(c.Before, c.Encoding), After: gateText(c.After, c.Encoding)})
		}
	}
	return texts
}

// gateText returns the image's text, or "" if it is no text file.
func gateText(image tree.Image, encoding string) string {
	decoded, err := textfile.Decode(image.Data, encoding)
	if err != nil || image.Mode&fs.ModeSymlink != 0 {
		return ""
	}
	return decoded.Text
}

// locator returns the function that finds the file behind a name in a gate's
// output. A command that changed its folder gives only the end of a path.
func (s *Review) locator(g step) func(string) string {
	known, covered := map[string]string{}, s.changesOf(g)
	find := func(name string) string {
		abs := name
		if !filepath.IsAbs(name) {
			abs = filepath.Join(g.Source.Dir(), name)
		}
		if info, err := os.Stat(abs); err == nil && !info.IsDir() {
			if resolved, err := filepath.EvalSymlinks(abs); err == nil {
				return s.Rel(resolved)
			}
		}
		for _, c := range covered {
			if strings.HasSuffix(c.Abs, string(filepath.Separator)+filepath.Clean(name)) {
				return c.Path
			}
		}
		return ""
	}
	return func(name string) string {
		if _, ok := known[name]; !ok {
			known[name] = find(name)
		}
		return known[name]
	}
}
