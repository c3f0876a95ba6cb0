// Package source knows what kind of text a file holds: one table of languages,
// one lexer for their strings and comments, and the tokens and blanks that
// texts are compared by. It never parses, so it also reads fragments and files
// with errors. What it does not know of a language, it reports as meaningful.
package source

// A Wrapping says where a line may be broken without changing the meaning.
type Wrapping int

// The wrappings.
const (
	WrapNowhere    Wrapping = iota // a line is a unit: YAML, anything unknown
	WrapEscaped                    // shell: after a backslash
	WrapMarkup                     // wherever a blank stands, and before the end of a tag
	WrapAnywhere                   // C and its kin, outside preprocessor lines
	WrapInLists                    // after an opening bracket or a comma, and before a closing bracket or the dot of a call
	WrapInBrackets                 // Python
	WrapGo                         // wherever no semicolon is inserted
	WrapScript                     // JavaScript: but for the restricted productions
	WrapProse                      // inside a paragraph
)

// A Spacing says how much the space between two tokens of a line means.
type Spacing int

// The spacings.
const (
	SpacingAligned Spacing = iota // content, but for the width of a gap beside a separator
	SpacingSetting                // content, but around the sign that follows a key
	SpacingWidth                  // a gap matters, its width does not
	SpacingStyle                  // CSS: free beside punctuation, but a gap in a selector matters
	SpacingFree                   // matters only where two tokens would become one
	SpacingData                   // always content
)

// A Trait is a part of a language's syntax that matching must know about.
type Trait uint64

// The traits.
const (
	FreeIndent     Trait = 1 << iota // indentation is only layout
	Docstrings                       // a triple-quoted statement is a comment
	Templates                        // `with ${code}`
	Lifetimes                        // 'a is no string, and r#"this"# is one
	BlockScalars                     // YAML's | and >
	LazyParagraphs                   // a paragraph goes on at any depth
	Preprocessor                     // a line that starts with # is a directive
	EitherQuote                      // 'a' and "a" are one string
	TrailingComma                    // a comma before a closing bracket is optional
	Tuples                           // but (a,) is not (a)
	Semicolons                       // a semicolon that ends a line is optional
	WrapParens                       // formatters put parentheses around an expression in order to wrap it
	Recipes                          // a tab that starts a line makes it a command
	Sections                         // a line such as [server] opens a section

	// Only the lexer needs the rest.
	cComments     // /* */
	markupComment // <!-- -->
	tripleQuotes  // """ and '''
	rawBackticks  // `raw`
	longStrings   // a plain string may span lines
	rawParens     // R"x(raw)x"
	longBrackets  // [[raw]] and [==[raw]==]
	rawSingles    // a backslash escapes nothing in 'this'
	verbatim      // nor in @"this"
	rawPrefix     // nor in r'this'
	rawTriples    // nor in """this"""
	hereStrings   // @" at the end of a line, up to "@ at the start of one
	manuals       // lines from =begin to =end, or from =head1 to =cut, are a comment
	percentQuotes // %w[these] and %q(this)
	wordQuotes    // qw(these) and q{this}
	dollarQuotes  // $$a body$$
	regexps       // /this/
	elements      // <p>JSX</p>
	codeTags      // what is outside <? and ?> is output
	heredocs
	fences
)

// A Language is what darn knows of a file's syntax without parsing it.
type Language struct {
	// Name is as the manual spells it, and empty for an unknown language.
	Name string
	// Comments lists what starts a comment that runs to the end of the line.
	Comments []string
	Wrap     Wrapping
	Spacing  Spacing

	quotes string
	// embeds lists what opens code inside a string. Each ends with its bracket.
	embeds string
	traits Trait
}

// Has reports whether the language has any of the traits.
func (l *Language) Has(t Trait) bool { return l.traits&t != 0 }

// Named returns the language of that name. Any other name gets one that forgives next to nothing.
func Named(name string) *Language {
	l := bracedLanguage(name)
	if l == nil {
		l = lineLanguage(name)
	}
	l.Name = name
	return l
}

