package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
)

func TestMain(m *testing.M) {
	if script := os.Getenv(scriptVariable); script != "" {
		serveScript(script)
		return
	}
	m.Run()
}

// A project is a temporary folder with a pool over it. Files named "secret.*" are denied.
type project struct {
	*Pool
	t    *testing.T
	root string
}

func newProject(t *testing.T, files map[string]string, servers ...Server) *project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &project{t: t, root: filepath.Join(root, "my pröject #1")}
	p.Pool = NewPool(Config{Roots: []string{p.root}, Servers: servers, Denied: func(path string) bool {
		denied, _ := filepath.Match("secret.*", filepath.Base(path))
		return denied
	}})
	t.Cleanup(p.Close)
	for path, text := range files {
		p.write(path, text)
	}
	return p
}

func (p *project) write(path, text string) {
	p.t.Helper()
	path = filepath.Join(p.root, path)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(p.t, os.WriteFile(path, []byte(text), 0o644))
}

// problems returns the diagnostics as "path:line:column message".
func (p *project) problems(check Check) []string {
	p.t.Helper()
	report, err := p.Diagnostics(p.t.Context(), check)
	must(p.t, err)
	lines := report.Unchecked
	for _, d := range report.Diagnostics {
		lines = append(lines, fmt.Sprintf("%s:%d:%d %s", d.Path, d.Line, d.Column, d.Message))
	}
	return lines
}

// outcome returns what each step of a rename makes of its file.
func (p *project) outcome(renaming *Renaming) []string {
	p.t.Helper()
	var lines []string
	for _, step := range renaming.Steps {
		after, err := edit.Apply(step.Before, step.Splices)
		must(p.t, err)
		if step.To != "" {
			after = filepath.ToSlash(step.To[len(p.root)+1:])
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", step.Kind, filepath.ToSlash(step.Path[len(p.root)+1:]), after))
	}
	return lines
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, code edit.Code) *edit.Refusal {
	t.Helper()
	if !hasCode(err, code) {
		t.Fatalf("got %v, want %s", err, code)
	}
	return edit.Refusals(err)[0]
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
