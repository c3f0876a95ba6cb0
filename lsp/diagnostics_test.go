package lsp

import (
	"testing"
	"time"

	"github.com/darn/darn/edit"
)

func TestPushedDiagnosticsAreNeverOld(t *testing.T) {
	for _, push := range []string{"versioned", "unversioned"} {
		t.Run(push, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, map[string]string{"a.x": "bad\n"}, script{Push: push}.server(t))
			same(t, p.problems(Check{}), []string{"a.x:1:1 bad [on] false"})
			p.write("a.x", "fine\nbad\n")
			same(t, p.problems(Check{}), []string{"a.x:2:1 bad [on] false"})
			p.write("a.x", "fine\n")
			same(t, p.problems(Check{}), nil)
		})
	}
}

func TestAnOverlayIsNoChangeOnDisk(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.x": "fine\n"}, script{Push: "versioned"}.server(t))
	same(t, p.problems(Check{Overlay: map[string]string{"a.x": "bad\n"}}), []string{"a.x:1:1 bad [on] false"})
	first := p.slots[0].client
	same(t, p.problems(Check{}), nil)
	same(t, p.problems(Check{Overlay: map[string]string{"a.x": "\nbad\n"}}), []string{"a.x:2:1 bad [on] false"})
	if p.slots[0].client != first {
		t.Error("the server was restarted")
	}
}

func TestSilenceIsNoVerdict(t *testing.T) {
	t.Parallel()
	server := script{Push: "never"}.server(t)
	server.Timeout = 3 * time.Second
	p := newProject(t, map[string]string{"a.x": "bad\n"}, server)
	report, err := p.Diagnostics(t.Context(), Check{})
	must(t, err)
	same(t, report, &Report{Unchecked: []string{"a.x: scripted published nothing within 3s"}})
}

func TestEveryServerOfAFileIsAsked(t *testing.T) {
	t.Parallel()
	first, second := script{Push: "versioned"}.server(t), script{Push: "versioned"}.server(t)
	second.Name = "second"
	p := newProject(t, map[string]string{"a.x": "bad\n"}, first, second)

	report, err := p.Diagnostics(t.Context(), Check{WarmOnly: true})
	must(t, err)
	if len(report.Checked) > 0 || p.Warm("a.x") {
		t.Errorf("a check of warm servers started one: %+v", report)
	}
	report, err = p.Diagnostics(t.Context(), Check{})
	must(t, err)
	at := Location{Path: "a.x", Line: 1, Column: 1, Text: "bad"}
	same(t, report.Diagnostics, []Diagnostic{
		{at, SeverityError, "bad [on] false", "7", "scripted"}, {at, SeverityError, "bad [on] false", "7", "second"}})
}

func TestWithoutAServer(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	p := newProject(t, map[string]string{"a.go": "package a\n\nfunc F() {}\n", "notes.txt": "F\n"}, Known()...)
	for _, target := range []Target{{Name: "F"}, {Name: "F", Path: "a.go"}, {Name: "Missing"}} {
		_, err := p.Rename(t.Context(), target, "G")
		same(t, refused(t, err, edit.LSPUnavailable).Next, "Install it: go install golang.org/x/tools/gopls@latest")
	}
	for _, paths := range [][]string{nil, {"a.go"}, {"notes.txt"}} {
		_, err := p.Diagnostics(t.Context(), Check{Paths: paths})
		_ = refused(t, err, edit.LSPUnavailable)
	}
}
