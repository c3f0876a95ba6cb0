package source

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file tells what a line does from its own tokens. That is a guess, for weighing evidence in a text that may not parse.

// OpensBlock says whether the line after this one is expected to be a level deeper.
func OpensBlock(line string) bool {
	last := PreviousToken(line, len(line)).Of(line)
	closesTag := last == ">" && (strings.HasSuffix(Trim(line), "/>") || strings.HasPrefix(line[max(0, strings.LastIndexByte(line, '<')):], "</"))
	isRowOrOr := last == "|" && (FirstToken(line) == "|" || strings.HasSuffix(Trim(line), "||"))
	return OneOf(last, "{ ( [ : > do then else begin |") && !closesTag && !isRowOrOr ||
		OneOf(FirstToken(line), "def class module if unless while for function") && !isKey().MatchString(line) && !hasBody().MatchString(line)
}

// isKey matches a line whose first word is no keyword there, as in `if: always()`, `class="wide"` or `module.exports`.
var isKey = lazily(`^\s*\w+(?:[-.,]|\??:|\s*=)`)

// hasBody matches the head of a block that has its statement on the same line.
var hasBody = lazily(`(?:[;}]|\b(?:` + strings.ReplaceAll(endWords, " ", "|") + `)|\.\.\.)\s*$|[):] (?:return|throw|raise|break|continue|pass)\b`)

// Opened counts the blocks, comments and conditional parts that the lines start, less those that they end.
func Opened(lines ...string) (count int) {
	for _, line := range lines {
		count += strings.Count(line, "/*") - strings.Count(line, "*/") + strings.Count(line, "<!--") - strings.Count(line, "-->")
		if d := DirectiveOf(line); d != NoDirective {
			count += d.Nesting()
			continue
		}
		if OpensBlock(line) && !strings.HasSuffix(line, "-->") {
			count++
		}
		if Ends(line) {
			count--
		}
	}
	return count
}

// BraceOf says whether a line is only the brace of the block that the head, the line above it, opens.
func BraceOf(head, line string) bool {
	return Trim(line) == "{" && Depth(line) == Depth(head) && !OneOf(PreviousToken(head, len(head)).Of(head), ", ; } { [") && !IsEmpty(head)
}

// GoesOn says whether the next line may be a part of the statement or tag whose code is given: an operator stands between them.
func GoesOn(code, next string) bool {
	last := PreviousToken(code, len(code)).Of(code)
	isComplete := code == "" || StartsWord(last) || OneOf(last, ") ] } ; , \" ' `")
	return !isComplete || strings.HasPrefix(code, "<") || OneOf(FirstToken(next), ". ? : | & + - =")
}

// KeyDepth returns the column after the dashes that start a line, where the keys of a YAML list item line up.
func KeyDepth(line string) int {
	return Width(line[:len(line)-len(strings.TrimLeft(line, " \t-"))])
}

// Closes says whether a line ends the block above it, if only to open the next clause.
func Closes(line string) bool {
	return Ends(line) || OneOf(FirstToken(line), "else elif elsif except finally catch case default when") || DirectiveOf(line) >= Branches
}

const endWords = "end fi done esac"

// Ends says whether a line starts with the bracket, tag or word that ends a block.
func Ends(line string) bool {
	return OneOf(FirstToken(line), "} ) ]") || OneOf(strings.TrimRight(Trim(line), ";)"), endWords) || strings.HasPrefix(Trim(line), "</")
}

// IsCloser says whether a line only ends blocks, with brackets, a tag or a word. Nothing but its depth tells it from the next such line.
func IsCloser(line string) bool {
	line = Trim(line)
	rest := strings.Trim(line, " \t})];,")
	isTag := strings.HasPrefix(rest, "</") && strings.IndexByte(rest, '>') == len(rest)-1 || strings.HasPrefix(rest, "{/") && !strings.ContainsAny(rest, " *")
	return line != "" && (rest == "" || isTag || OneOf(rest, "/> "+endWords))
}

// Imports says whether a line starts an import.
func Imports(line string) bool {
	word, rest, _ := strings.Cut(Trim(line), " ")
	return OneOf(FirstToken(line), "import from") ||
		OneOf(word, "use using require require_relative include #include #import @import @use") && !strings.ContainsAny(rest, "(=")
}

