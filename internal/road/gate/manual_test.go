//go:build unix

package gate_test

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/darn/darn/internal/face/cli"
)

func TestMain(m *testing.M) {
	programs := map[string]func(){"darn": func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }}
	if _, err := exec.LookPath("sqlite3"); err != nil || filepath.Base(os.Args[0]) == "sqlite3" {
		programs["sqlite3"] = sqliteShell
	}
	testscript.Main(m, programs)
}

// sqliteShell stands in where the sqlite3 program is not installed. It gives each
// line of its input to the SQLite that darn links, and reports errors as that program does.
func sqliteShell() {
	db, _ := sql.Open("sqlite", os.Args[1]) // an error shows in Exec
	input, _ := io.ReadAll(os.Stdin)
	status := 0
	for i, line := range strings.Split(string(input), "\n") {
		if _, err := db.Exec(line); err != nil {
			fmt.Printf("Parse error near line %d: %s\n", i+1, strings.TrimPrefix(err.Error(), "SQL logic error: "))
			status = 1
		}
	}
	os.Exit(status)
}

// TestWorkedExample writes the files that the manual's page shows, types its
// commands at a terminal, and expects its output, in which "..." is any text.
func TestWorkedExample(t *testing.T) {
	page, err := os.ReadFile("../../../docs/review.md")
	if err != nil {
		t.Fatal(err)
	}
	var script, files strings.Builder
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+)(?: title=\"(.*?)\")?\n(.*?)^```$").FindAllStringSubmatch(string(page), -1) {
		if block[2] != "" {
			fmt.Fprintf(&files, "-- %s --\n%s", block[2], block[3])
		} else if block[1] == "console" {
			for _, step := range strings.Split("\n"+block[3], "\n$ ")[1:] {
				fmt.Fprintf(&script, "ttyin -stdin yes\ntype '%s'\n", strings.ReplaceAll(strconv.Quote(step), "'", "''"))
			}
		}
	}
	if !strings.Contains(script.String(), "darn commit") {
		t.Fatal("the page has no example")
	}
	path := filepath.Join(t.TempDir(), "example.txtar")
	if err := os.WriteFile(path, []byte(script.String()+"-- yes --\ny\n"+files.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	token := regexp.MustCompile(`token: (\w+)`)
	var printed, issued string // the page's token, and this run's
	testscript.Run(t, testscript.Params{
		Files: []string{path},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+t.TempDir(), "NO_COLOR=1", "LC_ALL=C")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"type": func(ts *testscript.TestScript, _ bool, args []string) {
			step, err := strconv.Unquote(args[0])
			ts.Check(err)
			command, want, _ := strings.Cut(strings.ReplaceAll(step, printed, issued), "\n")
			_ = ts.Exec("sh", "-c", "exec >/dev/tty 2>&1; "+command) // the output tells
			// The answer is typed ahead, so its echo is not where a person's would be.
			got := strings.Replace(strings.ReplaceAll(ts.ReadFile("ttyout"), "\r", ""), "y\n", "", 1)
			got = strings.ReplaceAll(got, "[y/N] ", "[y/N] y\n")
			if m := token.FindStringSubmatch(got); m != nil {
				printed, issued = token.FindStringSubmatch(want)[1], m[1]
			}
			want = strings.ReplaceAll(regexp.QuoteMeta(strings.ReplaceAll(strings.TrimSpace(want), printed, issued)), `\.\.\.`, `.*`)
			if !regexp.MustCompile(`(?s)^` + want + `\n$`).MatchString(got) {
				ts.Fatalf("$ %s\n%s", command, got)
			}
		}},
	})
}
