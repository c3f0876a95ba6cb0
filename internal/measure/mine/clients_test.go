package mine

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"

	"github.com/darn/darn/corpus"
)

// Each session below reads plan in two parts, sends an ambiguous edit, misses, and
// retries. The shapes are those of pi 1.10.0, Gemini CLI 0.72.0 and opencode 1.19.5.
func wantSession(t *testing.T, files map[string]string) {
	t.Helper()
	summary, cases := mineFiles(t, files)
	if summary.Transcripts != 1 || summary.DamagedLines != 0 || summary.Failures != 2 || len(cases) != 2 {
		t.Fatalf("got %+v and %+v", summary, cases)
	}
	if c := cases[0]; c.Label != corpus.Ambiguous || c.File != plan {
		t.Errorf("got %+v", c)
	}
	if c := cases[1]; c.Path != "src/a.txt" || c.Model != "m" || c.File != plan || c.Old != five || c.Expected != planNine || !c.SameChange {
		t.Errorf("got %+v", c)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func document(t *testing.T, v object) string {
	data, err := json.MarshalIndent(v, "", "  ")
	must(t, err)
	return string(data)
}

func TestPiSession(t *testing.T) {
	call := func(tool string, arguments object, text string, failed bool) string {
		arguments["path"] = "src/a.txt"
		use := object{"type": "toolCall", "id": "c", "name": tool, "arguments": arguments}
		return jsonLine(object{"type": "message", "message": object{"role": "assistant", "model": "m", "content": []object{use}}}) +
			jsonLine(object{"type": "message", "message": object{"role": "toolResult", "toolCallId": "c", "isError": failed, "content": []object{{"text": text}}}})
	}
	wantSession(t, map[string]string{"s.jsonl": jsonLine(object{"type": "session", "cwd": "/app"}) +
		call("read", object{"limit": 1}, "plan:\n\n[3 more lines in file. Use offset=2 to continue.]", false) +
		call("read", object{"offset": 2}, strings.TrimPrefix(plan, "plan:\n"), false) +
		call("edit", object{"oldText": "\t", "newText": " "}, "Found 2 occurrences of the text in src/a.txt. The text must be unique.", true) +
		call("edit", object{"edits": []object{{"oldText": "plan", "newText": "steps"}, {"oldText": five, "newText": nine}}}, "Could not find edits[1] in src/a.txt.", true) +
		call("edit", object{"edits": []object{{"oldText": "wait five", "newText": "wait nine"}}}, "Successfully replaced 1 block(s) in src/a.txt.", false),
	})
}

func TestGeminiSession(t *testing.T) {
	var messages []object
	var lines string
	call := func(tool string, args object, status string, response object) {
		args["file_path"] = "src/a.txt"
		made := object{"id": fmt.Sprint(len(messages)), "name": tool, "args": args, "status": "scheduled"}
		message := object{"type": "gemini", "model": "m", "toolCalls": []object{made}}
		lines += jsonLine(message)
		made["status"], made["result"], made["resultDisplay"] = status, []object{{"functionResponse": object{"response": response}}}, ""
		lines += jsonLine(message) + jsonLine(object{"$set": object{}}) + jsonLine(message)
		messages = append(messages, message)
	}
	part := func(span, text string) object {
		return object{"output": "\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines " + span +
			" of 4 total lines.\n\n--- FILE CONTENT (truncated) ---\n" + text}
	}
	call("read_file", object{}, "success", part("1-1", "plan:"))
	call("read_file", object{}, "success", part("2-4", strings.TrimPrefix(plan, "plan:\n")))
	call("replace", object{"old_string": "\t", "new_string": " "}, "error", object{"error": "Failed to edit, Expected 1 occurrence but found 2 for old_string"})
	call("replace", object{"old_string": five, "new_string": nine}, "error", object{"error": "Could not find an exact match for 'old_string' in 'src/a.txt'."})
	call("replace", object{"old_string": "wait five", "new_string": "wait nine"}, "success", object{"output": "Successfully modified file"})
	wantSession(t, map[string]string{"session-1.jsonl": lines})
	wantSession(t, map[string]string{"session-1.json": document(t, object{"sessionId": "1", "messages": messages}), "logs.json": "{\n\"a\": 1\n}\n"})
}

func TestOpencodeSession(t *testing.T) {
	info := object{"role": "assistant", "modelID": "m", "path": object{"cwd": "/app"}}
	part := func(tool string, input object, status, text string) object {
		input["filePath"] = "/app/src/a.txt"
		return object{"type": "tool", "tool": tool, "callID": "c", "state": object{"status": status, "input": input, map[bool]string{true: "error", false: "output"}[status == "error"]: text}}
	}
	parts := []object{
		part("read", object{}, "completed", "<content>\n1: plan:\n\n(Showing lines 1-1 of 3. Use offset=2 to continue.)\n</content>"),
		part("read", object{}, "completed", "<content>\n2: \twait five seconds then retry\n3: \tgive up after ten rounds\n\n(End of file - total 3 lines)\n</content>"),
		part("edit", object{"oldString": "\t", "newString": " "}, "error", "Found multiple matches for oldString."),
		part("edit", object{"oldString": five, "newString": nine}, "error", "Could not find oldString in the file."),
		part("apply_patch", object{"patchText": "*** Begin Patch\n*** Update File: src/a.txt\n-\twait five seconds then retry\n+\twait nine seconds then retry\n*** End Patch"},
			"completed", patchWritten),
	}
	wantSession(t, map[string]string{"export.jsonl": document(t, object{"info": object{"id": "ses_1"}, "messages": []object{{"info": info, "parts": parts}}})})

	file := filepath.Join(t.TempDir(), "db")
	db, err := sql.Open("sqlite", file)
	must(t, err)
	_, err = db.ExecContext(t.Context(), `CREATE TABLE message (id, time_created, data); CREATE TABLE part (id, message_id, session_id, data);
		INSERT INTO message VALUES ('msg', 1, ?)`, jsonLine(info))
	must(t, err)
	for i, p := range parts {
		_, err = db.ExecContext(t.Context(), `INSERT INTO part VALUES (?, 'msg', 'ses_1', ?)`, i, jsonLine(p))
		must(t, err)
	}
	must(t, db.Close())
	data, err := os.ReadFile(file)
	must(t, err)
	wantSession(t, map[string]string{"opencode.db": string(data)})

	if summary, _ := mineFiles(t, map[string]string{"opencode.db": "no database"}); summary.Unreadable != 1 {
		t.Errorf("got %+v", summary)
	}
}

func TestCommitsCompleteAFileThatIsShownInParts(t *testing.T) {
	const footer = "# the end\n"
	for name, c := range map[string]struct{ committed, rebuilt string }{
		"as it was":              {plan + footer, plan + footer},
		"before the last change": {strings.Replace(plan, "plan:", "steps:", 1) + footer, plan + footer},
		"after the retry":        {planNine + footer, plan + footer},
		"unlike what was read":   {"\n" + plan + footer, ""},
	} {
		dir := t.TempDir()
		r, err := git.PlainInit(dir, false)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte(c.committed), 0o600))
		tree, err := r.Worktree()
		must(t, err)
		must(t, tree.AddGlob("a.txt"))
		_, err = tree.Commit("Plan", &git.CommitOptions{Author: &gitobject.Signature{Name: "t", When: time.Now()}})
		must(t, err)

		call := func(input, output string) string {
			return jsonLine(object{"type": "response_item", "payload": object{"type": "custom_tool_call", "call_id": "c", "input": input}}) +
				jsonLine(object{"type": "response_item", "payload": object{"type": "custom_tool_call_output", "call_id": "c", "output": output}})
		}
		patch := func(from, to, output string) string {
			return call("*** Begin Patch\n*** Update File: a.txt\n-"+from+"\n+"+to+"\n*** End Patch\n", output)
		}
		const missed = "\twait five  seconds then retry"
		_, cases := mineFiles(t, map[string]string{"rollout.jsonl": jsonLine(object{"type": "session_meta", "payload": object{"cwd": dir}}) +
			patch("steps:", "plan:", patchWritten) +
			patch(missed, "\twait nine  seconds then retry", "apply_patch verification failed: Failed to find expected lines in a.txt:\n"+missed) +
			call("sed -n 1,3p a.txt", "Exit code: 0\nOutput:\n"+plan) +
			patch("\twait five seconds then retry", "\twait nine seconds then retry", patchWritten),
		})
		if c.rebuilt == "" && len(cases) > 0 || c.rebuilt != "" && (len(cases) != 1 || cases[0].File != c.rebuilt) {
			t.Errorf("%s: got %+v", name, cases)
		}
	}
}