// maxKeyTokens is the length up to which a line of prose may be a key with its value.
const maxKeyTokens = 6

const (
	definers  = "def func function fn class struct interface enum type trait impl"
	testCalls = "describe it test"
	declarers = definers + " " + testCalls + " module namespace package var let const val case resource CREATE create"
)

// Declared returns the name, key or heading that the line declares, or "".
func (l *Language) Declared(line string) string {
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") || strings.HasPrefix(line, "<") {
		return Squeezed(line)
	}
	if l.Has(LazyParagraphs) && strings.HasPrefix(line, "|") && strings.Count(line, "|") > 2 {
		cell, _, _ := strings.Cut(line[1:], "|")
		return Squeezed(cell) // it names a row of a table
	}
	tokens := Tokens(line)
	if l.Wrap == WrapProse && len(tokens) > maxKeyTokens {
		return "" // a sentence, whatever colons it has
	}
	if len(tokens) > 1 && tokens[0] == "func" && tokens[1] == "(" {
		// A receiver is part of a method's name.
		if end := slices.Index(tokens, ")"); end > 0 && end+1 < len(tokens) {
			return strings.Join(tokens[:end+2], " ")
		}
	}
	end := slices.IndexFunc(tokens, func(token string) bool { return OneOf(token, "( = : { ;") })
	if end < 0 {
		end = len(tokens)
	}
	head := tokens[:end]
	switch {
	case len(head) == 0 || len(head) > maxKeyTokens+2 && !slices.ContainsFunc(head, func(token string) bool { return OneOf(token, declarers) }) || OneOf(head[0], "if elif else while for switch return raise throw yield await defer go del assert with except catch }"):
		return ""
	case len(head) == 2 && OneOf(head[0], "import export") && head[1] == "type" && !OpensBlock(line):
		return "" // a list of names follows, and "type" is none of them
	case OneOf(head[0], testCalls), NamesEntry(line):
		return Squeezed(line)
	case end < len(tokens) && OneOf(tokens[end], "= :"),
		l.Wrap != WrapProse && (OpensBlock(line) || slices.ContainsFunc(head, func(token string) bool { return OneOf(token, declarers) })),
		l.Wrap != WrapProse && len(head) > 1 && StartsWord(head[0]) && StartsWord(head[1]):
		return strings.Join(slices.DeleteFunc(head, func(token string) bool { return OneOf(token, "var let const val") }), " ")
	}
	return ""
}

// SectionLevel returns the level of a Markdown heading, 1 for a line such as "[server]" in a settings file, and otherwise zero.
func (l *Language) SectionLevel(line string) int {
	if marks, _, _ := strings.Cut(line, " "); l.Has(LazyParagraphs) && strings.Trim(marks, "#") == "" {
		return len(marks)
	}
	if line = Trim(line); l.Has(Sections) && strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
		return 1
	}
	return 0
}

// head matches the start of a section of settings or prose, a stage of a Dockerfile, a statement of SQL, or a manifest.
var head = lazily(`^(?:\[\[?[\w ."-]+\]\]?$|=+ \S|\*\*.+\*\*:?$|\\(?:sub)*(?:section|chapter)\b|(?:FROM|UPDATE|INSERT INTO|DELETE FROM|ALTER TABLE|kind:) )`)

// Heads says whether the line names what those below it belong to, although they need be no deeper.
func (l *Language) Heads(line string) bool {
	return l.SectionLevel(line) > 0 || head().MatchString(line)
}

// IsRule says whether the line makes a heading of the one above it.
func (l *Language) IsRule(line string) bool {
	rule := Trim(line)
	return l.Wrap == WrapProse && len(rule) >= 3 && OneOf(rule[:1], "= - ~ ^") && strings.Trim(rule, rule[:1]) == ""
}

// Names returns the words of a line that are code, and follow no dot. Prose has none.
func (l *Language) Names(line string) (names []string) {
	if l.Wrap == WrapProse {
		return nil
	}
	layout := Lex(l, line)
	for tok := NextToken(line, 0); tok.End > tok.Start; tok = NextToken(line, tok.End) {
		if word := tok.Of(line); StartsWord(word) && layout.At(tok.Start).Class == Code && !strings.HasSuffix(line[:tok.Start], ".") {
			names = append(names, word)
		}
	}
	return names
}

