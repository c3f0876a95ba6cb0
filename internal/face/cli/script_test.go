package cli

import (
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	run := func() { os.Exit(Run(os.Args, os.Stdin, os.Stdout, os.Stderr)) }
	testscript.Main(m, map[string]func(){"darn": run, "apply_patch": run})
}

// TestScripts runs every testdata/*.txtar. Besides testscript's own commands there are:
//
//	status N PROGRAM ARG...   like exec, and the exit status must be N
//	unescape FILE...          turn \r, \t, \xNN and the like into bytes, and drop the final newline
func TestScripts(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // under nohup, darn would inherit that and ignore a script's hangup
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "unescape": unescapeCommand},
		Setup: func(env *testscript.Env) error {
			home := t.TempDir()
			for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
				env.Setenv(name, home)
			}
			for _, kind := range []string{"CONFIG", "STATE", "DATA", "CACHE"} {
				env.Setenv("XDG_"+kind+"_HOME", filepath.Join(home, kind))
			}
			return nil
		},
	})
}

func statusCommand(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exited, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exited.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func unescapeCommand(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		var data []byte
		for text := ts.ReadFile(name); text != "\n" && text != ""; {
			r, multibyte, rest, err := strconv.UnquoteChar(text, 0)
			ts.Check(err)
			if text = rest; multibyte {
				data = append(data, string(r)...)
			} else {
				data = append(data, byte(r))
			}
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), data, 0o644))
	}
}
