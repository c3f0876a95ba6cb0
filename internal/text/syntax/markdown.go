package syntax

import "strings"

// markdownOutline lists the headings. Each reaches to the next of its level or a higher one.
func markdownOutline(text string) ([]Symbol, error) {
	r := markdownReader{text: text, paragraph: noParagraph}
	body := frontMatterEnd(text)
	for at, line := range linesOf(text) {
		if at >= body {
			r.read(at, line)
		}
	}
	r.closeSections(1, len(text))
	return r.symbols, nil
}

// The states of a markdownReader outside a paragraph that an underline would make a heading.
const (
	noParagraph = -1
	inOtherText = -2 // a list item, quotation, table or HTML
)

type markdownReader struct {
	text    string
	symbols []Symbol
	// open holds one more than the index of the open section of each level.
	open [7]int
	// fence is the run of backticks or tildes that opened the current code block.
	fence     string
	inComment bool
	// paragraph is the offset at which the current paragraph starts.
	paragraph int
}

func (r *markdownReader) read(at int, line string) {
	content := strings.TrimLeft(line, " \t")
	indented := len(line)-len(content) > 3 || strings.HasPrefix(line, "\t")
	paragraph := r.paragraph
	r.paragraph = noParagraph
	if content == "" || r.skips(content, indented) {
		return
	}
	mark := content[0]
	rest := strings.TrimLeft(content, content[:1])
	run := len(content) - len(rest)
	switch {
	case indented:
		r.paragraph = paragraph
	case mark == '#' && run <= 6 && (rest == "" || rest[0] == ' ' || rest[0] == '\t'):
		if open := strings.TrimRight(rest, "#"); strings.HasSuffix(open, " ") {
			rest = open
		}
		r.heading(run, at, rest)
	case mark == '=' && rest == "" && paragraph >= 0:
		r.heading(1, paragraph, r.text[paragraph:at])
	case mark == '-' && rest == "" && paragraph >= 0:
		r.heading(2, paragraph, r.text[paragraph:at])
	case rest == "" && strings.ContainsRune("-*_", rune(mark)): // a rule
	case strings.ContainsRune("><|", rune(mark)) || listItem(content) != content:
		r.paragraph = inOtherText
	case paragraph == noParagraph:
		r.paragraph = at
	default:
		r.paragraph = paragraph
	}
}

// skips reports whether a line belongs to a fenced code block or a comment, which hold no headings.
func (r *markdownReader) skips(content string, indented bool) bool {
	switch {
	case r.fence != "":
		if strings.HasPrefix(content, r.fence) && strings.Trim(content, r.fence[:1]) == "" {
			r.fence = ""
		}
		return true
	case r.inComment || !indented && strings.HasPrefix(content, "<!--"):
		r.inComment = !strings.Contains(content, "-->")
		return true
	}
	content = listItem(content)
	if strings.HasPrefix(content, "~~~") || strings.HasPrefix(content, "```") && !strings.Contains(strings.TrimLeft(content, "`"), "`") {
		r.fence = strings.TrimSuffix(content, strings.TrimLeft(content, content[:1]))
	}
	return r.fence != ""
}

// listItem returns content without the marker of a list item, if it has one.
func listItem(content string) string {
	marker, rest, found := strings.Cut(content, " ")
	sign := strings.TrimLeft(marker, "0123456789")
	if numbered := sign != marker; found && len(sign) == 1 &&
		(numbered && strings.ContainsAny(sign, ".)") || !numbered && strings.ContainsAny(sign, "-*+")) {
		return strings.TrimLeft(rest, " ")
	}
	return content
}

func (r *markdownReader) heading(level, at int, title string) {
	r.closeSections(level, at)
	r.symbols = append(r.symbols, Symbol{Label: strings.TrimSpace(title), Kind: "heading", Start: at, at: at})
	r.open[level] = len(r.symbols)
}

// closeSections ends the sections of this level and the deeper ones at the last text before end.
func (r *markdownReader) closeSections(level, end int) {
	for ; level < len(r.open); level++ {
		if n := r.open[level]; n > 0 {
			r.symbols[n-1].End = len(strings.TrimRight(r.text[:end], " \t\r\n"))
			r.open[level] = 0
		}
	}
}

// frontMatterEnd returns the offset after a leading block of YAML or TOML, or 0.
func frontMatterEnd(text string) int {
	fence := ""
	for at, line := range linesOf(text) {
		switch {
		case at == 0 && (line == "---" || line == "+++"):
			fence = line
		case fence == "":
			return 0
		case line == fence:
			return at + len(line)
		}
	}
	return 0
}
