package lsp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	protocol "github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/darn/darn/edit"
)

// renameAttempts bounds how often a rename is asked for again because files changed meanwhile.
const renameAttempts = 3

// A Renaming is what a server proposes for a rename. Nothing has been written.
type Renaming struct {
	// Steps are to be made in order, each seeing the ones before it.
	Steps []Step
	// Untouched lists the source files that hold the old name as a word, and have no step.
	Untouched []string
	// Remaining is every place where the old name stands after the steps, those in changed files first.
	Remaining []Location
	// Misses are the uses, as they stand now, that lead to a renamed declaration and have no
	// step: the server's search did not reach them. Missed is the first, if there is any.
	Misses []Location
	Missed *Location
	// Advice, if not empty, names a known reason why the server may have overlooked uses, and its remedy.
	Advice string
	// NeedsCheck says that the server may have accepted a keyword, or a name that
	// is taken, and that its diagnostics of the outcome are quick to get.
	NeedsCheck bool
}

// A Step is one operation on one file. Its paths are absolute, and inside the roots.
type Step struct {
	// Kind is [edit.OpEdit], [edit.OpCreate] (of an empty file), [edit.OpMove] or [edit.OpDelete].
	Kind     edit.OpKind
	Path, To string
	// Before is the text that the server saw. Splices fit no other.
	Before  string
	Splices []edit.Splice
}

// Rename asks the server how to rename a symbol. It never falls back to a search
// for text. It refuses an edit that changes nothing, leaves the roots, touches a
// denied file, or was worked out from files that have since changed.
func (p *Pool) Rename(ctx context.Context, t Target, newName string) (*Renaming, error) {
	if newName == "" || !utf8.ValidString(newName) || strings.ContainsFunc(newName, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return nil, edit.Refuse(edit.Malformed, "%.80q is not a name", newName)
	}
	for range renameAttempts {
		var renaming *Renaming
		err := p.about(ctx, t, func(s session, d site) (err error) {
			renaming, err = s.rename(ctx, d, unqualified(newName, d.name))
			return err
		})
		if err != nil || renaming != nil {
			return renaming, err
		}
	}
	return nil, &edit.Refusal{Code: edit.Stale, Message: "files kept changing while the server worked out the rename",
		Next: "Try again when nothing else is writing."}
}

// unqualified reads "Server.Stop" as "Stop" where the old name was "Server.Close".
func unqualified(newName string, old name) string {
	if n := parseName(newName); len(n) > 1 && len(old) > 1 && n[len(n)-2] == old[len(old)-2] {
		return n.last()
	}
	return newName
}

// rename returns nil if the disk changed while the server was asked.
func (s session) rename(ctx context.Context, d site, newName string) (*Renaming, error) {
	if newName == d.name.last() {
		return nil, edit.Refuse(edit.EmptyEdit, "%s already has that name", d.name)
	}
	if err := s.showMentions(ctx, d.name.last()); err != nil {
		return nil, err
	}
	d, err := s.origin(ctx, d)
	if err != nil {
		return nil, err
	}
	p, err := s.propose(ctx, d, newName)
	if err == nil && len(p.unseen) > 0 {
		// The server took these from its own memory of the disk. Asked again, it works from our texts.
		s.open(p.unseen...)
		p, err = s.propose(ctx, d, newName)
	}
	if err != nil {
		return nil, err
	}
	now, err := s.pool.newRequest(ctx)
	if err != nil || len(p.unseen) > 0 || len(now.changesSince(s.tree, s.Server)) > 0 {
		return nil, err
	}
	if p.misfit != nil {
		s.kill() // what it remembers is wrong
		return nil, p.misfit
	}
	if len(p.steps) == 0 {
		return nil, s.refuse(edit.EmptyEdit, d.doc.path,
			cmp.Or(s.advice(nil), "Check that the name is declared in this project, and that the file compiles."),
			"%s proposed no change for %s", s.Name, d.name)
	}
	renaming := &Renaming{Steps: p.steps, NeedsCheck: !s.synchronous && (s.relaysToTSServer() || s.offersPull())}
	return renaming, p.remains(ctx, renaming)
}

// origin moves from a use to the declaration of that name in the project. At an
// import, some servers would only give the name a local alias.
func (s session) origin(ctx context.Context, d site) (site, error) {
	definitions, err := s.definitions(ctx, d)
	if err != nil || len(definitions) == 0 || slices.ContainsFunc(definitions, func(l protocol.Location) bool { return pathOf(l.URI) == d.doc.path }) {
		return d, tolerate(err)
	}
	path := pathOf(definitions[0].URI)
	doc, err := s.document(path)
	if hasCode(err, edit.Denied) {
		return d, deniedDefinition(d)
	}
	if _, inProject := s.tree[path]; inProject && doc != nil {
		if offset, ok := s.nameIn(doc, definitions[0].Range, d.name); ok {
			d.doc, d.offset = doc, offset
		}
	}
	return d, nil
}

func (s session) propose(ctx context.Context, d site, newName string) (*proposal, error) {
	at := s.at(d.doc, d.offset)
	var answer workspaceEdit
	err := s.ask(ctx, "textDocument/rename", protocol.RenameParams{TextDocument: at.TextDocument, Position: at.Position, NewName: newName}, &answer)
	if no, ok := errors.AsType[*rejection](err); ok && no.code != jsonrpc2.CodeMethodNotFound {
		return nil, s.refuse(edit.EmptyEdit, d.doc.path, s.remedy(no.reason), "%s will not rename %s: %s", s.Name, d.name, s.conceal(s.Server, no.reason, d.doc))
	}
	if err != nil {
		return nil, err
	}
	p := &proposal{session: s, oldName: d.name.last(), newName: newName, texts: map[string]*document{}}
	return p, p.read(answer)
}
