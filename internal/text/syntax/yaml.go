package syntax

import "strings"

// yamlOutline lists the keys of block mappings, and the mappings inside
// sequences. It reads only the layout, so it also serves for templates and
// broken files. A flow collection is one value.
func yamlOutline(text string) ([]Symbol, error) {
	if found, _ := jsonProblems(text); found == nil {
		return jsonOutline(text) // JSON is YAML too
	}
	r := yamlReader{text: text, open: []yamlNode{{column: -1, symbol: -1}}}
	for at, line := range linesOf(text) {
		if r.read(at, line); len(r.open) > maxNesting {
			return nil, errTooDeep
		}
	}
	return r.symbols, nil
}

// A yamlNode is a key or a sequence's item whose value has not ended.
type yamlNode struct {
	column int
	// symbol is the node's index among the symbols.
	symbol int
	item   bool
	// items counts the items below the node.
	items int
	// scalar says that its value has begun, so deeper lines continue it and hold no keys.
	scalar bool
	// block says that the value is a block scalar, in which "#" starts no comment.
	block bool
}

type yamlReader struct {
	text    string
	symbols []Symbol
	open    []yamlNode
}

func (r *yamlReader) top() *yamlNode { return &r.open[len(r.open)-1] }

func (r *yamlReader) read(at int, line string) {
	content := strings.TrimLeft(line, " \t")
	column := len(line) - len(content)
	inside := column > r.top().column
	switch {
	case content == "" || content[0] == '#' && (!inside || !r.top().block):
		return
	case line == "---" || line == "..." || strings.HasPrefix(line, "--- "):
		r.open = append(r.open[:0], yamlNode{column: -1, symbol: -1})
		return
	case inside && r.top().scalar, content[0] == ']' || content[0] == '}':
	case strings.HasPrefix(content, "{{") && !inside:
		return // a template's directive stands at any column
	default:
		r.entries(at+column, column, content)
	}
	for _, node := range r.open[1:] {
		r.symbols[node.symbol].End = at + len(line)
	}
}

// entries reads the dashes, the key and the value that a line may hold.
func (r *yamlReader) entries(at, column int, content string) {
	dash := func() bool { return content == "-" || strings.HasPrefix(content, "- ") }
	// A sequence may stand at the column of its key.
	for top := r.top(); top.column > column || top.column == column && (top.item || !dash()); top = r.top() {
		r.open = r.open[:len(r.open)-1]
	}
	for dash() && len(r.open) <= maxNesting {
		r.top().items++
		r.push(Symbol{Label: itemLabel(r.top().items - 1), Kind: "item", Start: at, at: at}, column)
		rest := strings.TrimLeft(content[1:], " ")
		at, column, content = at+len(content)-len(rest), column+len(content)-len(rest), rest
	}
	if key, value, found := cutYAMLKey(yamlValue(content)); found {
		r.push(Symbol{Label: key, Kind: "key", Start: at, at: at}, column)
		content = value
	}
	if value, top := yamlValue(content), r.top(); value != "" && top.symbol >= 0 && !strings.HasPrefix(value, "{{") {
		top.scalar, top.block = true, value[0] == '|' || value[0] == '>'
		if top.item && value[0] != '{' {
			r.symbols[top.symbol].Label = "" // a plain item is not worth a symbol
		}
	}
}

func (r *yamlReader) push(s Symbol, column int) {
	r.open = append(r.open, yamlNode{column: column, symbol: len(r.symbols), item: s.Kind == "item"})
	r.symbols = append(r.symbols, s)
}

// yamlValue returns what follows any anchor and tag, unless it is a comment.
func yamlValue(s string) string {
	for s = strings.TrimLeft(s, " \t"); s != "" && (s[0] == '&' || s[0] == '!'); s = strings.TrimLeft(s, " \t") {
		_, s, _ = strings.Cut(s, " ")
	}
	if strings.HasPrefix(s, "#") {
		return ""
	}
	return s
}

func cutYAMLKey(s string) (key, value string, found bool) {
	if s == "" || strings.ContainsRune("[{|>%", rune(s[0])) {
		return "", "", false
	}
	quoted := 0
	switch s[0] {
	case '"':
		quoted = skipQuoted(s, 0)
	case '\'':
		for quoted < len(s) && s[quoted] == '\'' { // a doubled quote stands for one
			quoted = skipPast(s, quoted+1, "'")
		}
	}
	for i := quoted; i < len(s) && !strings.HasPrefix(s[i:], " #"); i++ {
		if s[i] == ':' && (i+1 == len(s) || s[i+1] == ' ' || s[i+1] == '\t') {
			if quoted > 1 {
				return s[1 : quoted-1], s[i+1:], true
			}
			return strings.TrimSpace(s[:i]), s[i+1:], true
		}
	}
	return "", "", false
}
