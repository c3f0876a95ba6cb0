package workspace

import (
	"errors"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/review"
	"github.com/darn/darn/internal/road/tree"
)

type policyState struct {
	policyOptions policy.Options
	latestPolicy  atomic.Pointer[policy.Policy]
	approver      Approver
	audit         review.Audit
	// now is the clock by which tokens expire.
	now func() time.Time
}

// WithConfig reads one more configuration file. It counts as the user's own: it needs no trust.
func WithConfig(file string) Option { return func(w *Workspace) { w.policyOptions.Config = file } }

// WithoutConfig reads neither the user's configuration nor the repository's darn.toml.
func WithoutConfig() Option { return func(w *Workspace) { w.policyOptions.NoFiles = true } }

// WithReadOnly denies every write.
func WithReadOnly() Option { return func(w *Workspace) { w.policyOptions.ReadOnly = true } }

// WithAllowWrite denies every write but to the paths that match one of the
// globs, which start at the root. It lifts no other rule.
func WithAllowWrite(globs ...string) Option {
	return func(w *Workspace) { w.policyOptions.AllowWrite = append(w.policyOptions.AllowWrite, globs...) }
}

// WithAuditLog appends each decision to file as a line of JSON. A write that cannot be logged is not made.
func WithAuditLog(file string) Option { return func(w *Workspace) { w.policyOptions.AuditLog = file } }

// WithApprover says how to ask a person. Without one, a write that needs
// approval is refused with [edit.ApprovalUnavailable].
func WithApprover(a Approver) Option { return func(w *Workspace) { w.approver = a } }

// loadPolicy runs at the end of Open, when the options are set and the roots are known.
func (w *Workspace) loadPolicy() (err error) {
	w.now, w.policyOptions.Roots = time.Now, w.tree.Roots
	for _, path := range []*string{&w.policyOptions.Config, &w.policyOptions.AuditLog} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	for _, glob := range w.policyOptions.AllowWrite {
		if _, err := policy.ParseGlob(glob); err != nil {
			return edit.Refuse(edit.Malformed, "--allow-write: %v", err)
		}
	}
	w.audit = review.Audit{Path: w.policyOptions.AuditLog, Root: w.root}
	return errors.Join(err, w.audit.Append(nil))
}

// reloadPolicy reads the configuration afresh, as each verb does: a server that
// runs for days obeys a rule from the moment that it is saved.
func (w *Workspace) reloadPolicy() *policy.Policy {
	p := policy.Load(w.policyOptions)
	w.latestPolicy.Store(p)
	return p
}

// policy returns the configuration as the latest verb read it.
func (w *Workspace) policy() *policy.Policy {
	if p := w.latestPolicy.Load(); p != nil {
		return p
	}
	return w.reloadPolicy()
}

// guard says whether an absolute path may be shown, or written. It logs nothing.
func (w *Workspace) guard(abs string, access tree.Access) error {
	return review.Allows(w.policy(), abs, access)
}
