package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/measure/drift"
)

func (a *app) driftCommand() *cobra.Command {
	var opts drift.Options
	var ways []string
	var out string
	cmd := &cobra.Command{
		Use:   "drift DIR",
		Short: "Make cases with known answers from a source tree",
		Long: `Make cases from the source files under DIR, which is only read, in four ways:

  text       whitespace, Unicode and context drift, and traps
  formatter  gofmt, prettier or black ran after the edit was written
  history    a commit's hunk meets an older version of its file
  hunks      a commit's hunk is misquoted, resent, contested or gone

The same tree and flags give the same cases.`,
		Example: `  darn eval drift . --out drift.jsonl && darn eval run drift.jsonl
  darn eval drift src --ways formatter --count 300 --seed 7 | darn eval run -`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, way := range ways {
				opts.Ways = append(opts.Ways, drift.Way(way))
			}
			if out != "" && out != "-" {
				return a.driftToFile(cmd.Context(), args[0], opts, out)
			}
			if a.json {
				return usage(cmd, "--json prints the summary, so the cases need --out FILE")
			}
			summary, err := a.drift(cmd.Context(), args[0], opts, a.stdout)
			if err == nil {
				fmt.Fprint(a.stderr, driftText(summary))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&out, "out", "o", "", "write the cases to `FILE` (default: standard output)")
	flags.IntVarP(&opts.Count, "count", "n", 1000, "make `N` cases")
	flags.Uint64Var(&opts.Seed, "seed", 1, "draw the cases with the seed `N`")
	flags.StringSliceVar(&ways, "ways", nil, "use only these `WAYS`: text, formatter, history, hunks")
	return cmd
}

// driftToFile replaces the file only once all of its cases are made.
func (a *app) driftToFile(ctx context.Context, dir string, opts drift.Options, name string) error {
	if err := checkOutput(name); err != nil {
		return err
	}
	var cases strings.Builder
	summary, err := a.drift(ctx, dir, opts, &cases)
	if err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = file.WriteString(cases.String())
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return a.show(struct {
		Status string `json:"status"`
		*drift.Summary
	}{"ok", summary}, driftText(summary))
}

func (a *app) drift(ctx context.Context, dir string, opts drift.Options, to io.Writer) (*drift.Summary, error) {
	bar, buffered := a.progressBar("making cases", max(1, opts.Count)), bufio.NewWriter(to)
	summary, err := drift.Generate(ctx, dir, opts, func(c *corpus.Case) error {
		_ = bar.Add(1)
		return corpus.Write(buffered, c)
	})
	_ = bar.Finish()
	if err != nil {
		return nil, err
	}
	return summary, buffered.Flush()
}

func driftText(summary *drift.Summary) string {
	var text strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(summary.Kinds)) {
		fmt.Fprintf(&text, "%6d %s\n", summary.Kinds[kind], kind)
	}
	fmt.Fprintf(&text, "%6d cases\n", summary.Cases)
	for _, note := range summary.Notes {
		fmt.Fprintf(&text, "note: %s\n", note)
	}
	return text.String()
}
