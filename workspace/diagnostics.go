package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/gate"
	"github.com/darn/darn/lsp"
)

// A DiagRequest asks for the problems that language servers find.
type DiagRequest struct {
	// Path is a file or a folder. The empty path is the whole workspace.
	Path string `json:"path,omitempty"`
	// Limit is how many diagnostics to return. Zero means 200.
	Limit int `json:"limit,omitempty"`
}

// A DiagResult holds diagnostics of the files as they are now, errors first.
type DiagResult struct {
	Status      Status           `json:"status"`
	Diagnostics []lsp.Diagnostic `json:"diagnostics"`
	// Omitted counts the diagnostics beyond the limit.
	Omitted int `json:"omitted,omitempty"`
	// Checked counts the files on which a server gave its verdict. Warnings name the others.
	Checked  int      `json:"checked"`
	Warnings []string `json:"warnings"`
}

// Diag returns the current diagnostics of every server that serves the files.
func (w *Workspace) Diag(ctx context.Context, req DiagRequest) (*DiagResult, error) {
	pool, err := w.poolFor(ctx, &req.Path)
	if err != nil {
		return nil, err
	}
	var check lsp.Check
	if req.Path != "" {
		check.Paths = []string{req.Path}
	}
	start := time.Now()
	report, err := pool.Diagnostics(ctx, check)
	if err != nil {
		return nil, w.explainUntrusted(err)
	}
	if len(report.Checked) == 0 {
		return nil, noVerdict(report)
	}
	if time.Since(start) < introducedWait {
		w.slow.recovered(stagesOf(changedFiles, report.Checked))
	}
	res := &DiagResult{Status: StatusOK, Checked: len(report.Checked), Warnings: append([]string{}, report.Advice...)}
	res.Diagnostics, res.Omitted = listed(w.presentable(report.Diagnostics), req.Limit)
	for _, reason := range report.Unchecked {
		res.Warnings = append(res.Warnings, "not checked: "+reason)
	}
	return res, nil
}

func noVerdict(report *lsp.Report) error {
	reasons, _ := listed(report.Unchecked, maxReasons)
	return edit.Refuse(edit.LSPFailed, "not checked: %s", strings.Join(reasons, "; "))
}

// presentable puts errors first, and withholds the messages that quote a denied file.
func (w *Workspace) presentable(diagnostics []lsp.Diagnostic) []lsp.Diagnostic {
	redact := w.policy().Redactor()
	for i, d := range diagnostics {
		diagnostics[i].Message = redact("", d.Message)
	}
	order := []string{lsp.SeverityError, lsp.SeverityWarning, lsp.SeverityInfo}
	slices.SortStableFunc(diagnostics, func(a, b lsp.Diagnostic) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	return diagnostics
}

// lspErrors returns the errors in the files at the absolute paths, as they are
// on disk, and in those that may import them. That set does not depend on what
// the files hold, or whether they exist, so a call before a write and one after
// it can be compared.
func (w *Workspace) lspErrors(ctx context.Context, paths []string) ([]gate.Finding, error) {
	report, err := w.pool().Diagnostics(ctx, lsp.Check{Paths: paths, Related: func(other, text string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return mayImport(other, text, path) })
	}})
	if err != nil {
		return nil, w.explainUntrusted(err)
	}
	servers := w.Servers()
	for _, path := range paths {
		_, err := os.Stat(path)
		served := slices.ContainsFunc(servers, func(s lsp.Server) bool { return s.Serves(path) })
		if err == nil && served && !slices.Contains(report.Checked, w.tree.Rel(path)) {
			return nil, noVerdict(report)
		}
	}
	return findingsOf(onlyErrors(report.Diagnostics)), nil
}

func onlyErrors(diagnostics []lsp.Diagnostic) []lsp.Diagnostic {
	return slices.DeleteFunc(diagnostics, func(d lsp.Diagnostic) bool { return d.Severity != lsp.SeverityError })
}

// mayImport reports whether the file other, which holds text, lies beside path or names its stem or its folder.
func mayImport(other, text, path string) bool {
	dir, stem := filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return filepath.Dir(other) == dir || strings.Contains(text, stem) || strings.Contains(text, filepath.Base(dir))
}

func findingsOf(diagnostics []lsp.Diagnostic) []gate.Finding {
	var findings []gate.Finding
	for _, d := range diagnostics {
		findings = append(findings, gate.Finding{Path: d.Path, Line: d.Line, Column: d.Column, Message: d.Message})
	}
	return findings
}
