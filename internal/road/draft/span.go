package draft

import (
	"fmt"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/textfile"
)

// resolveSpan makes an edit that names its place in code points.
func resolveSpan(text string, e edit.Edit) (engine.Result, error) {
	if e.Start == nil || e.End == nil || *e.Start < 0 || *e.End < *e.Start {
		return engine.Result{}, edit.Refuse(edit.Malformed, "start and end go together, with 0 <= start <= end")
	}
	const next = "Correct the span, or leave out start and end to search for old_string."
	start, startsInside := textfile.ByteOffset(text, *e.Start)
	end, endsInside := textfile.ByteOffset(text, *e.End)
	span := fmt.Sprintf("the span [%d, %d)", *e.Start, *e.End)
	if !startsInside || !endsInside {
		return engine.Result{}, refuse.Next(edit.Refuse(edit.NoMatch, "%s reaches beyond the end of the file", span), next)
	}
	first, last := textfile.LineAt(text, start), textfile.LineAt(text, max(start, end-1))
	if text[start:end] != e.Old {
		r := edit.Refuse(edit.NoMatch, "%s holds %.200q, not old_string", span, text[start:end])
		r.Line = first
		return engine.Result{}, refuse.Next(r, next)
	}
	return engine.Result{
		Splices: []edit.Splice{{Start: start, End: end, Text: spanText(text, start, e)}},
		Matches: []engine.Match{{Rung: edit.Exact, StartLine: first, EndLine: last}},
	}, nil
}

// spanText returns what replaces e.Old, which starts at the byte start of text.
// Added lines take the file's ending, unless the edit spells endings itself.
func spanText(text string, start int, e edit.Edit) string {
	insideEnding := strings.HasSuffix(text[:start], "\r") && strings.HasPrefix(text[start:], "\n")
	if insideEnding || !strings.Contains(e.New, "\n") || strings.Contains(e.Old+e.New, "\r") {
		return e.New
	}
	_, lineEnd := textfile.LineSpan(text[start:], 1, 1)
	line := text[start : start+lineEnd]
	ending := line[len(textfile.TrimEnding(line)):]
	if ending == "" {
		ending = textfile.Ending(text)
	}
	return strings.ReplaceAll(e.New, "\n", ending)
}

func isSpan(e edit.Edit) bool { return e.Start != nil || e.End != nil }
