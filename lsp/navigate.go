package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	protocol "github.com/sourcegraph/go-lsp"

	"github.com/darn/darn/edit"
)

// about resolves t, and calls work with the server that knows it.
func (p *Pool) about(ctx context.Context, t Target, work func(session, site) error) error {
	r, err := p.newRequest(ctx)
	if err != nil {
		return err
	}
	d, err := r.resolve(ctx, t)
	if err != nil {
		return err
	}
	return r.with(ctx, d.slot, func(s session) error { return work(s, d) })
}

// Definition returns where the symbol is defined: one place, unless it has overloads or a prototype.
func (p *Pool) Definition(ctx context.Context, t Target) (found []Location, err error) {
	err = p.about(ctx, t, func(s session, d site) error {
		definitions, err := s.definitions(ctx, d)
		if err != nil && (d.kind == 0 || tolerate(err) != nil) {
			return err
		}
		switch found = s.locateAll(definitions); {
		case len(found) > 0 && (d.kind == protocol.SKFunction || d.kind == protocol.SKMethod):
			// At a function's body clangd answers with its prototype, and the reverse.
			if here := s.locationAt(d.doc, d.offset); !slices.Contains(found, here) {
				found = append(found, here)
			}
		case len(found) > 0:
		case len(definitions) > 0:
			return deniedDefinition(d)
		case d.kind == 0:
			return s.nothingAt(d, "definition")
		default:
			found = []Location{s.locationAt(d.doc, d.offset)}
		}
		return nil
	})
	return found, err
}

// References returns where the symbol is declared and used, in order.
func (p *Pool) References(ctx context.Context, t Target) (found []Location, err error) {
	err = p.about(ctx, t, func(s session, d site) error {
		if err := s.showMentions(ctx, d.name.last()); err != nil {
			return err
		}
		var references []protocol.Location
		err := s.ask(ctx, "textDocument/references", protocol.ReferenceParams{
			TextDocumentPositionParams: s.at(d.doc, d.offset), Context: protocol.ReferenceContext{IncludeDeclaration: true}}, &references)
		found = s.locateAll(references)
		return err
	})
	return found, err
}

// Hover returns the symbol's signature and documentation, mostly as Markdown,
// and the place that was asked about.
func (p *Pool) Hover(ctx context.Context, t Target) (text string, at Location, err error) {
	err = p.about(ctx, t, func(s session, d site) error {
		definitions, err := s.definitions(ctx, d)
		if err := tolerate(err); err != nil {
			return err
		}
		source := d.doc
		for _, l := range definitions {
			if source, err = s.document(pathOf(l.URI)); hasCode(err, edit.Denied) {
				return deniedDefinition(d)
			}
		}
		var hover struct{ Contents oneOrMany[markup] }
		if err := s.ask(ctx, "textDocument/hover", s.at(d.doc, d.offset), &hover); err != nil {
			return err
		}
		for _, part := range hover.Contents {
			text = strings.TrimSpace(text + "\n\n" + string(part))
		}
		if text == "" {
			return s.nothingAt(d, "description")
		}
		// What is defined outside the roots owes nothing to a file inside them.
		if source != nil {
			text = s.conceal(s.Server, text, source)
		}
		at = s.locationAt(d.doc, d.offset)
		return nil
	})
	return text, at, err
}

func (s session) definitions(ctx context.Context, d site) ([]protocol.Location, error) {
	var links oneOrMany[link]
	err := s.ask(ctx, "textDocument/definition", s.at(d.doc, d.offset), &links)
	var locations []protocol.Location
	for _, l := range links {
		if pathOf(l.location().URI) != "" {
			locations = append(locations, l.location())
		}
	}
	return locations, err
}

func (s session) locateAll(locations []protocol.Location) []Location {
	var found []Location
	for _, l := range locations {
		if at, ok := s.locate(l, s.encoding); ok {
			found = append(found, at)
		}
	}
	slices.SortFunc(found, compareLocations)
	return slices.Compact(found)
}

func compareLocations(a, b Location) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

func deniedDefinition(d site) error {
	return edit.Refuse(edit.Denied, "%s is defined in a file that policy denies", d.name)
}

func (s session) nothingAt(d site, what string) error {
	return s.refuse(edit.NotFound, d.doc.path, "", "%s has no %s of %s on line %d", s.Name, what, d.name, d.doc.lineAt(d.offset)+1)
}
