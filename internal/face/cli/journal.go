package cli

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

// journalCommands returns apply, undo and the other verbs of the journal.
func (a *app) journalCommands() []*cobra.Command {
	return []*cobra.Command{
		a.applyCommand(),
		a.revertCommand("undo", "Take back a transaction, keeping later changes to other lines", (*workspace.Workspace).Undo),
		a.revertCommand("redo", "Take back an undo", (*workspace.Workspace).Redo),
		a.deltaCommand(), a.logCommand(), a.showCommand(), a.recoverCommand(), a.gcCommand(),
	}
}

func (a *app) applyCommand() *cobra.Command {
	var flags workspace.ApplyRequest
	cmd := &cobra.Command{
		Use:   "apply [FILE]",
		Short: "Edit, create, move and delete many files, all or none",
		Long: `Make one transaction from a JSON request, read from FILE or standard input.
Its operations apply in order, and its paths start at the root.`,
		Example: `  darn apply <<'JSON'
  {"intent": "rename the greeting", "files": [
    {"path": "a.go", "edits": [{"old_string": "hello", "new_string": "hi"}]},
    {"op": "create", "path": "b.txt", "content": "new\n"},
    {"op": "move", "path": "c.txt", "to": "docs/c.txt"},
    {"op": "delete", "path": "d.txt"}]}
  JSON`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := a.input(cmd.Context(), args)
			if err != nil {
				return err
			}
			req, err := workspace.ParseApplyRequest(data)
			if err != nil {
				return err
			}
			req.DryRun, req.Strict = req.DryRun || flags.DryRun, req.Strict || flags.Strict
			if flags.Intent != "" {
				req.Intent = flags.Intent
			}
			if flags.IdempotencyKey != "" {
				req.IdempotencyKey = flags.IdempotencyKey
			}
			return runVerb(a, cmd, (*workspace.Workspace).Apply, req, render.Result)
		},
	}
	cmd.Flags().BoolVar(&flags.Strict, "strict", false, "allow only exact matches, and refuse a file whose hash is not the expected one")
	writeFlags(cmd.Flags(), &flags.WriteOptions)
	return cmd
}

func (a *app) revertCommand(verb, short string, method func(*workspace.Workspace, context.Context, workspace.UndoRequest) (*workspace.Result, error)) *cobra.Command {
	var req workspace.UndoRequest
	cmd := &cobra.Command{
		Use:     verb + " [TXN]",
		Short:   short,
		Example: strings.ReplaceAll("  darn VERB\n  darn VERB 12 --dry-run\n  darn VERB --path server.go", "VERB", verb),
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			// An empty variable in a script must not mean "the last one".
			if slices.Contains(args, "") || (cmd.Flags().Changed("path") && req.Path == "") {
				return usage(cmd, "the transaction or path is empty")
			}
			if err := filled(cmd, "session", "since"); err != nil {
				return err
			}
			req.Txn, req.Path = strings.Join(args, ""), fromHere(req.Path)
			return runVerb(a, cmd, method, req, render.Result)
		},
	}
	cmd.Flags().StringVar(&req.Path, "path", "", "pick the last one that touched `FILE`, with all of its files")
	if verb == "undo" {
		cmd.Example += "\n  darn undo --session last"
		cmd.Flags().StringVar(&req.Session, "session", "", "take back all that session `ID`, or the last, changed")
		cmd.Flags().StringVar(&req.Since, "since", "", "take back all that came after transaction `TXN`")
	}
	writeFlags(cmd.Flags(), &req.WriteOptions)
	return cmd
}

func (a *app) deltaCommand() *cobra.Command {
	var req workspace.DeltaRequest
	cmd := &cobra.Command{
		Use:     "delta PATH --since HASH",
		Short:   "Print only what changed since a read or a write",
		Example: `  darn delta server.go --since "$(darn read server.go --json | jq -r .sha256)"`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Path = fromHere(args[0])
			return runVerb(a, cmd, (*workspace.Workspace).Delta, req, render.Read)
		},
	}
	cmd.Flags().Var(textFlag{&req.Since}, "since", "the `HASH` that darn returned for the file")
	encodingFlag(cmd.Flags(), &req.Encoding)
	return cmd
}

