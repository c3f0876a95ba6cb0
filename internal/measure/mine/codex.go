package mine

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

const (
	patchWritten = "Success. Updated the following files:"
	beginPatch   = "*** Begin Patch"
)

type codexPayload struct {
	Type, Cwd, Model       string
	Name, Input, Arguments string
	CallID                 string `json:"call_id"`
	Output                 json.RawMessage
	Item                   codexItem
	Git                    struct {
		Commit string `json:"commit_hash"`
	}
}

// A codexItem is what a tool really did: inside a script too, and after a hook has repaired the call.
type codexItem struct {
	Type, Status, Cwd string
	Command           []string
	Output            *string `json:"aggregated_output"`
	Changes           map[string]struct {
		Type, Content string
		Diff          string `json:"unified_diff"`
		MovePath      string `json:"move_path"`
	}
}

// readCodex takes in a line of a Codex rollout.
func (t *transcript) readCodex(rec *record) {
	var p codexPayload
	_ = json.Unmarshal(rec.Payload, &p) // other events use these names for other shapes; the rest is still decoded
	switch cmp.Or(p.Type, rec.Type) {
	case "session_meta", "turn_context":
		t.dir, t.model = cmp.Or(p.Cwd, t.dir), cmp.Or(p.Model, t.model)
		t.startAt(p.Git.Commit)
	case "function_call", "custom_tool_call":
		t.calls[p.CallID] = call{p.Name, p.Input + p.Arguments}
	case "item_completed":
		t.codexDid(p.Item)
	case "function_call_output", "custom_tool_call_output":
		if made, ok := t.answered(p.CallID); ok {
			t.codexAnswered(made, blockText(p.Output), p.CallID)
		}
	}
}

func (t *transcript) codexDid(item codexItem) {
	if item.Type == "CommandExecution" && len(item.Command) > 0 {
		if item.Status != "completed" {
			item.Output = nil
		}
		t.itemized = true
		t.ran(item.Command[len(item.Command)-1], join(t.dir, strings.TrimPrefix(item.Cwd, "file://")), item.Output)
	}
	if item.Type != "FileChange" || item.Status != "completed" {
		return
	}
	t.itemized = true
	for name, c := range item.Changes {
		file := patchfmt.File{Action: patchfmt.Action(c.Type), Path: name, To: c.MovePath}
		if file.Action == patchfmt.Add {
			t.file(t.dir, name).wrote(textfile.ToLF(c.Content))
			continue
		}
		if diff, err := patchfmt.Parse("--- a/file\n+++ b/file\n"+c.Diff, ""); err == nil {
			file.Hunks = diff.Files[0].Hunks
		}
		t.patched(t.dir, file)
	}
}

// patched records one file of a patch that was applied.
func (t *transcript) patched(dir string, file patchfmt.File) {
	h := t.file(dir, file.Path)
	if file.Action == patchfmt.Add {
		var content strings.Builder
		for _, hunk := range file.Hunks {
			content.WriteString(hunk.New())
		}
		h.wrote(content.String())
		return
	}
	for _, hunk := range file.Hunks {
		// The hunks above it are made by now, so it starts at its line in the new text.
		h.changed(change{old: textfile.ToLF(hunk.Old()), new: textfile.ToLF(hunk.New()), line: hunk.NewLine})
	}
	if file.To != "" {
		t.file(dir, file.To).become(h.now)
	}
	if file.To != "" || file.Action == patchfmt.Delete {
		h.suspect(unknown)
	}
}

