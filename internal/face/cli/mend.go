package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/face/mend"
)

func (a *app) mendCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mend",
		Short: "Make edits to texts, as JSON Lines on standard input and output",
		Long: `Answer each line of standard input with one line: the usual result, with the new
"text" or "files". No file, configuration or state is read or written.

  {"path": "a.py", "text": "...", "old_string": "x", "new_string": "y"}
  {"files": {"a.py": "..."}, "patch": "*** Begin Patch..."}

"path" only names the language. "base" may give the text that the model last saw.
A refusal is an answer, so the exit status is 0 once the input has ended.`,
		Example: `  printf '%s' '{"path": "a.py", "text": "x = 1\n", "old_string": "x=1", "new_string": "x=2"}' | darn mend`,
		Args:    takes,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.shown = true // standard output now belongs to the protocol
			served := make(chan error, 1)
			go func() { served <- mend.Serve(cmd.Context(), a.stdin, a.stdout) }()
			select {
			case err := <-served:
				return err
			case <-cmd.Context().Done(): // a signal does not end a read
				return nil
			}
		},
	}
}
