package cli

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

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/harness"
	"github.com/darn/darn/internal/render"
	"github.com/darn/darn/internal/syntax"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/lsp"
	"github.com/darn/darn/workspace"
)

// A diagnosis is the doctor's report. It is healthy if no finding is a problem.
type diagnosis struct {
	Status   workspace.Status        `json:"status"`
	Healthy  bool                    `json:"healthy"`
	Version  string                  `json:"version"`
	Root     string                  `json:"root"`
	Findings []harness.Finding       `json:"findings"`
	Policy   *workspace.PolicyResult `json:"policy"`
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the state, the harnesses, the parsers and the language servers",
		Long: `Say what darn finds here, and the remedy for each problem. It changes nothing.
The exit status is 1 if something is set up and does not work; what is only absent is a note.`,
		Args: takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := a.site("")
			if err != nil {
				return err
			}
			w, err := a.open(cmd)
			if err != nil {
				return err
			}
			d := diagnosis{Status: workspace.StatusOK, Version: version(), Root: w.Root(), Policy: w.Policy()}
			d.Findings = slices.Concat(
				[]harness.Finding{
					finding("version", harness.OK, fmt.Sprintf("darn %s, %s/%s, %s", d.Version, runtime.GOOS, runtime.GOARCH, site.Program), ""),
					finding("root", harness.OK, d.Root, ""),
					examineState(cmd.Context(), d.Root),
				},
				harness.Examine(cmd.Context(), site),
				[]harness.Finding{examineParsers()},
				examineServers(w.Servers()),
				examinePolicy(d.Policy),
			)
			d.Healthy = !slices.ContainsFunc(d.Findings, func(f harness.Finding) bool { return f.Level == harness.Problem })
			if err := a.show(d, d.text()); err != nil || d.Healthy {
				return err
			}
			return exitStatus(1)
		},
	}
}

func (d diagnosis) text() string {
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

func finding(subject string, level harness.Level, detail, remedy string) harness.Finding {
	return harness.Finding{Subject: subject, Level: level, Detail: detail, Remedy: remedy}
}

// examineState looks into the journal itself, since every verb of the workspace would first recover it.
func examineState(ctx context.Context, root string) harness.Finding {
	dir := cmp.Or(fromHere(os.Getenv("DARN_STATE_DIR")), filepath.Join(root, ".darn"))
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return finding("state", harness.Problem, dir+" is not a folder", "Move it away, or set DARN_STATE_DIR.")
	}
	j := journal.At(dir)
	defer func() { _ = j.Close() }()
	if !j.Exists() {
		return finding("state", harness.OK, dir+", which the first write creates", "")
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
		return finding("state", harness.Problem, refusal.Error(), cmp.Or(refusal.Next, "Check the permissions of "+dir+", or set DARN_STATE_DIR."))
	case len(unfinished) > 0:
		return finding("state", harness.Problem, fmt.Sprintf("%s holds transaction %d, which is unfinished", dir, unfinished[0].ID), "Unless it is still running, run `darn recover`.")
	}
	return finding("state", harness.OK, dir, "")
}

func examineParsers() harness.Finding {
	languages := syntax.Languages()
	if !slices.ContainsFunc(languages, func(name string) bool { return strings.EqualFold(name, "rust") }) {
		return finding("parsers", harness.Note, strings.Join(languages, ", "), "For the other languages, build darn with a C compiler and CGO_ENABLED=1.")
	}
	return finding("parsers", harness.OK, strings.Join(languages, ", "), "")
}

// examineServers names the servers at hand, and the first choice for each kind of file that has none.
func examineServers(servers []lsp.Server) (findings []harness.Finding) {
	var served []string
	for _, s := range servers {
		if path, ok := s.Find(); ok {
			findings = append(findings, finding(s.Name, harness.OK, "language server for "+strings.Join(s.Extensions, " ")+", "+path, ""))
			served = append(served, s.Extensions...)
		}
	}
	for _, s := range servers {
		if slices.ContainsFunc(s.Extensions, func(extension string) bool { return !slices.Contains(served, extension) }) {
			remedy := "Put its program on PATH."
			if s.Install != "" {
				remedy = s.Install
			}
			findings = append(findings, finding(s.Name, harness.Note, "no language server for "+strings.Join(s.Extensions, " "), remedy))
			served = append(served, s.Extensions...)
		}
	}
	return findings
}

func examinePolicy(p *workspace.PolicyResult) (findings []harness.Finding) {
	for _, r := range p.Errors {
		findings = append(findings, finding("policy", harness.Problem, r.Error(), "Correct that file: until then darn reads and writes nothing, and its hooks are silent."))
	}
	for _, source := range p.Sources {
		if source.Untrusted {
			findings = append(findings, finding("policy", harness.Problem, source.Name+" has commands that are not trusted", "Read it, then run `darn trust`."))
		}
	}
	return findings
}
