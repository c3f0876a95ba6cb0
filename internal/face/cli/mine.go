package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/mine"
	"github.com/darn/darn/workspace"
)

const defaultMined = "mined.jsonl"

// A minedResult names no file if there was no case to write.
type minedResult struct {
	Status workspace.Status `json:"status"`
	Out    string           `json:"out,omitempty"`
	*mine.Summary
}

// mineCommands returns the verb of eval that makes cases from transcripts.
func (a *app) mineCommands() []*cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "mine PATH...",
		Short: "Make cases from the failed edits in your own transcripts",
		Long: `Read the sessions of Claude Code, Codex, Gemini CLI, opencode and pi, in these files
or under these folders. For each failed edit, rebuild the file as it was, check that
the edit fails on it, and label the case from what the agent did next. Then say how
darn does on them.

Nothing leaves this machine. The case file holds whole source files: share it as you would those.`,
		Example: `  darn eval mine ~/.claude/projects ~/.codex/sessions
  darn eval run mined.jsonl`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			sources, err := mine.Find(args)
			if err != nil {
				return err
			}
			if len(sources) == 0 {
				return &edit.Refusal{
					Code: edit.NotFound, Message: "no .jsonl file or other transcript is under " + strings.Join(args, ", "),
					Next: "They are in ~/.claude/projects, ~/.codex/sessions, ~/.gemini/tmp, ~/.local/share/opencode and ~/.pi/agent/sessions.",
				}
			}
			if err := checkMinedOutput(out, sources); err != nil {
				return err
			}
			res, err := a.mineTo(cmd.Context(), cmp.Or(out, defaultMined), sources)
			if err != nil {
				return err
			}
			return a.show(res, res.text())
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "write the cases to `FILE` (default: "+defaultMined+", unless that exists)")
	return []*cobra.Command{cmd}
}

// checkMinedOutput protects what cannot be made again: transcripts, and cases from transcripts that have expired.
func checkMinedOutput(out string, sources []mine.Source) error {
	name := cmp.Or(out, defaultMined)
	existing, err := os.Stat(name)
	switch {
	case err != nil || existing.IsDir():
		return checkOutput(name)
	case !existing.Mode().IsRegular():
		return &edit.Refusal{Code: edit.NotAFile, Path: name, Message: "is not a regular file"}
	case out == "":
		return &edit.Refusal{Code: edit.Exists, Path: name, Message: "the file exists", Next: "Give --out FILE, with this name to replace it."}
	}
	for _, source := range sources {
		if info, err := os.Stat(source.Path); err == nil && os.SameFile(info, existing) {
			return &edit.Refusal{Code: edit.Exists, Path: name, Message: "it is one of the files to read", Next: "Give another --out FILE."}
		}
	}
	return nil
}

// mineTo writes the cases to a file that only the user can read, and that appears only when it is whole.
func (a *app) mineTo(ctx context.Context, out string, sources []mine.Source) (*minedResult, error) {
	temp, err := os.CreateTemp(filepath.Dir(out), ".darn-mined-*")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	total := 1 // a bar needs a length, and a file that is still being written outgrows it harmlessly
	for _, source := range sources {
		total += int(source.Size)
	}
	bar, cases := a.progressBar("bytes read", total), bufio.NewWriter(temp)
	summary, err := mine.Run(ctx, sources, cases, func(bytes int) { _ = bar.Add(bytes) })
	_ = bar.Finish() // the bar only decorates
	if err := errors.Join(err, cases.Flush(), temp.Close()); err != nil {
		return nil, err
	}
	if summary.Cases == 0 {
		return &minedResult{workspace.StatusOK, "", summary}, nil
	}
	return &minedResult{workspace.StatusOK, out, summary}, os.Rename(temp.Name(), out)
}

func (r *minedResult) text() string {
	var out strings.Builder
	row := func(indent, n int, what string) { fmt.Fprintf(&out, "%*d  %s\n", 6+4*indent, n, what) }
	row(0, r.Transcripts, "transcripts")
	for _, skipped := range []struct {
		n    int
		what string
	}{{r.OtherFiles, "other files skipped"}, {r.Unreadable, "unreadable files skipped"}, {r.DamagedLines, "damaged lines skipped"}} {
		if skipped.n > 0 {
			row(0, skipped.n, skipped.what)
		}
	}
	row(0, r.Failures, "failed edits")
	row(1, r.Healed, "darn would have healed")
	row(1, r.AlreadyApplied, "darn would have found already applied")
	row(1, r.Cases-r.Healed-r.AlreadyApplied-r.Wrong, "darn would have left unwritten")
	row(1, r.Wrong, "darn would have got wrong")
	row(1, r.NotRebuilt, "could not be rebuilt")
	for _, reason := range slices.Sorted(maps.Keys(r.Reasons)) {
		row(2, r.Reasons[reason], reason)
	}
	if r.Cases == 0 {
		return out.String() + "There is no case, so no file was written.\n"
	}
	var labels []string
	for _, label := range slices.Sorted(maps.Keys(r.Labels)) {
		labels = append(labels, fmt.Sprintf("%d %s", r.Labels[label], label))
	}
	return out.String() + fmt.Sprintf("Wrote %s: %s.\nNext: darn eval run %[1]s\n", r.Out, strings.Join(labels, ", "))
}
