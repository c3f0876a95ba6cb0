package strict

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

// plainTexts returns the two sides as the formats that models write spell
// them: every line, the last one too, ends with "\n".
func plainTexts(e Effect) (before, after *text, err error) {
	if !utf8.ValidString(e.Before) || !utf8.ValidString(e.After) {
		return nil, nil, inexpressible("the file is not UTF-8")
	}
	plain := func(content string) *text {
		if content = textfile.ToLF(content); content != "" && !strings.HasSuffix(content, "\n") {
			content += "\n"
		}
		return newText(content)
	}
	return plain(e.Before), plain(e.After), nil
}

func (t *text) count(lines string, scope engine.Scope) int {
	// FindBlock refuses only selectors, and none is given.
	matches, _ := engine.FindBlock(t.engine, edit.Edit{Old: lines, MaxRung: edit.Exact}, scope)
	return len(matches)
}

// writeV4A writes hunks that each fit once, so that the first match is the right one.
func writeV4A(out *strings.Builder, e Effect) error {
	if e.Action == patchfmt.Delete || (e.Action == patchfmt.Move && e.Before+e.After == "") {
		fmt.Fprintf(out, "*** Delete File: %s\n", e.Path)
		if e.Action == patchfmt.Move { // an update needs a line to quote
			fmt.Fprintf(out, "*** Add File: %s\n", e.To)
		}
		return nil
	}
	before, after, err := plainTexts(e)
	if err != nil {
		return err
	}
	groups := groupChanges(before, changesOf(before.raw, after.raw), func(s span, _ linediff.Hunk) bool {
		return before.count(before.slice(s), engine.Scope{WholeLines: true}) == 1
	})
	switch e.Action {
	case patchfmt.Add:
		fmt.Fprintf(out, "*** Add File: %s\n", e.Path)
	case patchfmt.Move:
		fmt.Fprintf(out, "*** Update File: %s\n*** Move to: %s\n", e.Path, e.To)
	default:
		fmt.Fprintf(out, "*** Update File: %s\n", e.Path)
	}
	if len(groups) == 0 && e.Action != patchfmt.Add { // Codex refuses an update without a hunk
		first, _, _ := strings.Cut(before.raw, "\n")
		fmt.Fprintf(out, "@@\n %s\n", first)
	}
	for _, g := range groups {
		if e.Action != patchfmt.Add {
			out.WriteString("@@\n")
		}
		writeLines(out, g.hunk(before).Lines)
	}
	return nil
}

// writeBlocks writes SEARCH texts that each occur once, also after the blocks before them.
func writeBlocks(out *strings.Builder, e Effect) error {
	before, after, err := plainTexts(e)
	if err != nil {
		return err
	}
	groups := groupChanges(before, changesOf(before.raw, after.raw), func(s span, c linediff.Hunk) bool {
		return before.count(before.slice(s), engine.Scope{}) == 1 &&
			(c.NewLine == 1 || after.count(before.slice(s), engine.Scope{LastLine: c.NewLine - 1}) == 0)
	})
	if len(groups) == 0 {
		writeBlock(out, e.Path, "", "")
	}
	for _, g := range groups {
		h := g.hunk(before)
		writeBlock(out, e.Path, h.Old(), h.New())
	}
	return nil
}

func writeBlock(out *strings.Builder, path, search, replace string) {
	width, both := 7, "\n"+search+replace
	for strings.Contains(both, "\n"+strings.Repeat("=", width)+"\n") && width < 9 { // the widest that parsers take
		width++
	}
	fence := fenceFor(both)
	fmt.Fprintf(out, "%s\n%s\n%s SEARCH\n%s%s\n%s%s REPLACE\n%s\n",
		path, fence, strings.Repeat("<", width), search, strings.Repeat("=", width), replace, strings.Repeat(">", width), fence)
}

// writePair writes one pair that spans all of the changes.
func writePair(out *strings.Builder, e Effect) error {
	before, after, err := plainTexts(e)
	if err != nil {
		return err
	}
	groups := groupChanges(before, changesOf(before.raw, after.raw), func(s span, _ linediff.Hunk) bool {
		return before.count(before.slice(s), engine.Scope{}) == 1
	})
	var h patchfmt.Hunk
	if len(groups) > 0 {
		all := groups[0]
		for _, g := range groups[1:] {
			all.end, all.changes = g.end, append(all.changes, g.changes...)
		}
		h = all.hunk(before)
	}
	fence := fenceFor(h.Old() + h.New())
	fmt.Fprintf(out, "%sold\n%s%s\n%snew\n%s%s\n", fence, h.Old(), fence, fence, h.New(), fence)
	return nil
}

// fenceFor returns a fence that is longer than any in the content.
func fenceFor(content string) string {
	longest, run := 2, 0
	for _, b := range []byte(content) {
		if run++; b != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}
