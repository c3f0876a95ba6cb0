package patchfmt

import (
	"strings"

	"github.com/darn/darn/edit"
)

// The ids of the empty blob, in SHA-1 and SHA-256.
const (
	emptyBlobSHA1   = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
	emptyBlobSHA256 = "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
)

// startsDiff recognizes a line with which git or diff opens its report on a file.
func startsDiff(line string) bool {
	return strings.HasPrefix(line, "diff --git ") || isCombinedDiff(line) || isBinaryDiff(line)
}

func isCombinedDiff(line string) bool {
	return strings.HasPrefix(line, "diff --cc ") || strings.HasPrefix(line, "diff --combined ")
}

func isBinaryDiff(line string) bool {
	return line == "GIT binary patch" || (strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"))
}

func (p *parser) refuseNonText() error {
	if isCombinedDiff(p.line()) {
		return refuse(edit.Unsupported, p.number(), "a combined diff describes a merge; send the diff against one parent")
	}
	return refuse(edit.Binary, p.number(), "binary patches are not applied")
}

// parseGitHeader reads from "diff --git" to the first hunk, if there is one.
func (p *parser) parseGitHeader(file *File) error {
	before, after := splitGitNames(strings.TrimPrefix(p.line(), "diff --git "))
	for p.at++; ; p.at++ {
		if known, err := p.parseGitField(file); err != nil {
			return err
		} else if !known {
			break
		}
	}
	if isBinaryDiff(p.line()) {
		return p.refuseNonText()
	}
	hasHunks := isFileHeader(p.line(), p.peek(1))
	if hasHunks {
		before, after = before.refine(parseSide(p.line())), after.refine(parseSide(p.peek(1)))
		p.at += 2
	}
	if file.Action != Move && file.Action != Copy {
		before.absent, after.absent = before.absent || file.Action == Add, after.absent || file.Action == Delete
		file.name(before, after)
	} else if file.Path == "" || file.To == "" {
		return p.unexpected(`both a "from" and a "to" line`)
	}
	switch {
	case hasHunks:
		return p.expectHunk()
	case !strings.HasPrefix(p.line(), "@@") && file.needsHunks():
		return p.unexpected(`"--- " and "+++ " with the file's name, then a hunk`)
	}
	return nil
}

// needsHunks reports whether the header promises a change of content.
func (f *File) needsHunks() bool {
	switch f.Action {
	case Delete:
		return false
	case Add:
		return !strings.HasPrefix(emptyBlobSHA1, f.NewBlob) && !strings.HasPrefix(emptyBlobSHA256, f.NewBlob)
	}
	return f.OldBlob != f.NewBlob || (f.Action == Update && f.Mode == "")
}

// parseGitField reads one line of the extended header, and reports whether it is one.
func (p *parser) parseGitField(file *File) (known bool, err error) {
	var value string
	is := func(field string) (ok bool) {
		value, ok = strings.CutPrefix(p.line(), field+" ")
		return ok
	}
	switch {
	case is("similarity index"), is("dissimilarity index"):
	case is("old mode"):
		_, err = p.parseMode(value)
	case is("new mode"):
		file.Mode, err = p.parseMode(value)
	case is("new file mode"):
		file.Action = Add
		file.Mode, err = p.parseMode(value)
	case is("deleted file mode"):
		file.Action = Delete
		_, err = p.parseMode(value)
	case is("rename from"):
		file.Action, file.Path = Move, unquote(value)
	case is("copy from"):
		file.Action, file.Path = Copy, unquote(value)
	case is("rename to"), is("copy to"):
		file.To = unquote(value)
	case is("index"):
		ids, mode, _ := strings.Cut(value, " ")
		before, after, _ := strings.Cut(ids, "..")
		file.OldBlob, file.NewBlob = blobID(before), blobID(after)
		if mode == symlinkMode || mode == submoduleMode {
			_, err = p.parseMode(mode)
		}
	default:
		return false, nil
	}
	return true, err
}

// blobID returns id, or "" for the id of no file and for one that git would not print.
func blobID(id string) string {
	const shortest = 4
	if len(id) < shortest || !isHex(id) || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

func (p *parser) parseMode(mode string) (Mode, error) {
	switch mode = strings.TrimSpace(mode); {
	case mode == symlinkMode:
		return "", refuse(edit.Unsupported, p.number(), "a patch may not create, change or delete a symbolic link")
	case mode == submoduleMode:
		return "", refuse(edit.Unsupported, p.number(), "a patch may not change a submodule")
	case len(mode) != len(Regular) || !strings.HasPrefix(mode, "100"):
		return "", p.unexpected("the mode 100644 or 100755")
	case mode[3] == '7':
		return Executable, nil
	}
	return Regular, nil
}

// splitGitNames splits the two names of a "diff --git" line. They may hold
// spaces, so the split is known only where they are quoted or name one file.
func splitGitNames(names string) (before, after side) {
	at := strings.Index(names, " b/")
	if quoted := quotedLength(names); quoted > 0 {
		at = quoted
	} else if i := strings.Index(names, ` "`); i >= 0 {
		at = i
	} else if mid := len(names) / 2; names != "" && names[mid] == ' ' && stripFolder(names[:mid]) == stripFolder(names[mid+1:]) {
		at = mid
	} else if at < 0 {
		at = strings.IndexByte(names, ' ')
	}
	if at < 0 || at == len(names) {
		return side{}, side{}
	}
	return side{name: unquote(names[:at])}, side{name: unquote(names[at+1:])}
}
