package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
)

// A Level says how much a finding matters.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Note    Level = "note"    // something is absent, which may be as the user wants it
	Problem Level = "problem" // something is there and does not work
)

// A Finding is one line of the doctor's report.
type Finding struct {
	Subject string `json:"subject"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
	Remedy  string `json:"remedy,omitempty"`
}

// examineHarnesses reports which harnesses are wired, for the project and for the user, and whether their hooks answer.
func examineHarnesses(ctx context.Context, s Site) []Finding {
	var findings []Finding
	var unwired []string
	for _, h := range All() {
		found := h.examine(ctx, s, Options{})
		if user := (Options{User: true}); h.wire(s, user).server.file != h.wire(s, Options{}).server.file {
			found = append(found, h.examine(ctx, s, user)...)
		}
		if findings = append(findings, found...); len(found) == 0 {
			unwired = append(unwired, h.Name)
		}
	}
	if len(findings) == 0 {
		own := Finding{"hook", OK, "this binary answers a sample failure", ""}
		if err := All()[0].trySample(ctx, s.Program); err != nil {
			own = Finding{"hook", Problem, err.Error(), sampleRemedy}
		}
		findings = append(findings, own)
	}
	if len(unwired) > 0 {
		findings = append(findings, Finding{"not wired", Note, strings.Join(unwired, ", "), "Run `darn install HARNESS` for each that you use."})
	}
	return findings
}

const sampleRemedy = "Correct any error in the policy below and in the harness's settings: a hook that cannot read them stays silent."

// examine returns nothing if the harness has no trace of darn in this scope.
func (h Harness) examine(ctx context.Context, s Site, o Options) []Finding {
	w, subject, install := h.wire(s, o), h.Name, "Run `darn install "+h.Name+"`."
	if o.User {
		subject, install = h.Name+" (user)", "Run `darn install "+h.Name+" --user`."
	}
	docs, names := map[string]document{}, map[string]string{}
	for _, path := range w.files() {
		if !filepath.IsAbs(path) {
			return nil
		}
		f, err := openSettings(s, o, path)
		if err != nil {
			return []Finding{{subject, Problem, f.refusal(err).Error(), "Correct that file."}}
		}
		docs[path], names[path] = f.doc, f.name
	}

	var findings []Finding
	missing := 0
	report := func(what, file string, argv []string, try func(program string) error) {
		finding := Finding{subject, OK, what + " in " + names[file], ""}
		if argv == nil {
			missing++
			finding = Finding{subject, Problem, "no " + finding.Detail, install}
		} else if program, err := exec.LookPath(argv[0]); err != nil {
			finding = Finding{subject, Problem, fmt.Sprintf("the %s runs %s, which is missing or not executable", finding.Detail, argv[0]), install}
		} else if !sameFile(program, s.Program) {
			// A project's settings may be a stranger's, so no other program is run.
			finding = Finding{subject, Note, fmt.Sprintf("the %s runs %s, not this binary, and was not tried", finding.Detail, program), install}
		} else if try != nil {
			if finding.Detail += ", answers a sample failure"; try(program) != nil {
				finding = Finding{subject, Problem, fmt.Sprintf("the %s in %s does not answer a sample failure", what, names[file]), sampleRemedy}
			}
		}
		findings = append(findings, finding)
	}
	var serverArgv []string
	if doc := docs[w.server.file]; w.server.present(doc) {
		serverArgv = w.server.installed(doc)
	}
	report("MCP server", w.server.file, serverArgv, nil)
	for i, hook := range w.hooks {
		var try func(string) error
		if i == 0 {
			try = func(program string) error { return h.trySample(ctx, program) }
		}
		_, argv := hook.find(docs[hook.file])
		report(hook.event+" hook", hook.file, argv, try)
	}
	if missing == len(findings) {
		return nil
	}
	if w.obstacle != nil {
		if finding := w.obstacle(); finding != nil {
			finding.Subject = subject
			findings = append(findings, *finding)
		}
	}
	return findings
}

// trySample runs the program's hook, as the harness would, on a misindented edit of a temporary file.
func (h Harness) trySample(ctx context.Context, program string) error {
	dir, err := os.MkdirTemp("", "darn-doctor")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "sample.txt")
	if err := os.WriteFile(file, []byte("greeting:\n\tsay hello to the world\n"), 0o600); err != nil {
		return err
	}
	payload, err := json.Marshal(h.hook.sample(dir, file, edit.Pair{Old: "    say hello to the world", New: "    say goodbye to the world"}))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "hook", h.Name)
	cmd.Dir, cmd.Stdin = dir, bytes.NewReader(payload)
	reply, err := cmd.Output()
	if err == nil && !bytes.Contains(reply, []byte("goodbye")) {
		err = errors.New("the hook does not answer a sample failure")
	}
	return err
}
