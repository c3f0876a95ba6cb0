package lsp

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	protocol "github.com/sourcegraph/go-lsp"

	"github.com/darn/darn/edit"
)

const (
	// maxUses occurrences are followed to their definitions. Among more, the caller has to pick.
	maxUses = 200
	// maxCandidates of an ambiguous name are listed.
	maxCandidates = 10
)

// A Target says which symbol is meant.
type Target struct {
	// Name may be qualified, as "Server.Close" or "store.Open" are.
	Name string `json:"name"`
	// Path is a file that declares or uses the name, or a folder that declares it.
	Path string `json:"path,omitempty"`
	// Line is one in that file on which the name stands, or that lies in its declaration.
	Line int `json:"line,omitempty"`
	// Column picks among several on that line.
	Column int `json:"column,omitempty"`
}

// A site is an occurrence of a name: a declaration, if it has a kind.
type site struct {
	slot   *slot
	doc    *document
	offset int
	name   name

	kind                protocol.SymbolKind
	firstLine, lastLine int
	local               bool
}

// A group is the documents that one server answers for.
type group struct {
	slot *slot
	docs []*document
}

// byNavigator groups the source files under dir for which holds is true, and
// returns one that has no server, if there is any. It fails if none has one.
func (r *request) byNavigator(dir string, holds func(*document) bool) (groups []group, unserved string, err error) {
	sources := r.sources(dir)
	for _, doc := range r.holding(sources, holds) {
		slot := r.navigator(doc.path)
		switch i := slices.IndexFunc(groups, func(g group) bool { return g.slot == slot }); {
		case slot == nil:
			unserved = doc.path
		case i < 0:
			groups = append(groups, group{slot, []*document{doc}})
		default:
			groups[i].docs = append(groups[i].docs, doc)
		}
	}
	switch {
	case len(groups) == 0 && unserved != "":
		err = r.unavailable(unserved)
	case !slices.ContainsFunc(sources, func(path string) bool { return r.navigator(path) != nil }):
		err = r.noServer(dir, sources)
	}
	return groups, unserved, err
}

func (r *request) noServer(dir string, sources []string) error {
	for _, path := range sources {
		if !r.pool.denied(path) {
			return r.unavailable(path)
		}
	}
	return r.refuse(edit.LSPUnavailable, dir, "Add a [[server]] for the project's language to the configuration.",
		"no file here is in a language that has a server")
}

