package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	protocol "github.com/sourcegraph/go-lsp"

	"github.com/darn/darn/edit"
)

// A Symbol is a declaration.
type Symbol struct {
	// Name is qualified by what encloses it, as far as the server tells.
	Name string `json:"name"`
	// Kind is the protocol's word for it, such as "function" or "class".
	Kind string `json:"kind"`
	Location
}

// Symbols returns the declarations under the roots whose names resemble query,
// as each server understands that. Those of exactly that name come first.
func (p *Pool) Symbols(ctx context.Context, query string) ([]Symbol, error) {
	n := parseName(query)
	if len(n) == 0 {
		return nil, edit.Refuse(edit.Malformed, "the query holds no name")
	}
	r, err := p.newRequest(ctx)
	if err != nil {
		return nil, err
	}
	part := strings.ToLower(n.last())
	groups, _, err := r.byNavigator("", func(doc *document) bool { return strings.Contains(strings.ToLower(doc.text), part) })
	if err != nil {
		return nil, err
	}
	var found []Symbol
	for _, g := range groups {
		err := r.with(ctx, g.slot, func(s session) error {
			symbols, err := s.symbols(ctx, n, g.docs)
			found = append(found, symbols...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	rank := func(s Symbol) int {
		if parseName(s.Name).last() == n.last() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(found, func(a, b Symbol) int { return cmp.Compare(rank(a), rank(b)) })
	return found, nil
}

func (s session) symbols(ctx context.Context, n name, docs []*document) ([]Symbol, error) {
	if len(n) > 1 {
		// Few servers' indexes understand a qualified name.
		if sites, err := s.declarations(ctx, n, docs); err != nil || len(sites) > 0 {
			return s.described(sites), err
		}
	}
	docs = docs[:min(len(docs), maxOutlined)]
	if err := s.load(ctx, docs); err != nil {
		return nil, err
	}
	hits, err := s.search(ctx, n.String())
	if len(hits) == 0 && tolerate(err) == nil {
		return s.outlined(ctx, n, docs)
	}
	var found []Symbol
	for _, hit := range hits {
		doc, err := s.document(pathOf(hit.Location.URI))
		if err != nil {
			continue
		}
		full := parseName(hit.Name)
		// The container that gopls gives is an import path.
		if !s.synchronous {
			full = append(parseName(hit.ContainerName), full...)
		}
		offset, _ := s.nameIn(doc, hit.Location.Range, full)
		found = append(found, Symbol{full.String(), kindName(hit.Kind), s.locationAt(doc, offset)})
	}
	return found, err
}

// outlined searches the outlines, for a server whose index is missing or holds no members.
func (s session) outlined(ctx context.Context, n name, docs []*document) ([]Symbol, error) {
	var found []site
	for _, doc := range docs {
		sites, err := s.outline(ctx, doc)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(sites, func(d site) bool {
			return d.local || !strings.Contains(strings.ToLower(d.name.last()), strings.ToLower(n.String()))
		})...)
	}
	return s.described(found), nil
}

func (r *request) described(sites []site) []Symbol {
	var symbols []Symbol
	for _, d := range sites {
		symbols = append(symbols, Symbol{d.name.String(), kindName(d.kind), r.locationAt(d.doc, d.offset)})
	}
	return symbols
}

func kindName(kind protocol.SymbolKind) string {
	return cmp.Or(strings.ToLower(kind.String()), "symbol")
}
