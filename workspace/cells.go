package workspace

import (
	"cmp"
	"math"
	"strings"

	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/textfile"
)

// cellSections returns the sources that req asks for, or nil if it asks for the notebook's JSON.
// Offset and Limit then count cells.
func (req ReadRequest) cellSections(nb *notebook.Notebook) ([]Section, error) {
	section := func(i int, name, text string) Section {
		c := nb.Cells[i]
		return Section{Symbol: name, Cell: i + 1, CellType: c.Type, StartLine: c.StartLine, EndLine: c.EndLine, Text: text}
	}
	sections := []Section{}
	if len(req.Symbols) == 0 {
		if !req.Cells {
			return nil, nil
		}
		first, last := req.lines(len(nb.Cells))
		for i := first - 1; i < min(last, len(nb.Cells)); i++ {
			sections = append(sections, section(i, nb.Cells[i].Name, nb.Cells[i].Source))
		}
		return sections, nil
	}
	for name := range strings.SplitSeq(strings.Join(req.Symbols, ","), ",") {
		i, err := nb.Find(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if i >= 0 {
			sections = append(sections, section(i, nb.Cells[i].Name, nb.Cells[i].Source))
			continue
		}
		i, s, err := nb.Declaring(strings.TrimSpace(name))
		if i < 0 {
			return nil, err
		}
		start, end := textfile.LineSpan(nb.Cells[i].Source, s.StartLine, s.EndLine)
		sections = append(sections, section(i, s.Name+" in "+nb.Cells[i].Name, nb.Cells[i].Source[start:end]))
	}
	return sections, nil
}

// fillCells adds whole cells until the page is full.
func (res *ReadResult) fillCells(wanted []Section, room int) {
	room = cmp.Or(room, math.MaxInt)
	var text strings.Builder
	for _, s := range wanted {
		if room -= len(s.Symbol) + len(s.CellType) + len(s.Text) + len("[, ]\n\n"); room < 0 && len(res.Sections) > 0 {
			res.NextCell = s.Cell
			break
		}
		if room < 0 {
			s.Text = cutAtRune(s.Text, max(0, len(s.Text)+room))
			res.warn("%s is longer than a page; its JSON is at lines %d-%d", s.Symbol, s.StartLine, s.EndLine)
		}
		if textfile.TrimEnding(s.Text) == s.Text {
			s.Text += "\n"
		}
		res.Sections = append(res.Sections, s)
		text.WriteString(s.Text)
	}
	res.Text = text.String()
}

// maxSummaryBytes is enough of a cell's first line to know it by.
const maxSummaryBytes = 60

// cellOutline lists a notebook's cells with what the code cells declare, or is nil if req names something of its JSON.
func (req OutlineRequest) cellOutline(nb *notebook.Notebook) (symbols []OutlineSymbol, err error) {
	only := -1
	if req.Symbol != "" {
		if only, err = nb.Find(req.Symbol); only < 0 {
			return nil, err
		}
	}
	symbols = []OutlineSymbol{}
	for i, c := range nb.Cells {
		if only >= 0 && i != only || c.StartLine < req.Offset {
			continue
		}
		head, _, _ := strings.Cut(strings.TrimSpace(textfile.ToLF(c.Source)), "\n")
		symbols = append(symbols, OutlineSymbol{
			Name: c.Name, Label: c.Name, Kind: c.Type, StartLine: c.StartLine, EndLine: c.EndLine, Summary: cutAtRune(head, maxSummaryBytes),
		})
		for _, s := range nb.Symbols(i) {
			if c.Type == "code" && s.Kind != "var" && (req.Depth == 0 || s.Depth+1 < req.Depth) {
				symbols = append(symbols, OutlineSymbol{
					Name: s.Name, Label: s.Label, Kind: s.Kind, StartLine: nb.LineOf(i, s.StartLine), EndLine: nb.LineOf(i, s.EndLine), Depth: s.Depth + 1,
				})
			}
		}
	}
	return symbols, nil
}
