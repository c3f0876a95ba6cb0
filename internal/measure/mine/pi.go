package mine

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/text/textfile"
)

type piEdit struct{ OldText, NewText string }

type piInput struct {
	// A call has Edits or, in early versions, is one.
	piEdit
	Edits                  []piEdit
	Path, Content, Command string
	Offset                 int
}

var (
	// piNotice ends an output that pi has clipped.
	piNotice = regexp.MustCompile(`\n\n\[(\d+ more lines|Showing (lines|last)) [^\n]*\]$`)
	// piMiss starts the error of an edit. Of several, it gives the index.
	piMiss = regexp.MustCompile(`^(?:Could not find|(Found) \d+ occurrences of) (?:the (?:exact )?text|edits\[(\d+)\])`)
)

// readPi takes in a message of a pi session.
func (t *transcript) readPi(rec *record) {
	var message struct {
		Model, ToolCallID string
		IsError           bool
		Content           json.RawMessage
	}
	var blocks []struct {
		Type, ID, Name string
		Arguments      json.RawMessage
	}
	if json.Unmarshal(rec.Message, &message) != nil || json.Unmarshal(message.Content, &blocks) != nil {
		return // a plain prompt
	}
	t.model = cmp.Or(message.Model, t.model)
	for _, block := range blocks {
		if block.Type == "toolCall" {
			t.calls[block.ID] = call{block.Name, string(block.Arguments)}
		}
	}
	var in piInput
	if made, ok := t.answered(message.ToolCallID); ok && json.Unmarshal([]byte(made.input), &in) == nil {
		t.piAnswered(made.name, in, blockText(message.Content), message.IsError, rec.Timestamp+message.ToolCallID)
	}
}

func (t *transcript) piAnswered(tool string, in piInput, output string, failed bool, id string) {
	if len(in.Edits) == 0 {
		in.Edits = []piEdit{in.piEdit}
	}
	switch clipped := piNotice.MatchString(output); {
	case tool == "bash" && (failed || clipped):
		t.ran(in.Command, t.dir, nil)
	case tool == "bash":
		t.ran(in.Command, t.dir, &output)
	case tool == "edit" && failed:
		if miss := piMiss.FindStringSubmatch(output); miss != nil {
			if i, _ := strconv.Atoi(miss[2]); i < len(in.Edits) {
				t.missed(in.Path, id, newChange(in.Edits[i].OldText, in.Edits[i].NewText, false), miss[1] != "")
			}
		}
	case failed:
	case tool == "edit":
		for _, e := range in.Edits {
			t.file(t.dir, in.Path).changed(newChange(e.OldText, e.NewText, false))
		}
	case tool == "write":
		t.file(t.dir, in.Path).wrote(textfile.ToLF(in.Content))
	case tool == "read" && !strings.HasPrefix(output, "[Line "): // which says that one line is too long to show
		t.file(t.dir, in.Path).sawLines(max(1, in.Offset), textfile.ToLF(piNotice.ReplaceAllString(output, "\n")), !clipped)
	}
}
