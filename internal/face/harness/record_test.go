package harness

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// knows reports whether darn kept this text as a version of the file.
func knows(t *testing.T, s Site, name, text string) bool {
	t.Helper()
	put(t, filepath.Join(s.Root, name), "something else\n")
	w, err := workspace.Open(s.Root)
	must(t, err)
	defer func() { _ = w.Close() }()
	res, err := w.Delta(t.Context(), workspace.DeltaRequest{Path: name, Since: edit.Sum([]byte(text))})
	must(t, err)
	return res.Diff != nil
}

func TestHooksRecordReadsButNotOfIgnoredOrDeniedFiles(t *testing.T) {
	for name, read := range map[string]func(dir, file string) object{
		"claude": func(dir, file string) object {
			return object{"hook_event_name": claudeDoneEvent, "cwd": dir, "tool_name": "Read", "tool_input": object{"file_path": file}}
		},
		"gemini": func(dir, file string) object {
			return object{"hook_event_name": geminiAfter, "cwd": dir, "tool_name": "read_file", "tool_input": object{"file_path": file}}
		},
		"opencode": func(dir, file string) object {
			return object{"hook_event_name": shimAfter, "cwd": dir, "tool_name": "read", "tool_input": object{"filePath": file}}
		},
		"pi": func(dir, file string) object {
			return object{"hook_event_name": shimAfter, "cwd": dir, "tool_name": "read", "tool_input": object{"path": file}}
		},
		"copilot": func(dir, file string) object {
			return object{"cwd": dir, "toolName": "view", "toolArgs": object{"path": file}, "toolResult": object{"resultType": "success"}}
		},
		"cline": func(dir, file string) object {
			return object{"workspaceRoots": []string{dir}, "tool_result": object{"name": "read_files", "input": object{"files": []object{{"path": file}}}}}
		},
	} {
		s := newSite(t)
		put(t, filepath.Join(s.Root, ".gitignore"), "ignored.txt\n")
		for file, kept := range map[string]bool{"a.txt": true, "ignored.txt": false, "denied.txt": false} {
			put(t, filepath.Join(s.Root, "darn.toml"), "[policy]\ndeny = ['denied.txt']")
			put(t, filepath.Join(s.Root, file), limits+file)
			r := answer(t, name, read(s.Root, file))
			if put(t, filepath.Join(s.Root, "darn.toml"), ""); r.raw != "" || knows(t, s, file, limits+file) != kept {
				t.Errorf("%s, %s: kept should be %v; the hook said %q", name, file, kept, r.raw)
			}
		}
	}
}

func TestHooksRecordBothSidesOfAWrite(t *testing.T) {
	p := edit.Pair{Old: "\tthe secret quota is seven", New: "\tthe secret quota is eight"}
	for name, event := range map[string]string{"codex": codexAfter, "gemini": geminiAfter, "opencode": shimAfter, "pi": shimAfter, "claude": claudeDoneEvent} {
		s := newSite(t)
		put(t, filepath.Join(s.Root, "a.txt"), healed)
		payload := named(t, name).hook.sample(s.Root, "a.txt", p)
		if payload["hook_event_name"] = event; name == "claude" {
			put(t, filepath.Join(s.Root, "a.txt"), strings.ReplaceAll(healed, "\t", "  ")) // a formatter was quicker
			payload["tool_name"], payload["tool_input"] = "Edit", object{"file_path": "a.txt"}
			payload["tool_response"] = object{"originalFile": limits, "oldString": p.Old, "newString": p.New}
		}
		if answer(t, name, payload); !knows(t, s, "a.txt", limits) || !knows(t, s, "a.txt", healed) {
			t.Errorf("%s did not keep both texts", name)
		}
	}
}
