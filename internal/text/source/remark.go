package source

import (
	"slices"
	"strings"
)

// IsRemark says whether the line is a comment, or an aside in brackets or after an ellipsis.
func (l *Language) IsRemark(line string) bool {
	line = Trim(Canon(line))
	starts := func(leaders ...string) bool {
		return slices.ContainsFunc(leaders, func(leader string) bool { return strings.HasPrefix(line, leader) })
	}
	switch {
	case starts("...", "[...", "(..."):
		// A spread has an expression straight after its dots, and is code.
		after := strings.TrimLeft(strings.TrimLeft(line, "[("), ".")
		words := strings.Trim(after, "().]")
		return words == "" || after[0] == ' ' || strings.Contains(words, " ") && !strings.ContainsAny(words, ".,([{&|?=")
	case l.Wrap == WrapProse && starts("##", "* "):
		return strings.Contains(line, "...")
	case starts("#", "--", "%"):
		// So is a directive, an attribute or a flag.
		after := strings.TrimLeft(line, "#-%")
		return after == "" || after[0] == ' ' || after[0] == '.' || line[0] == '#' && slices.Contains(l.Comments, "#")
	}
	return starts("//", "/*", "{/*", "{#", "(* ", "<!--", ";", "* ", "[rest ", "(rest ", "[Rest ", "(Rest ", `"""`)
}

// Remark returns the words of the remark that is the line, or that ends it.
func (l *Language) Remark(line string) (string, bool) {
	if !l.IsRemark(line) {
		at := max(strings.LastIndex(line, " // "), strings.LastIndex(line, " /* "), strings.LastIndex(line, " # "), strings.LastIndex(line, "<!--"))
		if at < 0 {
			return "", false
		}
		line = line[at:]
	}
	return strings.ToLower(strings.Trim(Trim(Canon(line)), "/*{}#<!->;%[]()\" \t")), true
}

// WithoutRemark returns the code of a line: what is left without its indent and a comment that ends it.
func (l *Language) WithoutRemark(line string) string {
	line = Trim(line)
	if l.Wrap == WrapProse {
		return line
	}
	if line == "" || strings.HasPrefix(line, "* ") || line == "*" || line == "*/" {
		return ""
	}
	if r := Lex(l, line).At(len(line) - 1); r.Class.IsComment() {
		return Trim(line[:r.Start])
	}
	return line
}
