package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// editFlags are the flags that heal, edit and check share.
type editFlags struct{ workspace.FileEdit }

func (f *editFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	textFlags(flags, "old", "to replace")
	textFlags(flags, "new", "to put in its place")
	flags.BoolVar(&f.ReplaceAll, "all", false, "change every match")
	flags.IntVar(&f.Near, "near", 0, "pick the match that is clearly closest to `LINE`")
	flags.IntVar(&f.Occurrence, "occurrence", 0, "pick the `N`th match, counting from 1")
	searchFlags(cmd, &f.Edit, &f.Encoding)
	flags.Var(textFlag{&f.ExpectedSHA256}, "expected-sha256", "warn if the file no longer has this `HASH`")
	flags.BoolVar(&f.Strict, "strict", false, "accept only an exact match, and refuse if the hash differs")
	flags.BoolVar(&f.Force, "force", false, "lift the parse check and the guards against resent edits and elision comments")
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
	for name, value := range map[string]int{"near": f.Near, "occurrence": f.Occurrence} {
		if flags.Changed(name) && value < 1 {
			return e, usage(cmd, "--%s counts from 1", name)
		}
	}
	if flags.Lookup("old-file").Value.String() == "-" && flags.Lookup("new-file").Value.String() == "-" {
		return e, usage(cmd, "only one of --old-file and --new-file can be standard input")
	}
	e = f.FileEdit
	e.Path = fromHere(path)
	if e.Old, err = a.textOf(cmd, "old"); err == nil {
		e.New, err = a.textOf(cmd, "new")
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
