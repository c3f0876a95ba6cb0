// Darn mends the file edits of coding agents. Run "darn --help" for its verbs.
package main

import (
	"os"

	"github.com/darn/darn/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
