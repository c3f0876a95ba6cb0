// Package notebook reads the cells of a Jupyter notebook, and changes them by
// splices of its JSON, so that every other byte stays as it was saved.
package notebook

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// A Notebook is the text of a notebook in format 4, with its cells.
type Notebook struct {
	Cells []Cell

	text string
	// ends has the offset at which each line of text ends.
	ends  []int
	cells *hujson.Value
	// extension is that of a file in the language of the code cells.
	extension string
	hasIDs    bool
}

// A Cell is one cell, without its outputs.
type Cell struct {
	// Name is "cell 1" for the first.
	Name string
	// Type is "code", "markdown" or "raw".
	Type, ID, Source string
	// StartLine and EndLine are the lines of its JSON.
	StartLine, EndLine int

	whole, source *hujson.Value
}

// Is reports whether path names a notebook.
func Is(file string) bool { return strings.EqualFold(path.Ext(file), ".ipynb") }

// Parse returns the notebook that a file holds, or nil if it holds none.
func Parse(file, text string) *Notebook {
	if !Is(file) || !json.Valid([]byte(text)) {
		return nil
	}
	root, err := hujson.Parse([]byte(text))
	cells := member(&root, "cells")
	if err != nil || elements(cells) == nil {
		return nil
	}
	minor, _ := strconv.Atoi(string(literal(member(&root, "nbformat_minor"))))
	nb := &Notebook{text: text, cells: cells, extension: extensionOf(member(&root, "metadata")), hasIDs: minor >= 5}
	end := 0
	for _, line := range textfile.Lines(text) {
		end += len(line)
		nb.ends = append(nb.ends, end)
	}
	for i := range elements(cells) {
		whole := &elements(cells)[i]
		c := Cell{
			Name: "cell " + strconv.Itoa(i+1), Type: str(member(whole, "cell_type")), ID: str(member(whole, "id")),
			StartLine: nb.lineAt(whole.StartOffset), EndLine: nb.lineAt(whole.EndOffset - 1), whole: whole, source: member(whole, "source"),
		}
		parts, ok := c.parts()
		if !ok {
			return nil
		}
		var source strings.Builder
		for i := range parts {
			source.WriteString(str(&parts[i]))
		}
		c.Source = source.String()
		nb.Cells = append(nb.Cells, c)
	}
	return nb
}

// parts returns the strings that the source is saved as.
func (c Cell) parts() ([]hujson.Value, bool) {
	parts := elements(c.source)
	if parts == nil && c.source != nil {
		parts = []hujson.Value{*c.source}
	}
	for i := range parts {
		if literal(&parts[i]).Kind() != '"' {
			return nil, false
		}
	}
	return parts, c.source != nil
}

func member(v *hujson.Value, name string) *hujson.Value {
	if v == nil {
		return nil
	}
	if object, ok := v.Value.(*hujson.Object); ok {
		for i := len(object.Members) - 1; i >= 0; i-- {
			if str(&object.Members[i].Name) == name {
				return &object.Members[i].Value
			}
		}
	}
	return nil
}

// elements is nil only for what is no array.
func elements(v *hujson.Value) []hujson.Value {
	if v == nil {
		return nil
	}
	array, ok := v.Value.(*hujson.Array)
	switch {
	case !ok:
		return nil
	case array.Elements == nil:
		return []hujson.Value{}
	}
	return array.Elements
}

func literal(v *hujson.Value) hujson.Literal {
	if v == nil {
		return nil
	}
	l, _ := v.Value.(hujson.Literal)
	return l
}

func str(v *hujson.Value) (s string) {
	_ = json.Unmarshal(literal(v), &s) // what is no string is empty
	return s
}

func extensionOf(metadata *hujson.Value) string {
	info := member(metadata, "language_info")
	name := strings.ToLower(cmp.Or(str(member(info, "name")), str(member(member(metadata, "kernelspec"), "language")), "python"))
	return cmp.Or(str(member(info, "file_extension")), map[string]string{"python": ".py", "r": ".r", "julia": ".jl"}[name])
}

// CodeFile returns the name of a file in the language of the code cells.
func (nb *Notebook) CodeFile() string { return "cell" + nb.extension }

// FileOf returns the name of a file in the language of cell i.
func (nb *Notebook) FileOf(i int) string {
	switch nb.Cells[i].Type {
	case "code":
		return nb.CodeFile()
	case "markdown":
		return "cell.md"
	}
	return "cell.txt"
}

