package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

const (
	// approve names the question among a result's input requests, and the field of its form that answers it.
	approve = "approve"
	reason  = "reason"
	// maxQuestionBytes is more than a person reads in a dialog.
	maxQuestionBytes = 256 << 10
	// questionLife is how long an answer is awaited from a stateless client: as long as a token lasts.
	questionLife = 15 * time.Minute
)

// An asker puts the questions of one tool call to the person behind the client.
type asker struct {
	session *session
	request mcp.CallToolRequest
	// open maps the state of each unanswered question to the digest of what it showed.
	open *sync.Map
	// needed is the result that asks a stateless client for an answer.
	needed *mcp.CallToolResult
}

type askerKey struct{}

// reviewed lets the workspace ask a person during a call, through [Elicit].
func (s *Server) reviewed(next handler) handler {
	var open sync.Map
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		a := &asker{session: s.session, request: request, open: &open}
		result, err := next(context.WithValue(ctx, askerKey{}, a), request)
		if a.needed != nil {
			return a.needed, nil
		}
		return result, err
	}
}

// Elicit is the [workspace.Approver] for a workspace that a Server serves.
func Elicit(ctx context.Context, q workspace.Question) (bool, error) {
	a, ok := ctx.Value(askerKey{}).(*asker)
	if !ok || !a.canAsk(ctx) {
		return false, errors.New("the MCP client cannot ask (it does not offer elicitation)")
	}
	text := render.Question(q)
	if len(text) > maxQuestionBytes { // a yes to part of a change is not a yes to the change
		return false, errors.New("the change is too long to show in the client")
	}
	// The field is required because a client may accept a form without fields by itself.
	form := mcp.ElicitationParams{Message: text, RequestedSchema: map[string]any{
		"type": "object",
		"properties": map[string]any{
			approve: map[string]any{"type": "boolean", "title": "Write this change"},
			reason:  map[string]any{"type": "string", "title": "If not, why? The agent is told."},
		},
		"required": []string{approve},
	}}
	if !isStateless(ctx) {
		answer, err := a.session.RequestElicitation(ctx, mcp.ElicitationRequest{Params: form})
		if err != nil {
			return false, err
		}
		return saysYes(answer)
	}

	// From 2026-07-28 on, the call ends with the question, and the client calls
	// again with the answer. That counts once, and only if the plan is still the one shown.
	if answer := inputResponse(a.request, approve, mcp.MethodElicitationCreate).Elicitation; answer != nil {
		if shown, _ := a.open.LoadAndDelete(a.request.Params.RequestState); shown == q.Digest {
			return saysYes(answer)
		}
	}
	state := rand.Text()
	a.open.Store(state, q.Digest)
	time.AfterFunc(questionLife, func() { a.open.Delete(state) })
	a.needed = inputRequired(state, approve, mcp.NewElicitationInputRequest(form))
	return false, workspace.ErrAnswerLater
}

func (a *asker) canAsk(ctx context.Context) bool {
	_, capabilities := a.session.caller(ctx)
	offer := capabilities.Elicitation
	return offer != nil && (offer.Form != nil || offer.URL == nil)
}

// saysYes takes a form that came back empty for no answer: nobody approved it, and nobody declined.
func saysYes(answer *mcp.ElicitationResult) (bool, error) {
	fields, _ := answer.Content.(map[string]any)
	yes, answered := fields[approve].(bool)
	accepted := answer.Action == mcp.ElicitationResponseActionAccept
	if why, _ := fields[reason].(string); why != "" && (!accepted || !yes) {
		return false, workspace.Declined{Reason: why}
	} else if !accepted {
		return false, nil
	}
	if !answered {
		return false, errors.New(`the MCP client accepted the form without filling in its field "approve"`)
	}
	return yes, nil
}