// codexAnswered records a call by its output. Only a rollout without items needs it for a success.
func (t *transcript) codexAnswered(made call, output, id string) {
	script, dir := made.input, t.dir
	var args struct {
		Cmd, Input, Workdir string
		Command             json.RawMessage
	}
	if json.Unmarshal([]byte(made.input), &args) == nil {
		var argv []string
		if json.Unmarshal(args.Command, &argv) != nil || len(argv) == 0 {
			argv = []string{blockText(args.Command)}
		}
		script, dir = args.Cmd+args.Input+argv[len(argv)-1], join(dir, args.Workdir)
	}
	files := patchesIn(made.name, script)
	failed := patchMiss.MatchString(output) && (len(files) > 0 || strings.Contains(script, "apply_patch") && !onlyReads(script))
	switch {
	case failed, !t.itemized && len(files) > 0:
		t.patchAnswered(dir, files, output, id)
	case !t.itemized:
		t.ran(script, dir, commandOutput(output))
	}
}

// patchMiss finds what follows the error of apply_patch, as Codex and opencode give it.
var patchMiss = regexp.MustCompile(`(?s)apply_patch verification failed: (?:Error: )?Failed to find (.*)`)

func (t *transcript) patchAnswered(dir string, files []patchfmt.File, output, id string) {
	if miss := patchMiss.FindStringSubmatch(output); miss != nil {
		t.patchFailed(dir, files, miss[1], id)
	} else if strings.Contains(output, patchWritten) {
		for _, file := range files {
			t.patched(dir, file)
		}
	}
}

// commandOutput returns what a command printed, without Codex's heading, or nil if it did not succeed.
func commandOutput(output string) *string {
	heading, printed, ok := strings.Cut(output, "\nOutput:\n")
	if ok && (strings.Contains(heading, "exited with code 0") || strings.HasPrefix(heading, "Exit code: 0")) {
		return &printed
	}
	return nil
}

// patchFailed opens a failure for the hunk that the message quotes: "expected lines in PATH:\nLINES".
func (t *transcript) patchFailed(dir string, files []patchfmt.File, miss, id string) {
	where, lines, _ := strings.Cut(strings.TrimPrefix(miss, "expected lines in "), ":\n")
	for _, file := range files {
		i := slices.IndexFunc(file.Hunks, func(h patchfmt.Hunk) bool {
			return strings.TrimSpace(h.Old()) != "" && strings.TrimSpace(h.Old()) == strings.TrimSpace(lines)
		})
		if i < 0 || !strings.HasSuffix(join(dir, where), "/"+path.Base(join(dir, file.Path))) {
			continue
		}
		f := &failure{change: change{old: file.Hunks[i].Old(), new: file.Hunks[i].New()}}
		f.reproduces = func(text string) bool {
			_, failed := strict.AsCodex(text, file.Hunks)
			return failed == i && !strings.Contains(text, f.old)
		}
		t.failed(join(dir, where), id, f)
		return
	}
	t.miner.lose(noHunk)
}

// scriptString matches a JavaScript string literal.
var scriptString = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "(?:String.raw)?`(?:[^`\\\\]|\\\\.)*`")
})

// patchesIn returns the files of the patches that a call holds: bare, in a shell command, or in a script's strings.
func patchesIn(tool, input string) (files []patchfmt.File) {
	if !strings.Contains(input, beginPatch) {
		return nil
	}
	texts := []string{input}
	if tool == "exec" {
		texts = scriptString().FindAllString(input, -1)
		for i := range texts {
			texts[i] = unquote(texts[i])
		}
	}
	for _, text := range texts {
		if at := strings.Index(text, beginPatch); at >= 0 {
			if patch, err := patchfmt.Parse(text[at:], ""); err == nil {
				files = append(files, patch.Files...)
			}
		}
	}
	return files
}

func unquote(literal string) string {
	literal, raw := strings.CutPrefix(literal, "String.raw")
	var out strings.Builder
	for rest := literal[1 : len(literal)-1]; rest != ""; {
		if raw || rest[0] != '\\' {
			out.WriteByte(rest[0])
			rest = rest[1:]
		} else if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
			out.WriteRune(r)
			rest = tail
		} else {
			rest = rest[1:] // any other escaped character stands for itself
		}
	}
	return out.String()
}
