package mine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/text/textfile"
)

// claudeReadLimit is the number of lines at which Claude Code's Read stops unasked.
const claudeReadLimit = 2000

type claudeBlock struct {
	Type, ID, Name string
	Input          json.RawMessage
	ToolUseID      string          `json:"tool_use_id"`
	IsError        bool            `json:"is_error"`
	Content        json.RawMessage `json:"content"`
}

type claudeEdit struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

func (e claudeEdit) change() change { return change{old: e.Old, new: e.New, all: e.All} }

type claudeInput struct {
	claudeEdit
	Path             string `json:"file_path"`
	Edits            []claudeEdit
	Content, Command string
	Offset, Limit    int
}

// claudeDetails is the toolUseResult of a call that succeeded. A subagent's transcript may have none.
type claudeDetails struct {
	OriginalFile, OldString, NewString *string
	File                               *struct {
		Content                         *string
		StartLine, NumLines, TotalLines int
	}
}

// readClaude takes in a message of a Claude Code transcript.
func (t *transcript) readClaude(rec *record) {
	var message struct {
		Model   string
		Content []claudeBlock
	}
	if json.Unmarshal(rec.Message, &message) != nil {
		return // a plain prompt
	}
	t.dir, t.model = cmp.Or(rec.Cwd, t.dir), cmp.Or(message.Model, t.model)
	for _, block := range message.Content {
		if block.Type == "tool_use" {
			t.calls[block.ID] = call{block.Name, string(block.Input)}
			continue
		}
		made, ok := t.answered(block.ToolUseID)
		var in claudeInput
		if !ok || json.Unmarshal([]byte(made.input), &in) != nil {
			continue
		}
		switch text := blockText(block.Content); {
		case made.name == "Bash":
			t.ran(in.Command, t.dir, nil)
		case in.Path == "":
		case block.IsError:
			t.claudeFailed(made.name, in, text, rec.UUID+block.ToolUseID)
		default:
			var details claudeDetails
			_ = json.Unmarshal(rec.ToolUseResult, &details) // the input says most of it
			claudeSucceeded(t.file(t.dir, in.Path), made.name, in, text, details)
		}
	}
}

func claudeSucceeded(h *history, tool string, in claudeInput, text string, details claudeDetails) {
	if details.OriginalFile != nil {
		h.saw(textfile.ToLF(*details.OriginalFile))
	}
	switch tool {
	case "Read":
		if f := details.File; f != nil && f.Content != nil && f.StartLine > 0 {
			if f.StartLine+f.NumLines > f.TotalLines {
				h.sawLines(f.StartLine, *f.Content, true)
			} else {
				h.sawLines(f.StartLine, *f.Content+"\n", false)
			}
		} else if first, lines := withoutNumbers(text); first > 0 {
			if textfile.CountLines(lines) < cmp.Or(in.Limit, claudeReadLimit) {
				h.sawLines(first, lines, true)
			} else {
				h.sawLines(first, strings.TrimSuffix(lines, "\n")+"\n", false)
			}
		}
	case "Write":
		h.wrote(textfile.ToLF(in.Content))
	case "Edit":
		if details.OldString != nil && details.NewString != nil {
			in.Old, in.New = *details.OldString, *details.NewString
		}
		// Edit takes the line ending along with a text that it deletes.
		if in.New == "" && !strings.HasSuffix(in.Old, "\n") && strings.Contains(h.now.text, in.Old+"\n") {
			in.Old += "\n"
		}
		h.changed(in.change())
	case "MultiEdit":
		for _, e := range in.Edits {
			h.changed(e.change())
		}
	default:
		if !strings.HasSuffix(tool, "read") {
			h.suspect(unknown)
		}
	}
}

func (t *transcript) claudeFailed(tool string, in claudeInput, message, id string) {
	if tool != "Edit" && tool != "MultiEdit" {
		return
	}
	message = strings.TrimSuffix(strings.TrimPrefix(message, "<tool_use_error>"), "</tool_use_error>")
	for _, e := range in.Edits {
		if strings.HasSuffix(message, "String: "+e.Old) {
			in.claudeEdit = e
		}
	}
	if in.Old == "" {
		return
	}
	f, matches := &failure{change: in.change()}, 0
	f.reproduces = func(text string) bool { return strings.Count(text, in.Old) == matches }
	if strings.HasPrefix(message, "File has been modified since read") {
		t.file(t.dir, in.Path).become(version{doubt: unknown})
		f.reproduces = func(text string) bool { n := strings.Count(text, in.Old); return n == 0 || n > 1 && !in.All }
	} else if _, err := fmt.Sscanf(message, "Found %d matches", &matches); err != nil && !strings.HasPrefix(message, "String to replace not found") {
		return
	}
	t.failed(in.Path, id, f)
}

// blockText returns a tool's output, which is a string or a list of text blocks.
func blockText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	var blocks []struct{ Text string }
	_ = json.Unmarshal(raw, &blocks) // anything else holds no text
	for _, b := range blocks {
		text += b.Text
	}
	return text
}