func bracedLanguage(name string) *Language {
	l := &Language{Comments: []string{"//"}, quotes: `"'`, Wrap: WrapAnywhere, Spacing: SpacingFree, traits: FreeIndent | cComments}
	switch name {
	case "Go":
		l.Wrap, l.traits = WrapGo, l.traits|rawBackticks|TrailingComma|Semicolons
	case "JavaScript", "TSX":
		l.traits |= elements
		fallthrough
	case "TypeScript":
		l.Wrap, l.traits = WrapScript, l.traits|Templates|regexps|EitherQuote|TrailingComma|Semicolons|WrapParens
	case "Rust":
		l.traits |= longStrings | Lifetimes | TrailingComma | Tuples
	case "C", "C++", "C or C++", "Objective-C":
		l.traits |= Preprocessor | rawParens
	case "Dart":
		l.traits |= rawPrefix
		fallthrough
	case "Java":
		l.embeds, l.traits = "${", l.traits|tripleQuotes|Preprocessor|longStrings
	case "C#":
		l.embeds, l.traits = "{", l.traits|tripleQuotes|rawTriples|Preprocessor|longStrings|verbatim
	case "JSON", "JSON with comments", "JSON5", "Protocol Buffers", "Solidity":
	case "Kotlin", "Scala":
		l.traits |= rawTriples
		fallthrough
	case "Swift", "Groovy":
		l.embeds, l.Wrap, l.traits = `${ \(`, WrapInLists, l.traits|tripleQuotes
	case "PHP":
		l.Comments, l.embeds, l.traits = []string{"//", "#"}, "${", l.traits|longStrings|heredocs|codeTags
	case "HCL":
		l.Comments, l.embeds, l.Wrap, l.traits = []string{"//", "#"}, "${ %{", WrapInLists, l.traits|heredocs
	case "CSS":
		l.Comments, l.Spacing = nil, SpacingStyle
	case "SCSS":
		l.Spacing = SpacingStyle
	case "SQL":
		l.Comments, l.traits = []string{"--"}, l.traits|longStrings|rawBackticks|dollarQuotes
	default:
		return nil
	}
	return l
}

func lineLanguage(name string) *Language {
	l := &Language{Comments: []string{"#"}, quotes: `"'`}
	switch name {
	case "Python", "Starlark":
		l.embeds, l.Wrap, l.Spacing = "{", WrapInBrackets, SpacingFree
		l.traits = tripleQuotes | Docstrings | EitherQuote | TrailingComma | Tuples | WrapParens
	case "Ruby":
		l.embeds, l.Wrap, l.Spacing, l.traits = "#{", WrapInLists, SpacingWidth, FreeIndent|heredocs|longStrings|regexps|percentQuotes|manuals
	case "Perl":
		l.Wrap, l.Spacing, l.traits = WrapInLists, SpacingWidth, FreeIndent|heredocs|longStrings|regexps|wordQuotes|manuals
	case "shell", "zsh", "Dockerfile":
		l.embeds, l.Wrap, l.Spacing, l.traits = "$( ${", WrapEscaped, SpacingWidth, FreeIndent|heredocs|longStrings|rawSingles
	case "INI":
		l.Spacing, l.traits = SpacingSetting, Sections
	case "settings":
		l.traits = Sections
	case "Make":
		l.traits = Recipes
	case "Elixir", "Julia", "R":
		l.embeds, l.Wrap, l.Spacing, l.traits = "#{ $(", WrapInLists, SpacingWidth, FreeIndent|tripleQuotes|longStrings
	case "Lua":
		l.Comments, l.Wrap, l.Spacing, l.traits = []string{"--"}, WrapInLists, SpacingFree, FreeIndent|longBrackets
	case "TOML":
		l.Wrap, l.Spacing, l.traits = WrapInLists, SpacingFree, FreeIndent|tripleQuotes|rawSingles|Sections
	case "YAML":
		l.traits = BlockScalars | rawSingles
	case "HTML":
		l.Comments, l.Wrap, l.Spacing, l.traits = nil, WrapMarkup, SpacingWidth, FreeIndent|markupComment|rawBackticks
	case "Vue", "Svelte":
		l.traits = rawBackticks
		fallthrough
	case "XML":
		l.Comments, l.Spacing, l.traits = nil, SpacingWidth, l.traits|FreeIndent|markupComment
	case "Markdown":
		return &Language{Wrap: WrapProse, Spacing: SpacingWidth, traits: fences | LazyParagraphs}
	case "text":
		return &Language{Wrap: WrapProse, Spacing: SpacingWidth, traits: fences}
	case "CSV":
		return &Language{Spacing: SpacingData}
	case "":
		l.traits = tripleQuotes | hereStrings // whatever the language, those hardly mean anything else
	}
	return l
}
