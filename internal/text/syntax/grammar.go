//go:build cgo

package syntax

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

const (
	// maxGrammar is below maxParsed because tree-sitter's tree is 30 times its text, and up to 300.
	maxGrammar = 1 << 20
	// grammarTimeout is for all the parses of one check, and many times what
	// maxGrammar of real code takes. Error recovery can be quadratic.
	grammarTimeout = 3 * time.Second
	// maxForks is how many "<" and "(" one statement may have. Each can be read in
	// several ways, and the parser keeps 6 KB for each until the statement ends.
	maxForks = 10_000
)

// A grammar is the tree-sitter grammars that may read a language, in the order to try them.
type grammar struct {
	name     string
	dialects []func() *sitter.Language
	deadline time.Time
}

func withGrammar(name string) language {
	g, comment := grammar{name: name, deadline: time.Now().Add(grammarTimeout)}, "//"
	use := func(dialects ...func() *sitter.Language) { g.dialects = dialects }
	switch name {
	case "Python":
		use(python.GetLanguage)
	case "JavaScript":
		use(javascript.GetLanguage)
	case "TypeScript":
		use(typescript.GetLanguage)
	case "TSX":
		use(tsx.GetLanguage)
	case "Rust":
		use(rust.GetLanguage)
	case "Java":
		use(java.GetLanguage)
	case "C":
		use(c.GetLanguage)
	case "C++":
		use(cpp.GetLanguage)
	case "C or C++":
		use(cpp.GetLanguage, c.GetLanguage)
	case "Ruby":
		use(ruby.GetLanguage)
		comment = "#"
	case "PHP":
		use(php.GetLanguage)
	}
	return language{name, []checker{{limit: maxGrammar, parse: g.problems, worsens: g.worsens, fallible: true}}, g.outline, comment, g.skimmer()}
}

func (g grammar) isScript() bool {
	return g.name == "JavaScript" || g.name == "TypeScript" || g.name == "TSX"
}

// skimmer returns nil where statements are not told by brackets alone, and where
// an excerpt may pass in one dialect while the rest of the file needs the other.
func (g grammar) skimmer() skimmer {
	if g.name == "Ruby" || g.name == "PHP" || len(g.dialects) > 1 {
		return nil
	}
	return braceSkimmer{script: g.isScript(), rust: g.name == "Rust", c: g.name == "C" || g.name == "C++"}.skim
}

// forksTooOften reports whether a statement of text has more than maxForks.
func forksTooOften(text string) bool {
	forks := 0
	for i := 0; i < len(text) && forks <= maxForks; i++ {
		switch text[i] {
		case '<', '(':
			forks++
		case ';', '{', '}':
			forks = 0
		}
	}
	return forks > maxForks
}

// withTree calls use with the tree of the first dialect that finds no error,
// or else of the first. All C memory is freed before it returns.
func (g grammar) withTree(text string, use func(root *sitter.Node)) error {
	if g.name == "Ruby" && overflowsRubyScanner(text) {
		return errors.New("the parser cannot hold its heredoc delimiters")
	}
	if g.name != "Ruby" && g.name != "Python" && forksTooOften(text) {
		return fmt.Errorf("one statement has more than %d opening brackets", maxForks)
	}
	parser := sitter.NewParser()
	defer parser.Close()
	// Several grammars want the last line ended, as after "#endif".
	input := append(append(make([]byte, 0, len(text)+1), text...), '\n')
	var best *sitter.Node
	for _, dialect := range g.dialects {
		parser.SetLanguage(dialect())
		parser.SetOperationLimit(max(int(time.Until(g.deadline).Microseconds()), 1)) // 0 would mean no limit
		tree, err := parser.ParseCtx(context.Background(), nil, input)
		if err != nil {
			return fmt.Errorf("the parser did not finish in %v", grammarTimeout)
		}
		defer tree.Close()
		if root := tree.RootNode(); !root.HasError() {
			best = root
			break
		} else if best == nil {
			best = root
		}
	}
	use(best)
	return nil
}

// walk visits the nodes in order, and the children of those for which visit returns true.
func walk(root *sitter.Node, visit func(*sitter.Node) bool) {
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	for {
		if visit(cursor.CurrentNode()) && cursor.GoToFirstChild() {
			continue
		}
		for !cursor.GoToNextSibling() {
			if !cursor.GoToParent() {
				return
			}
		}
	}
}

