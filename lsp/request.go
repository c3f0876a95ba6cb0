package lsp

import (
	"context"
	"path/filepath"
	"slices"

	protocol "github.com/sourcegraph/go-lsp"

	"github.com/darn/darn/edit"
)

// A request is one call of a [Pool] method. It looks at the disk once, and
// keeps each text that it works with, so all its offsets agree.
type request struct {
	pool      *Pool
	tree      tree
	documents map[string]*document
	begun     []*slot

	// These are filled when first needed.
	own       map[string]bool
	installed map[*slot]bool
	denied    []string
}

func (p *Pool) newRequest(ctx context.Context) (*request, error) {
	r := &request{pool: p, tree: tree{}, documents: map[string]*document{}, installed: map[*slot]bool{}}
	return r, r.scan(ctx)
}

func (r *request) document(path string) (*document, error) {
	if doc, ok := r.documents[path]; ok {
		return doc, nil
	}
	if r.pool.denied(path) {
		return nil, r.refuse(edit.Denied, path, "", "policy denies reading this file")
	}
	text, err := r.pool.config.Read(path)
	if err != nil {
		return nil, err
	}
	r.documents[path] = &document{path: path, text: text}
	return r.documents[path], nil
}

func (r *request) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.pool.config.Roots[0], path)
}

// shown spells a path as results do.
func (r *request) shown(path string) string {
	if rel, err := filepath.Rel(r.pool.config.Roots[0], path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

func (r *request) refuse(code edit.Code, path, next, format string, args ...any) *edit.Refusal {
	refusal := edit.Refuse(code, format, args...)
	refusal.Path, refusal.Next = r.shown(path), next
	return refusal
}

func (r *request) atHand(s *slot) bool {
	found, known := r.installed[s]
	if !known {
		if found = r.pool.running(s) != nil; !found {
			_, found = s.Find()
		}
		r.installed[s] = found
	}
	return found
}

// navigator returns the server that answers questions about names in the file, or nil.
func (r *request) navigator(path string) *slot {
	for _, s := range r.pool.slots {
		if s.Serves(path) && !s.lintOnly && r.atHand(s) {
			return s
		}
	}
	return nil
}

// unavailable says how to get a server for the file.
func (r *request) unavailable(path string) error {
	i := slices.IndexFunc(r.pool.slots, func(s *slot) bool { return s.Serves(path) && !s.lintOnly })
	if i < 0 {
		return r.refuse(edit.LSPUnavailable, path, "Add a [[server]] for its extension to the configuration.",
			"no language server is set up for this kind of file")
	}
	s := r.pool.slots[i]
	next := "Install it: " + s.Install
	if s.Install == "" {
		next = "Install it, or correct its run in the configuration."
	}
	return r.refuse(edit.LSPUnavailable, path, next, "the language server %s is not on PATH", s.Name)
}

// A Location is a place in a file.
type Location struct {
	// Path is relative to the first root, with slashes, if it is inside it.
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Text is the source line, clipped if it is long. Outside the roots it is
	// empty, and Column is in the server's units.
	Text string `json:"text"`
}

func (r *request) locationAt(doc *document, offset int) Location {
	l := Location{Path: r.shown(doc.path)}
	l.Line, l.Column, l.Text = doc.excerpt(offset)
	return l
}

// locate converts a server's location, and reports whether it may be shown.
func (r *request) locate(l protocol.Location, e encoding) (Location, bool) {
	path := pathOf(l.URI)
	if path == "" {
		return Location{}, false
	}
	doc, err := r.document(path)
	if err != nil {
		return Location{Path: r.shown(path), Line: l.Range.Start.Line + 1, Column: l.Range.Start.Character + 1}, !hasCode(err, edit.Denied)
	}
	offset, _ := doc.offset(l.Range.Start, e)
	return r.locationAt(doc, offset), true
}
