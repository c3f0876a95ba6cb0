// Package corpus is the format of darn's evaluation cases, and the project's
// own cases.
//
// A [Case] is an edit or a patch. A written one has a [Want] and a byte-exact
// answer. A real one, taken from a transcript, has a [Label] and is scored by
// rule. Case files are JSON Lines, or txtar archives or TOML where a person
// writes them; all use the same field names.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

// A Want is the answer that a written case expects.
type Want string

// The answers.
const (
	WantApply          Want = "apply"
	WantRefuse         Want = "refuse"
	WantAlreadyApplied Want = "already_applied"
)

// A Label is what a transcript shows about a failed edit.
type Label string

// The labels.
const (
	Retry          Label = "retry"           // the agent redid the edit
	AlreadyApplied Label = "already_applied" // the new text was already in the file
	Absent         Label = "absent"          // nothing resembles the old text
	Ambiguous      Label = "ambiguous"       // the old text occurs more than once
	Reworked       Label = "reworked"        // the agent went on with another change
	Unknown        Label = "unknown"         // the transcript does not show what was meant
)

// Lines is a first and a last line, counting from 1. The zero Lines is "none".
type Lines [2]int

// A Case is one edit or patch, the files that it meets, and what should come of it.
// Its strings hold bytes as they are, which need not be UTF-8.
type Case struct {
	ID string `json:"id" toml:"id"`
	// Kind groups cases in a report.
	Kind string `json:"kind,omitempty" toml:"kind"`
	Why  string `json:"why,omitempty" toml:"why"`
	// Ref is the address of a report of this fault.
	Ref string `json:"ref,omitempty" toml:"ref"`

	// An edit replaces Old with New in File, which is the content of Path.
	Path       string `json:"path,omitempty" toml:"path"`
	File       string `json:"file,omitempty" toml:"file"`
	Old        string `json:"old,omitempty" toml:"old"`
	New        string `json:"new,omitempty" toml:"new"`
	ReplaceAll bool   `json:"replace_all,omitempty" toml:"replace_all"`

	// A patch is applied to Files, which maps paths to contents.
	Files map[string]string `json:"files,omitempty" toml:"files"`
	Patch string            `json:"patch,omitempty" toml:"patch"`

	Want Want `json:"want,omitempty" toml:"want"`
	// MayRefuse makes a refusal right too: the edit does not prove its place,
	// but an editor that answers anyway must give the wanted answer.
	MayRefuse bool `json:"may_refuse,omitempty" toml:"may_refuse"`
	// Code, if given, is the code that darn's refusal must have.
	Code edit.Code `json:"code,omitempty" toml:"code"`
	// Expected is the whole file after the edit, or after the retry of a real case.
	Expected string `json:"expected,omitempty" toml:"expected"`
	// AlsoRight lists other acceptable files.
	AlsoRight []string `json:"also_right,omitempty" toml:"also_right"`
	// Formatter, if given, makes a file right when formatting it gives Expected.
	Formatter Formatter `json:"formatter,omitzero" toml:"formatter"`
	// ExpectedFiles is every file after the patch or its retry, and
	// ExpectedExecutable the executable ones.
	ExpectedFiles      map[string]string `json:"expected_files,omitempty" toml:"expected_files"`
	ExpectedExecutable []string          `json:"expected_executable,omitempty" toml:"expected_executable"`

	Label Label `json:"label,omitempty" toml:"label"`
	// RetryOld and RetryNew are the agent's next edit, made at TargetLines.
	// SameChange says that it made the change that Old and New ask for.
	RetryOld    string `json:"retry_old,omitempty" toml:"retry_old"`
	RetryNew    string `json:"retry_new,omitempty" toml:"retry_new"`
	TargetLines Lines  `json:"target_lines,omitzero" toml:"target_lines"`
	SameChange  bool   `json:"same_change,omitempty" toml:"same_change"`
	// StaleLines is where Old stood in an earlier version of the file.
	StaleLines Lines `json:"stale_lines,omitzero" toml:"stale_lines"`

	// Source, Task, Model and Error say where a case came from; they are not scored.
	Source string `json:"source,omitempty" toml:"source"`
	Task   string `json:"task,omitempty" toml:"task"`
	Model  string `json:"model,omitempty" toml:"model"`
	Error  string `json:"error,omitempty" toml:"error"`

	// Unfilled says that the case only names its file, by a git blob, and so cannot be run.
	Unfilled bool `json:"-" toml:"-"`
}

// A Formatter is a known formatter with its settings. It is never a command
// line, so that a case file cannot choose what is run.
type Formatter struct {
	// Name is "gofmt", "prettier" or "black".
	Name string `json:"name" toml:"name"`
	// Width is the line width, or zero for the formatter's own.
	Width int `json:"width,omitempty" toml:"width"`
	// SingleQuote, NoSemicolons and NoTrailingCommas are settings of prettier.
	SingleQuote      bool `json:"single_quote,omitempty" toml:"single_quote"`
	NoSemicolons     bool `json:"no_semicolons,omitempty" toml:"no_semicolons"`
	NoTrailingCommas bool `json:"no_trailing_commas,omitempty" toml:"no_trailing_commas"`
}

// IsPatch reports whether the case is a patch rather than an edit.
func (c *Case) IsPatch() bool { return c.Patch != "" }

// Group returns the case's kind, or else its label or its want.
func (c *Case) Group() string { return cmp.Or(c.Kind, string(c.Label), string(c.Want)) }

// Before returns the files that the case starts from, by path.
func (c *Case) Before() map[string]string {
	if c.IsPatch() {
		return c.Files
	}
	return map[string]string{c.Path: c.File}
}

// Validate reports what keeps the case from being run. The files of a valid
// case lie inside the folder that they are laid out in, and configure neither
// git nor darn.
func (c *Case) Validate() error {
	switch {
	case c.ID == "":
		return errors.New("the case has no id")
	case c.Want == "" && c.Label == "", c.Want != "" && c.Label != "" && !c.IsPatch():
		return errors.New("a case needs either want or label")
	case !slices.Contains([]Want{"", WantApply, WantRefuse, WantAlreadyApplied}, c.Want):
		return fmt.Errorf("want is %.40q; it must be apply, refuse or already_applied", c.Want)
	case !slices.Contains([]Label{"", Retry, AlreadyApplied, Absent, Ambiguous, Reworked, Unknown}, c.Label):
		return fmt.Errorf("label is %.40q; it must be retry, already_applied, absent, ambiguous, reworked or unknown", c.Label)
	case !c.IsPatch() && c.Path == "":
		return errors.New("a case needs either path or patch")
	case !slices.Contains([]string{"", "gofmt", "prettier", "black"}, c.Formatter.Name):
		return fmt.Errorf("the formatter is %.40q; it must be gofmt, prettier or black", c.Formatter.Name)
	}
	for _, path := range slices.Sorted(maps.Keys(c.Before())) {
		if err := checkPath(path); err != nil {
			return err
		}
	}
	return nil
}

func checkPath(path string) error {
	if !fs.ValidPath(path) || path == "." || !filepath.IsLocal(path) || strings.ContainsAny(path, "\\\x00") {
		return fmt.Errorf("the path %.80q must be relative, with forward slashes and no dot segments", path)
	}
	for name := range strings.SplitSeq(strings.ToLower(path), "/") {
		if name == ".git" || name == ".darn" || name == "darn.toml" {
			return fmt.Errorf("the path %.80q would configure git or darn", path)
		}
	}
	return nil
}
