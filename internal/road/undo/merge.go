package undo

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
)

// merge makes in ours the change that leads from base to theirs. If ours changed
// the same lines, it returns the first of them in ours and false. What is not
// text has no lines, and merges only if one side left it alone.
func merge(base, ours, theirs tree.Image, encoding string) (merged []byte, line int, ok bool) {
	switch {
	case ours.SHA256 == base.SHA256:
		return theirs.Data, 0, true
	case theirs.SHA256 == base.SHA256 || theirs.SHA256 == ours.SHA256:
		return ours.Data, 0, true
	}
	var files [3]*textfile.File
	for i, image := range [...]tree.Image{base, ours, theirs} {
		var err error
		if files[i], err = textfile.Decode(image.Data, encoding); err != nil || image.Mode == tree.LinkMode {
			return nil, 0, false
		}
	}
	text := files[0].Text
	splices, clash := rebase(linediff.Diff(text, files[2].Text), linediff.Diff(text, files[1].Text))
	if clash >= 0 {
		return nil, textfile.LineAt(files[1].Text, clash), false
	}
	merged, err := files[1].Apply(splices)
	return merged, 0, err == nil
}

// rebase moves theirs to the text that ours made. Both are whole-line splices of
// one base. If two overlap, clash is where that is in the text of ours; else it is -1.
func rebase(theirs, ours []edit.Splice) (moved []edit.Splice, clash int) {
	shift := 0
	for _, s := range theirs {
		for len(ours) > 0 && precedes(ours[0], s) {
			shift, ours = shift+len(ours[0].Text)-(ours[0].End-ours[0].Start), ours[1:]
		}
		switch {
		case len(ours) > 0 && ours[0] == s:
			shift, ours = shift+len(s.Text)-(s.End-s.Start), ours[1:]
		case len(ours) > 0 && !precedes(s, ours[0]):
			return nil, ours[0].Start + shift
		default:
			moved = append(moved, edit.Splice{Start: s.Start + shift, End: s.End + shift, Text: s.Text})
		}
	}
	return moved, -1
}

// precedes reports whether a can be made before b with one reading. Two
// insertions at one place have none, nor has a line that follows an unended one.
func precedes(a, b edit.Splice) bool {
	if a.End != b.Start {
		return a.End < b.Start
	}
	return (a.Start < a.End || b.Start < b.End) && (a.Text == "" || textfile.TrimEnding(a.Text) != a.Text)
}
