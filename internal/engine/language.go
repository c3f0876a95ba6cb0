package engine

import (
	"path"
	"strings"
)

// A wrapping says where a line may be broken without changing the meaning.
type wrapping int

const (
	wrapNowhere    wrapping = iota // a line is a unit: YAML, anything unknown
	wrapEscaped                    // shell: after a backslash
	wrapMarkup                     // wherever a blank stands, and before the end of a tag
	wrapAnywhere                   // C and its kin, outside preprocessor lines
	wrapInLists                    // after an opening bracket or a comma, and before a closing bracket or the dot of a call
	wrapInBrackets                 // Python
	wrapGo                         // wherever no semicolon is inserted
	wrapScript                     // JavaScript: but for the restricted productions
	wrapProse                      // inside a paragraph
)

// A spacing says how much the space between two tokens of a line means.
type spacing int

const (
	spacingAligned spacing = iota // content, but for the width of a gap beside a separator
	spacingSetting                // content, but around the sign that follows a key
	spacingWidth                  // a gap matters, its width does not
	spacingStyle                  // CSS: free beside punctuation, but a gap in a selector matters
	spacingFree                   // matters only where two tokens would become one
	spacingData                   // always content
)

// A trait is a part of a language's syntax that matching must know about.
type trait uint32

const (
	freeIndent    trait = 1 << iota // indentation is only layout
	cComments                       // /* */
	markupComment                   // <!-- -->
	tripleQuotes                    // """ and '''
	docstrings                      // a triple-quoted statement is a comment
	rawBackticks                    // `raw`
	templates                       // `with ${code}`
	longStrings                     // a plain string may span lines
	lifetimes                       // 'a is no string, and r#"this"# is one
	rawParens                       // R"x(raw)x"
	longBrackets                    // [[raw]] and [==[raw]==]
	rawSingles                      // a backslash escapes nothing in 'this'
	verbatim                        // nor in @"this"
	percentQuotes                   // %w[these] and %q(this)
	wordQuotes                      // qw(these) and q{this}
	dollarQuotes                    // $$a body$$
	regexps                         // /this/
	elements                        // <p>JSX</p>
	codeTags                        // what is outside <? and ?> is output
	heredocs
	blockScalars
	fences
	lazyParagraphs // a paragraph goes on at any depth
	preprocessor
	eitherQuote   // 'a' and "a" are one string
	trailingComma // a comma before a closing bracket is optional
	tuples        // but (a,) is not (a)
	semicolons    // a semicolon that ends a line is optional
	wrapParens    // formatters put parentheses around an expression in order to wrap it
)

// A language is what the ladder knows of a file's syntax. What it does not know, it does not forgive.
type language struct {
	comments []string // what starts a comment that runs to the end of the line
	quotes   string
	// embeds lists what opens code inside a string. Each ends with its bracket.
	embeds  string
	wrap    wrapping
	spacing spacing
	traits  trait
}

func (l *language) has(t trait) bool { return l.traits&t != 0 }

// languageOf tells the language from the file's name, or else from its #! line.
func languageOf(file, content string) *language {
	name := strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
	kind := strings.TrimPrefix(path.Ext(name), ".")
	switch {
	case strings.HasPrefix(name, "requirements"), name == "cmakelists.txt":
		kind = ""
	case name == "dockerfile":
		kind = "sh"
	case kind == "" && strings.HasPrefix(content, "#!"):
		first, _, _ := strings.Cut(content[:min(len(content), 100)], "\n")
		kind = interpreterKind(first)
	}
	if lang := bracedLanguage(kind); lang != nil {
		return lang
	}
	return lineLanguage(kind)
}

func interpreterKind(shebang string) string {
	for _, known := range [][2]string{{"python", "py"}, {"node", "js"}, {"ruby", "rb"}, {"perl", "pl"}, {"sh", "sh"}} {
		if strings.Contains(shebang, known[0]) {
			return known[1]
		}
	}
	return ""
}

