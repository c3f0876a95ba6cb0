package workspace

import "github.com/darn/darn/internal/road/policy"

// Rules are path rules kept by another program, such as the agent that darn serves.
// Their patterns are those of darn.toml. They can only restrict.
type Rules struct {
	// Name says in a refusal where the rules come from.
	Name string
	// Deny is neither read nor written, DenyWrite is only read, and Ask is written only with approval.
	Deny, DenyWrite, Ask []string
	// Hides, if set, denies further files by their absolute path.
	Hides func(abs string) bool
}

// WithRules adds the rules that load returns for the root. It runs for each verb,
// and while it fails nothing is read or written.
func WithRules(load func(root string) ([]Rules, error)) Option {
	return func(w *Workspace) {
		w.policyOptions.Borrow = func(root string) (borrowed []policy.Borrowed, err error) {
			all, err := load(root)
			for _, rules := range all {
				borrowed = append(borrowed, policy.Borrowed(rules))
			}
			return borrowed, err
		}
	}
}
