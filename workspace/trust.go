package workspace

import (
	"context"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/review"
)

// A PolicyResult is the policy in force. Every source applies, and the strictest wins.
type PolicyResult struct {
	Status  Status         `json:"status"`
	Sources []PolicySource `json:"sources"`
	// DefaultAsk are the files that make a harness run commands. They need approval at any depth.
	DefaultAsk []string `json:"default_ask"`
	// Errors are those of the configuration. While there is one, nothing is read or written.
	Errors []*edit.Refusal `json:"errors,omitempty"`
}

// A PolicySource is one configuration file, or the options that the workspace was opened with.
type PolicySource struct {
	Name string `json:"name"`
	// Untrusted says that the source has commands, which do not start until [Workspace.Trust] accepts it.
	Untrusted bool     `json:"untrusted,omitempty"`
	ReadOnly  bool     `json:"read_only,omitempty"`
	Deny      []string `json:"deny,omitempty"`
	DenyWrite []string `json:"deny_write,omitempty"`
	Ask       []string `json:"ask,omitempty"`
	Allow     []string `json:"allow,omitempty"`
	// AllowWrite, unless nil, is all that may be written.
	AllowWrite []string     `json:"allow_write,omitzero"`
	Steps      []PolicyStep `json:"steps,omitempty"`
	// Text is the file itself. It is set only in a [Question].
	Text string `json:"-"`
}

// A PolicyStep is something that a source starts.
type PolicyStep struct {
	// Kind is "gate", "derived" or "server".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Paths are globs, or a server's extensions.
	Paths []string `json:"paths,omitempty"`
	// Run is empty for what is built in.
	Run []string `json:"run,omitempty"`
}

// Policy returns the policy in force. It succeeds even if the configuration has errors.
func (w *Workspace) Policy() *PolicyResult {
	p := w.reloadPolicy()
	res := &PolicyResult{Status: StatusOK, Sources: []PolicySource{}, DefaultAsk: policy.DefaultAsk().Strings(), Errors: edit.Refusals(p.Err)}
	for _, s := range p.Sources {
		res.Sources = append(res.Sources, describeSource(p, s))
	}
	return res
}

func describeSource(p *policy.Policy, s *policy.Source) PolicySource {
	out := PolicySource{
		Name: p.Name(s), Untrusted: !s.Trusted && s.StartsCommands(), ReadOnly: s.Rules.ReadOnly,
		Deny: s.Rules.Deny.Strings(), DenyWrite: s.Rules.DenyWrite.Strings(), Ask: s.Rules.Ask.Strings(), Allow: s.Rules.Allow.Strings(),
	}
	if s.Rules.AllowWrite != nil {
		out.AllowWrite = append([]string{}, s.Rules.AllowWrite.Strings()...)
	}
	for _, g := range s.Gates {
		out.Steps = append(out.Steps, PolicyStep{"gate", g.Name, g.Paths.Strings(), g.Run})
	}
	for _, d := range s.Derived {
		out.Steps = append(out.Steps, PolicyStep{"derived", d.File, d.Paths.Strings(), d.Run})
	}
	for _, server := range s.Servers {
		out.Steps = append(out.Steps, PolicyStep{"server", server.Name, server.Extensions, server.Run})
	}
	return out
}

// A TrustRequest asks to trust the root's darn.toml.
type TrustRequest struct {
	// Revoke withdraws the trust instead, which needs no approval.
	Revoke bool `json:"revoke,omitempty"`
}

// A TrustResult says whether the root's darn.toml may now start commands.
type TrustResult struct {
	Status  Status `json:"status"`
	Trusted bool   `json:"trusted"`
	Message string `json:"message"`
}

// Trust shows the root's darn.toml to a person. After a yes, that content may
// start its commands at this root; any change to the file ends the trust.
func (w *Workspace) Trust(ctx context.Context, req TrustRequest) (*TrustResult, error) {
	d := &review.Decision{Event: "trust", Decision: "revoked", Paths: []string{policy.FileName}}
	if req.Revoke {
		if err := policy.Revoke(w.root); err != nil {
			return nil, err
		}
		return &TrustResult{StatusOK, false, "darn.toml is not trusted"}, w.audit.Append(d)
	}
	p := w.reloadPolicy()
	i := slices.IndexFunc(p.Sources, func(s *policy.Source) bool { return s.Repository && s.Dir() == w.root })
	switch {
	case p.Err != nil:
		return nil, p.Err
	case i < 0:
		return nil, edit.Refuse(edit.NotFound, "%s has no darn.toml that awaits trust", w.root)
	case !p.Sources[i].StartsCommands():
		return &TrustResult{StatusOK, false, "darn.toml starts no command, so it needs no trust"}, nil
	case p.Sources[i].Trusted:
		return &TrustResult{StatusOK, true, "darn.toml is already trusted"}, nil
	}
	source := p.Sources[i]
	shown := describeSource(p, source)
	shown.Name, shown.Text = source.Path, source.Text
	if refused := w.ask(ctx, Question{Verb: "trust", Digest: edit.Sum([]byte(source.Text)), Config: &shown}, d); refused != nil {
		refused.Path, refused.Next = policy.FileName, ""
		if refused.Code == edit.ApprovalUnavailable {
			refused.Next = "Ask the user to run `darn trust` at a terminal."
		}
		_ = w.audit.Append(d) // nothing is trusted either way
		return nil, refused
	}
	if err := w.audit.Append(d); err != nil {
		return nil, err
	}
	if err := source.Trust(); err != nil {
		return nil, err
	}
	return &TrustResult{StatusOK, true, "darn.toml is trusted until its content changes"}, nil
}
