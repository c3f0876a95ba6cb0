package workspace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// A ReadRequest asks for a file's lines, for its symbols, or for what changed in it.
type ReadRequest struct {
	Path string `json:"path"`
	// Offset is the first line and Limit the number of lines. Zero means from the
	// start, and all. A negative Offset counts from the end: -1 is the last line.
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
	// StartLine and EndLine, both included, are another way to say that.
	StartLine int `json:"start_line,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	// Cells asks for the sources of a notebook's cells in place of its JSON. The four fields above then count cells.
	Cells bool `json:"cells,omitempty"`
	// Column is the code point of the first line to start at, counting from 1.
	Column int `json:"column,omitempty"`
	// Symbol and Symbols, such as "Server.Close", are read instead of a range of lines.
	Symbol  string   `json:"symbol,omitempty"`
	Symbols []string `json:"symbols,omitempty"`
	// Since is a hash that darn returned. If that content is still kept, the result
	// is a diff from it, unless the file itself is shorter.
	Since edit.Digest `json:"since,omitempty"`
	// Plan looks at the file as that stored plan would leave it.
	Plan     string `json:"plan,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	// MaxBytes is the size of a page, counting a number and a tab before each line. Zero is no limit.
	MaxBytes int `json:"max_bytes,omitempty"`
}

// A ReadResult is a page of a file.
type ReadResult struct {
	Status Status `json:"status"`
	Path   string `json:"path"`
	// SHA256 and TotalLines are those of the whole file.
	SHA256     edit.Digest `json:"sha256"`
	TotalLines int         `json:"total_lines"`
	Encoding   string      `json:"encoding"`
	// Text is the sections one after another, with the file's own line endings and no numbers.
	Text     string    `json:"text"`
	Sections []Section `json:"sections"`
	// NextOffset and NextColumn say where to go on, if the page was full before the end of what was asked for.
	NextOffset int `json:"next_offset,omitempty"`
	NextColumn int `json:"next_column,omitempty"`
	// NextCell says so of a notebook's cells.
	NextCell int `json:"next_cell,omitempty"`
	// Since and Diff are set if the result is a diff instead of Text. An empty one means no change.
	Since    edit.Digest `json:"since,omitempty"`
	Diff     *string     `json:"diff,omitempty"`
	Warnings []string    `json:"warnings"`
}

