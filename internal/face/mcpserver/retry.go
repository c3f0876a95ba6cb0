package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// A refusedEdit is a call of edit that can be sent again by its id.
type refusedEdit struct {
	arguments map[string]any
	err       error
}

// A retryable is a refusal that has an id.
type retryable struct {
	error
	id string
	// marked says that the edit had before or after, whose places the candidates may be.
	marked bool
}

func (r *retryable) Unwrap() error { return r.error }

func (r *retryable) advice() string {
	refusal, _ := errors.AsType[*edit.Refusal](r.error)
	switch {
	case len(refusal.Candidates) == 0 || (r.marked && refusal.Suggestion == nil):
		return fmt.Sprintf("To resend it, call edit with {\"retry\": %q} and what changes.\n", r.id)
	case !misquoted(refusal):
		return fmt.Sprintf("To finish, call edit with {\"retry\": %q, \"candidate\": N}.\n", r.id)
	case refusal.Suggestion != nil:
		return fmt.Sprintf("To accept the suggestion, call edit with {\"retry\": %q, \"candidate\": 1}.\n", r.id)
	}
	return fmt.Sprintf("Or call edit with {\"retry\": %q, \"candidate\": N} and a new_string that replaces that candidate's whole lines.\n", r.id)
}

// misquoted reports whether the candidates only resemble old_string, so that a new_string for it has no place in them.
func misquoted(r *edit.Refusal) bool {
	return r.Code == edit.NoMatch && len(r.Candidates) > 0 && r.Candidates[0].Occurrence == 0
}

type editArgs struct {
	FilePath string `json:"file_path"`
	workspace.EditRequest
	Retry     string `json:"retry"`
	Candidate int    `json:"candidate"`
}

func (s *Server) edit(ctx context.Context, request mcp.CallToolRequest) (reply, error) {
	given := request.GetArguments()
	id, _ := given["retry"].(string)
	earlier, known := s.memory.refused.get(id)
	if id != "" && !known {
		return reply{}, &edit.Refusal{
			Code: edit.NotFound, Message: fmt.Sprintf("no refused edit has the id %.40q: it was finished, or is too old", id),
			Next: "Send the edit in full.",
		}
	}
	arguments := map[string]any{}
	maps.Copy(arguments, earlier.arguments)
	for name, value := range given {
		if value != nil {
			arguments[name] = value
		}
	}
	for _, name := range []string{"file_path", "old_string", "new_string"} {
		if arguments[name] == nil {
			return reply{}, edit.Refuse(edit.Malformed, "%s is required, unless retry is given", name)
		}
	}
	args, err := decode[editArgs](arguments)
	if err != nil {
		return reply{}, err
	}
	args.Path = args.FilePath

	var res *workspace.Result
	if args.Candidate > 0 {
		res, err = s.editAtCandidate(ctx, args, earlier)
	} else if res, err = s.w.Edit(ctx, args.EditRequest); err != nil {
		err = s.offerRetry(arguments, args.Edit, err)
	}
	// Sent once more, a finished edit could land on another match. Under a key it is replayed instead.
	if err == nil && res.Status == workspace.StatusApplied && args.IdempotencyKey == "" {
		s.memory.refused.forget(id)
	}
	return s.written(ctx, res, err)
}

func (s *Server) editAtCandidate(ctx context.Context, args editArgs, earlier refusedEdit) (*workspace.Result, error) {
	if earlier.err == nil {
		return nil, edit.Refuse(edit.Malformed, "candidate needs retry, the id of the refusal that listed it")
	}
	was, err := decode[editArgs](earlier.arguments)
	if err != nil {
		return nil, err
	}
	if args.FilePath != was.FilePath || args.Old != was.Old || args.Within != was.Within || args.Anchor != was.Anchor ||
		args.Before != was.Before || args.After != was.After || args.MaxRung != was.MaxRung || args.Strict != was.Strict {
		return nil, edit.Refuse(edit.Malformed, "a candidate belongs to the search that was refused: leave out candidate to search differently")
	}
	req := workspace.RetryRequest{EditRequest: args.EditRequest, Refused: earlier.err, Candidate: args.Candidate}
	if refusal, _ := errors.AsType[*edit.Refusal](earlier.err); misquoted(refusal) && args.New != was.New {
		req.Replacement = &args.New
	}
	return s.w.Retry(ctx, req)
}

// offerRetry gives an id to a refusal that other arguments could overcome.
func (s *Server) offerRetry(arguments map[string]any, e edit.Edit, err error) error {
	refusal, ok := errors.AsType[*edit.Refusal](err)
	byPolicy := []edit.Code{edit.Denied, edit.Untrusted, edit.ApprovalDeclined, edit.ApprovalUnavailable, edit.GateUnavailable}
	if !ok || refusal.Code.ExitStatus() != 1 || slices.Contains(byPolicy, refusal.Code) {
		return err
	}
	// Random, so that an id from before a restart names nothing rather than another edit.
	id := "r" + strings.ToLower(rand.Text()[:6])
	delete(arguments, "retry")
	s.memory.refused.put(id, refusedEdit{arguments, err}, max(len(e.Old)+len(e.New)+len(e.Before)+len(e.After), maxRefusedBytes/maxRefusedEdits))
	return &retryable{err, id, e.Before != "" || e.After != ""}
}
