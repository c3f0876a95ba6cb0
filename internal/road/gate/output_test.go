package gate

import (
	"path"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFindings(t *testing.T) {
	locate := func(name string) string {
		if name = path.Clean(name); slices.Contains([]string{"a.go", "my file.ts", "a.py", "a.rs", "a.sh"}, name) {
			return name
		}
		return ""
	}
	for output, want := range map[string][]Finding{
		"# pkg\nvet: ./a.go:3:7: undefined: x\n":                                                       {{"a.go", 3, 7, "undefined: x"}},
		"\x1b[1ma.go:3\x1b[0m:TODO\r\n":                                                                {{"a.go", 3, 0, "TODO"}},
		"my file.ts(4,2): error TS1: no\n\nFound 2 errors in 1 file.\n":                                {{"my file.ts", 4, 2, "error TS1: no"}},
		"  File \"a.py\", line 2\n    def (\n        ^\nSyntaxError: invalid syntax\n":                 {{"a.py", 2, 0, "SyntaxError: invalid syntax"}},
		"error[E1]: no\n --> a.rs:5:9\n  |\n5 | Err(error)\nerror: aborting due to 1 previous error\n": {{"a.rs", 5, 9, "error[E1]: no"}},
		"a.sh: line 6: syntax error\n":                                                                 {{"a.sh", 6, 0, "syntax error"}},
		"a.go:1: old\nchecking\nFATAL: no schema\n":                                                    {{"a.go", 1, 0, "old"}, {Message: "FATAL: no schema"}},
		"no host:80 here\nat 10:30\n":                                                                  {{Message: "no host:80 here"}, {Message: "at 10:30"}},
		"3 errors\n":                                                                                   {{Message: "3 errors"}},
		"":                                                                                             {{Message: "exit status 1, with no output"}},
	} {
		if diff := cmp.Diff(want, Outcome{Exit: 1, Output: output}.Report(locate).Findings); diff != "" {
			t.Errorf("%q:\n%s", output, diff)
		}
		if got := (Outcome{Output: output}).Report(locate).Findings; got != nil {
			t.Errorf("%q: a command that passed has findings %v", output, got)
		}
	}
}

func TestContextDoesNotBecomeAnError(t *testing.T) {
	report := func(output string) Report {
		return Outcome{Exit: 1, Output: output}.Report(func(name string) string { return name })
	}
	introduced, resolved := report("checking\nnot done\n").Since(report("checking\na.go:1: old\nnot done\n"), nil)
	if len(introduced) != 0 || len(resolved) != 1 {
		t.Errorf("introduced %v, resolved %v", introduced, resolved)
	}
}

func TestAttribute(t *testing.T) {
	for _, c := range []struct {
		files []string
		want  Finding
	}{
		{[]string{"a.sql"}, Finding{"a.sql", 4, 0, "Parse error near line 4: no"}},
		{[]string{"a.sql", "b/a.sql"}, Finding{"b/a.sql", 0, 0, "b/a.sql is wrong"}},
		{[]string{"a.sql", "b.sql"}, Finding{"", 0, 0, "line 4 is wrong"}},
	} {
		if got := (Finding{Message: c.want.Message}).Attribute(c.files); got != c.want {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}
