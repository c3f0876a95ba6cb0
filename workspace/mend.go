package workspace

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/patch"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/patchfmt"
)

// A MendRequest is a change to texts in memory: a patch, or else edits of the text at Path.
type MendRequest struct {
	// Files has the texts by their paths.
	Files map[string]string
	// Base has the texts that the author of the change last saw, of files that have changed since.
	Base map[string]string
	// Path is the file of Edits, and of hunks that name none.
	Path  string
	Edits []edit.Edit
	Patch string
	// Force is [PatchInput.Force].
	Force bool
}

// A MendResult spells each path as the request does.
type MendResult struct {
	Result
	// Texts has the new text of each file that the change names, and nil for one that is deleted.
	Texts map[string]*string
}

// Mend makes a change to texts as [Workspace.Apply] and [Workspace.Patch] do to
// files, parse check included. It reads no file, configuration or state, and writes none.
func Mend(ctx context.Context, req MendRequest) (*MendResult, error) {
	bases := draft.Bases{}
	d := draft.InMemory(req.Files, draft.Options{Past: bases})
	names, err := spellingsIn(d, req)
	if err != nil {
		return nil, err
	}
	for name, text := range req.Base {
		bases[d.Rel(d.Abs(name))] = text
	}
	if req.Edits != nil {
		err = d.ApplyAll([]edit.Op{{Path: req.Path, Edits: req.Edits}})
	} else {
		_, err = patch.Apply(ctx, d, patch.Input{Patch: req.Patch, Path: req.Path, Force: req.Force}, nil)
	}
	plan, err := d.Finish(err)
	if err != nil {
		for _, r := range edit.Refusals(err) {
			r.Path = names.of(r.Path)
			if _, given := req.Files[r.Path]; r.Code == edit.NotFound && !given {
				r.Next = "Check the path." // there is no root or folder to advise on
			}
		}
		return nil, err
	}
	res := &MendResult{*new(Workspace).result(&writeMeta{}, plan, StatusApplied), map[string]*string{}}
	for i, f := range res.Files {
		res.Files[i].Path, res.Files[i].From = names.of(f.Path), names.of(f.From)
	}
	for _, c := range plan.Changes {
		if res.Texts[names.of(c.Path)] = nil; c.After.Exists() {
			res.Texts[names.of(c.Path)] = new(string(c.After.Data))
		}
	}
	return res, nil
}

// spellings has the request's name for each path as the draft gives it.
type spellings map[string]string

func (s spellings) of(path string) string {
	if name, ok := s[path]; ok {
		return name
	}
	return path
}

// spellingsIn refuses names that the draft would take for another file's. In memory there is nothing above the root.
func spellingsIn(d *draft.Draft, req MendRequest) (spellings, error) {
	names := spellings{}
	for _, name := range slices.Sorted(maps.Keys(req.Files)) {
		key := d.Rel(d.Abs(name))
		if twin, taken := names[key]; taken {
			return nil, edit.Refuse(edit.Malformed, "files: %q and %q are the same path", twin, name)
		}
		names[key] = name
	}
	if req.Edits != nil {
		return names, nil
	}
	parsed, err := patchfmt.Parse(req.Patch, req.Path)
	if err != nil {
		return nil, err
	}
	for _, op := range parsed.Files {
		for _, name := range []string{op.Path, op.To} {
			key := d.Rel(d.Abs(name))
			if _, given := req.Files[name]; !given && strings.HasPrefix(path.Clean(name)+"/", "../") {
				return nil, refuse.File(edit.OutsideRoot, name, "the path leads out of the files that were given")
			}
			if _, known := names[key]; !known && name != "" {
				names[key] = name
			}
		}
	}
	return names, nil
}
