package cli

import (
	"encoding"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// takes checks the number of arguments against the command's Use line, in which
// an optional one is in brackets and a repeated one ends with "...".
func takes(cmd *cobra.Command, args []string) error {
	var names []string
	for _, word := range strings.Fields(cmd.Use)[1:] {
		if strings.HasPrefix(strings.TrimPrefix(word, "["), "-") {
			break
		}
		names = append(names, word)
	}
	if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	}
	if len(args) > len(names) && !strings.Contains(strings.Join(names, ""), "...") {
		return fmt.Errorf("unexpected argument %.60q", args[len(names)])
	}
	return nil
}

// writeFlags adds the flags of every verb that writes.
func writeFlags(flags *pflag.FlagSet, options *workspace.WriteOptions) {
	flags.BoolVar(&options.DryRun, "dry-run", false, "show what would change, and write nothing")
	flags.StringVar(&options.IdempotencyKey, "idempotency-key", "", "do this once: a repeat with the same `KEY` returns the first result")
	flags.StringVar(&options.Intent, "intent", "", "record `TEXT` in the ledger as the reason")
}

// A textFlag is a flag whose type reads itself, such as an [edit.Rung] or an [edit.Digest].
type textFlag struct{ encoding.TextUnmarshaler }

func (textFlag) String() string { return "" }
func (textFlag) Type() string   { return "string" }

func (f textFlag) Set(value string) error {
	err := f.UnmarshalText([]byte(value))
	if refusals := edit.Refusals(err); len(refusals) > 0 {
		return fmt.Errorf("%s", refusals[0].Message) // the code comes once, in front
	}
	return err
}