func (g grammar) problems(text string) (found []Problem, err error) {
	if g.name == "Python" {
		text = continueBrackets(text)
	}
	err = g.withTree(text, func(root *sitter.Node) {
		var innermost *sitter.Node
		walk(root, func(n *sitter.Node) bool {
			if len(found) >= maxProblems || !n.HasError() {
				return false
			}
			innermost = n
			switch start := min(int(n.StartByte()), len(text)); {
			case n.IsMissing():
				found = append(found, problemAt(text, start, fmt.Sprintf("missing %q", n.Type()))...)
			case n.IsError():
				line, _, _ := strings.Cut(text[start:], "\n")
				found = append(found, problemAt(text, start, fmt.Sprintf("cannot parse from %.60q", strings.TrimSpace(line)))...)
			default:
				return true
			}
			return false
		})
		if found == nil && innermost != nil { // the missing token is one that the tree hides
			found = problemAt(text, int(innermost.StartByte()), "incomplete "+strings.ReplaceAll(innermost.Type(), "_", " "))
		}
	})
	return found, err
}

// worsens judges a change to a text in which the grammar already saw errors.
// Those are often the grammar's own, and then it may fault valid new code as
// well. So a new error is certain only if the change also unbalanced the
// brackets; any other is worth a warning.
func (g grammar) worsens(c change, was, now []Problem) Verdict {
	first, last := c.lines()
	culprit := Problem{first, "the change leaves its brackets unbalanced"}
	if c.shiftsBrackets() && g.balanced(c.before) && !g.balanced(c.after) {
		return Verdict{Problem: &culprit}
	}
	i := slices.IndexFunc(now, func(p Problem) bool { return first <= p.Line && p.Line <= last })
	if i < 0 || len(now) <= len(was) {
		return Verdict{}
	}
	return Verdict{Skipped: fmt.Sprintf("the file did not parse as %s before, and the change may add an error at line %d: %s", g.name, now[i].Line, now[i].Message)}
}

// shiftsBrackets reports whether the change adds or removes a bracket without its partner, be it in a string.
func (c change) shiftsBrackets() bool {
	removed, added := c.before[c.head:len(c.before)-c.tail], c.after[c.head:len(c.after)-c.tail]
	return slices.ContainsFunc([]string{"()", "[]", "{}"}, func(pair string) bool {
		return strings.Count(removed, pair[:1])-strings.Count(removed, pair[1:]) != strings.Count(added, pair[:1])-strings.Count(added, pair[1:])
	})
}

// balanced reports whether the tokens of text close as many brackets as they open.
func (g grammar) balanced(text string) bool {
	var open [3]int
	err := g.withTree(text, func(root *sitter.Node) {
		walk(root, func(n *sitter.Node) bool {
			if n.IsNamed() || n.IsMissing() {
				return true
			}
			token := n.Type()
			for i, pair := range [...]string{"()", "[]", "{}"} {
				open[i] += strings.Count(token, pair[:1]) - strings.Count(token, pair[1:])
			}
			return true
		})
	})
	return err != nil || open == [3]int{}
}

// continueBrackets ends each line inside brackets with a backslash. Python's
// grammar takes such a line for the end of its block if the next is less indented.
func continueBrackets(text string) string {
	var out strings.Builder
	done := 0
	lexer := pythonLexer{text: text, onBreak: func(start, end int) {
		out.WriteString(strings.TrimSuffix(text[done:start], "\r"))
		out.WriteString(" \\\n")
		done = end
	}}
	for more := true; more; {
		_, more = lexer.next()
	}
	if lexer.problem != nil {
		return text
	}
	return out.String() + text[done:]
}

// What the C scanner of the Ruby grammar can hold: beyond either, it aborts the process.
const (
	maxHeredocWord  = 255 // the length of a delimiter is stored in a byte
	maxHeredocBytes = 512 // all open delimiters share a buffer of 1,024 bytes with the open literals
)

// overflowsRubyScanner reports whether text might open heredocs beyond those limits.
func overflowsRubyScanner(text string) bool {
	open := map[string]int{}
	size := 0
	for at, line := range linesOf(text) {
		if word := strings.TrimSpace(line); open[word] > 0 {
			open[word]--
			size -= len(word) + 4
		}
		for from := 0; strings.Contains(line[from:], "<<"); {
			from = skipPast(line, from, "<<")
			rest := strings.TrimLeft(text[at+from:], "-~")
			word := wordAt(rest, 0)
			if rest != "" && strings.ContainsAny(rest[:1], "'\"`") {
				word, _, _ = strings.Cut(rest[1:], rest[:1])
			} else if word == "" {
				continue
			}
			open[word]++
			if size += len(word) + 4; len(word) > maxHeredocWord || size > maxHeredocBytes {
				return true
			}
		}
	}
	return false
}
