package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/request"
	"github.com/darn/darn/workspace"
)

// editFlags are the flags that heal, edit and check share.
type editFlags struct{ workspace.FileEdit }

func (f *editFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	textFlags(flags, "old", "to replace")
	textFlags(flags, "new", "to put in its place")
	flags.StringVar(&f.Symbol, "symbol", "", "in place of --old: the symbol `NAME`, with its decorators and comment, or a notebook's \"cell 3\"")
	lineFlags(cmd, &f.StartLine, &f.EndLine, "in place of --old: ")
	flags.StringVar((*string)(&f.At), "at", "", "put the text `WHERE`: replace, before or after the target, or start or end of the file")
	flags.Func("from", "in place of --new: `JSON` with path, symbol or start_line and end_line, and cut to move it", func(value string) error {
		f.From = &edit.Source{}
		if refusals := edit.Refusals(request.Decode([]byte(value), f.From)); len(refusals) > 0 {
			return fmt.Errorf(`%s; expected JSON such as {"path": "a.py", "symbol": "fee", "cut": true}`, refusals[0].Message)
		}
		return nil
	})
	flags.StringVar(&f.CellType, "cell-type", "", "the `TYPE` of a notebook's new cell: code, markdown or raw")
	flags.BoolVar(&f.ReplaceAll, "all", false, "change every match")
	flags.IntVar(&f.Near, "near", 0, "pick the match that is clearly closest to `LINE`")
	flags.IntVar(&f.Occurrence, "occurrence", 0, "pick the `N`th match, counting from 1")
	searchFlags(cmd, &f.Edit, &f.Encoding)
	flags.Var(textFlag{&f.ExpectedSHA256}, "expected-sha256", "the `HASH` of the version that was read, or its first 12 digits; warn if the file has changed")
	flags.BoolVar(&f.Strict, "strict", false, "accept only an exact match, and refuse if the hash differs")
	flags.BoolVar(&f.Force, "force", false, "lift the parse check, and the checks for a repeated edit and for a \"rest unchanged\" comment")
}

// lineFlags adds the two ways to give a range of lines.
func lineFlags(cmd *cobra.Command, first, last *int, lead string) {
	flags := cmd.Flags()
	flags.Func("lines", lead+"the lines `A:B`, both included, or the line A", func(value string) (err error) {
		*first, *last, err = parseLines(strings.Replace(value, "-", ":", 1))
		return err
	})
	flags.IntVar(first, "start-line", 0, "the first `LINE`, as in --lines")
	flags.IntVar(last, "end-line", 0, "the last `LINE`, as in --lines")
	cmd.MarkFlagsMutuallyExclusive("lines", "start-line")
	cmd.MarkFlagsMutuallyExclusive("lines", "end-line")
	// The fields' own spelling works too.
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		name = strings.ReplaceAll(name, "_", "-")
		return pflag.NormalizedName(cmp.Or(map[string]string{"old-string": "old", "new-string": "new", "replace-all": "all"}[name], name))
	})
}

// textFlags adds the two ways to give a text. [app.textOf] reads them.
func textFlags(flags *pflag.FlagSet, name, purpose string) {
	flags.SortFlags = false
	flags.String(name, "", "the `TEXT` "+purpose)
	flags.String(name+"-file", "", "read --"+name+" from `FILE`, with its final newline; - is standard input")
}

// searchFlags adds the flags that limit where and how a text is looked for.
func searchFlags(cmd *cobra.Command, e *edit.Edit, encoding *string) {
	flags := cmd.Flags()
	flags.StringVar(&e.Before, "before", "", "search only what precedes this `TEXT`")
	flags.StringVar(&e.After, "after", "", "search only what follows this `TEXT`")
	flags.StringVar(&e.Within, "within", "", "search only `SYMBOL`, such as Server.Close")
	flags.StringVar(&e.Anchor, "anchor", "", "search only the anchor with this `ID`")
	flags.Var(textFlag{&e.MaxRung}, "max-rung", "forgive no more than `RUNG`: exact, canon, rstrip, indent or fuzzy")
	_ = cmd.RegisterFlagCompletionFunc("max-rung",
		cobra.FixedCompletions([]string{"exact", "canon", "rstrip", "indent", "fuzzy"}, cobra.ShellCompDirectiveNoFileComp))
	encodingFlag(flags, encoding)
}

func encodingFlag(flags *pflag.FlagSet, encoding *string) {
	flags.StringVar(encoding, "encoding", "", "the `NAME` of a legacy file's encoding, such as latin1 or shift_jis")
}

// firstNotForPatches returns a flag that was given and describes a single edit, or "".
func (f *editFlags) firstNotForPatches(cmd *cobra.Command) (name string) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if name == "" && flag.Changed && !slices.Contains([]string{"patch", "path", "encoding", "strict", "force", "max-rung"}, flag.Name) {
			name = flag.Name
		}
	})
	return name
}

// fileEdit returns the edit that the command line describes.
func (f *editFlags) fileEdit(a *app, cmd *cobra.Command, path string) (e workspace.FileEdit, err error) {
	flags := cmd.Flags()
	for name, value := range map[string]int{"near": f.Near, "occurrence": f.Occurrence, "start-line": f.StartLine, "end-line": f.EndLine} {
		if flags.Changed(name) && value < 1 {
			return e, usage(cmd, "--%s counts from 1", name)
		}
	}
	if flags.Lookup("old-file").Value.String() == "-" && flags.Lookup("new-file").Value.String() == "-" {
		return e, usage(cmd, "only one of --old-file and --new-file can be standard input")
	}
	e = f.FileEdit
	e.Path = fromHere(path)
	if e.From != nil {
		e.From.Path = fromHere(e.From.Path)
	}
	for _, text := range []struct {
		name string
		into *string
	}{{"old", &e.Old}, {"new", &e.New}} {
		if flags.Changed(text.name) || flags.Changed(text.name+"-file") || slices.Contains(request.Needed(e.Edit), text.name+"_string") {
			if *text.into, err = a.textOf(cmd, text.name); err != nil {
				break
			}
		}
	}
	return e, err
}

// textOf returns the text given by --NAME or --NAME-file. An empty text is not a missing one.
func (a *app) textOf(cmd *cobra.Command, name string) (string, error) {
	inline, file := cmd.Flags().Lookup(name), cmd.Flags().Lookup(name+"-file")
	switch {
	case inline.Changed && file.Changed:
		return "", usage(cmd, "give --%s or --%s, not both", inline.Name, file.Name)
	case inline.Changed:
		return inline.Value.String(), nil
	case file.Changed:
		data, err := a.input(cmd.Context(), []string{file.Value.String()})
		return string(data), err
	}
	return "", usage(cmd, "--%s or --%s is required", inline.Name, file.Name)
}
