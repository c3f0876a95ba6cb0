package workspace

import (
	"context"

	"github.com/darn/darn/edit"
)

// A ReplaceRequest is one change by a pattern over many files. Its fields mean what those of [edit.Op] do.
type ReplaceRequest struct {
	Pattern     string `json:"pattern"`
	Replacement string `json:"replacement"`
	Glob        string `json:"glob,omitempty"`
	Path        string `json:"path,omitempty"`
	Regex       bool   `json:"regex,omitempty"`
	Expect      *int   `json:"expect,omitempty"`
	Encoding    string `json:"encoding,omitempty"`
	Force       bool   `json:"force,omitempty"`
	WriteOptions
}

// Replace changes every match of the pattern in the files of the glob, as one transaction.
// It leaves out what git ignores, what policy denies, and what is not text.
func (w *Workspace) Replace(ctx context.Context, req ReplaceRequest) (*Result, error) {
	return w.writeOps(ctx, &writeMeta{WriteOptions: req.WriteOptions, verb: "replace", request: req}, []edit.Op{{
		Kind: edit.OpReplace, Pattern: req.Pattern, Replacement: req.Replacement, Glob: req.Glob, Path: req.Path,
		Regex: req.Regex, Expect: req.Expect, Encoding: req.Encoding, Force: req.Force,
	}})
}
