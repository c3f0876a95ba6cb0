package patchfmt

import (
	"path"
	"strings"
)

const (
	beginPatch  = "*** Begin Patch"
	endPatch    = "*** End Patch"
	endOfFile   = "*** End of File"
	moveTo      = "*** Move to:"
	environment = "*** Environment ID:"
)

// isMarker reports whether line is the marker, which models sometimes close with more stars.
func isMarker(line, marker string) bool {
	return strings.EqualFold(strings.TrimRight(line, " \t*"), marker)
}

// cutOperation reads a line such as "*** Add File: path".
func cutOperation(line string) (action Action, name string, ok bool) {
	switch verb, name, _ := strings.Cut(line, ":"); verb {
	case "*** Add File":
		return Add, strings.TrimSpace(name), true
	case "*** Update File":
		return Update, strings.TrimSpace(name), true
	case "*** Delete File":
		return Delete, strings.TrimSpace(name), true
	}
	return "", "", false
}

// parseEnvelope reads from "*** Begin Patch" to "*** End Patch".
func (p *parser) parseEnvelope() error {
	if !isMarker(p.line(), beginPatch) {
		return p.unexpected(`"` + beginPatch + `" above it`)
	}
	dir := heredocDir(p.peek(-1))
	p.at++
	if err := p.parseEnvironment(); err != nil {
		return err
	}
	for first := true; ; first = false {
		p.skipBlanks()
		line := strings.TrimSpace(p.line())
		if !first && isMarker(line, endPatch) {
			p.at++
			return nil
		}
		action, name, ok := cutOperation(line)
		switch {
		case !ok && first:
			return p.unexpected(`"*** Add File: ", "*** Update File: " or "*** Delete File: "`)
		case !ok:
			return p.unexpected(`the next file or "` + endPatch + `"`)
		case name == "":
			return p.unexpected("a path")
		}
		file := File{Action: action, Path: name, Line: p.number()}
		p.at++
		if err := p.parseOperation(&file); err != nil {
			return err
		}
		file.Path, file.To = inDir(dir, file.Path), inDir(dir, file.To)
		p.Files = append(p.Files, file)
	}
}

// parseEnvironment reads the line that may open an envelope. All envelopes must agree on it.
func (p *parser) parseEnvironment() error {
	p.skipBlanks()
	id, named := strings.CutPrefix(strings.TrimSpace(p.line()), environment)
	if id = strings.TrimSpace(id); !named {
		id = ""
	}
	if len(p.Files) > 0 && id != p.Environment {
		return p.unexpected("the same environment as in the envelope above")
	}
	if p.Environment = id; named {
		p.at++
	}
	return nil
}

// heredocDir returns the folder in a line such as "cd src && apply_patch <<'EOF'".
func heredocDir(line string) string {
	command, rest, _ := strings.Cut(strings.TrimSpace(line), "&&")
	if dir, ok := strings.CutPrefix(command, "cd "); ok && strings.Contains(rest, "<<") {
		return strings.Trim(strings.TrimSpace(dir), `"'`)
	}
	return ""
}

func inDir(dir, name string) string {
	if dir == "" || name == "" || path.IsAbs(name) {
		return name
	}
	return dir + "/" + name
}

// parseOperation reads what follows the line that names the file.
func (p *parser) parseOperation(file *File) error {
	if to, ok := strings.CutPrefix(p.line(), moveTo); ok && file.Action == Update {
		if file.Action, file.To = Move, strings.TrimSpace(to); file.To == "" {
			return p.unexpected("a path")
		}
		p.at++
	}
	for p.skipEmpty(); !p.done() && !p.atV4AMarker(0); p.skipEmpty() {
		h, err := p.parseV4AHunk()
		if err != nil {
			return err
		}
		file.Hunks = append(file.Hunks, h)
	}
	if isMarker(p.line(), endOfFile) && file.Action == Add {
		p.at++
	}
	if file.Action == Update && len(file.Hunks) == 0 {
		return p.unexpected("a hunk for " + file.Path)
	}
	return checkWholeFile(file)
}

// skipEmpty skips the empty lines above a marker or hunk header. Above anything else they are context.
func (p *parser) skipEmpty() {
	n := 0
	for p.at+n < len(p.lines) && p.peek(n) == "" {
		n++
	}
	if !isBodyLine(p.peek(n)) || p.atV4AMarker(n) {
		p.at += n
	}
}

// atV4AMarker reports whether the line n below the current one is a marker. An
// indented end of the patch is one, unless more of the patch shows it to be context.
func (p *parser) atV4AMarker(n int) bool {
	if line := p.peek(n); !isMarker(strings.TrimSpace(line), endPatch) || strings.HasPrefix(line, "***") {
		return strings.HasPrefix(line, "***")
	}
	for n++; p.at+n < len(p.lines) && p.peek(n) == ""; {
		n++
	}
	next := p.peek(n)
	goesOn := isBodyLine(next) || strings.HasPrefix(next, "@@") || strings.HasPrefix(next, "***")
	return !goesOn || isMarker(next, beginPatch)
}

func (p *parser) parseV4AHunk() (Hunk, error) {
	h := Hunk{Line: p.number()}
	var numbers hunkHeader
	for ; strings.HasPrefix(p.line(), "@@"); p.skipEmpty() {
		switch header := parseHunkHeader(p.line()); {
		case header.numbered:
			numbers, h.Heading = header, header.text
		case header.text != "":
			h.Headers = append(h.Headers, header.text)
		}
		p.at++
	}
	for ; !p.done() && !strings.HasPrefix(p.line(), "@@") && !p.atV4AMarker(0); p.at++ {
		line, raw := p.line(), withLF(p.lines[p.at])
		bare := line != "" && !isBodyLine(line) && !isNoNewline(line)
		// An indented operation is context only if the file has it. Else its hunks would go to the wrong file.
		if _, _, isOperation := cutOperation(strings.TrimSpace(line)); bare || isOperation {
			h.Unsigned = append(h.Unsigned, len(h.Lines))
		}
		if bare {
			raw = " " + raw
		}
		h.add(raw)
	}
	h.finish()
	h.number(numbers)
	switch line := p.line(); {
	case len(h.Lines) == h.Spacing:
		return h, p.unexpected(wantBodyLine)
	case isMarker(line, endOfFile):
		h.AtEnd = true
		p.at++
	}
	return h, nil
}

// checkWholeFile checks that the hunks of an added or deleted file only add or only remove.
func checkWholeFile(file *File) error {
	op := Added
	if file.Action == Delete {
		op = Removed
	} else if file.Action != Add {
		return nil
	}
	for i := range file.Hunks {
		if h := &file.Hunks[i]; !h.wholeFile(op) {
			return malformed(h.Line, `expected every line of a file to `+string(file.Action)+` to start with "`+string(op)+`"`)
		}
	}
	return nil
}
