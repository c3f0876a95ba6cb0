package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/harness"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the state, the harnesses, the parsers and the language servers",
		Long: `Say what darn finds here, and the remedy for each problem. It changes nothing.
The exit status is 1 if something is set up and does not work; what is only absent is a note.`,
		Args: takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := a.site("")
			if err != nil {
				return err
			}
			w, err := a.open(cmd)
			if err != nil {
				return err
			}
			d := harness.Diagnose(cmd.Context(), w, site, version())
			if err := a.show(d, d.Text()); err != nil || d.Healthy {
				return err
			}
			return exitStatus(1)
		},
	}
}
