package workspace

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// A ReadRequest asks for a file's lines, for its symbols, or for what changed in it.
type ReadRequest struct {
	Path string `json:"path"`
	// Offset is the first line and Limit the number of lines. Zero means from the start, and all.
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
	// Column is the code point of the first line to start at, counting from 1.
	Column int `json:"column,omitempty"`
	// Symbol and Symbols, such as "Server.Close", are read instead of a range of lines.
	Symbol  string   `json:"symbol,omitempty"`
	Symbols []string `json:"symbols,omitempty"`
	// Since is a hash that darn returned. If that content is still kept, the result is a diff from it.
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
	// Text is this section's part of [ReadResult.Text].
	Text string `json:"-"`
}

// Read returns lines of a file and its hash, which can be given to a later write or as Since.
func (w *Workspace) Read(ctx context.Context, req ReadRequest) (_ *ReadResult, err error) {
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
	wanted, err := req.sections(f, res.TotalLines)
	if err != nil {
		return nil, err
	}
	if req.Plan == "" {
		w.remember(ctx, f.Abs, history.Event{Text: f.Data})
	}
	if req.Since != "" && w.diffSince(ctx, f, req, res) {
		return res, nil
	}
	if req.Offset > max(res.TotalLines, 1) {
		res.warn("offset %d is beyond the end of the file", req.Offset)
	}
	res.fill(f.Text, wanted, req.Column, req.MaxBytes)
	return res, nil
}

func (req ReadRequest) check() error {
	switch {
	case min(req.Offset, req.Limit, req.Column, req.MaxBytes) < 0:
		return edit.Refuse(edit.Malformed, "offset, limit, column and max_bytes cannot be negative")
	case len(req.Symbols) > 0 && (req.Offset > 1 || req.Column > 1 || req.Since != ""):
		return edit.Refuse(edit.Malformed, "a symbol cannot be combined with offset, column or since")
	case req.Since != "" && req.Plan != "":
		return edit.Refuse(edit.Malformed, "since cannot be combined with a plan")
	}
	return nil
}

// sections returns the line ranges that req asks for.
func (req ReadRequest) sections(f *draft.File, totalLines int) ([]Section, error) {
	wanted := []Section{{StartLine: max(req.Offset, 1), EndLine: totalLines}}
	if len(req.Symbols) > 0 {
		symbols, err := syntax.Select(f.Path, f.Text, req.Symbols)
		if err != nil {
			for _, r := range edit.Refusals(err) {
				r.Path = f.Path
			}
			return nil, err
		}
		wanted = nil
		for _, s := range symbols {
			wanted = append(wanted, Section{Symbol: s.Name, StartLine: s.StartLine, EndLine: s.EndLine})
		}
	}
	for i, s := range wanted {
		if req.Limit > 0 && req.Limit <= s.EndLine-s.StartLine {
			wanted[i].EndLine = s.StartLine + req.Limit - 1
		}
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
