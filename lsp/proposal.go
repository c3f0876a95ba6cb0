package lsp

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/sourcegraph/go-lsp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// A proposal turns a server's workspace edit into steps.
type proposal struct {
	session
	oldName, newName string

	steps []Step
	// texts holds each file that a step has touched, as the steps leave it: nil if it is gone.
	texts map[string]*document
	// unseen are edited documents that the server did not have from us.
	unseen []*document
	// misfit is set if an edit does not fit the text that it is for.
	misfit error
}

func (p *proposal) read(answer workspaceEdit) error {
	changes := answer.DocumentChanges
	if len(changes) == 0 {
		for _, uri := range slices.Sorted(maps.Keys(answer.Changes)) {
			change := documentChange{Edits: answer.Changes[uri]}
			change.TextDocument.URI = uri
			changes = append(changes, change)
		}
	}
	for _, change := range merged(changes) {
		if err := p.add(change); err != nil {
			return err
		}
	}
	return nil
}

// merged joins the edits of one document between two file operations, and orders
// the documents. Servers may list a document many times, always in the
// positions of the version that they know.
func merged(changes []documentChange) []documentChange {
	var all []documentChange
	run := 0 // where the edits since the last file operation start
	for _, change := range changes {
		if change.Kind != "" {
			all = append(all, change)
			run = len(all)
			continue
		}
		i, found := slices.BinarySearchFunc(all[run:], change, func(a, b documentChange) int {
			return cmp.Compare(a.TextDocument.URI, b.TextDocument.URI)
		})
		if found {
			all[run+i].Edits = append(all[run+i].Edits, change.Edits...)
		} else {
			all = slices.Insert(all, run+i, change)
		}
	}
	return all
}

func (p *proposal) add(change documentChange) error {
	path, err := p.target(cmp.Or(change.TextDocument.URI, change.OldURI, change.URI))
	if err != nil {
		return err
	}
	switch change.Kind {
	case "":
		return p.edit(path, change)
	case "create":
		if !change.Options.IgnoreIfExists || !p.exists(path) {
			p.steps, p.texts[path] = append(p.steps, Step{Kind: edit.OpCreate, Path: path}), &document{path: path}
		}
		return nil
	case "rename":
		to, err := p.target(change.NewURI)
		if err != nil || change.Options.IgnoreIfExists && p.exists(to) {
			return err
		}
		return p.remove(edit.OpMove, path, to)
	case "delete":
		if change.Options.IgnoreIfNotExists && !p.exists(path) {
			return nil
		}
		return p.remove(edit.OpDelete, path, "")
	}
	return failure(p.Server, "", "proposed the unknown operation %.40q", change.Kind)
}

func (p *proposal) target(uri protocol.DocumentURI) (string, error) {
	path := pathOf(uri)
	if p.pool.contains(path) || path != "" && p.pool.denied(path) {
		return path, p.permitted(path)
	}
	return "", &edit.Refusal{Code: edit.OutsideRoot, Path: cmp.Or(path, string(uri)),
		Message: "the rename would change a file outside the roots", Next: "Use a root that holds every file that the rename touches."}
}

func (p *proposal) permitted(path string) error {
	if p.pool.denied(path) {
		return edit.Refuse(edit.Denied, "the rename would change a file that policy denies")
	}
	return nil
}

func (p *proposal) exists(path string) bool {
	if doc, touched := p.texts[path]; touched {
		return doc != nil
	}
	_, err := os.Lstat(path)
	return err == nil
}

// current returns a file as the steps so far leave it.
func (p *proposal) current(path string) (*document, error) {
	doc, touched := p.texts[path]
	if touched && doc != nil {
		return doc, nil
	}
	return p.document(path)
}

// remove moves or deletes a file, or each file of a folder.
func (p *proposal) remove(kind edit.OpKind, path, to string) error {
	files := []string{path}
	if isDir(path) {
		files = nil
		err := filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && p.exists(file) {
				files = append(files, file)
			}
			return err
		})
		if err != nil {
			return edit.Refuse(edit.IOFailed, "%v", err)
		}
	}
	for _, file := range files {
		if err := p.permitted(file); err != nil {
			return err
		}
		step := Step{Kind: kind, Path: file}
		if kind == edit.OpMove {
			step.To = to + file[len(path):]
			p.texts[step.To], _ = p.current(file) // a file that is not text can move, but not be edited
		}
		p.steps, p.texts[file] = append(p.steps, step), nil
	}
	return nil
}

func (p *proposal) edit(path string, change documentChange) error {
	doc, err := p.current(path)
	if err != nil {
		return err
	}
	shown := p.opened[doc.path]
	if doc == p.documents[doc.path] && shown == nil && p.Serves(doc.path) {
		p.unseen = append(p.unseen, doc)
	}
	splices, fits := p.splices(doc, change.Edits)
	after, err := edit.Apply(doc.text, splices)
	if version := change.TextDocument.Version; !fits || err != nil || shown != nil && version != 0 && version != shown.version {
		p.misfit = p.refuse(edit.Stale, path, "Try again: the server will be restarted.", "the edit from %s does not fit this file's text", p.Name)
	} else if after != doc.text {
		p.steps = append(p.steps, Step{Kind: edit.OpEdit, Path: path, Before: doc.text, Splices: splices})
		p.texts[path] = &document{path: path, text: after}
	}
	return nil
}

// splices converts edits, and reports whether they fit: each must lie in the
// text, and one that puts the new name in place of something must replace the old one.
func (p *proposal) splices(doc *document, edits []protocol.TextEdit) (splices []edit.Splice, fits bool) {
	ending := textfile.Ending(doc.text)
	for _, e := range edits {
		start, ok1 := doc.offset(e.Range.Start, p.encoding)
		end, ok2 := doc.offset(e.Range.End, p.encoding)
		if !ok1 || !ok2 || end < start {
			return nil, false
		}
		if _, isOld := doc.firstWord(p.oldName, start, end); e.NewText == p.newName && start < end && !isOld {
			return nil, false
		}
		text := e.NewText
		if !strings.Contains(text, "\r") {
			text = strings.ReplaceAll(text, "\n", ending)
		}
		splices = append(splices, edit.Splice{Start: start, End: end, Text: text})
	}
	slices.SortStableFunc(splices, func(a, b edit.Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	// A server may list a replacement twice. Two insertions are two.
	return slices.CompactFunc(splices, func(a, b edit.Splice) bool { return a == b && a.Start < a.End }), true
}
