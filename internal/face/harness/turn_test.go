package harness

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/workspace"
)

func open(t *testing.T, s Site) *workspace.Workspace {
	t.Helper()
	w, err := workspace.Open(s.Root)
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func totals(t *testing.T, s Site) *workspace.StatsResult {
	t.Helper()
	res, err := open(t, s).Stats(t.Context(), workspace.StatsRequest{})
	must(t, err)
	return res
}

func TestAnAgentsTurnsAreRecordedInSilence(t *testing.T) {
	s := newSite(t)
	send := func(event string, more object) {
		payload := object{"hook_event_name": event, "cwd": s.Root, "session_id": "one"}
		for name, value := range more {
			payload[name] = value
		}
		if r := answer(t, "claude", payload); r.raw != "" {
			t.Errorf("%s is answered with %s", event, r.raw)
		}
	}
	put(t, filepath.Join(s.Root, ".claude", "settings.json"), `{"permissions": {"deny": ["Read(./closed)", "Edit(./first)"]}}`)
	send("UserPromptSubmit", object{"prompt": `what is "tool_name": for?`, "turn_id": "1"})
	put(t, filepath.Join(s.Root, "closed"), "")
	put(t, filepath.Join(s.Root, "first"), "")
	send("UserPromptSubmit", object{"turn_id": "1"})
	send("UserPromptSubmit", object{"agent_id": "a subagent", "session_id": "two"})
	send("Stop", nil)
	put(t, filepath.Join(s.Root, "second"), "")
	send("Stop", object{"stop_hook_active": true})
	put(t, filepath.Join(s.Root, "owners"), "")
	send("SessionEnd", nil)
	send("UserPromptSubmit", nil)

	log, err := open(t, s).Log(t.Context(), workspace.LogRequest{})
	must(t, err)
	var got []string
	for _, e := range log.Entries {
		got = append(got, strings.Join([]string{e.Files[0].Path, e.Author, e.Harness, e.Session}, " "))
	}
	if diff := cmp.Diff([]string{"owners owner  ", "second agent claude one", "first agent claude one"}, got); diff != "" {
		t.Error(diff)
	}

	must(t, open(t, s).Close())
	put(t, filepath.Join(s.Root, "darn.toml"), "not toml")
	send("Stop", nil)
}

func TestNoCheckpointIsTakenOfAHomeFolder(t *testing.T) {
	s := newSite(t)
	home := filepath.Join(filepath.Dir(s.Root), "home")
	put(t, filepath.Join(home, ".ssh", "key"), "private")
	answer(t, "codex", object{"hook_event_name": "UserPromptSubmit", "cwd": home, "session_id": "one"})
	if exists(filepath.Join(home, ".darn")) {
		t.Error("the home folder has a state")
	}
}

func TestCheckpointsComeAndGoWithTheirFlag(t *testing.T) {
	for _, h := range All() {
		s := newSite(t)
		empty := files(t, s)
		install := func(o Options) (*Outcome, map[string]string) {
			out, err := h.Install(s, o)
			must(t, err)
			return out, files(t, s)
		}
		_, plain := install(Options{})
		out, full := install(Options{Checkpoints: true})
		if warned := strings.Contains(strings.Join(out.Warnings, ""), "--checkpoints did nothing"); warned != (h.hook == nil) || cmp.Equal(plain, full) != warned {
			t.Errorf("%s with --checkpoints: %+v", h.Name, out)
		}
		if _, again := install(Options{}); !cmp.Equal(plain, again) {
			t.Errorf("%s without the flag:\n%s", h.Name, cmp.Diff(plain, again))
		}
		install(Options{Checkpoints: true})
		_, err := h.Uninstall(s, Options{})
		if must(t, err); !cmp.Equal(empty, files(t, s)) {
			t.Errorf("%s after uninstall:\n%s", h.Name, cmp.Diff(empty, files(t, s)))
		}
	}
}
