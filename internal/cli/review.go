package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/workspace"
)

// reviewFlags are the global flags that say what may be written.
type reviewFlags struct {
	config string
}

func (f *reviewFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.config, "config", "", "also read the configuration in `FILE`")
}

// reviewOptions returns the options of every workspace that the command opens. cmd is the verb being run.
func (a *app) reviewOptions(_ *cobra.Command) ([]workspace.Option, error) { return nil, nil }

// reviewCommands returns the verbs for review before writing.
func (a *app) reviewCommands() []*cobra.Command { return nil }