// A Section is a run of lines in a [ReadResult].
type Section struct {
	Symbol    string `json:"symbol,omitempty"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	// Cell, from 1, and CellType are set for a cell of a notebook. The lines are then those of its JSON, and Text is its source.
	Cell     int    `json:"cell,omitempty"`
	CellType string `json:"cell_type,omitempty"`
	// Text is this section's part of [ReadResult.Text].
	Text string `json:"-"`
}

// Read returns lines of a file and its hash, which can be given to a later write or as Since.
func (w *Workspace) Read(ctx context.Context, req ReadRequest) (*ReadResult, error) {
	return w.read(ctx, req, false)
}

// read is Read. With alwaysDiff, it answers Since with a diff however long that is.
func (w *Workspace) read(ctx context.Context, req ReadRequest, alwaysDiff bool) (_ *ReadResult, err error) {
	if req.Symbol != "" {
		req.Symbols = append([]string{req.Symbol}, req.Symbols...)
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	d, f, err := w.viewFile(ctx, req.Plan, req.Path, req.Encoding)
	defer d.tell(&err)
	if err != nil {
		return nil, err
	}
	res := &ReadResult{
		Status: StatusOK, Path: f.Path, SHA256: f.SHA256(), TotalLines: textfile.CountLines(f.Text),
		Encoding: f.Encoding, Sections: []Section{}, Warnings: append([]string{}, d.Warnings()...),
	}
	if f.Encoding == textfile.Legacy {
		res.warn("the file is not UTF-8; state its encoding to see or write its non-ASCII text")
	}
	if err := req.fill(f, res); err != nil {
		return nil, refuse.At(f.Path, err)
	}
	if req.Plan == "" {
		w.remember(ctx, f.Abs, history.Event{Text: f.Data})
	}
	if req.Since != "" {
		if diff, ok := w.diffSince(ctx, f, req, res, alwaysDiff); ok {
			res.Since, res.Diff = req.Since, &diff
			res.Text, res.Sections, res.NextOffset, res.NextColumn, res.NextCell = "", []Section{}, 0, 0, 0
		}
	}
	noteRead(ctx, f, res)
	return res, nil
}

// fill gives res the part of f that req asks for.
func (req ReadRequest) fill(f *draft.File, res *ReadResult) error {
	if nb := f.Notebook(); nb != nil {
		if cells, err := req.cellSections(nb); cells != nil || err != nil {
			res.fillCells(cells, req.MaxBytes)
			return err
		}
	} else if req.Cells && notebook.Is(f.Path) {
		res.warn("this is not a valid notebook of format 4, so it is shown as it is")
	}
	wanted, err := req.sections(f, res.TotalLines)
	if err != nil {
		return err
	}
	if first := max(req.Offset, req.StartLine); first > max(res.TotalLines, 1) {
		res.warn("offset %d is beyond the end of the file", first)
	}
	res.fill(f.Text, wanted, req.Column, req.MaxBytes)
	return nil
}

// lines returns the range that req asks for, of so many lines. It may reach beyond them.
func (req ReadRequest) lines(total int) (first, last int) {
	if first = max(req.Offset, req.StartLine, 1); req.Offset < 0 {
		first = max(total+req.Offset+1, 1)
	}
	if req.Limit > 0 && req.Limit < total {
		return first, min(total, first+req.Limit-1)
	}
	return first, min(total, cmp.Or(req.EndLine, total))
}

// size is about that of the page as text.
func (res *ReadResult) size() int {
	size := len(res.Text)
	for _, s := range res.Sections {
		for n := s.StartLine; n <= s.EndLine && s.Cell == 0; n++ {
			size += len(strconv.Itoa(n)) + 1
		}
	}
	return size
}

func (req ReadRequest) check() error {
	switch {
	case min(req.StartLine, req.EndLine, req.Limit, req.Column, req.MaxBytes) < 0:
		return edit.Refuse(edit.Malformed, "start_line, end_line, limit, column and max_bytes cannot be negative")
	case req.Offset != 0 && req.StartLine != 0 && req.Offset != req.StartLine, req.Limit != 0 && req.EndLine != 0:
		return edit.Refuse(edit.Malformed, "give offset and limit, or start_line and end_line, not both")
	case req.EndLine != 0 && req.EndLine < max(req.Offset, req.StartLine):
		return edit.Refuse(edit.Malformed, "end_line is before the first line")
	case len(req.Symbols) > 0 && (req.Offset > 1 || req.Offset < 0 || req.StartLine > 1 || req.EndLine > 0 || req.Column > 1 || req.Since != ""):
		return edit.Refuse(edit.Malformed, "a symbol cannot be combined with offset, lines, column or since")
	case req.Cells && req.Since != "":
		return edit.Refuse(edit.Malformed, "since cannot be combined with cells")
	case req.Since != "" && req.Plan != "":
		return edit.Refuse(edit.Malformed, "since cannot be combined with a plan")
	}
	return nil
}

// sections returns the line ranges that req asks for.
func (req ReadRequest) sections(f *draft.File, totalLines int) ([]Section, error) {
	if len(req.Symbols) == 0 {
		first, last := req.lines(totalLines)
		return []Section{{StartLine: first, EndLine: last}}, nil
	}
	symbols, err := syntax.Select(f.Path, f.Text, req.Symbols)
	if err != nil {
		return nil, err
	}
	var wanted []Section
	for _, s := range symbols {
		if req.Limit > 0 && req.Limit <= s.EndLine-s.StartLine {
			s.EndLine = s.StartLine + req.Limit - 1
		}
		wanted = append(wanted, Section{Symbol: s.Name, StartLine: s.StartLine, EndLine: s.EndLine})
	}
	return wanted, nil
}

func (res *ReadResult) warn(format string, args ...any) {
	res.Warnings = append(res.Warnings, fmt.Sprintf(format, args...))
}

// fill adds the wanted sections until the page is full.
func (res *ReadResult) fill(text string, wanted []Section, column, room int) {
	if room == 0 {
		room = math.MaxInt
	}
	var parts, omitted []string
	for _, s := range wanted {
		if res.NextOffset != 0 {
			omitted = append(omitted, s.Symbol)
			continue
		}
		room -= len(s.Symbol)
		if s = res.page(text, s, column, &room); s.Text != "" {
			res.Sections, parts = append(res.Sections, s), append(parts, s.Text)
		}
	}
	// Only the file's last line can lack an ending, and it may be asked for before others.
	for i := 0; i < len(parts)-1; i++ {
		if textfile.TrimEnding(parts[i]) == parts[i] {
			parts[i] += "\n"
		}
	}
	res.Text = strings.Join(parts, "")
	if len(omitted) > 0 {
		res.warn("no room for %s", strings.Join(omitted, ", "))
	}
}

// page returns as much of s as there is room for. It ends with a whole line,
// unless the first line of the page is too long by itself.
func (res *ReadResult) page(text string, s Section, column int, room *int) Section {
	start, end := textfile.LineSpan(text, s.StartLine, s.EndLine)
	if column > 1 {
		_, lineEnd := textfile.LineSpan(text[start:end], 1, 1)
		skipped, _ := textfile.ByteOffset(textfile.TrimEnding(text[start:start+lineEnd]), column-1)
		start += skipped
	}
	size := 0
	for n, line := range textfile.Lines(text[start:end]) {
		number := s.StartLine + n - 1
		gutter := len(strconv.Itoa(number)) + 1
		if *room -= gutter; len(line) <= *room {
			size, *room, s.EndLine = size+len(line), *room-len(line), number
			continue
		}
		res.NextOffset = number
		if size == 0 && len(res.Sections) == 0 {
			part := cutAtRune(textfile.TrimEnding(line), max(*room, utf8.UTFMax))
			if s.EndLine = number; part == textfile.TrimEnding(line) { // only its ending did not fit
				size, *room, res.NextOffset = len(line), 0, 0
				continue
			}
			size, res.NextColumn = len(part), max(column, 1)+utf8.RuneCountInString(part)
		}
		break
	}
	s.Text = text[start : start+size]
	return s
}

// cutAtRune returns the longest start of text that has at most limit bytes and cuts no character.
func cutAtRune(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for end := limit; end > max(0, limit-utf8.UTFMax); end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:limit]
}
