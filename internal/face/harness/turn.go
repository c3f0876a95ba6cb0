package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/darn/darn/internal/road/checkpoint"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/workspace"
)

// turnTimeout is how long a checkpoint may keep the agent waiting. Some harnesses end a hook after ten seconds.
const turnTimeout = 8 * time.Second

// turnEvents says what each of a harness's events means for a turn.
type turnEvents map[string]checkpoint.Event

// A turnProtocol is how a harness tells of its turns.
type turnProtocol struct {
	events turnEvents
	// project is as in [tools].
	project string
}

// hooks returns the entries that run argv on each event.
func (p turnProtocol) hooks(file string, argv []string) (entries []hookEntry) {
	for _, name := range slices.Sorted(maps.Keys(p.events)) {
		entries = append(entries, hookEntry{file: file, event: name, argv: argv})
	}
	return entries
}

func (w wiring) turnsIn(file string) (entries []entry) {
	for _, h := range w.turns {
		if h.file == file {
			entries = append(entries, h)
		}
	}
	return entries
}

// withTurnFiles adds the files for checkpoints to darn's own: all if they are wanted, and else those that are there to remove.
func (w wiring) withTurnFiles(wanted bool) wiring {
	for _, own := range w.turnFiles {
		if own.unwanted = !wanted; wanted || exists(own.path()) {
			w.own = append(w.own, own)
		}
	}
	return w
}

// checkpointAdvice returns what to tell a user who asks for checkpoints.
func (h Harness) checkpointAdvice(s Site) (next, warnings []string) {
	git, err := repo.OpenGit(s.Root)
	switch git.Close(); {
	case h.turns.events == nil:
		return nil, []string{h.Title + " has no hook for its turns, so --checkpoints did nothing. Run `darn checkpoint` before and after them."}
	case err != nil:
		return nil, []string{"No checkpoint will be taken in this project: " + refuse.Gravest(err).Message + "."}
	}
	return []string{"In a large project, run `darn checkpoint` once: the first reads every file, which may take longer than a hook waits."}, nil
}

// shimConstants tells a shim whether to report turns.
func shimConstants(o Options) string { return fmt.Sprintf("const checkpoints = %t;\n", o.Checkpoints) }

// shimTurns are the events that a shim sends.
func shimTurns() turnProtocol {
	return turnProtocol{events: turnEvents{"turn_start": checkpoint.Start, "turn_end": checkpoint.End}}
}

// A turnPayload has the fields of every harness. They share no name that means two things.
type turnPayload struct {
	event
	// Turn is Codex's id, which stays the same for a prompt that joins a running turn.
	Turn string `json:"turn_id"`
	// Continued says that another hook sent the agent back to work after its turn had ended.
	Continued bool `json:"stop_hook_active"`
	// Agent and Parent are set within a subagent, whose work is part of its parent's turn.
	Agent  string `json:"agent_id"`
	Parent string `json:"parent_agent_id"`

	// Cline's.
	HookName       string
	WorkspaceRoots []string
	// Copilot CLI's, which names no event.
	Prompt, StopReason, Reason *string
}

// sessionIn returns the harness's id for the session that sent a payload.
func sessionIn(payload []byte) string {
	var sent struct {
		Snake             string `json:"session_id"`
		SessionID, TaskID string
	}
	_ = json.Unmarshal(payload, &sent) // a field of another type leaves the others
	return cmp.Or(sent.Snake, sent.SessionID, sent.TaskID)
}

// answerTurn takes the checkpoint that the payload calls for, and reports whether it was such a one. It never has anything to say.
func (h Hook) answerTurn(ctx context.Context, payload []byte) bool {
	// Most payloads are of tool calls, and may be long.
	if slices.ContainsFunc([]string{`"tool_name":`, `"tool_calls":`, `"toolName":`}, func(field string) bool { return bytes.Contains(payload, []byte(field)) }) {
		return false
	}
	var sent turnPayload
	if json.Unmarshal(payload, &sent) != nil {
		return false
	}
	name, subagent := sent.Name, sent.Agent != ""
	switch {
	case name != "":
	case sent.HookName != "" && len(sent.WorkspaceRoots) > 0:
		name, sent.Cwd, subagent = sent.HookName, sent.WorkspaceRoots[0], sent.Parent != ""
	case sent.Prompt != nil:
		name = copilotStart
	case sent.StopReason != nil:
		name = copilotEnd
	case sent.Reason != nil:
		name = copilotQuit
	}
	event, known := h.harness.turns.events[name]
	if !known || subagent || sessionIn(payload) == "" {
		return known
	}
	if event == checkpoint.End && sent.Continued {
		event = checkpoint.Asked
	}
	h.turn = true
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	go func() {
		defer cancel()
		defer func() { _ = recover() }()
		// A failure leaves the turn open, or unopened, and so its author unknown.
		_ = within(h.call(tools{project: h.harness.turns.project}, sent.event, "", nil), func(w *workspace.Workspace) error { return w.Turn(ctx, event, sent.Turn) })
	}()
	<-ctx.Done()
	return true
}

// ServerSession names the harness in the ledger entries of an MCP server: the one that is given, or else the client's.
func ServerSession(name string, client func() string) workspace.Option {
	return workspace.WithSession(func() (string, string) {
		for _, h := range All() {
			if name == "" && h.client != "" && h.client == client() {
				return h.Name, ""
			}
		}
		return cmp.Or(name, checkpoint.AnyClient), ""
	})
}
