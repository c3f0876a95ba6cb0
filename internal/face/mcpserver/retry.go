package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// An object is a JSON object as a call has it.
type object = map[string]any

// A refusedCall is a call that can be sent again by its id.
type refusedCall struct {
	// tool is edit, apply_many or apply_patch.
	tool      string
	arguments object
	err       error
}

// A retryable is a refusal that has an id.
type retryable struct {
	error
	id   string
	call refusedCall
}

func (r *retryable) Unwrap() error { return r.error }

func (r *retryable) advice() string {
	refusal, _ := errors.AsType[*edit.Refusal](r.error)
	switch r.call.tool {
	case "apply_many":
		return r.adviceForMany(refusal)
	case "apply_patch":
		return fmt.Sprintf("To finish, call apply_patch with {\"retry\": %q} and a patch that has only the refused hunks, corrected.\n", r.id)
	}
	// With before or after, the candidates may be the places of those.
	marked := given(r.call.arguments, "before") || given(r.call.arguments, "after")
	switch {
	case !choosable(refusal) || (marked && refusal.Suggestion == nil):
		return fmt.Sprintf("To resend it, call edit with {\"retry\": %q} and what changes.\n", r.id)
	case !misquoted(refusal) || given(r.call.arguments, "from") || r.call.arguments["at"] == "before" || r.call.arguments["at"] == "after":
		return fmt.Sprintf("To finish, call edit with {\"retry\": %q, \"candidate\": N}.\n", r.id)
	case refusal.Suggestion != nil:
		return fmt.Sprintf("To accept the suggestion, call edit with {\"retry\": %q, \"candidate\": 1}.\n", r.id)
	}
	return fmt.Sprintf("Or call edit with {\"retry\": %q, \"candidate\": N} and a new_string that replaces that candidate's whole lines.\n", r.id)
}

func choosable(r *edit.Refusal) bool {
	return len(r.Candidates) > 0 && r.Code != edit.BreaksSyntax && r.Code != edit.Stale
}

// misquoted reports whether the candidates only resemble old_string, so that a new_string for it has no place in them.
func misquoted(r *edit.Refusal) bool {
	return r.Code == edit.NoMatch && len(r.Candidates) > 0 && r.Candidates[0].Occurrence == 0
}

// given reports whether a field has a value. Clients that must send every field send the unused ones empty.
func given(o object, name string) bool {
	switch v := o[name].(type) {
	case []any:
		return len(v) > 0
	case object:
		return len(v) > 0
	}
	return o[name] != nil && o[name] != "" && o[name] != 0.0 && o[name] != false
}

// overlay returns the fields of an earlier call with those of a correction. A
// new target takes the place of the old one, whichever way each is named, and so does a new text.
func overlay(earlier, correction object) object {
	merged := object{}
	maps.Copy(merged, earlier)
	drop := func(fields ...string) {
		maps.DeleteFunc(merged, func(name string, _ any) bool { return slices.Contains(fields, name) })
	}
	if given(correction, "symbol") || given(correction, "start_line") || correction["at"] == "start" || correction["at"] == "end" {
		drop("old_string", "symbol", "start_line", "end_line", "replace_all", "occurrence", "near", "within", "anchor", "before", "after")
	} else if given(correction, "old_string") {
		drop("symbol", "start_line", "end_line")
	}
	if given(correction, "from") || given(correction, "new_string") {
		drop("from", "new_string")
	}
	for name, value := range correction {
		if value != nil {
			merged[name] = value
		}
	}
	drop("retry")
	return merged
}

// recall returns the call that the arguments retry, which is the zero call if they retry none.
func (s *Server) recall(arguments object, tools ...string) (id string, call refusedCall, err error) {
	id, _ = arguments["retry"].(string)
	call, known := s.memory.refused.get(id)
	switch {
	case id == "":
	case !known:
		return id, call, &edit.Refusal{
			Code: edit.NotFound, Message: fmt.Sprintf("no refused edit has the id %.40q: it was finished, or is too old", id),
			Next: "Send the edit in full.",
		}
	case !slices.Contains(tools, call.tool):
		return id, call, edit.Refuse(edit.Malformed, "%s is the id of a call of %s: retry it there", id, call.tool)
	}
	return id, call, nil
}

// offerRetry keeps a call whose refusal other arguments could overcome. Without an id, it gets a new one.
func (s *Server) offerRetry(id string, call refusedCall) error {
	refusal, ok := errors.AsType[*edit.Refusal](call.err)
	byPolicy := []edit.Code{edit.Denied, edit.Untrusted, edit.ApprovalDeclined, edit.ApprovalUnavailable, edit.GateUnavailable}
	if !ok || refusal.Code.ExitStatus() != 1 || slices.Contains(byPolicy, refusal.Code) {
		return call.err
	}
	if id == "" {
		// Random, so that an id from before a restart names nothing rather than another edit.
		id = "r" + strings.ToLower(rand.Text()[:6])
	}
	cost := sizeOf(call.arguments)
	if held, ok := errors.AsType[interface {
		error
		HeldBytes() int
	}](call.err); ok {
		cost += held.HeldBytes()
	}
	s.memory.refused.put(id, call, max(cost, maxRefusedBytes/maxRefusedEdits))
	return &retryable{call.err, id, call}
}

// sizeOf adds up the strings of a JSON value.
func sizeOf(value any) (size int) {
	switch v := value.(type) {
	case string:
		return len(v)
	case []any:
		for _, item := range v {
			size += sizeOf(item)
		}
	case object:
		for _, field := range v {
			size += sizeOf(field)
		}
	}
	return size
}

// finished is the reply to a call that may have been a retry.
func (s *Server) finished(ctx context.Context, id string, options workspace.WriteOptions, res *workspace.Result, err error) (reply, error) {
	// Sent once more, a finished edit could land on another match. Under a key it is replayed instead.
	if err == nil && res.Status == workspace.StatusApplied && options.IdempotencyKey == "" {
		s.memory.refused.forget(id)
	}
	return s.written(ctx, res, err)
}

// searchOf returns the fields of an edit that its candidates follow from.
func searchOf(e object) (search [9]any) {
	for i, name := range [...]string{"file_path", "old_string", "symbol", "within", "anchor", "before", "after", "max_rung", "strict"} {
		if given(e, name) {
			search[i] = e[name]
		}
	}
	return search
}

// choose returns the choice of a candidate that a correction makes, given the edit as it was refused and as it is now.
func choose(was, now object, refused error, refusal *edit.Refusal) (workspace.Choice, error) {
	candidate, _ := now["candidate"].(float64)
	c := workspace.Choice{Refused: refused, Refusal: refusal, Candidate: int(candidate)}
	if searchOf(was) != searchOf(now) {
		return c, edit.Refuse(edit.Malformed, "a candidate belongs to the search that was refused: leave out candidate to search differently")
	}
	if text, ok := now["new_string"].(string); ok && misquoted(refusal) && text != was["new_string"] {
		c.Replacement = &text
	}
	return c, nil
}
