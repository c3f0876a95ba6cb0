//go:build cgo

package syntax

import (
	"cmp"
	"errors"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// outline lists the declarations. The grammars name their nodes so differently that one table serves them all.
func (g grammar) outline(text string) ([]Symbol, error) {
	if len(text) > maxGrammar {
		return nil, errors.New("the file is larger than 1 MiB")
	}
	r := treeReader{text: text, script: g.isScript()}
	err := g.withTree(text, func(root *sitter.Node) {
		r.cursor = sitter.NewTreeCursor(root)
		defer r.cursor.Close()
		r.children(place{}, 0)
	})
	return r.symbols, err
}

type treeReader struct {
	text    string
	cursor  *sitter.TreeCursor
	symbols []Symbol
	// script says that functions are values, and may be declared inside any expression.
	script bool
}

// A place is what surrounds a node.
type place struct {
	// wrapper is the export, template or statement that a declaration here would fill.
	wrapper *sitter.Node
	// inType and inFunction tell a method from a function, and a local from a global.
	inType, inFunction bool
}

// children reads the nodes below the cursor, and leaves it where it was.
func (r *treeReader) children(p place, depth int) {
	if depth > maxNesting || !r.cursor.GoToFirstChild() {
		return
	}
	decorated := -1
	for more := true; more; more = r.cursor.GoToNextSibling() {
		n := r.cursor.CurrentNode()
		if !n.IsNamed() || n.IsExtra() && !n.IsError() {
			continue
		}
		if decorated < 0 {
			decorated = int(n.StartByte())
		}
		if t := n.Type(); t != "attribute_item" && t != "decorator" {
			r.node(n, t, decorated, p, depth)
			decorated = -1
		}
	}
	r.cursor.GoToParent()
}

// node reads the node at the cursor, which begins at start if its decorators are counted.
func (r *treeReader) node(n *sitter.Node, nodeType string, start int, p place, depth int) {
	whole := p.wrapper
	p.wrapper = nil
	if kind, name := r.declaration(n, nodeType, p); name != nil {
		s := Symbol{Label: r.label(name), Kind: kind, Start: start, End: int(n.EndByte()), at: int(name.StartByte())}
		if whole != nil {
			s.Start, s.End = int(whole.StartByte()), int(whole.EndByte())
		}
		if kind == "impl" {
			s.owner, s.Label = s.Label, "impl "+s.Label
			if trait := n.ChildByFieldName("trait"); trait != nil {
				s.Label = "impl " + r.label(trait) + " for " + s.owner
			}
		}
		if kind == "function" && p.inType {
			s.Kind = "method"
		}
		r.symbols = append(r.symbols, s)
		code := kind == "function" || kind == "method"
		if (code || kind == "type" || kind == "enum") && !r.script && nodeType != "enum_declaration" {
			return
		}
		p = place{inType: !code && kind != "module" && kind != "var" && kind != "field" && kind != "test", inFunction: code || kind == "test" || p.inFunction}
	} else if wraps(n, nodeType) {
		if p.wrapper = whole; whole == nil {
			p.wrapper = n
		}
	} else if nodeType == "statement_block" && !p.inFunction {
		p.inFunction = !strings.HasSuffix(n.Parent().Type(), "module")
	}
	r.children(p, depth+1)
}

// wraps reports whether a declaration directly inside the node is all that the node holds.
func wraps(n *sitter.Node, nodeType string) bool {
	switch nodeType {
	case "export_statement", "ambient_declaration", "template_declaration", "expression_statement":
		return true
	case "lexical_declaration", "variable_declaration":
		return n.NamedChildCount() == 1
	case "const_declaration", "property_declaration":
		return !strings.HasSuffix(n.NamedChild(max(int(n.NamedChildCount())-2, 0)).Type(), "_element") || n.NamedChildCount() == 1
	}
	return false
}

// declaration returns the kind of symbol that the node declares, and its name, or nil.
func (r *treeReader) declaration(n *sitter.Node, nodeType string, p place) (string, *sitter.Node) {
	if kind := namedKind(nodeType); kind != "" {
		return kind, n.ChildByFieldName("name")
	}
	switch nodeType {
	case "struct_specifier", "union_specifier", "enum_specifier", "class_specifier":
		if n.ChildByFieldName("body") != nil {
			return strings.TrimSuffix(nodeType, "_specifier"), n.ChildByFieldName("name")
		}
	case "impl_item":
		return "impl", n.ChildByFieldName("type")
	case "function_definition":
		name, _ := declarator(n)
		return "function", cmp.Or(name, n.ChildByFieldName("name"))
	case "const_element", "property_element", "enum_case": // PHP's
		name := cmp.Or(n.ChildByFieldName("name"), n.NamedChild(0))
		if p.inType {
			return "field", name
		}
		return "const", name
	case "type_definition":
		name, _ := declarator(n)
		return "type", name
	case "declaration", "field_declaration":
		if n.HasError() { // a macro, which the grammar takes for the name
			break
		}
		if name, function := declarator(n); function {
			return "declaration", name
		} else if nodeType == "declaration" && !p.inType {
			return "var", name
		} else if nodeType == "field_declaration" {
			return "field", cmp.Or(name, n.ChildByFieldName("name"))
		}
	}
	if r.script {
		return r.binding(n, nodeType, p)
	}
	return "", nil
}

// namedKind returns the kind of symbol that a node with a "name" field declares.
func namedKind(nodeType string) string {
	switch nodeType {
	case "function_declaration", "generator_function_declaration", "function_item", "method", "singleton_method":
		return "function"
	case "method_definition", "method_declaration", "constructor_declaration", "compact_constructor_declaration":
		return "method"
	case "function_signature", "method_signature", "abstract_method_signature", "function_signature_item":
		return "declaration"
	case "class", "class_declaration", "abstract_class_declaration", "record_declaration":
		return "class"
	case "interface_declaration", "annotation_type_declaration":
		return "interface"
	case "enum_declaration", "enum_item":
		return "enum"
	case "type_alias_declaration", "type_item", "alias_declaration":
		return "type"
	case "module", "internal_module", "mod_item", "namespace_definition":
		return "module"
	case "macro_definition", "preproc_function_def":
		return "macro"
	case "trait_declaration":
		return "trait"
	case "struct_item", "union_item", "trait_item", "const_item", "static_item":
		return strings.TrimSuffix(nodeType, "_item")
	}
	return ""
}

// binding returns what a piece of JavaScript names: a function held by a
// variable, field or property, a global, or a test such as it("title", () => {}).
func (r *treeReader) binding(n *sitter.Node, nodeType string, p place) (string, *sitter.Node) {
	var name, value *sitter.Node
	switch nodeType {
	case "variable_declarator", "public_field_definition":
		name, value = n.ChildByFieldName("name"), n.ChildByFieldName("value")
	case "field_definition":
		name, value = n.ChildByFieldName("property"), n.ChildByFieldName("value")
	case "pair":
		name, value = n.ChildByFieldName("key"), n.ChildByFieldName("value")
	case "assignment_expression":
		name, value = n.ChildByFieldName("left"), n.ChildByFieldName("right")
	case "call_expression":
		switch r.source(n.ChildByFieldName("function")) {
		case "describe", "it", "test":
			if title := n.ChildByFieldName("arguments").NamedChild(0); title != nil && title.Type() == "string" {
				return "test", title
			}
		}
	}
	switch {
	case name == nil || strings.HasSuffix(name.Type(), "_pattern"):
		return "", nil
	case isFunction(value), nodeType == "variable_declarator" && r.isHook(value):
		return "function", name
	case nodeType == "variable_declarator" && !p.inFunction:
		return "var", name
	case strings.HasSuffix(nodeType, "field_definition"):
		return "field", name
	}
	return "", nil
}

func isFunction(n *sitter.Node) bool {
	return n != nil && (strings.HasSuffix(n.Type(), "function") || n.Type() == "function_expression")
}

// isHook reports whether the node is React's useCallback(...), which gives back its function.
func (r *treeReader) isHook(n *sitter.Node) bool {
	return n != nil && n.Type() == "call_expression" && strings.HasSuffix(r.source(n.ChildByFieldName("function")), "useCallback")
}

// declarator returns the name that a C declaration declares, and whether it is a function's.
func declarator(n *sitter.Node) (name *sitter.Node, function bool) {
	name = n.ChildByFieldName("declarator")
	for name != nil && strings.HasSuffix(name.Type(), "_declarator") {
		function = name.Type() == "function_declarator"
		if inner := name.ChildByFieldName("declarator"); inner != nil {
			name = inner
		} else {
			name = name.NamedChild(0)
		}
	}
	return name, function
}

func (r *treeReader) source(n *sitter.Node) string {
	if n == nil {
		return ""
	}
	return r.text[min(int(n.StartByte()), len(r.text)):min(int(n.EndByte()), len(r.text))]
}

// label spells a name as it is looked up: with dots, and without quotes or type arguments.
func (r *treeReader) label(name *sitter.Node) string {
	text := clip(r.source(name))
	if name.Type() == "variable_name" {
		return strings.TrimPrefix(text, "$")
	}
	if name.Type() == "string" {
		return strings.Trim(text, `"'`)
	}
	qualifier, operator, isOperator := strings.Cut(text, "operator")
	var plain strings.Builder
	depth := 0
	for i, c := range qualifier {
		switch {
		case c == '<' && i > 0 && isWordByte(qualifier[i-1]):
			depth++
		case c == '>' && depth > 0:
			depth--
		case depth == 0:
			plain.WriteRune(c)
		}
	}
	if isOperator {
		plain.WriteString("operator" + operator)
	}
	return strings.NewReplacer("::", ".", ".prototype.", ".").Replace(strings.TrimPrefix(plain.String(), "this."))
}
