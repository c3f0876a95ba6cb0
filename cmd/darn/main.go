// Darn mends the file edits of coding agents. Run "darn --help" for its verbs.
package main

import (
	"os"

	"github.com/darn/darn/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
