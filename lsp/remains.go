package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	protocol "github.com/sourcegraph/go-lsp"

	"github.com/darn/darn/edit"
)

// remains fills in where the old name survives the steps.
func (p *proposal) remains(ctx context.Context, r *Renaming) (err error) {
	var changed, untouched []*document
	for _, path := range slices.Sorted(maps.Keys(p.texts)) {
		if p.texts[path] != nil {
			changed = append(changed, &document{path: path, text: p.texts[path].text})
		}
	}
	mentioning := p.mentioning(p.oldName)
	for _, doc := range mentioning {
		if _, touched := p.texts[doc.path]; !touched {
			untouched, r.Untouched = append(untouched, doc), append(r.Untouched, p.shown(doc.path))
		}
	}
	for _, use := range occurrences(Target{}, name{p.oldName}, slices.Concat(changed, untouched)) {
		r.Remaining = append(r.Remaining, p.locationAt(use.doc, use.offset))
	}
	if r.Misses, err = p.misses(ctx, mentioning); len(r.Misses) > 0 {
		r.Missed = &r.Misses[0]
	}
	r.Advice = p.advice(r.Remaining)
	return err
}

// misses returns the occurrences that no step changes, though one renames their definition.
func (p *proposal) misses(ctx context.Context, docs []*document) (missed []Location, err error) {
	splices := map[string][]edit.Splice{}
	for _, step := range p.steps {
		// With an alias, as in "export { new as old }", the old name stays valid.
		if slices.ContainsFunc(step.Splices, func(s edit.Splice) bool { return strings.HasSuffix(s.Text, " as "+p.oldName) }) {
			return nil, nil
		}
		splices[step.Path] = append(splices[step.Path], step.Splices...)
	}
	asked := 0
	for _, use := range occurrences(Target{}, name{p.oldName}, docs) {
		end := use.offset + len(p.oldName)
		// A splice beside the name has turned a shorthand into "new: old".
		touched := slices.ContainsFunc(splices[use.doc.path], func(s edit.Splice) bool { return s.Start <= end && use.offset <= s.End })
		// A link in a Go comment, "[pkg.Name]", has a definition too, and breaks nothing.
		if touched || strings.HasSuffix(use.doc.path, ".go") && strings.HasPrefix(use.doc.text[end:], "]") {
			continue
		}
		if asked++; asked > maxUses {
			break
		}
		definitions, err := p.definitions(ctx, use)
		if err := tolerate(err); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(definitions, func(l protocol.Location) bool { return p.renames(splices[pathOf(l.URI)], l) }) {
			missed = append(missed, p.locationAt(use.doc, use.offset))
		}
	}
	return missed, nil
}

// renames reports whether one of a file's splices replaces the name that starts at l.
func (p *proposal) renames(splices []edit.Splice, l protocol.Location) bool {
	doc := p.documents[pathOf(l.URI)]
	if doc == nil {
		return false
	}
	offset, _ := doc.offset(l.Range.Start, p.encoding)
	return slices.ContainsFunc(splices, func(s edit.Splice) bool { return s.Start == offset && s.Text == p.newName })
}