func (a *app) logCommand() *cobra.Command {
	var req workspace.LogRequest
	var lines, verify bool
	cmd := &cobra.Command{
		Use:   "log [PATH]",
		Short: "List every attempted write, newest first",
		Example: `  darn log -n 10
  darn log internal/ --status refused --since 2h
  darn log --session last -p
  darn log --jsonl > ledger.jsonl
  darn log --verify`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := filled(cmd, "session"); err != nil {
				return err
			}
			if len(args) > 0 && req.Path != "" {
				return usage(cmd, "give PATH or --path, not both")
			}
			switch req.Path = fromHere(req.Path + strings.Join(args, "")); {
			case verify && (lines || req != workspace.LogRequest{}):
				return usage(cmd, "--verify checks the whole ledger, and takes no filter")
			case verify:
				return runVerb(a, cmd, withoutRequest((*workspace.Workspace).Verify), struct{}{}, render.Verify)
			case lines:
				return a.exportLog(cmd, req)
			}
			return runVerb(a, cmd, (*workspace.Workspace).Log, req, render.Log)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVarP(&req.Limit, "limit", "n", 0, "list only the newest `N`")
	flags.StringVar(&req.Path, "path", "", "list only what touched this `FILE` or folder")
	flags.StringVar(&req.Status, "status", "", "list only this `STATUS` or code, such as applied, refused or no_match")
	flags.StringVar(&req.Verb, "verb", "", "list only this `VERB`, such as edit or undo")
	flags.StringVar(&req.Session, "session", "", "list only the entries of session `ID`, or the last")
	flags.Var(textFlag{(*since)(&req)}, "since", "list only what came after `WHEN`: a transaction, 90m, 7d, 2026-01-31 or RFC 3339")
	flags.StringVar(&req.Before, "before", "", "list only what came before transaction `TXN`")
	flags.BoolVarP(&req.Patch, "patch", "p", false, "print each transaction's diff")
	flags.BoolVar(&lines, "jsonl", false, "export one JSON object a line, oldest first")
	flags.BoolVar(&verify, "verify", false, "replay the retained transactions and check each hash")
	return cmd
}

func (a *app) exportLog(cmd *cobra.Command, req workspace.LogRequest) error {
	w, err := a.open(cmd)
	if err != nil {
		return err
	}
	res, err := w.Log(cmd.Context(), req)
	if err != nil {
		return err
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	for _, e := range slices.Backward(res.Entries) {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	a.json = false
	return a.show(nil, text.String())
}

// A since is the start of a log: a transaction's id, or a [moment].
type since workspace.LogRequest

func (s *since) UnmarshalText(text []byte) error {
	if _, err := strconv.ParseUint(strings.TrimPrefix(string(text), "#"), 10, 63); err == nil {
		s.SinceTxn = string(text)
		return nil
	}
	return (*moment)(&s.Since).UnmarshalText(text)
}

// A moment is a time given as a date, in RFC 3339, or as how long ago it was.
type moment time.Time

func (m *moment) UnmarshalText(text []byte) error {
	if count, inDays := strings.CutSuffix(string(text), "d"); inDays {
		if days, err := strconv.Atoi(count); err == nil {
			*m = moment(time.Now().AddDate(0, 0, -days))
			return nil
		}
	}
	if ago, err := time.ParseDuration(string(text)); err == nil {
		*m = moment(time.Now().Add(-ago))
		return nil
	}
	for _, layout := range [...]string{time.RFC3339, time.DateTime, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, string(text), time.Local); err == nil {
			*m = moment(t)
			return nil
		}
	}
	return errors.New("expected a time such as 90m, 7d, 2026-01-31 or 2026-01-31T09:00:00Z, or a transaction's id")
}

func (a *app) showCommand() *cobra.Command {
	var req workspace.ShowRequest
	cmd := &cobra.Command{
		Use:   "show TXN",
		Short: "Print one entry of the ledger, with its diffs",
		Example: `  darn show 12
  darn show 12 --before server.go > server.go.old`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Txn, req.Before, req.After = args[0], fromHere(req.Before), fromHere(req.After)
			return runVerb(a, cmd, (*workspace.Workspace).Show, req, render.Show)
		},
	}
	cmd.Flags().StringVar(&req.Before, "before", "", "print all of `FILE` as the transaction found it")
	cmd.Flags().StringVar(&req.After, "after", "", "print all of `FILE` as the transaction left it")
	return cmd
}

func (a *app) recoverCommand() *cobra.Command {
	var req workspace.RecoverRequest
	cmd := &cobra.Command{
		Use:   "recover",
		Short: "Roll back transactions that were interrupted",
		Long: `Roll back each transaction whose process died. Every command does that first.
This one also does it for a .darn that was moved or copied here, and reports
the files that a rollback had to leave because somebody changed them since.`,
		Example: "  darn recover\n  darn recover --dismiss",
		Args:    takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runVerb(a, cmd, (*workspace.Workspace).Recover, req, render.Recover)
		},
	}
	cmd.Flags().BoolVar(&req.Dismiss, "dismiss", false, "leave the files as they are, and stop reporting conflicts and unfinished work")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "list the transactions, and change nothing")
	return cmd
}

func (a *app) gcCommand() *cobra.Command {
	var req workspace.GCRequest
	var forget []string // so that a second one is not dropped unseen
	cmd := &cobra.Command{
		Use:     "gc",
		Short:   "Remove old file images, and shrink the state",
		Example: "  darn gc\n  darn gc --forget .env",
		Args:    takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := filled(cmd, "remember"); err != nil {
				return err
			} else if len(forget) > 1 || slices.Contains(forget, "") {
				return usage(cmd, "--forget takes one file or folder")
			}
			req.Forget, req.Remember = fromHere(strings.Join(forget, "")), fromHere(req.Remember)
			return runVerb(a, cmd, (*workspace.Workspace).GC, req, render.GC)
		},
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "say what would be removed, and remove nothing")
	cmd.Flags().StringArrayVar(&forget, "forget", nil, "remove every version of the file or folder at `PATH` for good, and keep none from now on")
	cmd.Flags().StringVar(&req.Remember, "remember", "", "keep versions of a forgotten `PATH` again")
	return cmd
}

// withoutRequest fits a method that takes no request to [runVerb].
func withoutRequest[R any](method func(*workspace.Workspace, context.Context) (R, error)) func(*workspace.Workspace, context.Context, struct{}) (R, error) {
	return func(w *workspace.Workspace, ctx context.Context, _ struct{}) (R, error) { return method(w, ctx) }
}
