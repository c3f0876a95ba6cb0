package review

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/gate"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// A step is a configured gate or derived file, with the files of the plan that it covers.
type step struct {
	policy.Step
	each bool
	// file is the absolute path of a derived file.
	file   string
	covers map[string]bool // by absolute path
}

// findSteps notes the derived files and gates that cover the files with these names.
func (s *Review) findSteps(touched [][]string) {
	covered := func(by policy.Step) map[string]bool {
		covers := map[string]bool{}
		for _, names := range touched {
			if slices.ContainsFunc(names, func(name string) bool { return s.Rules.Covers(by, name) }) {
				covers[names[0]] = true
			}
		}
		return covers
	}
	for _, d := range s.Rules.Derived() {
		// An undo brings the derived file's earlier content with it.
		restored := slices.ContainsFunc(s.plan.Changes, func(c tree.Change) bool { return c.Derived && c.Changed() && d.Is(c.Abs) })
		if covers := covered(d.Step); len(covers) > 0 && !restored {
			s.derived = append(s.derived, step{Step: d.Step, file: d.Path(), covers: covers})
			touched = append(touched, []string{d.Path()})
		}
	}
	for _, g := range s.Rules.Gates() {
		if covers := covered(g.Step); len(covers) > 0 {
			s.gates = append(s.gates, step{Step: g.Step, each: g.Each, covers: covers})
			s.Gates = append(s.Gates, GateResult{Name: g.Name, Status: GatePending})
		}
	}
}

// Untrusted refuses a write whose gate or derived file may not run: to write
// without it would be to skip a check in silence.
func (s *Review) Untrusted() error {
	var errs []error
	for _, step := range slices.Concat(s.derived, s.gates) {
		if !step.Source.Trusted && step.StartsCommand() {
			r := edit.Refuse(edit.Untrusted, "the change sets off %q, which starts a command, and this content of the file is not trusted", step.Name)
			r.Path, r.Gate, r.Next = s.Rules.Name(step.Source), step.Name, "Ask the user to run `darn trust` at a terminal."
			if dir := step.Source.Dir(); dir != s.Main() {
				r.Next = "Ask the user to run `darn trust --root " + dir + "` at a terminal."
			}
			errs = append(errs, r)
		}
	}
	return errors.Join(errs...)
}

// A phase picks the image that is on disk while a step runs.
type phase func(tree.Change) tree.Image

func beforeWrite(c tree.Change) tree.Image { return c.Before }
func afterWrite(c tree.Change) tree.Image  { return c.After }

// changesOf returns the changes that the step covers.
func (s *Review) changesOf(st step) []tree.Change {
	return slices.DeleteFunc(slices.Clone(s.plan.Changes), func(c tree.Change) bool { return !st.covers[c.Abs] })
}

// run runs the step's command on the covered files that exist in the phase.
func (s *Review) run(ctx context.Context, st step, image phase) (gate.Outcome, error) {
	var files []string
	for _, c := range s.changesOf(st) {
		if !image(c).Exists() {
			continue
		}
		name, err := filepath.Rel(st.Source.Dir(), c.Abs)
		if err != nil || !filepath.IsLocal(name) {
			name = c.Abs
		}
		files = append(files, name)
	}
	return gate.Command{Argv: st.Run, Dir: st.Source.Dir(), Each: st.each, Timeout: st.Timeout.Duration}.Run(ctx, files)
}

// DerivedFiles returns the absolute paths of the files that [Review.Derive] rewrites.
func (s *Review) DerivedFiles() (paths []string) {
	for _, d := range s.derived {
		paths = append(paths, d.file)
	}
	return paths
}

// Derive runs the commands of the derived files, once the plan is written.
func (s *Review) Derive(ctx context.Context) error {
	for _, d := range s.derived {
		outcome, err := s.run(ctx, d, afterWrite)
		if err != nil {
			return s.unavailable(ctx, d, outcome, err)
		}
		if outcome.Exit != 0 {
			r := edit.Refuse(edit.GateFailed, "the command that refreshes it ended with exit status %d%s", outcome.Exit, s.lastWords(outcome))
			r.Path, r.Gate, r.Next = s.Rel(d.file), d.Name, "Correct the change and send it again."
			return r
		}
	}
	return nil
}

// unavailable reports a step that gave no verdict.
func (s *Review) unavailable(ctx context.Context, st step, outcome gate.Outcome, err error) *edit.Refusal {
	if ctx.Err() != nil {
		return edit.Refuse(edit.Canceled, "gave up while %q was running", st.Name)
	}
	r := edit.Refuse(edit.GateUnavailable, "%q could not run: %s%s", st.Name, s.redact("", refuse.Gravest(err).Message), s.lastWords(outcome))
	r.Gate, r.Next = st.Name, "Ask the user to look at it in "+s.Rules.Name(st.Source)+"."
	return r
}

// lastWords returns the last line of a command's output, to end a message with.
func (s *Review) lastWords(outcome gate.Outcome) string {
	output := strings.TrimSpace(outcome.Output)
	if output == "" {
		return ""
	}
	return ": " + clipMessage(s.redact("", output[strings.LastIndexByte(output, '\n')+1:]))
}
