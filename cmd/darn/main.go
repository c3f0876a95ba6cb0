// Darn mends the file edits of coding agents. Run "darn --help" for its verbs.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"modernc.org/sqlite"

	"github.com/darn/darn/internal/face/cli"
)

func main() {
	// As durable as fsync, without waiting for a timestamp. The setting is the
	// whole process's, so the library leaves it alone; where it is unavailable, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	postponeFirstCollection()
	os.Exit(cli.Run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// postponeFirstCollection moves it from 4 MB of heap to 16, which most verbs and hooks end without reaching.
func postponeFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(400)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
