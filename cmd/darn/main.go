// Darn mends the file edits of coding agents. Run "darn --help" for its verbs.
package main

import (
	"os"

	"modernc.org/sqlite"

	"github.com/darn/darn/internal/face/cli"
)

func main() {
	// As durable as fsync, without waiting for a timestamp. The setting is the
	// whole process's, so the library leaves it alone; where it is unavailable, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	os.Exit(cli.Run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