// Number reads a name such as "cell 3".
func Number(name string) (int, bool) {
	digits, ok := strings.CutPrefix(strings.ToLower(name), "cell ")
	n, err := strconv.Atoi(digits)
	return n, ok && err == nil
}

// Find returns the index of the cell with that name or id. It is -1, without an error, for a name that is not spelled as a cell's.
func (nb *Notebook) Find(name string) (int, error) {
	if n, ok := Number(name); ok && 1 <= n && n <= len(nb.Cells) {
		return n - 1, nil
	} else if ok {
		r := edit.Refuse(edit.NotFound, "there is no %s: the notebook has %d, counted from 1", name, len(nb.Cells))
		r.Next = "Its outline lists them."
		return -1, r
	}
	for i, c := range nb.Cells {
		if c.ID != "" && c.ID == strings.TrimPrefix(name, "cell ") {
			return i, nil
		}
	}
	return -1, nil
}

// LineOf returns the line of the notebook's text that holds line n of the source of cell i.
func (nb *Notebook) LineOf(i, n int) int {
	offset := nb.Cells[i].source.StartOffset
	if parts := elements(nb.Cells[i].source); len(parts) > 0 {
		offset = parts[min(max(n, 1), len(parts))-1].StartOffset
	}
	return nb.lineAt(offset)
}

func (nb *Notebook) lineAt(offset int) int { return sort.SearchInts(nb.ends, offset+1) + 1 }

// Follow returns the index in nb of cell i of an earlier version, or -1 if it is gone or has twins.
func (nb *Notebook) Follow(earlier *Notebook, i int) int {
	c := earlier.Cells[i]
	same := func(o Cell) bool { return o.ID == c.ID && (c.ID != "" || o.Source == c.Source && o.Type == c.Type) }
	only := func(cells []Cell) int {
		found := -1
		for n, o := range cells {
			if same(o) && found >= 0 {
				return -1
			} else if same(o) {
				found = n
			}
		}
		return found
	}
	if found := only(nb.Cells); found >= 0 && only(earlier.Cells) == i {
		return found
	}
	// A cell without an id that has changed is still the same, if all the others are.
	if len(nb.Cells) != len(earlier.Cells) || c.ID != nb.Cells[i].ID {
		return -1
	}
	for n, o := range earlier.Cells {
		if n != i && o.Source != nb.Cells[n].Source {
			return -1
		}
	}
	return i
}

// Whole reports whether nb is a notebook whose cells have every field that the format requires.
func (nb *Notebook) Whole() bool {
	return nb != nil && !slices.ContainsFunc(nb.Cells, func(c Cell) bool {
		lacks := func(name string) bool { return member(c.whole, name) == nil }
		return c.Type == "" || lacks("metadata") || nb.hasIDs && c.ID == "" || c.Type == "code" && (lacks("outputs") || lacks("execution_count"))
	})
}

// Start returns the offset of cell i in the notebook's text.
func (nb *Notebook) Start(i int) int { return nb.Cells[i].whole.StartOffset }

// At returns the index of the cell that starts at the offset, or -1.
func (nb *Notebook) At(offset int) int {
	return slices.IndexFunc(nb.Cells, func(c Cell) bool { return c.whole.StartOffset == offset })
}

// Symbols returns what cell i declares, or its headings.
func (nb *Notebook) Symbols(i int) []syntax.Symbol {
	symbols, _ := syntax.Outline(nb.FileOf(i), nb.Cells[i].Source) // a language without an outline has none
	return symbols
}

// Declaring returns the one code cell that declares the symbol, or -1 if none does.
func (nb *Notebook) Declaring(name string) (cell int, s syntax.Symbol, err error) {
	var names []string
	cell = -1
	for i, c := range nb.Cells {
		if c.Type != "code" {
			continue
		}
		found, missed := syntax.Lookup(nb.Symbols(i), name, c.Source)
		if r, _ := errors.AsType[*edit.Refusal](missed); r == nil || r.Code == edit.Ambiguous {
			if cell, s, names = i, found, append(names, c.Name); r != nil {
				names = append(names, c.Name)
			}
		}
	}
	if len(names) > 1 {
		r := edit.Refuse(edit.Ambiguous, "%.200q is declared more than once, in %.300s", name, strings.Join(slices.Compact(names), ", "))
		r.Next = "Name the cell, or quote old_string."
		return -1, s, r
	}
	return cell, s, nil
}
