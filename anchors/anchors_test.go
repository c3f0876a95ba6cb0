package anchors

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func function(name, body string) string {
	return "func " + name + "() error {\n" + body + "\treturn nil\n}\n\n"
}

func TestFollow(t *testing.T) {
	const check = "\tif err := connection.Ping(); err != nil {\n\t\treturn err\n\t}\n"
	open, read := function("open", check), function("read", check)
	flush := function("flushEverything", "\tbuffer.WriteTo(destination)\n\tbuffer.Reset()\n")
	long := function("walk", "\ta()\n\tb()\n\tc()\n\td()\n\te()\n\tf()\n\tg()\n\th()\n\ti()\n")
	const twin = "retry(connection, maximumAttempts)\n"
	const dial, greet = "connection := dial(address)\n", "connection.Send(greeting)\n"
	for name, c := range map[string]struct {
		recorded string
		block    Span
		current  string
		want     string
	}{
		"its twin deleted below":        {open + read + flush, Span{2, 4}, open + flush, "2-4 unchanged"},
		"a sibling added below":         {open + flush, Span{2, 4}, open + read + flush, "2-4 unchanged"},
		"lines added above":             {open + flush, Span{8, 12}, "// x\n" + open + flush, "9-13 moved"},
		"saved with CRLF":               {open + flush, Span{2, 4}, strings.ReplaceAll(open+flush, "\n", "\r\n"), "2-4 unchanged"},
		"saved with CR":                 {open + flush, Span{2, 4}, strings.ReplaceAll("\n"+open+flush, "\n", "\r"), "3-5 moved"},
		"reindented":                    {open + flush, Span{2, 4}, strings.ReplaceAll(open+flush, "\t", "  "), "2-4 modified"},
		"a line added inside":           {open + flush, Span{8, 12}, open + strings.Replace(flush, "\treturn", "\tlog()\n\treturn", 1), "8-13 modified"},
		"renamed":                       {open + flush, Span{8, 12}, open + strings.Replace(flush, "flushEverything", "sync", 1), "8-12 modified"},
		"its body rewritten":            {flush + open, Span{1, 5}, "func flushEverything() error {\n\tpanic(1)\n}\n\n" + open, "1-3 modified"},
		"its only line edited":          {"a = 1\ntimeout = 30\nb = 2\n", Span{2, 2}, "a = 1\ntimeout = 60\nb = 2\n", "2-2 modified"},
		"its only line replaced":        {"a = 1\ntimeout = 30\nb = 2\n", Span{2, 2}, "a = 1\nname = x\nb = 2\n", "no_match"},
		"the second of two twins":       {open + read, Span{9, 11}, flush + open + read, "15-17 moved"},
		"a twin added above":            {read, Span{2, 4}, open + read, "9-11 moved"},
		"cut and pasted":                {flush + long, Span{1, 5}, long + flush, "14-18 moved"},
		"pasted with its function":      {open + long + read, Span{2, 4}, long + read + open, "22-24 moved"},
		"deleted":                       {open + flush, Span{8, 12}, open, "no_match"},
		"deleted, its twin below":       {open + read, Span{2, 4}, read, "no_match"},
		"deleted, its twin above":       {open + read, Span{9, 11}, open, "no_match"},
		"emptied, its twin below":       {open + read, Span{2, 4}, function("open", "") + read, "no_match"},
		"deleted, a sibling beside":     {open + read, Span{1, 6}, read, "no_match"},
		"deleted, a sibling instead":    {open + long + read, Span{1, 6}, read + long, "no_match"},
		"deleted, a new one later":      {open + long, Span{1, 6}, long + read, "no_match"},
		"one of two neighbors gone":     {"a\n" + twin + twin + "b\n", Span{2, 2}, "a\n" + twin + "b\n", "no_match"},
		"doubled in place":              {"a\n" + twin + "b\n", Span{2, 2}, "a\n" + twin + twin + "b\n", "ambiguous"},
		"doubled, the second split":     {"a\n" + dial + greet + "b\n", Span{2, 3}, "a\n" + dial + greet + dial + "x\n" + greet + "b\n", "ambiguous"},
		"doubled, the first split":      {"a\n" + dial + greet + "b\n", Span{2, 3}, "a\n" + dial + "x\n" + greet + dial + greet + "b\n", "ambiguous"},
		"copied into itself":            {"a\n" + dial + greet + "b\n", Span{2, 3}, "a\n" + dial + "x\n" + dial + greet + "y\n" + greet + "b\n", "ambiguous"},
		"a longer sibling added":        {open + flush, Span{2, 4}, open + function("read", check+"\tlog()\n") + flush, "2-4 unchanged"},
		"slight, its twin deleted":      {flush + long, Span{4, 4}, flush, "4-4 unchanged"},
		"slight, a sibling added":       {flush, Span{4, 4}, flush + long, "4-4 unchanged"},
		"slight, deleted with its head": {flush + long, Span{4, 4}, long, "no_match"},
		"the file doubled":              {flush, Span{2, 3}, flush + flush, "ambiguous"},
		"slight, and elsewhere":         {"i++\n" + long, Span{1, 1}, long + "i++\n", "ambiguous"},
		"the file emptied":              {flush, Span{2, 3}, "", "no_match"},
		"identical lines":               {strings.Repeat("x\n", 200_000), Span{5, 9}, strings.Repeat("x\n", 200_001), "ambiguous"},
		"blank lines":                   {flush, Span{6, 6}, flush, "malformed"},
		"backwards":                     {flush, Span{3, 2}, flush, "malformed"},
		"beyond the end":                {flush, Span{3, 7}, flush, "not_found"},
	} {
		place, err := Follow("a.go", c.recorded, c.block, c.current)
		got := fmt.Sprintf("%d-%d %s", place.StartLine, place.EndLine, place.State)
		if err != nil {
			got = string(edit.Refusals(err)[0].Code)
		}
		if got != c.want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}

func ExampleFollow() {
	const recorded = "host = localhost\nport = 80\nuser = admin\n"
	place, _ := Follow("app.ini", recorded, Span{StartLine: 2, EndLine: 2}, "[server]\nhost = localhost\nport = 8080\nuser = admin\n")
	fmt.Println(place.StartLine, place.State)
	// Output: 3 modified
}

func BenchmarkFollow(b *testing.B) {
	recorded := textOf(realSources(b)[0])
	current := "// A new first line.\n" + recorded
	for b.Loop() {
		if _, err := Follow("a.go", recorded, Span{1000, 1010}, current); err != nil {
			b.Fatal(err)
		}
	}
}
