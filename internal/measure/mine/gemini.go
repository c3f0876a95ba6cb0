package mine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/text/textfile"
)

type geminiCall struct {
	ID, Name, Status string
	Args             struct {
		claudeInput
		Multiple bool `json:"allow_multiple"`
	}
	Result []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
	// ResultDisplay has the file before and after a write, and is otherwise a string.
	ResultDisplay json.RawMessage
}

// readGemini takes in a model's message of a Gemini CLI session, which is written anew each time that one of its calls moves on.
func (t *transcript) readGemini(rec *record) {
	if t.dir == "" {
		// The session does not name its folder, but lies in PROJECT/chats.
		root, _ := os.ReadFile(filepath.Join(filepath.Dir(t.name), "..", ".project_root"))
		t.dir = cmp.Or(strings.TrimSpace(string(root)), "/")
	}
	t.model = cmp.Or(rec.Model, t.model)
	for _, c := range rec.ToolCalls {
		if _, seen := t.calls[c.ID]; !seen && len(c.Result) > 0 {
			t.calls[c.ID] = call{}
			t.geminiAnswered(c)
		}
	}
}

func (t *transcript) geminiAnswered(c geminiCall) {
	in, response := c.Args, c.Result[0].FunctionResponse.Response
	asked := newChange(in.Old, in.New, in.Multiple)
	var display struct{ OriginalContent, NewContent *string }
	_ = json.Unmarshal(c.ResultDisplay, &display)
	switch message := strings.ToLower(response.Error); {
	case c.Name == "run_shell_command":
		t.ran(in.Command, t.dir, nil)
	case c.Name == "replace" && (strings.Contains(message, "could not find") || strings.Contains(message, " 0 occurrences found")):
		t.missed(in.Path, c.ID, asked, false)
	case c.Name == "replace" && strings.Contains(message, "expected 1 occurrence but found"):
		t.missed(in.Path, c.ID, asked, true)
	case c.Status != "success" || in.Path == "":
	case c.Name == "read_file":
		geminiRead(t.file(t.dir, in.Path), textfile.ToLF(response.Output))
	case c.Name == "replace" || c.Name == "write_file":
		h := t.file(t.dir, in.Path)
		if display.OriginalContent != nil {
			h.saw(textfile.ToLF(*display.OriginalContent))
		}
		if c.Name == "replace" {
			h.changed(asked)
		} else {
			h.wrote(textfile.ToLF(in.Content))
		}
		// Gemini matches loosely, so it may have made another change than was asked.
		if display.NewContent != nil {
			h.become(version{textfile.ToLF(*display.NewContent), certain})
		}
	}
}

func geminiRead(h *history, output string) {
	if !strings.HasPrefix(output, "\nIMPORTANT: The file content has been truncated") {
		h.saw(output)
		return
	}
	heading, text, _ := strings.Cut(output, "--- FILE CONTENT (truncated) ---\n")
	_, status, _ := strings.Cut(heading, "Showing lines ")
	var first, last, total int
	if _, err := fmt.Sscanf(status, "%d-%d of %d", &first, &last, &total); err != nil || first < 1 || strings.Contains(text, "... [truncated]") {
		return
	}
	if last < total {
		text += "\n"
	}
	h.sawLines(first, text, last == total)
}
