package mcpserver

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

func spanParams() []param {
	return []param{stringParam("session", "A session's id, or last"), txnParam("since", "Only what came after this transaction")}
}

// ledgerTools returns the tools that show what has been done. Outside the profile "all", log lists only the client's own entries.
func (s *Server) ledgerTools() []tool {
	log := tool{
		name:        "log",
		description: "List attempted writes, newest first, with their transaction ids. Given txn, show that one with its diffs.",
		params: slices.Concat([]param{
			txnParam("txn", "Show only this transaction"),
			txnParam("before", "Only what came before this transaction"),
			stringParam("file_path", "Only what touched this file or folder"),
			stringParam("status", "Only this status or code, e.g. applied, refused, no_match"),
			stringParam("verb", "Only this verb, e.g. edit, undo"),
			integerParam("limit", "Default 20"),
			booleanParam("own", "Only your own"),
			booleanParam("patch", "With diffs"),
		}, spanParams()),
		effect: reads,
		run:    bind(s.log),
	}
	if s.options.Profile != "all" {
		log.description = "List your transactions, newest first. txn shows one."
		log.params = append([]param{txnParam("txn", ""), txnParam("before", "")}, unlisted(log.params[2:]...)...)
	}
	return []tool{log, {
		name:        "diff",
		description: "Show the net change of a session, by default the last, or of all transactions since one.",
		params:      append(spanParams(), booleanParam("turns", "Turn by turn")),
		effect:      reads,
		run:         verb(s.w.Diff, render.Diff),
	}, {
		name:        "checkpoint",
		description: "Record as a transaction what other programs, such as shell commands, changed since the last checkpoint. The first sets the baseline.",
		params:      []param{stringParam("session", "Whose changes they are; without it, the owner's"), stringParam("intent", "")},
		effect:      records,
		run:         verb(s.w.Checkpoint, render.Checkpoint),
	}, {
		name:        "stats",
		description: "Count the edits that darn has seen, healed, stopped and refused.",
		params:      spanParams()[:1],
		effect:      reads,
		run:         verb(s.w.Stats, render.Stats),
	}}
}

type logArgs struct {
	FilePath string `json:"file_path"`
	Txn      string `json:"txn"`
	// Since is a transaction, as for undo and diff. It hides the request's time.
	Since string `json:"since"`
	workspace.LogRequest
}

// loggedByDefault is enough to find a recent transaction.
const loggedByDefault = 20

func (s *Server) log(ctx context.Context, args logArgs) (reply, error) {
	if args.Txn != "" {
		res, err := s.w.Show(ctx, workspace.ShowRequest{Txn: args.Txn})
		if err != nil {
			return reply{}, err
		}
		return reply{res, render.Show(res)}, nil
	}
	args.Path, args.SinceTxn, args.Limit = args.FilePath, args.Since, cmp.Or(args.Limit, loggedByDefault)
	args.Own = args.Own || s.options.Profile != "all"
	res, err := s.w.Log(ctx, args.LogRequest)
	if err != nil {
		return reply{}, err
	}
	return reply{res, render.Log(res)}, nil
}
