package patchfmt

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// A marker has seven signs. Models miscount by up to two.
const (
	markerWidth = 7
	markerSlack = 2
)

// signs returns how many of sign stand before word in a marker line, or zero if it is none.
// Models close the word with ">" as if it were a tag.
func signs(line, sign, word string) int {
	line = strings.TrimRight(line, " \t")
	rest := strings.TrimLeft(line, sign)
	found := strings.TrimPrefix(rest, " ")
	if n := len(line) - len(rest); (found == word || word != "" && found == word+">") && max(n-markerWidth, markerWidth-n) <= markerSlack {
		return n
	}
	return 0
}

func searchWidth(line string) int { return max(signs(line, "<", "SEARCH"), signs(line, "-", "SEARCH")) }

func isReplace(line string) bool { return signs(line, ">", "REPLACE")+signs(line, "+", "REPLACE") > 0 }

// parseBlock reads one SEARCH/REPLACE block.
func (p *parser) parseBlock() error {
	width, start := searchWidth(p.line()), p.number()
	if width == 0 {
		return p.unexpected(`"<<<<<<< SEARCH" above it`)
	}
	name := p.blockPath()
	if name == "" {
		if err := p.checkInherited(p.path); err != nil {
			return err
		}
		name = p.path
	}
	if name == "" {
		return p.unexpected("the file's name on a line above it, or a path given with the patch")
	}
	p.at++
	first := p.at
	for !p.done() && !isReplace(p.line()) && searchWidth(p.line()) == 0 {
		p.at++
	}
	if !isReplace(p.line()) {
		return p.unexpected(fmt.Sprintf(`">>>>>>> REPLACE" to end the block of line %d`, start))
	}
	body := p.lines[first:p.at]
	dividers := findDividers(body, width)
	switch {
	case len(dividers) == 0:
		return p.unexpected(`"=======" between the old and the new text`)
	case len(dividers) > 1:
		return malformed(first+dividers[1]+1, `found a second "======="; expected one divider: make the three markers longer than this line`)
	}
	p.at++
	h, err := rooBlock(body[:dividers[0]], body[dividers[0]+1:], start)
	if err != nil {
		return err
	}
	p.addBlock(name, h)
	return nil
}

// addBlock records a replacement with the others for its file. One without old text creates the file.
func (p *parser) addBlock(name string, h Hunk) {
	p.path = name
	switch i, known := p.updates[name]; {
	case h.Count(Added) == len(h.Lines):
		delete(p.updates, name)
		p.Files = append(p.Files, File{Action: Add, Path: name, Hunks: []Hunk{h}, Line: h.Line})
	case known:
		p.Files[i].Hunks = append(p.Files[i].Hunks, h)
	default:
		p.updates[name] = len(p.Files)
		p.Files = append(p.Files, File{Action: Update, Path: name, Hunks: []Hunk{h}, Line: h.Line})
	}
}

// findDividers returns the lines of body that may divide it. Where there are
// several, those of another width than the opening marker, those inside a merge
// conflict and those that underline a heading are content.
func findDividers(body []string, width int) []int {
	var found []int
	inConflict := make(map[int]bool)
	conflict := false
	for i, line := range body {
		conflict = strings.HasPrefix(line, "<<<<<<< ") || (conflict && !strings.HasPrefix(line, ">>>>>>> "))
		if signs(trimEnding(line), "=", "") > 0 {
			found, inConflict[i] = append(found, i), conflict
		}
	}
	widthAt := func(i int) int { return utf8.RuneCountInString(strings.TrimSpace(body[i])) }
	for _, isContent := range []func(int) bool{
		func(i int) bool { return widthAt(i) != width },
		func(i int) bool { return inConflict[i] },
		func(i int) bool { return i > 0 && widthAt(i-1) == widthAt(i) && body[i-1][0] != '=' },
	} {
		if rest := slices.DeleteFunc(slices.Clone(found), isContent); len(rest) > 0 {
			found = rest
		}
	}
	return found
}

// blockPath returns the file of the block that starts at the current line: the
// name above it, inside the fence or outside, or "".
func (p *parser) blockPath() string {
	name := ""
	for n := -1; p.at+n >= 0 && name == ""; n-- {
		line := strings.TrimSpace(p.peek(n))
		if p.at+n+1 == p.fence {
			// The fence may carry the name, as in "```go:main.go".
			if info := line[strings.LastIndexAny(line, "`~: ")+1:]; looksLikePath(info) {
				name = info
			}
		} else if line != "" {
			name = nameIn(line)
			break
		}
	}
	return name
}

// nameIn returns the file that a line names, bare or dressed in Markdown, or "" if the line is prose.
func nameIn(line string) string {
	if isFence(line) || isReplace(line) {
		return ""
	}
	if quoted := strings.Split(line, "`"); len(quoted) == 3 && looksLikePath(quoted[1]) {
		return quoted[1]
	}
	name := strings.Trim(strings.TrimPrefix(strings.TrimLeft(line, "#"), "// "), "*` ")
	if label, rest, ok := strings.Cut(name, ":"); ok && slices.Contains([]string{"file", "path", "filename"}, strings.ToLower(label)) {
		name = strings.Trim(rest, "*` ")
	}
	name, introduces := strings.CutSuffix(name, ":")
	name = strings.Trim(name, "*` ")
	oneWord := !strings.Contains(name, " ")
	switch {
	case introduces && !oneWord: // "Then, in main.go:"
		if name = name[strings.LastIndexByte(name, ' ')+1:]; looksLikePath(name) {
			return name
		}
	case looksLikePath(name), oneWord && !introduces && strings.TrimRight(name, ".!?,->") == name:
		return name
	}
	return ""
}

func looksLikePath(name string) bool {
	ext := path.Ext(name)
	return (len(ext) > 1 && !strings.ContainsAny(ext, " ()")) || (strings.Contains(name, "/") && !strings.Contains(name, " "))
}
