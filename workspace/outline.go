package workspace

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// An OutlineRequest asks for the symbols of a file.
type OutlineRequest struct {
	Path string `json:"path"`
	// Symbol limits the outline to that symbol and those inside it.
	Symbol string `json:"symbol,omitempty"`
	// Depth is how many levels to list. Zero lists all.
	Depth int `json:"depth,omitempty"`
	// Offset leaves out the symbols that start before this line.
	Offset int `json:"offset,omitempty"`
	// MaxBytes bounds the outline as text. A longer one loses its deepest levels,
	// unless Depth is given, and then its end. Zero is no limit.
	MaxBytes int `json:"max_bytes,omitempty"`
	// Plan looks at the file as that stored plan would leave it.
	Plan     string `json:"plan,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

// An OutlineResult lists symbols in order, each before those that it encloses.
type OutlineResult struct {
	Status     Status          `json:"status"`
	Path       string          `json:"path"`
	SHA256     edit.Digest     `json:"sha256"`
	TotalLines int             `json:"total_lines"`
	Symbols    []OutlineSymbol `json:"symbols"`
	// NextOffset says where to go on, if MaxBytes cut the list short.
	NextOffset int      `json:"next_offset,omitempty"`
	Warnings   []string `json:"warnings"`
}

// An OutlineSymbol is a function, type, variable, heading or key.
type OutlineSymbol struct {
	// Name is qualified by the enclosing symbols, and is what [ReadRequest] and [edit.Edit.Within] take.
	Name string `json:"name"`
	// Label is the part of Name that the enclosing symbol does not supply.
	Label string `json:"label"`
	Kind  string `json:"kind"`
	// StartLine and EndLine include the doc comment and decorators.
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
	// Depth counts the enclosing symbols.
	Depth int `json:"depth"`
	// Summary is the start of a notebook's cell, whose Kind is its type.
	Summary string `json:"summary,omitempty"`
}

// Outline lists a file's symbols with their lines. It needs no language server.
func (w *Workspace) Outline(ctx context.Context, req OutlineRequest) (_ *OutlineResult, err error) {
	if min(req.Depth, req.Offset, req.MaxBytes) < 0 {
		return nil, edit.Refuse(edit.Malformed, "depth, offset and max_bytes cannot be negative")
	}
	d, f, err := w.viewFile(ctx, req.Plan, req.Path, req.Encoding)
	defer d.tell(&err)
	if err != nil {
		return nil, err
	}
	res := &OutlineResult{Status: StatusOK, Path: f.Path, SHA256: f.SHA256(), TotalLines: textfile.CountLines(f.Text), Warnings: d.Warnings()}
	top := 0
	if nb := f.Notebook(); nb != nil {
		res.Symbols, err = req.cellOutline(nb)
	}
	if res.Symbols == nil && err == nil {
		res.Symbols, top, err = req.symbols(f)
	}
	if err != nil {
		return nil, refuse.At(f.Path, err)
	}
	if req.MaxBytes > 0 {
		if req.Depth == 0 {
			res.dropLevels(req.MaxBytes, top)
		}
		res.cut(req.MaxBytes)
	}
	if problem := syntax.Flaw(f.Path, f.Text); problem != nil {
		res.Warnings = append(res.Warnings, fmt.Sprintf("line %d: %s; the outline may be incomplete", problem.Line, problem.Message))
	}
	noteOutline(ctx, f, res)
	return res, nil
}

// symbols returns those that req asks for, and the depth of the outermost.
func (req OutlineRequest) symbols(f *draft.File) (listed []OutlineSymbol, top int, err error) {
	symbols, err := syntax.Outline(f.Path, f.Text)
	within := syntax.Symbol{End: len(f.Text)}
	if err == nil && req.Symbol != "" {
		within, err = syntax.Lookup(symbols, req.Symbol, f.Text)
	}
	listed = []OutlineSymbol{}
	for _, s := range symbols {
		inside, shallow := within.Start <= s.Start && s.End <= within.End, req.Depth == 0 || s.Depth-within.Depth < req.Depth
		if inside && shallow && s.StartLine >= req.Offset {
			listed = append(listed, OutlineSymbol{Name: s.Name, Label: s.Label, Kind: s.Kind, StartLine: s.StartLine, EndLine: s.EndLine, Depth: s.Depth})
		}
	}
	return listed, within.Depth, err
}

// size is an upper bound on the bytes of the symbol's line in an outline as text.
func (s OutlineSymbol) size() int {
	return 2*s.Depth + len("1234567-1234567  \n") + len(s.Kind) + len(s.Label) + len(s.Summary)
}

// dropLevels removes the deepest levels until the rest fits or only the top one is left.
func (res *OutlineResult) dropLevels(room, top int) {
	var sizes []int
	for _, s := range res.Symbols {
		for len(sizes) <= s.Depth {
			sizes = append(sizes, 0)
		}
		sizes[s.Depth] += s.size()
	}
	for depth, size := range sizes {
		if room -= size; room < 0 && depth > top {
			res.Symbols = slices.DeleteFunc(res.Symbols, func(s OutlineSymbol) bool { return s.Depth >= depth })
			res.Warnings = append(res.Warnings, fmt.Sprintf("no room beyond depth %d; give a symbol or a depth to see more", depth-top))
			return
		}
	}
}

// cut removes the end that does not fit.
func (res *OutlineResult) cut(room int) {
	for i, s := range res.Symbols {
		if room -= s.size(); room < 0 && i > 0 {
			// An offset is a line, so one that is too full by itself cannot be gone on with.
			res.NextOffset = max(s.StartLine, res.Symbols[0].StartLine+1)
			res.Symbols = res.Symbols[:i]
			return
		}
	}
}
