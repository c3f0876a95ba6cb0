package patchfmt

import "strings"

func isFileHeader(line, next string) bool {
	return strings.HasPrefix(line, "--- ") && strings.HasPrefix(next, "+++ ")
}

// parseDiff reads one file of a unified diff, or more hunks for the last one.
func (p *parser) parseDiff() error {
	file := File{Action: Update, Commit: p.commit, Line: p.number()}
	fromGit := strings.HasPrefix(p.line(), "diff --git ")
	switch {
	case fromGit:
		if err := p.parseGitHeader(&file); err != nil {
			return err
		}
	case startsDiff(p.line()):
		return p.refuseNonText()
	case isFileHeader(p.line(), p.peek(1)):
		file.name(parseSide(p.line()), parseSide(p.peek(1)))
		p.at += 2
		if err := p.expectHunk(); err != nil {
			return err
		}
	case !strings.HasPrefix(p.line(), "@@"):
		return p.unexpected(`"+++ " directly below it`)
	case len(p.Files) > 0:
		last := len(p.Files) - 1
		if err := p.checkInherited(p.Files[last].Path); err != nil {
			return err
		}
		file, p.Files = p.Files[last], p.Files[:last]
	case p.path == "":
		return p.unexpected(`"--- " and "+++ " with the file's name above it, or a path given with the patch`)
	default:
		file.Path = p.path
	}
	if file.Path == "" {
		return malformed(file.Line, "expected the name of a file")
	}
	known := len(file.Hunks)
	for strings.HasPrefix(p.line(), "@@") || (len(file.Hunks) == 0 && isFileHeader(p.peek(-2), p.peek(-1))) {
		h, err := p.parseUnifiedHunk(fromGit)
		if err != nil {
			return err
		}
		file.Hunks = append(file.Hunks, h)
	}
	p.Files = append(p.Files, file)
	file.Hunks = file.Hunks[known:]
	return checkWholeFile(&file)
}

// expectHunk moves to the first hunk of a file, whose "@@" line may be missing.
func (p *parser) expectHunk() error {
	if isBodyLine(p.line()) && !p.atFileHeader(0) {
		return nil
	}
	if p.skipBlanks(); !strings.HasPrefix(p.line(), "@@") {
		return p.unexpected(`a hunk that starts with "@@"`)
	}
	return nil
}

// parseUnifiedHunk reads a hunk by its header's counts where they are right,
// and otherwise up to the first line that cannot belong to it.
func (p *parser) parseUnifiedHunk(fromGit bool) (Hunk, error) {
	h := Hunk{Line: p.number()}
	var header hunkHeader
	// A carriage return on the header was added on the way, and so were the others.
	converted := strings.HasSuffix(p.lines[p.at], "\r\n")
	if strings.HasPrefix(p.line(), "@@") {
		header = parseHunkHeader(p.line())
		h.Heading = header.text
		converted = converted && (header.text == "" || strings.HasSuffix(p.lines[max(0, p.at-1)], "\r\n"))
		p.at++
	}
	size, counted := p.countedSize(header, fromGit)
	var unsigned map[int]bool
	if !counted {
		unsigned = p.signInterior(header)
		size = p.bodySize(0)
	}
	for n, line := range p.lines[p.at : p.at+size] {
		if unsigned[n] {
			h.Unsigned = append(h.Unsigned, len(h.Lines))
		}
		if converted {
			line = withLF(line)
		}
		h.add(line)
	}
	p.at += size
	if size == 0 {
		return h, p.unexpected(wantBodyLine)
	}
	h.finish()
	h.number(header)
	if err := p.checkNoStrayChange(counted); err != nil {
		return h, err
	}
	if counted {
		p.skipEmpty()
		return h, nil
	}
	return h, p.checkNotCut(&h, header)
}
