package mcpserver

import (
	"context"
	"errors"
	"strings"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

const (
	// maxResultBytes stays under Claude Code's 25,000 tokens even at a token a
	// byte. For ordinary code it is under the 10,000 at which that client warns.
	maxResultBytes = 25_000
	// pageBytes leaves room for the heading of a read.
	pageBytes = maxResultBytes - 1000
)

// written is the reply of every tool that writes. It notes what the client now
// knows, lets later calls run, and adds the diagnostics that the write introduced.
func (s *Server) written(ctx context.Context, res *workspace.Result, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	text := render.Brief(res)
	if res.Status == workspace.StatusApplied {
		s.memory.wrote(res)
		endTurn(ctx)
		text += s.diagnose(ctx, res)
	}
	return reply{res, text}, nil
}

// A failure is the structured form of a call that failed.
type failure struct {
	*workspace.Result
	// Retry is the id under which a refused edit can be finished.
	Retry string `json:"retry,omitempty"`
}

func failed(err error) reply {
	result := failure{Result: workspace.Failure(err)}
	text := render.Failure(result.Result)
	if r, ok := errors.AsType[*retryable](err); ok {
		if strings.Count(text, "\n") == 1 { // one line stays one line
			text = strings.TrimRight(text, ".\n") + ". "
		}
		result.Retry, text = r.id, text+r.advice()
	}
	return reply{result, text}
}

// outputSchema names the fields that a client can rely on. Results have more, and may gain some.
func outputSchema(t tool) schema {
	fields := []param{
		enumParam("status", "", "ok", "applied", "would_apply", "already_applied", "refused", "rolled_back", "error").required(),
		stringParam("code", ""), stringParam("message", ""),
		objectsParam("refusals", "", stringParam("code", "").required(), stringParam("message", "").required(),
			stringParam("path", ""), stringParam("next", ""),
			objectsParam("candidates", "", integerParam("start_line", ""), integerParam("end_line", ""), stringParam("text", ""))),
	}
	switch t.name {
	case "read":
		fields = append(fields, stringParam("sha256", ""), stringParam("text", ""), stringParam("diff", ""),
			integerParam("total_lines", ""), integerParam("next_offset", ""), integerParam("next_column", ""))
	case "find":
		fields = append(fields, objectsParam("matches", "", stringParam("rung", ""), integerParam("start_line", ""), integerParam("end_line", "")))
	case "heal":
		fields = append(fields, stringParam("old_string", ""), stringParam("new_string", ""), stringParam("rung", ""))
	case "edit", "apply_many", "apply_patch":
		fields = append(fields, stringParam("retry", ""))
	}
	if t.effect == writes {
		fields = append(fields, stringParam("txn", ""), integerParam("additions", ""), integerParam("removals", ""),
			objectsParam("files", "", stringParam("path", "").required(), stringParam("sha256", ""), stringParam("diff", "")))
	}
	return param{kind: "object", fields: fields}.schema()
}