func bracedLanguage(kind string) *language {
	l := &language{comments: []string{"//"}, quotes: `"'`, wrap: wrapAnywhere, spacing: spacingFree, traits: freeIndent | cComments}
	switch kind {
	case "go":
		l.wrap, l.traits = wrapGo, l.traits|rawBackticks|trailingComma|semicolons
	case "js", "jsx", "mjs", "cjs", "tsx":
		l.traits |= elements
		fallthrough
	case "ts", "mts", "cts":
		l.wrap, l.traits = wrapScript, l.traits|templates|regexps|eitherQuote|trailingComma|semicolons|wrapParens
	case "rs":
		l.traits |= longStrings | lifetimes | trailingComma | tuples
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "m", "mm":
		l.traits |= preprocessor | rawParens
	case "java", "dart":
		l.embeds, l.traits = "${", l.traits|tripleQuotes|preprocessor|longStrings
	case "cs":
		l.embeds, l.traits = "{", l.traits|tripleQuotes|preprocessor|longStrings|verbatim
	case "json", "jsonc", "json5", "proto", "sol":
	case "kt", "kts", "swift", "scala", "groovy", "gradle":
		l.embeds, l.wrap, l.traits = `${ \(`, wrapInLists, l.traits|tripleQuotes
	case "php":
		l.comments, l.embeds, l.traits = []string{"//", "#"}, "${", l.traits|longStrings|heredocs|codeTags
	case "tf", "hcl", "tfvars":
		l.comments, l.embeds, l.wrap, l.traits = []string{"//", "#"}, "${ %{", wrapInLists, l.traits|heredocs
	case "css":
		l.comments, l.spacing = nil, spacingStyle
	case "scss", "less":
		l.spacing = spacingStyle
	case "sql":
		l.comments, l.traits = []string{"--"}, l.traits|longStrings|rawBackticks|dollarQuotes
	default:
		return nil
	}
	return l
}

func lineLanguage(kind string) *language {
	l := &language{comments: []string{"#"}, quotes: `"'`}
	switch kind {
	case "py", "pyi", "pyw", "bzl":
		l.embeds, l.wrap, l.spacing = "{", wrapInBrackets, spacingFree
		l.traits = tripleQuotes | docstrings | eitherQuote | trailingComma | tuples | wrapParens
	case "rb", "rake":
		l.embeds, l.wrap, l.spacing, l.traits = "#{", wrapInLists, spacingWidth, freeIndent|heredocs|longStrings|regexps|percentQuotes
	case "pl", "pm":
		l.wrap, l.spacing, l.traits = wrapInLists, spacingWidth, freeIndent|heredocs|longStrings|regexps|wordQuotes
	case "sh", "bash", "zsh":
		l.embeds, l.wrap, l.spacing, l.traits = "$( ${", wrapEscaped, spacingWidth, freeIndent|heredocs|longStrings|rawSingles
	case "ini", "cfg", "properties":
		l.spacing = spacingSetting
	case "ex", "exs", "jl", "r":
		l.embeds, l.wrap, l.spacing, l.traits = "#{ $(", wrapInLists, spacingWidth, freeIndent|tripleQuotes|longStrings
	case "lua":
		l.comments, l.wrap, l.spacing, l.traits = []string{"--"}, wrapInLists, spacingFree, freeIndent|longBrackets
	case "toml":
		l.wrap, l.spacing, l.traits = wrapInLists, spacingFree, freeIndent|tripleQuotes|rawSingles
	case "yaml", "yml":
		l.traits = blockScalars | rawSingles
	case "html", "htm":
		l.comments, l.wrap, l.spacing, l.traits = nil, wrapMarkup, spacingWidth, freeIndent|markupComment
	case "xml", "svg", "vue", "svelte":
		l.comments, l.spacing, l.traits = nil, spacingWidth, freeIndent|markupComment
	case "md", "markdown", "mdx":
		return &language{wrap: wrapProse, spacing: spacingWidth, traits: fences | lazyParagraphs}
	case "rst", "adoc", "txt":
		return &language{wrap: wrapProse, spacing: spacingWidth, traits: fences}
	case "csv", "tsv":
		return &language{spacing: spacingData}
	}
	return l
}
