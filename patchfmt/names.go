package patchfmt

import (
	"strconv"
	"strings"
	"time"
)

const devNull = "/dev/null"

// A side is what a diff's header says about the file before or after.
type side struct {
	// name is as written, with any prefix. It is empty for /dev/null.
	name   string
	absent bool
}

// parseSide reads a "--- " or "+++ " line.
func parseSide(line string) side {
	name, stamp := cutStamp(line[len("--- "):])
	if name = unquote(name); name == devNull {
		return side{absent: true}
	}
	return side{name: name, absent: isEpoch(stamp) || stamp == "(nonexistent)"}
}

// cutStamp splits a name from its timestamp, which follows a tab or, where tabs were lost, spaces.
func cutStamp(s string) (name, stamp string) {
	if name, stamp, ok := strings.Cut(s, "\t"); ok {
		return name, stamp
	}
	for i := 0; i+len(time.DateTime) < len(s); i++ {
		if s[i] != ' ' {
			continue
		}
		if _, err := time.Parse(time.DateTime, s[i+1:i+1+len(time.DateTime)]); err == nil {
			return strings.TrimSpace(s[:i]), s[i+1:]
		}
	}
	return strings.TrimSpace(s), ""
}

// isEpoch recognizes the time that diff -N gives to a missing file.
func isEpoch(stamp string) bool {
	t, err := time.Parse(time.DateTime+" -0700", stamp)
	return err == nil && t.Unix() == 0
}

// isToolHeader reports whether a "--- " and a "+++ " line have the marks of a file header.
func isToolHeader(line, next string) bool {
	before, after := line[len("--- "):], next[len("+++ "):]
	return before == devNull || after == devNull || (strings.HasPrefix(before, "a/") && strings.HasPrefix(after, "b/"))
}

// refine returns the side that a "--- " or "+++ " line gives, with the name that /dev/null hides.
func (s side) refine(line side) side {
	if line.name == "" {
		line.name = s.name
	}
	return line
}

// name sets the file's action and path from the two sides of its header.
func (f *File) name(before, after side) {
	switch {
	case before.absent && after.absent:
		return
	case before.absent:
		f.Action = Add
	case after.absent:
		f.Action = Delete
	}
	from, to := before.name, after.name
	switch {
	case from == "":
		f.Path = strings.TrimPrefix(to, "b/")
	case to == "":
		f.Path = strings.TrimPrefix(from, "a/")
	case from == to && f.Action == Update && f.OldBlob == "" && (strings.HasPrefix(to, "a/") || strings.HasPrefix(to, "b/")):
		f.Path, f.Aliases = stripFolder(to), []string{to}
	case from == to:
		f.Path = to
	case hasGitPrefix(from) && hasGitPrefix(to) && from[0] != to[0]:
		f.nameOrMove(from[2:], to[2:])
	case from == "a/"+to, to == "b/"+from:
		f.Path = shorter(from, to)
	case strings.Contains(from, "/") && strings.Contains(to, "/") && stripFolder(from) == stripFolder(to):
		f.Path, f.Aliases = stripFolder(to), byLength(from, to)
	default:
		f.Path, f.Aliases = shorter(from, to), byLength(from, to)
	}
}

// nameOrMove takes two names as a move, unless one is a working copy of the other, as in "x.orig".
func (f *File) nameOrMove(from, to string) {
	f.Path = shorter(from, to)
	if f.Action != Update {
		return
	}
	for _, suffix := range []string{"", ".orig", ".old", ".bak", ".new", "~"} {
		if from == to+suffix || to == from+suffix {
			return
		}
	}
	f.Action, f.Path, f.To = Move, from, to
}

// hasGitPrefix recognizes a/ and b/, and the prefixes of diff.mnemonicPrefix.
func hasGitPrefix(name string) bool {
	return len(name) > 2 && name[1] == '/' && strings.IndexByte("abciow12", name[0]) >= 0
}

func stripFolder(name string) string { return name[strings.IndexByte(name, '/')+1:] }

func byLength(a, b string) []string {
	if len(b) < len(a) {
		return []string{b, a}
	}
	return []string{a, b}
}

func shorter(a, b string) string { return byLength(a, b)[0] }

// quotedLength returns the length of the C string that s starts with, or zero.
func quotedLength(s string) int {
	for i := 1; i < len(s) && s[0] == '"'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 0
}

// unquote reads a name as git quotes it. Its escapes are Go's, but its bytes need not be UTF-8.
func unquote(name string) string {
	if name == "" || quotedLength(name) != len(name) {
		return name
	}
	var out []byte
	for rest := name[1 : len(name)-1]; rest != ""; {
		if rest[0] != '\\' {
			out, rest = append(out, rest[0]), rest[1:]
			continue
		}
		char, wide, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil || wide {
			return name
		}
		out, rest = append(out, byte(char)), tail
	}
	return string(out)
}
