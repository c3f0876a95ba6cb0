package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/road/request"
	"github.com/darn/darn/internal/road/shown"
)

// An effect is what a tool does to the workspace. It decides the tool's
// annotations and which calls it waits for (see [turn]).
type effect int

const (
	// reads changes nothing, and is quick.
	reads effect = iota
	// asksServer changes nothing, and may wait long for a language server.
	asksServer
	// records changes darn's own state, but no file of the workspace.
	records
	// writes changes files.
	writes
)

func (e effect) changes() bool { return e >= records }

// A tool is one entry of the tool list. Which profiles offer it is in profile.go.
type tool struct {
	name string
	// description teaches a model when to use the tool.
	description string
	params      []param
	effect      effect
	// idempotent says that the same call again changes nothing more.
	idempotent bool
	// run is given arguments that passed the check of params. Make it with [bind].
	run func(context.Context, mcp.CallToolRequest) (reply, error)
}

// A reply is a result as --structured gives it, and as the model reads it.
type reply struct {
	result any
	text   string
}

// A handler answers a call of a tool.
type handler = func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error)

// bind decodes a call's arguments into A by its JSON names.
func bind[A any](run func(context.Context, A) (reply, error)) func(context.Context, mcp.CallToolRequest) (reply, error) {
	return func(ctx context.Context, request mcp.CallToolRequest) (reply, error) {
		args, err := decode[A](request.GetArguments())
		if err != nil {
			return reply{}, err
		}
		return run(ctx, args)
	}
}

// decode starts from the parsed arguments, in which 40.0 has become 40.
func decode[A any](arguments map[string]any) (args A, err error) {
	if len(arguments) == 0 {
		return args, nil
	}
	data, err := json.Marshal(arguments)
	if err == nil {
		err = request.Decode(data, &args)
	}
	return args, err
}

// verb is the run of a tool whose arguments are the request of a workspace method:
//
//	run: verb(s.w.Outline, render.Outline)
func verb[A, R any](method func(context.Context, A) (R, error), text func(R) string) func(context.Context, mcp.CallToolRequest) (reply, error) {
	return bind(func(ctx context.Context, request A) (reply, error) {
		result, err := method(ctx, request)
		if err != nil {
			return reply{}, err
		}
		return reply{result, text(result)}, nil
	})
}

func (t tool) arguments() param { return param{kind: "object", fields: t.params} }

func (t tool) definition(structured bool) mcp.Tool {
	definition := mcp.Tool{
		Name:           t.name,
		Description:    t.description,
		RawInputSchema: t.arguments().schema().raw(),
		Annotations: mcp.ToolAnnotation{
			ReadOnlyHint:    new(!t.effect.changes()),
			DestructiveHint: new(t.effect == writes),
			OpenWorldHint:   new(false),
		},
	}
	if t.idempotent {
		definition.Annotations.IdempotentHint = new(true)
	}
	if structured {
		definition.RawOutputSchema = outputSchema(t).raw()
	}
	return definition
}

// handle checks the arguments, runs the tool, and turns any failure into a
// result with isError, which is where a model sees it.
func (s *Server) handle(t tool) handler {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var err error
		if arguments, ok := request.Params.Arguments.(map[string]any); ok || request.Params.Arguments == nil {
			delete(arguments, "wait_for_previous") // Gemini CLI adds it to every tool, for its own scheduler
			err = t.arguments().checkFields("", arguments)
		} else {
			err = edit.Refuse(edit.Malformed, "the arguments must be an object")
		}
		if flaw, _ := ctx.Value(flawKey{}).(error); flaw != nil {
			err = flaw
		}
		var r reply
		if err == nil {
			r, err = t.run(shown.With(ctx, &s.memory.shown), request)
		}
		if err != nil {
			r = failed(err)
		}
		result := mcp.NewToolResultText(render.Clip(r.text, maxResultBytes))
		result.IsError = err != nil
		if s.options.Structured {
			result.StructuredContent = r.result
		}
		return result, nil
	}
}
