package patchfmt

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A fenced is the content of a Markdown code fence.
type fenced struct {
	lines []string
	// tag follows the opening fence, and label is the prose above it.
	tag, label string
	line       int
}

// parsePair reads the whole text as a fence of old text and a fence of new
// text. There may be several pairs if their fences are tagged "old" and "new".
func (p *parser) parsePair() error {
	p.Format, p.at = FencedPair, 0
	fences, err := p.parseFences()
	if err != nil {
		return err
	}
	if len(fences) == 0 {
		return malformed(1, "no patch found; expected a diff, SEARCH/REPLACE blocks, or a fence of old text and a fence of new text")
	}
	for pair := range slices.Chunk(fences, 2) {
		if len(pair) < 2 {
			return cutOff(pair[0].line, "this fence stands alone; expected a fence of old text and a fence of new text")
		}
		before, after := pair[0], pair[1]
		if before.says("new", "after") && !before.says("old", "before") && after.says("old", "before") {
			before, after = after, before
		}
		if len(fences) > 2 && (before.tag != "old" || after.tag != "new") {
			return malformed(before.line, fmt.Sprintf(`found %d fences; expected two, or pairs tagged "old" and "new"`, len(fences)))
		}
		p.addBlock(p.path, replacement(before.lines, after.lines, before.line))
	}
	return nil
}

func (p *parser) parseFences() ([]fenced, error) {
	var fences []fenced
	for label := ""; !p.done(); p.at++ {
		line := strings.TrimSpace(p.line())
		if !isFence(line) {
			if line != "" {
				label = line
			}
			continue
		}
		tag := strings.TrimLeft(line, line[:1])
		bar := line[:len(line)-len(tag)]
		f := fenced{tag: strings.TrimSpace(tag), label: label, line: p.number()}
		p.dedent()
		for p.at++; !strings.HasPrefix(p.line(), bar) || strings.Trim(p.line(), bar+" ") != ""; p.at++ {
			if p.done() {
				return nil, p.unexpected(fmt.Sprintf("the end of the fence that line %d opens", f.line))
			}
			f.lines = append(f.lines, p.lines[p.at])
		}
		fences, label = append(fences, f), ""
	}
	return fences, nil
}

// says reports whether the fence is tagged, or its label starts, with one of the words.
func (f fenced) says(words ...string) bool {
	label := strings.FieldsFunc(strings.ToLower(f.label), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.Contains(words, f.tag) || (len(label) > 0 && slices.Contains(words, label[0]))
}
