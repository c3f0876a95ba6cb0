package source

// A Directive is a line with which a preprocessor, make or a template decides whether, where or how often the lines below it count.
// Those need not be indented.
type Directive int

// The directives.
const (
	NoDirective Directive = iota
	Starts                // #if, ifdef, {% for x in y %}
	Branches              // #else, {:else if x}
	Stops                 // #endif, {{ end }}, {/if}
)

const (
	// directiveMark is what stands in front of a directive's word.
	directiveMark  = `(?:#|@|\{(?:%|\{#?|#|:)[-~]?\s*|<%-?\s*|<\?php\s+)`
	directiveWords = `if|unless|for|foreach|each|range|with|while|block|macro`
)

var (
	starts   = lazily(`^(?:` + directiveMark + `(?:` + directiveWords + `)|#?if(?:n?def|n?eq))\b|^(?:\{\{-? *)?define [\w"]`)
	branches = lazily(`^` + directiveMark + `(?:else|elif|elsif|elseif)\b`)
	stops    = lazily(directiveMark + `end(?:` + directiveWords + `)?\b|\{/(?:` + directiveWords + `)\b|^end(?:if|ef)\b`)
)

// DirectiveOf returns the kind of directive that the line is. One that also stops what it starts is none.
func DirectiveOf(line string) Directive {
	if line = Trim(line); !OneOf(line[:min(1, len(line))], "# @ { < d e i") {
		return NoDirective
	}
	switch stop := stops().FindStringIndex(line); {
	case stop != nil && stop[0] <= len("{"):
		return Stops
	case stop != nil:
		return NoDirective
	case starts().MatchString(line):
		return Starts
	case branches().MatchString(line):
		return Branches
	}
	return NoDirective
}

// Nesting is 1 for a directive that starts a conditional part, -1 for one that stops it, and otherwise 0.
func (d Directive) Nesting() int { return [...]int{Starts: 1, Stops: -1}[d] }
