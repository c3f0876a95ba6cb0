package notebook

import (
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/internal/text/textfile"
)

// A layout is the blanks of a JSON list: after its opening, with each comma, and before its closing.
type layout struct{ open, comma, close, step string }

// layoutAt returns the notebook's layout for a list that opens at the offset.
func (nb *Notebook) layoutAt(offset int) layout {
	lineStart := strings.LastIndexAny(nb.text[:offset], "\r\n") + 1
	if lineStart == 0 && strings.Contains(nb.text, `"cells": `) {
		return layout{comma: ", "}
	} else if lineStart == 0 {
		return layout{comma: ","}
	}
	margin := textfile.Ending(nb.text[:lineStart]) + source.IndentOf(nb.text[lineStart:])
	step := source.IndentOf(nb.text[strings.LastIndexAny(nb.text[:nb.cells.StartOffset], "\r\n")+1:])
	return layout{margin + step, "," + margin + step, margin, step}
}

// inner returns the layout of a list that is an item of l.
func (l layout) inner() layout {
	return layout{l.open + l.step, l.comma + l.step, l.open, l.step}
}

func (l layout) list(opening string, items []string, closing string) string {
	if len(items) == 0 {
		return opening + closing
	}
	return opening + l.open + strings.Join(items, l.comma) + l.close + closing
}

// NewCell returns the JSON of a cell that has not been run, laid out as the notebook is.
func (nb *Notebook) NewCell(cellType, text string) string {
	l, colon := nb.layoutAt(nb.cells.StartOffset).inner(), ": "
	if l.comma == "," {
		colon = ":"
	}
	fields := []string{`"cell_type"` + colon + strconv.Quote(cellType)}
	add := func(name, value string, wanted bool) {
		if wanted {
			fields = append(fields, `"`+name+`"`+colon+value)
		}
	}
	saved := l.inner().list("[", quoted(splitLines(nb.escape(text))), "]")
	if len(nb.Cells) > 0 && !slices.ContainsFunc(nb.Cells, func(c Cell) bool { return elements(c.source) != nil }) {
		saved = `"` + nb.escape(text) + `"`
	}
	add("execution_count", "null", cellType == "code")
	// The id follows from the notebook, so that a dry run shows the bytes that are written.
	add("id", `"`+string(edit.Sum([]byte(nb.text + text))[:8])+`"`, nb.hasIDs)
	add("metadata", "{}", true)
	add("outputs", "[]", cellType == "code")
	add("source", saved, true)
	return l.list("{", fields, "}")
}

// JSON returns cell i as it is saved, outputs and all.
func (nb *Notebook) JSON(i int) string {
	return nb.text[nb.Cells[i].whole.StartOffset:nb.Cells[i].whole.EndOffset]
}

// Takes reports whether cell i of a notebook can stand in nb as it is: with an id only where ids are due, and with none that is taken.
func (nb *Notebook) Takes(from *Notebook, i int) bool {
	id := from.Cells[i].ID
	return from == nb || nb.hasIDs == (id != "") && (id == "" || !slices.ContainsFunc(nb.Cells, func(c Cell) bool { return c.ID == id }))
}

// Insert returns the splice that makes the JSON of a cell that of index i.
func (nb *Notebook) Insert(i int, cell string) edit.Splice {
	l := nb.layoutAt(nb.cells.StartOffset)
	if len(nb.Cells) > 1 {
		l.comma = nb.text[nb.Cells[0].whole.EndOffset:nb.Cells[1].whole.StartOffset]
	}
	switch {
	case len(nb.Cells) == 0:
		return edit.Splice{Start: nb.cells.StartOffset, End: nb.cells.EndOffset, Text: l.list("[", []string{cell}, "]")}
	case i == 0:
		at := nb.Cells[0].whole.StartOffset
		return edit.Splice{Start: at, End: at, Text: cell + l.comma}
	}
	at := nb.Cells[i-1].whole.EndOffset
	return edit.Splice{Start: at, End: at, Text: l.comma + cell}
}

// Delete returns the splice that takes cell i away.
func (nb *Notebook) Delete(i int) edit.Splice {
	switch {
	case len(nb.Cells) == 1:
		return edit.Splice{Start: nb.cells.StartOffset, End: nb.cells.EndOffset, Text: "[]"}
	case i == 0:
		return edit.Splice{Start: nb.Cells[0].whole.StartOffset, End: nb.Cells[1].whole.StartOffset}
	}
	return edit.Splice{Start: nb.Cells[i-1].whole.EndOffset, End: nb.Cells[i].whole.EndOffset}
}