// NamesEntry says whether the line gives a record its name, so that its value tells the record from its siblings.
func NamesEntry(line string) bool {
	end := strings.IndexAny(line, ":=")
	return end > 0 && OneOf(strings.ToLower(strings.Trim(line[:end], `-"' `)), "name id title") && !strings.Contains(line, "(")
}

// Defines says whether the line starts a function, a class or a type.
func Defines(line string) bool {
	head, _, _ := strings.Cut(line, "(")
	return slices.ContainsFunc(strings.Fields(head), func(word string) bool {
		return OneOf(word, definers+" function*")
	})
}

// OwnName returns the name that no twin of the line has, if it gives one: that of a function or type at the margin, of an exported constant, or the title of a test.
func (l *Language) OwnName(line string) string {
	mayName := func(line string) bool {
		isTitle := OneOf(FirstToken(line), testCalls) && strings.Contains(line, "(") && strings.ContainsAny(line, "\"'`")
		return isTitle || Depth(line) == 0 && Defines(line) && !Imports(line) || strings.HasPrefix(line, "export const ")
	}
	if l.Wrap == WrapProse || !mayName(line) {
		return ""
	}
	if code := l.WithoutRemark(line); mayName(IndentOf(line) + code) {
		return l.Declared(code)
	}
	return ""
}

// SoleName returns what the line declares, if a block can have that only once: a definition, constant, key, item or import.
func (l *Language) SoleName(line string) string {
	code := Trim(line)
	if l.Wrap == WrapProse {
		return ordinal().FindString(code)
	}
	switch match := entry().FindStringSubmatch(code); {
	case Imports(code) && !OpensBlock(code):
		return code
	case match != nil && !OneOf(match[1], "else try except finally default public private protected"):
		return match[1]
	case l.Wrap == WrapGo && field().MatchString(code) && !token.IsKeyword(FirstToken(code)):
		return FirstToken(code)
	case setting().MatchString(line), FirstToken(code) == "const", FirstToken(code) == "let" && l.Name != "Rust", definition().MatchString(code):
		return l.Declared(code)
	}
	return l.OwnName(line)
}

var (
	entry      = lazily(`^["']?([\pL_@][\pL\d_@./-]*)["']?(?:,$|\?? ?:(?:=|\s|$))`)
	field      = lazily(`^\w+\s+[\[\]*]*\w`)
	setting    = lazily(`^\pL[\w.-]* *=[^=]`)
	ordinal    = lazily(`^\d+\. `)
	definition = lazily(`^(?:[a-z]+ )*(?:` + strings.ReplaceAll(definers, " ", "|") + `) `)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Introduces says whether a line is about the code below it: a comment, a decorator or an attribute.
func (l *Language) Introduces(line string) bool {
	code := l.WithoutRemark(line)
	return l.Wrap != WrapProse && (code == "" || strings.HasPrefix(code, "#[") || code[0] == '@' && !strings.HasSuffix(code, ";") && !OpensBlock(code))
}

// IsCondition says whether the line decides when, or how often, the block that it opens is run.
func IsCondition(line string) bool {
	return DirectiveOf(line) != NoDirective || slices.ContainsFunc(Tokens(line), func(token string) bool {
		return OneOf(token, "if elif elsif elseif else unless while until for foreach switch case when match guard catch except with If IF WHEN WHILE")
	})
}

// OpensArguments says whether the line starts a call whose arguments go on below, and declares nothing.
func OpensArguments(line string) bool {
	declares := slices.ContainsFunc(Tokens(line), func(token string) bool { return OneOf(token, declarers) })
	return !declares && strings.Contains(line, ".") && strings.Count(line, "(") > strings.Count(line, ")")
}

// IsAside says whether a trimmed line is a comment or a directive in some language.
func IsAside(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "-- ")
}

// ContinuesBlock recognizes a line that belongs to a block although it is no deeper than its opener.
func ContinuesBlock(opener, line string, braced bool) bool {
	switch first, _, _ := strings.Cut(line, " "); {
	case line == "{", first == "where", first == "rescue", first == "ensure":
		return true
	case line[0] == ')' || line[0] == ']' || line[0] == '}': // the end of a long signature, or the next clause
		return strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":")
	case first == "-": // the items under a key in YAML
		return strings.HasSuffix(opener, ":")
	}
	return braced && (strings.HasSuffix(line, ":") || strings.HasPrefix(line, "case ")) // a label
}
