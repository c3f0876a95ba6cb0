package syntax

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// goHeader makes a file of a run of declarations, without adding a line.
const goHeader = "package p;"

func goProblems(text string) ([]Problem, error) {
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	list, _ := errors.AsType[scanner.ErrorList](err)
	// Only offsets are true: a //line directive changes the lines, and the order with them.
	slices.SortStableFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	var found []Problem
	for _, e := range list[:min(len(list), maxProblems)] {
		found = append(found, problemAt(text, e.Pos.Offset, e.Msg)...)
	}
	return found, nil
}

// keepsGoWhole reports that the change cannot have broken a Go file, having
// parsed only the declarations that it touches. False means "parse it all".
//
// If before parsed, then it is a header and a list of declarations, and
// replacing some of them by others that parse leaves it so. If before did not
// parse, there is nothing to keep.
func keepsGoWhole(c change) bool {
	start, end := touchedDeclarations(c)
	// A lone CR could end a comment where touchedDeclarations does not see it.
	if hasLoneCR(c.before[:end]) {
		return false
	}
	touched := c.after[start : end+len(c.after)-len(c.before)]
	if len(touched) > maxParsed {
		return false
	}
	if start > 0 {
		touched = goHeader + touched
	}
	found, _ := goProblems(prepare(touched))
	return len(found) == 0
}

// touchedDeclarations returns a span of before that holds the change and, if
// before is valid Go, starts and ends between top-level declarations other than
// imports. The keyword at its start and the line ending at its end are unchanged.
func touchedDeclarations(c change) (start, end int) {
	text, depth := c.before, 0
	closed := false // whether the last token outside all brackets lets a line ending end the declaration
	for i := 0; i < len(text); i++ {
		if depth > 0 {
			i = nextGoMark(text, i)
		}
		switch text[i] {
		case ' ', '\t', '\r':
		case '\n':
			if depth != 0 || !closed || !startsDeclaration(text, i+1) {
				continue
			}
			if i >= len(text)-c.tail {
				return start, i + 1
			}
			if i+len("\nconst ") <= c.head {
				start = i + 1
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth, closed = depth-1, true
		case '"', '\'':
			i, closed = skipQuoted(text, i)-1, true
		case '`':
			i, closed = skipPast(text, i+1, "`")-1, true
		default:
			if next := skipComment(text, i); next > i {
				i = next - 1
				continue
			}
			word := wordAt(text, i)
			i, closed = i+max(len(word)-1, 0), word != "" && !token.IsKeyword(word)
		}
	}
	return start, len(text)
}

var goMarks = [256]bool{'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '"': true, '\'': true, '`': true, '/': true}

// nextGoMark returns the offset of the next bracket, quote or slash, or of the last byte.
func nextGoMark(text string, i int) int {
	for i < len(text)-1 && !goMarks[text[i]] {
		i++
	}
	return i
}

// skipComment returns the end of the comment that starts at i, short of its line ending, or i if none does.
func skipComment(text string, i int) int {
	switch {
	case strings.HasPrefix(text[i:], "/*"):
		return skipPast(text, i+2, "*/")
	case strings.HasPrefix(text[i:], "//"):
		if n := strings.IndexByte(text[i:], '\n'); n >= 0 {
			return i + n
		}
		return len(text)
	}
	return i
}

func startsDeclaration(text string, i int) bool {
	word := wordAt(text, i)
	return word == "func" || word == "type" || word == "var" || word == "const"
}

// goOutline lists the top-level declarations. A method is labelled with its receiver's type.
func goOutline(text string) ([]Symbol, error) {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", text, parser.SkipObjectResolution|parser.AllErrors)
	source := files.File(file.FileStart)
	var symbols []Symbol
	add := func(label, kind string, name *ast.Ident, whole ast.Node) {
		start, end := source.Offset(whole.Pos()), source.Offset(whole.End())
		if name.Name != "_" && start < end {
			symbols = append(symbols, Symbol{Label: label, Kind: kind, Start: start, End: end, at: source.Offset(name.Pos())})
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if receiver := receiverOf(decl); receiver != "" {
				add(receiver+"."+decl.Name.Name, "method", decl.Name, decl)
			} else {
				add(decl.Name.Name, "function", decl.Name, decl)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				var whole ast.Node = decl
				if decl.Lparen.IsValid() {
					whole = spec
				}
				for _, name := range namesOf(spec) {
					add(name.Name, decl.Tok.String(), name, whole)
				}
			}
		}
	}
	return symbols, nil
}

func namesOf(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	case *ast.ValueSpec:
		return spec.Names
	}
	return nil
}

func receiverOf(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() > 0 {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}
