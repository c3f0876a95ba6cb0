package harness

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/lsp"
	"github.com/darn/darn/workspace"
)

// A Diagnosis is the doctor's report. It is healthy if no finding is a problem.
type Diagnosis struct {
	Status   workspace.Status        `json:"status"`
	Healthy  bool                    `json:"healthy"`
	Version  string                  `json:"version"`
	Root     string                  `json:"root"`
	Findings []Finding               `json:"findings"`
	Policy   *workspace.PolicyResult `json:"policy"`
}

// Diagnose examines all that darn depends on at a site. It changes nothing.
func Diagnose(ctx context.Context, w *workspace.Workspace, site Site, version string) *Diagnosis {
	d := &Diagnosis{Status: workspace.StatusOK, Version: version, Root: w.Root(), Policy: w.Policy()}
	d.Findings = slices.Concat(
		[]Finding{
			{"version", OK, fmt.Sprintf("darn %s, %s/%s, %s", version, runtime.GOOS, runtime.GOARCH, site.Program), ""},
			{"root", OK, d.Root, ""},
			examineState(ctx, d.Root),
		},
		examineHarnesses(ctx, site),
		[]Finding{examineParsers()},
		examineServers(w.Servers()),
		examinePolicy(d.Policy),
	)
	d.Healthy = !slices.ContainsFunc(d.Findings, func(f Finding) bool { return f.Level == Problem })
	return d
}

// Text shows the findings as a table, and then the policy.
func (d *Diagnosis) Text() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, f := range d.Findings {
		if fmt.Fprintf(table, "%s\t%s\t%s\n", f.Level, f.Subject, f.Detail); f.Remedy != "" {
			fmt.Fprintf(table, "\t\t-> %s\n", f.Remedy)
		}
	}
	_ = table.Flush() // a strings.Builder takes any write
	return out.String() + "\n" + render.Policy(d.Policy)
}

// examineState looks into the journal itself, since every verb of the workspace would first recover it.
func examineState(ctx context.Context, root string) Finding {
	dir, _ := filepath.Abs(cmp.Or(os.Getenv("DARN_STATE_DIR"), filepath.Join(root, ".darn")))
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return Finding{"state", Problem, dir + " is not a folder", "Move it away, or set DARN_STATE_DIR."}
	}
	j := journal.At(dir)
	defer func() { _ = j.Close() }()
	if !j.Exists() {
		return Finding{"state", OK, dir + ", which the first write creates", ""}
	}
	var unfinished []*journal.Entry
	err := j.View(ctx, func(tx *journal.Tx) (err error) {
		if err = tx.Check(); err == nil {
			unfinished, err = tx.Unfinished()
		}
		return err
	})
	switch {
	case err != nil:
		refusal := workspace.Failure(err).Refusals[0]
		return Finding{"state", Problem, refusal.Error(), cmp.Or(refusal.Next, "Check the permissions of "+dir+", or set DARN_STATE_DIR.")}
	case len(unfinished) > 0:
		return Finding{"state", Problem, fmt.Sprintf("%s holds transaction %d, which is unfinished", dir, unfinished[0].ID), "Unless it is still running, run `darn recover`."}
	}
	return Finding{"state", OK, dir, ""}
}

func examineParsers() Finding {
	languages := syntax.Languages()
	if !slices.ContainsFunc(languages, func(name string) bool { return strings.EqualFold(name, "rust") }) {
		return Finding{"parsers", Note, strings.Join(languages, ", "), "For the other languages, build darn with a C compiler and CGO_ENABLED=1."}
	}
	return Finding{"parsers", OK, strings.Join(languages, ", "), ""}
}

// examineServers names the servers at hand, and the first choice for each kind of file that has none.
func examineServers(servers []lsp.Server) (findings []Finding) {
	var served []string
	for _, s := range servers {
		if path, ok := s.Find(); ok {
			findings = append(findings, Finding{s.Name, OK, "language server for " + strings.Join(s.Extensions, " ") + ", " + path, ""})
			served = append(served, s.Extensions...)
		}
	}
	for _, s := range servers {
		if slices.ContainsFunc(s.Extensions, func(extension string) bool { return !slices.Contains(served, extension) }) {
			remedy := cmp.Or(s.Install, "Put its program on PATH.")
			findings = append(findings, Finding{s.Name, Note, "no language server for " + strings.Join(s.Extensions, " "), remedy})
			served = append(served, s.Extensions...)
		}
	}
	return findings
}

func examinePolicy(p *workspace.PolicyResult) (findings []Finding) {
	for _, r := range p.Errors {
		findings = append(findings, Finding{"policy", Problem, r.Error(), "Correct that file: until then darn reads and writes nothing, and its hooks are silent."})
	}
	for _, source := range p.Sources {
		if source.Untrusted {
			findings = append(findings, Finding{"policy", Problem, source.Name + " has commands that are not trusted", "Read it, then run `darn trust`."})
		}
	}
	return findings
}
