package lsp

import (
	"path/filepath"
	"regexp"
	"strings"
)

// conceal takes out of a server's free text what it may have learned from a
// denied file, which it reads for itself. If the project has such a file in the
// server's language, the file's name goes, and so does every quotation that is
// not in source: a constant's value can reach a message about another file.
func (r *request) conceal(s Server, text string, source *document) string {
	if r.denied == nil {
		r.denied = []string{}
		for path := range r.tree {
			if r.pool.denied(path) {
				r.denied = append(r.denied, path)
			}
		}
	}
	exposed := false
	for _, path := range r.denied {
		if !s.Serves(path) {
			continue
		}
		exposed = true
		if name := filepath.Base(path); strings.Contains(text, name) && strings.Contains(filepath.ToSlash(text), r.shown(path)) {
			text = regexp.MustCompile(`\S*`+regexp.QuoteMeta(name)+`\S*`).ReplaceAllString(text, "(a denied file)")
		}
	}
	if !exposed {
		return text
	}
	return regexp.MustCompile(`"(\\.|[^"\\\n])*"?|\B'(\\.|[^'\\\n])*'`).ReplaceAllStringFunc(text, func(quotation string) string {
		if source != nil && strings.Contains(source.text, strings.Trim(quotation, `"'`)) {
			return quotation
		}
		return `"…"`
	})
}
