package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/sourcegraph/go-lsp"
)

// maxOutlined files are outlined one by one. For a name in more files than
// that, asking the server's index first is quicker.
const maxOutlined = 48

// A name is the parts of a qualified name, outermost first.
type name []string

// parseName reads "Server.Close", "(*Server[T]).Close", "ns::f" and "impl Read for File".
func parseName(text string) name {
	var bare strings.Builder
	depth := 0
	for _, r := range text {
		switch {
		case r == '[' || r == '<':
			depth++
		case depth > 0 && (r == ']' || r == '>'):
			depth--
		case depth == 0 && !strings.ContainsRune("(*)", r):
			bare.WriteRune(r)
		}
	}
	var parts name
	for part := range strings.FieldsFuncSeq(bare.String(), func(r rune) bool { return r == '.' || r == ':' || r == '/' }) {
		if words := strings.Fields(part); len(words) > 0 {
			parts = append(parts, words[len(words)-1])
		}
	}
	return parts
}

func (n name) String() string { return strings.Join(n, ".") }

func (n name) last() string {
	if len(n) == 0 {
		return ""
	}
	return n[len(n)-1]
}

// means reports whether n names what is declared as full in the file at path.
// Qualifiers beyond those of full must be folders or the stem of the path.
func (n name) means(full name, path string) bool {
	shared := min(len(n), len(full))
	if shared == 0 || !slices.Equal(n[len(n)-shared:], full[len(full)-shared:]) {
		return false
	}
	modules := n[:len(n)-shared]
	for part := range strings.SplitSeq(strings.TrimSuffix(path, filepath.Ext(path)), string(filepath.Separator)) {
		if len(modules) > 0 && modules[0] == part {
			modules = modules[1:]
		}
	}
	return len(modules) == 0
}

// outline returns a document's declarations. A server that has none to give is no error.
func (s session) outline(ctx context.Context, doc *document) ([]site, error) {
	s.open(doc)
	var symbols []wireSymbol
	err := s.ask(ctx, "textDocument/documentSymbol", protocol.DocumentSymbolParams{TextDocument: identify(doc.path)}, &symbols)
	return s.flatten(doc, symbols, nil, false), tolerate(err)
}

func (s session) flatten(doc *document, symbols []wireSymbol, outer name, local bool) []site {
	var sites []site
	for _, symbol := range symbols {
		whole, head := symbol.Location.Range, symbol.Location.Range
		if symbol.SelectionRange != nil {
			whole, head = symbol.Range, *symbol.SelectionRange
		}
		full := slices.Concat(outer, parseName(symbol.ContainerName), parseName(symbol.Name))
		// "impl File" is a container that bears the name of a type, and declares nothing.
		isImpl := symbol.Kind == protocol.SKObject && strings.HasPrefix(symbol.Name, "impl")
		if offset, ok := s.nameIn(doc, head, full); ok && !isImpl {
			sites = append(sites, site{doc: doc, offset: offset, name: full, kind: symbol.Kind, local: local,
				firstLine: whole.Start.Line + 1, lastLine: whole.End.Line + 1})
		}
		sites = append(sites, s.flatten(doc, symbol.Children, full, local || hasLocals(symbol.Kind))...)
	}
	return sites
}

// nameIn finds the name within a range that may be the whole declaration.
func (s session) nameIn(doc *document, r protocol.Range, n name) (offset int, ok bool) {
	from, _ := doc.offset(r.Start, s.encoding)
	to, _ := doc.offset(r.End, s.encoding)
	if len(n) == 0 {
		return from, false
	}
	return doc.firstWord(n.last(), from, to)
}

func hasLocals(kind protocol.SymbolKind) bool {
	return kind == protocol.SKFunction || kind == protocol.SKMethod || kind == protocol.SKConstructor ||
		kind == protocol.SKVariable || kind == protocol.SKConstant
}

// declarations returns what n names in the documents.
func (s session) declarations(ctx context.Context, n name, docs []*document) ([]site, error) {
	docs, err := s.declaring(ctx, n, docs)
	if err != nil {
		return nil, err
	}
	var found []site
	for _, doc := range docs {
		sites, err := s.outline(ctx, doc)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(sites, func(d site) bool { return !n.means(d.name, doc.path) })...)
	}
	return found, nil
}

// declaring narrows many documents to those that declare the name, where the
// server has an index that can be trusted for it.
func (s session) declaring(ctx context.Context, n name, docs []*document) ([]*document, error) {
	if len(docs) <= maxOutlined || !s.synchronous {
		return docs, nil
	}
	s.open(docs[:maxOutlined]...)
	declares := map[string]bool{}
	// An index gives only its best hits, so the qualified name may find what the bare one missed.
	for _, query := range slices.Compact([]string{n.last(), n.String()}) {
		hits, err := s.search(ctx, query)
		if err != nil {
			return docs, tolerate(err)
		}
		for _, hit := range hits {
			if parseName(hit.Name).last() == n.last() {
				declares[pathOf(hit.Location.URI)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(docs), func(doc *document) bool { return !declares[doc.path] }), nil
}

func (s session) search(ctx context.Context, query string) (hits []protocol.SymbolInformation, err error) {
	err = s.ask(ctx, "workspace/symbol", map[string]string{"query": query}, &hits)
	return hits, err
}
