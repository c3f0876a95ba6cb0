package harness

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/darn/darn/edit"
)

// A shim is a script that a harness loads, and that passes its calls to `darn hook`.
//
//go:embed shims
var shims embed.FS

// mark stands in each file that darn owns whole, and tells it from a user's file of the same name.
const mark = "Written by darn install"

// shimText returns the scripts joined, after the constants that they use.
func shimText(program, harness string, constants string, scripts ...string) string {
	text := fmt.Sprintf("// %s, which replaces it.\nconst darn = %s;\nconst harness = %q;\n%s\n", mark, jsonText(program), harness, constants)
	for _, name := range scripts {
		script, _ := shims.ReadFile("shims/" + name) // it is embedded
		text += string(script)
	}
	return text
}

func jsonText(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(v) // the callers' values always encode
	return strings.TrimSpace(text.String())
}

// An ownFile is a file that darn writes and removes whole.
type ownFile struct {
	// dir is the harness's folder, and name leads on from there.
	dir, name string
	text      string
	// executable says that the harness starts the file itself.
	executable bool
	// unwanted says that an earlier installation wrote it, and this one removes it.
	unwanted bool
}

func (o ownFile) path() string { return filepath.Join(o.dir, o.name) }

// install refuses to replace a file that is not darn's.
func (o ownFile) install(f *settingsFile) error {
	if o.unwanted {
		return o.uninstall(f)
	}
	if f.before.exists && !strings.Contains(f.before.text, mark) {
		return edit.Refuse(edit.BadConfig, "it is already there, and darn did not write it")
	}
	if f.after = (image{o.text, true}); o.executable && !f.before.exists {
		f.mode |= f.mode & 0o444 >> 2
	}
	return nil
}

func (o ownFile) uninstall(f *settingsFile) error {
	if strings.Contains(f.before.text, mark) {
		f.after = image{}
	}
	return nil
}

// tidy removes the folders that the file leaves empty.
func (o ownFile) tidy() {
	for dir := filepath.Dir(o.name); dir != "."; dir = filepath.Dir(dir) {
		removeIfEmpty(filepath.Join(o.dir, dir))
	}
	if strings.HasPrefix(filepath.Base(o.dir), ".") {
		removeIfEmpty(o.dir)
	}
}

func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir) // fails, as it should, unless the folder is empty
	}
}

// programIn returns the program that an own file starts, which each states as darn = "PATH" or "darn": "PATH".
func programIn(text string) (program string) {
	if m := regexp.MustCompile(`darn(?: =|":) ("(?:[^"\\]|\\.)*")`).FindStringSubmatch(text); m != nil {
		_ = json.Unmarshal([]byte(m[1]), &program) // a damaged file names none
	}
	return program
}

// The events of a shim.
const (
	shimBefore = "before"
	shimAfter  = "after"
)

// A shimCall is what a shim sends. It gets back "stop", or "tool_input" and "note".
type shimCall struct {
	event
	Tool  string `json:"tool_name"`
	Input object `json:"tool_input"`
	// Error is what a call that has failed told the model.
	Error string `json:"error"`
}

// answerShim answers for a harness with these tools.
func answerShim(t tools) func(context.Context, Hook, []byte) object {
	return func(ctx context.Context, h Hook, payload []byte) object {
		var sent shimCall
		if json.Unmarshal(payload, &sent) != nil {
			return nil
		}
		c := h.call(t, sent.event, sent.Tool, sent.Input)
		var v verdict
		switch sent.Name {
		case shimBefore:
			v = c.before(ctx)
		case shimAfter:
			v.note = c.after(ctx, sent.Error)
		}
		switch {
		case v.stop:
			return object{"stop": v.note}
		case v.note != "" || v.input != nil:
			return object{"tool_input": v.input, "note": v.note}
		}
		return nil
	}
}

func sampleShim(t tools) func(dir, file string, p edit.Pair) object {
	return func(dir, file string, p edit.Pair) object {
		return object{"hook_event_name": shimBefore, "cwd": dir, "tool_name": t.edit, "tool_input": t.spell(object{t.path: file}, p)}
	}
}
