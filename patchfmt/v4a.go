package patchfmt

import (
	"path"
	"strings"
)

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	endOfFile  = "*** End of File"
	moveTo     = "*** Move to:"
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
	if strings.HasPrefix(p.line(), "*** Environment ID:") {
		p.at++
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
	for p.skipEmpty(); !p.done() && !strings.HasPrefix(p.line(), "***"); p.skipEmpty() {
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
	if !isBodyLine(p.peek(n)) {
		p.at += n
	}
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
	for ; !p.done() && (p.line() == "" || isBodyLine(p.line()) || isNoNewline(p.line())); p.at++ {
		h.add(withLF(p.lines[p.at]))
	}
	h.finish()
	h.number(numbers)
	switch line := p.line(); {
	case len(h.Lines) == h.Spacing, !p.done() && !strings.HasPrefix(line, "@@") && !strings.HasPrefix(line, "***"):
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
