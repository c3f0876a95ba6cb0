package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/eval"
)

// evalCommands returns the verbs of offline evaluation.
func (a *app) evalCommands() []*cobra.Command {
	cmd := &cobra.Command{Use: "eval", Short: "Measure darn, or another editor, on cases with known answers"}
	cmd.AddCommand(a.evalRunCommand(), a.driftCommand())
	cmd.AddCommand(a.mineCommands()...)
	return []*cobra.Command{cmd}
}

type evalFlags struct {
	eval.Options
	ids, kinds          []string
	baseline, out, html string
}

func (a *app) evalRunCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "run [CASES...]",
		Short: "Score case files, or the built-in cases",
		Long: `Score the cases in each file (JSON Lines, txtar or TOML; - is standard input), or the
built-in cases if none is named. Each runs in a temporary folder of its own.

The exit status is 1 after any wrong write, or if a case does worse than in the
baseline, and 3 if a case could not be scored.`,
		Example: `  darn eval run
  darn eval run mine.jsonl --html report.html
  darn eval run mine.jsonl --case retry-17
  darn eval run mine.jsonl --out before.json
  darn eval run mine.jsonl --baseline before.json
  darn eval run --peer 'node my-editor.js'`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error { return a.evalRun(cmd, args, f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.ids, "case", nil, "run only the case with this `ID`, and show it in full; may be repeated")
	flags.StringArrayVar(&f.kinds, "kind", nil, "run only the cases of this `KIND`; may be repeated")
	flags.StringVarP(&f.out, "out", "o", "", "save the report as JSON in `FILE`")
	flags.StringVar(&f.html, "html", "", "save the report as one web page in `FILE`")
	flags.StringVar(&f.baseline, "baseline", "", "compare with the JSON report in `FILE`")
	flags.StringVar(&f.Peer, "peer", "", "score the editor that the shell `COMMAND` starts, instead of darn")
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "run `N` cases at once (default: one for each processor)")
	flags.DurationVar(&f.Timeout, "timeout", time.Minute, "give up on a case after this `DURATION`")
	return cmd
}

func (a *app) evalRun(cmd *cobra.Command, names []string, f evalFlags) error {
	if f.Jobs < 0 || f.Timeout <= 0 {
		return usage(cmd, "--jobs and --timeout must be above zero")
	}
	baseline, err := readBaseline(f.baseline)
	if err = errors.Join(err, checkOutput(f.out), checkOutput(f.html)); err != nil {
		return err
	}
	cases, err := a.readCases(names)
	if err != nil {
		return err
	}
	if cases, err = f.choose(cases); err != nil {
		return err
	}
	bar := a.progressBar("scoring", len(cases))
	f.Details = len(f.ids) > 0
	f.Progress = func(done, _ int) { _ = bar.Set(done) }
	report, err := eval.Run(cmd.Context(), cases, f.Options)
	_ = bar.Finish()
	if err != nil {
		return err
	}
	if baseline != nil {
		report.Compare(baseline)
	}
	if err := f.save(report); err != nil {
		return err
	}
	return a.showReport(report, f.Details)
}

func (a *app) readCases(names []string) ([]corpus.Case, error) {
	if len(names) == 0 {
		return corpus.Embedded()
	}
	var all []corpus.Case
	for _, name := range names {
		cases, err := a.readCaseFile(name)
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}

func (a *app) readCaseFile(name string) ([]corpus.Case, error) {
	if name == "-" {
		return corpus.Read("standard input", a.stdin)
	}
	file, err := openInput(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return corpus.Read(name, file)
}

// openInput opens a file that may be larger than any request.
func openInput(name string) (*os.File, error) {
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &edit.Refusal{Code: edit.NotFound, Path: name, Message: "no such file"}
	case err == nil && info.IsDir():
		return nil, &edit.Refusal{Code: edit.NotAFile, Path: name, Message: "is a directory"}
	}
	return os.Open(name)
}

// checkOutput finds a bad name for an output file before the work, not after it.
func checkOutput(name string) error {
	if name == "-" {
		return &edit.Refusal{Code: edit.Malformed, Message: "this output cannot go to standard output, which has the summary", Next: "Name a file."}
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return &edit.Refusal{Code: edit.NotAFile, Path: name, Message: "is a directory"}
	}
	if info, err := os.Stat(filepath.Dir(name)); err != nil || !info.IsDir() {
		return &edit.Refusal{Code: edit.NotFound, Path: filepath.Dir(name), Message: "no such folder"}
	}
	return nil
}

func readBaseline(name string) (*eval.Report, error) {
	if name == "" {
		return nil, nil
	}
	file, err := openInput(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var baseline eval.Report
	if json.NewDecoder(file).Decode(&baseline) != nil || len(baseline.Results) == 0 {
		return nil, &edit.Refusal{Code: edit.Malformed, Path: name, Message: "not a report", Next: "Save one with `darn eval run --out FILE`."}
	}
	return &baseline, nil
}

// choose keeps the cases that --case and --kind name. A run of nothing would pass, so it is an error.
func (f evalFlags) choose(cases []corpus.Case) ([]corpus.Case, error) {
	for _, id := range f.ids {
		if !slices.ContainsFunc(cases, func(c corpus.Case) bool { return c.ID == id }) {
			return nil, edit.Refuse(edit.NotFound, "no case has the id %q", id)
		}
	}
	for _, kind := range f.kinds {
		if !slices.ContainsFunc(cases, func(c corpus.Case) bool { return c.Group() == kind }) {
			return nil, edit.Refuse(edit.NotFound, "no case is of the kind %q", kind)
		}
	}
	cases = slices.DeleteFunc(cases, func(c corpus.Case) bool {
		return len(f.ids) > 0 && !slices.Contains(f.ids, c.ID) || len(f.kinds) > 0 && !slices.Contains(f.kinds, c.Group())
	})
	if !slices.ContainsFunc(cases, func(c corpus.Case) bool { return !c.Unfilled }) {
		return nil, edit.Refuse(edit.Malformed, "there is no complete case to run; one that names its file only by a git blob is left out")
	}
	return cases, nil
}

// A shownReport is a report as --json and --out spell it.
type shownReport struct {
	Status string `json:"status"`
	*eval.Report
}

func (f evalFlags) save(report *eval.Report) error {
	if f.html != "" {
		if err := os.WriteFile(f.html, []byte(report.HTML()), 0o666); err != nil {
			return err
		}
	}
	if f.out == "" {
		return nil
	}
	data, err := json.MarshalIndent(shownReport{"ok", report}, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(f.out, append(data, '\n'), 0o666)
}

func (a *app) showReport(report *eval.Report, eachCase bool) error {
	text := report.String()
	if eachCase {
		text = report.Results[0].String()
		for _, result := range report.Results[1:] {
			text += fmt.Sprintf("\n%s", &result)
		}
	}
	switch err := a.show(shownReport{"ok", report}, text); {
	case err != nil:
		return err
	case report.Total.Wrong > 0, report.Total.BadPairs > 0, report.Baseline != nil && len(report.Baseline.Worse) > 0:
		return exitStatus(1)
	case report.Total.Failed > 0:
		return exitStatus(edit.IOFailed.ExitStatus())
	}
	return nil
}

// progressBar draws on standard error if that is a terminal, and wipes itself when it is finished.
func (a *app) progressBar(doing string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetVisibility(isTerminal(a.stderr)),
		progressbar.OptionSetDescription(doing), progressbar.OptionShowCount(), progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}
