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
	"slices"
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
		if user := (Options{User: true}); !slices.Equal(h.wire(s, user).paths(), h.wire(s, Options{}).paths()) {
			found = append(found, h.examine(ctx, s, user)...)
		}
		if findings = append(findings, found...); len(found) == 0 {
			unwired = append(unwired, h.Name)
			continue
		}
		for _, rule := range h.unheededRules(s) {
			findings = append(findings, Finding{h.Name, Note, rule, ""})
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

// A part is one thing that an installation should hold.
type part struct {
	what string
	// found is false if the part is missing. program is what it starts, if anything.
	found   bool
	program string
	// tried says that the doctor sends the program a sample failure.
	tried bool
}

// parts reads an installation. It is outdated if an earlier darn made it.
func (w wiring) parts(s Site, o Options) (parts []part, outdated bool, err error) {
	files := map[string]*settingsFile{}
	for _, path := range w.paths() {
		open := openFile
		if slices.Contains(w.files(), path) {
			open = openSettings
		}
		if files[path], err = open(s, o, path); err != nil {
			return nil, false, files[path].refusal(err)
		}
	}
	if f := files[w.server.file]; f != nil {
		p := part{what: "MCP server in " + f.name, found: w.server.present(f.doc)}
		if p.found {
			argv := w.server.installed(f.doc)
			p.program, outdated = argv[0], slices.Contains(w.server.argv, "--harness") && w.server.outdated(f.doc) || w.server.retired != nil && slices.Contains(argv, w.server.retired[1])
		}
		parts = append(parts, p)
	}
	for i, hook := range w.hooks {
		p := part{what: hook.event + " hook in " + files[hook.file].name, tried: i == 0}
		if _, argv := hook.find(files[hook.file].doc); argv != nil {
			p.found, p.program, outdated = true, argv[0], outdated || slices.Contains(argv, "--apply")
		}
		parts = append(parts, p)
	}
	for _, v := range w.values {
		parts = append(parts, part{what: v.path.String() + " in " + files[v.file].name, found: files[v.file].doc.Has(v.path)})
	}
	for i, own := range w.own {
		f := files[own.path()]
		parts = append(parts, part{"hook file " + f.name, strings.Contains(f.before.text, mark), programIn(f.before.text), i == 0 && w.hooks == nil})
	}
	return parts, outdated, nil
}

// examine returns nothing if the harness has no trace of darn in this scope.
func (h Harness) examine(ctx context.Context, s Site, o Options) []Finding {
	w, subject, install := h.wire(s, o), h.Name, "Run `darn install "+h.Name+"`."
	if o.User {
		subject, install = h.Name+" (user)", "Run `darn install "+h.Name+" --user`."
	}
	if slices.ContainsFunc(w.paths(), func(path string) bool { return !filepath.IsAbs(path) }) {
		return nil
	}
	parts, outdated, err := w.parts(s, o)
	if err != nil {
		return []Finding{{subject, Problem, err.Error(), "Correct that file."}}
	}
	if !slices.ContainsFunc(parts, func(p part) bool { return p.found }) {
		return nil
	}
	var findings []Finding
	for _, p := range parts {
		// What an earlier darn installed still works without the parts that came later.
		if p.found || !outdated || p.tried && w.hooks != nil {
			finding := h.check(ctx, s, p, install)
			finding.Subject = subject
			findings = append(findings, finding)
		}
	}
	if outdated {
		findings = append(findings, Finding{subject, Note, "an earlier darn made this installation: it works, but lacks what is newer", "Install again. " + install})
	}
	if w.obstacle != nil {
		if finding := w.obstacle(); finding != nil {
			finding.Subject = subject
			findings = append(findings, *finding)
		}
	}
	return findings
}

func (h Harness) check(ctx context.Context, s Site, p part, install string) Finding {
	if !p.found {
		return Finding{Level: Problem, Detail: "no " + p.what, Remedy: install}
	} else if p.program == "" {
		return Finding{Level: OK, Detail: p.what}
	}
	switch program, err := exec.LookPath(p.program); {
	case err != nil:
		return Finding{Level: Problem, Detail: fmt.Sprintf("the %s runs %s, which is missing or not executable", p.what, p.program), Remedy: install}
	case !sameFile(program, s.Program):
		// A project's settings may be a stranger's, so no other program is run.
		return Finding{Level: Note, Detail: fmt.Sprintf("the %s runs %s, not this binary, and was not tried", p.what, program), Remedy: install}
	case !p.tried:
		return Finding{Level: OK, Detail: p.what}
	case h.trySample(ctx, program) != nil:
		return Finding{Level: Problem, Detail: "the " + p.what + " does not answer a sample failure", Remedy: sampleRemedy}
	}
	return Finding{Level: OK, Detail: p.what + ", answers a sample failure"}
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
