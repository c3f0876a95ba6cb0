package workspace

import (
	"context"
	"errors"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
)

// maxReadFiles leaves each file a useful share of a page.
const maxReadFiles = 50

// A ReadManyRequest asks the same of several files. Its Path is not used, and MaxBytes is for all of them together.
type ReadManyRequest struct {
	Paths []string `json:"paths"`
	ReadRequest
}

// A ReadManyResult has the files that could be read, in order, and a refusal for each other.
type ReadManyResult struct {
	Status   Status          `json:"status"`
	Files    []*ReadResult   `json:"files"`
	Refusals []*edit.Refusal `json:"refusals,omitempty"`
}

// ReadMany is [Workspace.Read] of each path. It fails only if none can be read.
func (w *Workspace) ReadMany(ctx context.Context, req ReadManyRequest) (*ReadManyResult, error) {
	switch {
	case len(req.Paths) == 0:
		return nil, edit.Refuse(edit.Malformed, "there is no file to read")
	case len(req.Paths) > maxReadFiles:
		return nil, edit.Refuse(edit.TooLarge, "one read takes at most %d files", maxReadFiles)
	case req.Since != "" && len(req.Paths) > 1:
		return nil, edit.Refuse(edit.Malformed, "since is the hash of one file, and does not go with several")
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	res, room := &ReadManyResult{Status: StatusOK}, req.MaxBytes
	var errs []error
	for i, path := range req.Paths {
		one := req.ReadRequest
		if one.Path = path; req.MaxBytes > 0 {
			const heading = 160 // a file's hash, and where to go on
			room -= heading + len(path)
			one.MaxBytes = max(1, room/(len(req.Paths)-i))
		}
		page, err := w.Read(ctx, one)
		if err != nil {
			errs, res.Refusals = append(errs, err), append(res.Refusals, refuse.All(err)...)
			continue
		}
		res.Files, room = append(res.Files, page), room-page.size()
	}
	if len(res.Files) == 0 {
		return nil, errors.Join(errs...)
	}
	return res, nil
}
