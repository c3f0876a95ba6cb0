package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/text/textfile"
)

// A FileEdit is one edit of one file.
type FileEdit struct {
	// Path is absolute or relative to the root.
	Path string `json:"path"`
	edit.Edit
	// ExpectedSHA256 is the content that the caller last saw. A mismatch is a warning, unless Strict is set.
	// StartLine and EndLine are lines of that content.
	ExpectedSHA256 edit.Digest `json:"expected_sha256,omitempty"`
	// Strict allows only an exact match, and makes ExpectedSHA256 binding.
	Strict bool `json:"strict,omitempty"`
	// Encoding names the encoding of a legacy file, such as "shift_jis".
	Encoding string `json:"encoding,omitempty"`
}

func (e FileEdit) op() edit.Op {
	return edit.Op{Path: e.Path, Edits: []edit.Edit{e.Edit}, ExpectedSHA256: e.ExpectedSHA256, Encoding: e.Encoding}
}

// An EditRequest is an edit to heal and write.
type EditRequest struct {
	FileEdit
	WriteOptions
}

// Edit finds where the edit belongs and makes its change there, or refuses and
// writes nothing. [Workspace.Retry] finishes a refused edit at one of its candidates.
func (w *Workspace) Edit(ctx context.Context, req EditRequest) (*Result, error) {
	return w.writeOps(ctx, req.meta(req), []edit.Op{req.op()})
}

func (req EditRequest) meta(whole any) *writeMeta {
	return &writeMeta{WriteOptions: req.WriteOptions, verb: "edit", request: whole, strict: req.Strict}
}

// Check is [Workspace.Edit] as a dry run.
func (w *Workspace) Check(ctx context.Context, req EditRequest) (*Result, error) {
	req.DryRun = true
	return w.Edit(ctx, req)
}

// A WriteRequest gives a file its whole content.
type WriteRequest struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	// ExpectedSHA256 is the content that is to be replaced. A mismatch blocks.
	ExpectedSHA256 edit.Digest `json:"expected_sha256,omitempty"`
	Encoding       string      `json:"encoding,omitempty"`
	// Force is [edit.Op.Force].
	Force bool `json:"force,omitempty"`
	// LastSeen stands in for an empty ExpectedSHA256. Given a path as results
	// spell it, it returns the content that the caller last read there, if any.
	LastSeen func(path string) edit.Digest `json:"-"`
	WriteOptions
}

// Write creates a file, or replaces one whose present content the caller shows
// that it knows. Replacing a file unseen is refused with [edit.Unread].
func (w *Workspace) Write(ctx context.Context, req WriteRequest) (*Result, error) {
	return w.write(ctx, &writeMeta{WriteOptions: req.WriteOptions, verb: "write", request: req}, req.build)
}

func (req WriteRequest) build(d *draft.Draft) error {
	op := edit.Op{Kind: edit.OpWrite, Path: req.Path, Content: req.Content, ExpectedSHA256: req.ExpectedSHA256, Encoding: req.Encoding, Force: req.Force}
	f, err := d.Read(req.Path, req.Encoding)
	if err == nil {
		if op.ExpectedSHA256 == "" && req.LastSeen != nil {
			op.ExpectedSHA256 = req.LastSeen(f.Path)
		}
		// Writing what is already there loses nothing, whoever saw it.
		if f.Text == req.Content {
			op.ExpectedSHA256 = req.ExpectedSHA256
		} else if op.ExpectedSHA256 == "" && f.Text != "" {
			return &edit.Refusal{
				Code: edit.Unread, Path: f.Path, Message: "the file exists and has not been read",
				Next: "Read it first, or give its expected_sha256, or change a part of it with edit.",
			}
		}
		if was, now := textfile.Ending(f.Text), textfile.Ending(req.Content); was != now {
			d.Warn("%s: the lines ended with %q, and now end with %q", f.Path, was, now)
		}
	} else if op.ExpectedSHA256 == "" {
		op.Kind = edit.OpCreate
	}
	return d.ApplyAll([]edit.Op{op})
}