// resolve finds the one symbol that t means.
func (r *request) resolve(ctx context.Context, t Target) (site, error) {
	n := parseName(t.Name)
	groups, unserved, err := r.searched(t, n)
	if err != nil {
		return site{}, err
	}
	var found []site
	// A declaration in any language comes before a mere use in another.
	for _, find := range []func(session, context.Context, Target, name, []*document) ([]site, error){session.declared, session.used} {
		for _, g := range groups {
			err := r.with(ctx, g.slot, func(s session) error {
				sites, err := find(s, ctx, t, n, g.docs)
				for _, d := range sites {
					d.slot = g.slot
					found = append(found, d)
				}
				return err
			})
			if err != nil {
				return site{}, err
			}
		}
		if len(found) > 0 {
			break
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return site{}, r.ambiguous(n, found)
	case unserved != "":
		return site{}, r.unavailable(unserved)
	case t.Line > 0:
		return site{}, r.refuse(edit.NotFound, r.absolute(t.Path), "Leave out the line to see where the name is.", "no symbol is named %.80q at that position", t.Name)
	}
	refusal := edit.Refuse(edit.NotFound, "no symbol is named %.80q", t.Name)
	if refusal.Next = "Search for a part of the name with sym."; t.Path != "" {
		refusal.Path = r.shown(r.absolute(t.Path))
	}
	return site{}, refusal
}

// searched checks t, and returns the documents in which to look for it.
func (r *request) searched(t Target, n name) (groups []group, unserved string, err error) {
	path := r.absolute(t.Path)
	switch {
	case len(n) == 0:
		return nil, "", edit.Refuse(edit.Malformed, "give the name of a symbol")
	case t.Line < 0 || t.Column < 0 || t.Column > 0 && t.Line == 0:
		return nil, "", edit.Refuse(edit.Malformed, "lines and columns count from 1, and a column needs a line")
	case t.Line > 0 && isDir(path):
		return nil, "", edit.Refuse(edit.Malformed, "a line needs the path of a file")
	case r.pool.contains(path) && isDir(path):
		if t.Path == "" {
			path = ""
		}
		return r.byNavigator(path, func(doc *document) bool { return doc.mentions(n.last()) })
	}
	doc, err := r.document(path)
	if err != nil {
		return nil, "", err
	}
	slot := r.navigator(path)
	if slot == nil {
		return nil, "", r.unavailable(path)
	}
	return []group{{slot, []*document{doc}}}, "", nil
}

// declared returns the distinct symbols that stand at t's position, or else are declared under its name.
func (s session) declared(ctx context.Context, t Target, n name, docs []*document) ([]site, error) {
	onLine := occurrences(t, n, docs)
	if t.Line > 0 && len(onLine) == 1 {
		return onLine, nil
	}
	sites, err := s.declarations(ctx, n, docs)
	if err != nil {
		return nil, err
	}
	if t.Line > 0 {
		sites = slices.DeleteFunc(sites, func(d site) bool {
			_, here := slices.BinarySearchFunc(onLine, d.offset, func(o site, offset int) int { return o.offset - offset })
			return t.Line < d.firstLine || t.Line > d.lastLine || t.Column > 0 || len(onLine) > 0 && !here
		})
	}
	sites = preferring(sites, func(d site) bool { return !d.local })
	if s.absolute(t.Path) == docs[0].path {
		// Within one file, "Close" is the whole name of a function, and only a part of a method's.
		sites = preferring(sites, func(d site) bool { return len(d.name) <= len(n) })
	}
	if len(sites) < 2 {
		return sites, nil
	}
	return s.distinct(ctx, sites)
}

// used returns the distinct symbols to which the name refers, for those that
// no outline lists: local variables, and what is imported.
func (s session) used(ctx context.Context, t Target, n name, docs []*document) ([]site, error) {
	sites := occurrences(t, n, docs)
	if len(sites) > maxUses {
		return sites, nil
	}
	return s.distinct(ctx, sites)
}

// occurrences returns where the name is written: on t's line if it has one, and else with its qualifier.
func occurrences(t Target, n name, docs []*document) []site {
	var sites []site
	for _, doc := range docs {
		for offset := range doc.words(n.last(), 0, len(doc.text)) {
			if t.Line > 0 && !covers(t, doc, offset, n.last()) {
				continue
			}
			if t.Line == 0 && len(n) > 1 && !strings.HasSuffix(strings.TrimRight(doc.text[:offset], ".:"), n[len(n)-2]) {
				continue
			}
			sites = append(sites, site{doc: doc, offset: offset, name: n})
		}
	}
	return sites
}

func covers(t Target, doc *document, offset int, word string) bool {
	if doc.lineAt(offset)+1 != t.Line {
		return false
	}
	_, column, _ := doc.excerpt(offset)
	return t.Column == 0 || column <= t.Column && t.Column <= column+utf8.RuneCountInString(word)
}

// preferring keeps the sites for which holds is true, if there are any.
func preferring(sites []site, holds func(site) bool) []site {
	if !slices.ContainsFunc(sites, holds) {
		return sites
	}
	return slices.DeleteFunc(sites, func(d site) bool { return !holds(d) })
}

// distinct keeps one site for each symbol: overloads, a prototype and its body,
// and an import and what it imports all lead to a shared definition. An
// occurrence that leads nowhere is in a comment or a string, and is dropped.
func (s session) distinct(ctx context.Context, sites []site) ([]site, error) {
	type place struct {
		path string
		at   protocol.Position
	}
	var kept []site
	symbolAt := map[place]int{}
	for _, d := range sites {
		definitions, err := s.definitions(ctx, d)
		if err := tolerate(err); err != nil {
			return nil, err
		}
		if len(definitions) == 0 && d.kind == 0 {
			continue
		}
		places := []place{{d.doc.path, d.doc.position(d.offset, s.encoding)}}
		for _, l := range definitions {
			places = append(places, place{pathOf(l.URI), l.Range.Start})
		}
		symbol := len(kept)
		for _, p := range places {
			if known, ok := symbolAt[p]; ok {
				symbol = known
			}
		}
		if symbol == len(kept) {
			kept = append(kept, d)
		} else if slices.Contains(places[1:], places[0]) {
			kept[symbol] = d
		}
		for _, p := range places {
			symbolAt[p] = symbol
		}
	}
	return kept, nil
}

func (r *request) ambiguous(n name, sites []site) error {
	refusal := edit.Refuse(edit.Ambiguous, "%.80q may mean %d symbols", n.String(), len(sites))
	refusal.Next = "Qualify the name, or give a candidate's path and line (and its column, if they share the line)."
	for _, d := range sites[:min(len(sites), maxCandidates)] {
		l := r.locationAt(d.doc, d.offset)
		refusal.Candidates = append(refusal.Candidates, edit.Candidate{
			Path: l.Path, StartLine: l.Line, EndLine: l.Line, Column: l.Column, Symbol: d.name.String(), Text: l.Text})
	}
	return refusal
}
