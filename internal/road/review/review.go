// Package review holds a plan against the policy: which of its files need a
// person's approval, and which derived files and gates it sets off. It runs
// those, and logs what was decided. It writes no file of the workspace.
package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/gate"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/tree"
)

// An Ask is a file that is written only with a person's approval.
type Ask struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A Setting is what a plan is reviewed under.
type Setting struct {
	tree.Roots
	Rules *policy.Policy
	// Named holds, by Path, further names by which a stored plan reached its files.
	Named map[string][]string
	Audit Audit
	// About has the verb, intent and plan for each line of the audit log.
	About Decision
	// ServerErrors asks the language servers for the errors in and around the files at the absolute paths.
	ServerErrors func(context.Context, []string) ([]gate.Finding, error)
}

// A Review is what the policy makes of one plan. Around the write of the plan
// go [Review.Before], and then [Review.Derive] and [Review.After].
type Review struct {
	Asks []Ask
	// Gates are brought up to date in place as they run.
	Gates []GateResult

	Setting
	plan           *tree.Plan
	derived, gates []step
	baselines      []gateRun
	redact         func(abs, message string) string
}

// Of reviews a plan. It starts nothing.
func Of(plan *tree.Plan, setting Setting) *Review {
	s := &Review{Setting: setting, plan: plan, redact: setting.Rules.Redactor()}
	var touched [][]string // the names of each file, the real one first
	for _, c := range plan.Changes {
		if !c.Changed() {
			continue
		}
		names := []string{c.Abs}
		for _, name := range slices.Concat(c.Named, s.Named[c.Path]) {
			names = append(names, s.Abs(name))
		}
		touched = append(touched, names)
		for _, name := range names {
			if reason := s.Rules.Asks(name); reason != "" {
				s.Asks = append(s.Asks, Ask{c.Path, reason})
				break
			}
		}
	}
	s.findSteps(touched)
	return s
}

// Digest names what a plan does to which content, and nothing else: not
// its intent, nor the edits that led to it.
func Digest(plan *tree.Plan) edit.Digest {
	var lines []string
	for _, c := range plan.Changes {
		if c.Changed() {
			lines = append(lines, fmt.Sprintf("%q %s %o %s %o\n", c.Path, c.Before.SHA256, c.Before.Mode, c.After.SHA256, c.After.Mode))
		}
	}
	slices.Sort(lines)
	return edit.Sum([]byte(strings.Join(lines, "")))
}

// ChangedPaths returns the paths that a plan changes.
func ChangedPaths(plan *tree.Plan) []string {
	var paths []string
	for _, c := range plan.Changes {
		if c.Changed() {
			paths = append(paths, c.Path)
		}
	}
	return paths
}
