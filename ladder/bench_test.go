package ladder_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/ladder"
)

// sourceOf returns about so many lines of Go, in functions that are much alike.
func sourceOf(lines int) string {
	var out strings.Builder
	for i := range lines / 10 {
		fmt.Fprintf(&out, `// Sum%[1]d adds up the weights of the items in group %[1]d.
func Sum%[1]d(ctx context.Context, items []Item) (int, error) {
	total%[1]d := 0
	for _, item := range items {
		total%[1]d += weigh(item, %[1]d)
	}
	log.Printf("group %[1]d weighs %%d", total%[1]d)
	return total%[1]d, ctx.Err()
}

`, i)
	}
	return out.String()
}

const (
	present = "\t\ttotal700 += weigh(item, 700)\n\t}\n"
	drifted = "for _, item := range items {\n    total700 += weigh(item, 700)\n}\n"
	absent  = "\tfor _, item := range items {\n\t\ttotal700 += measure(item, 700)\n\t}\n\tlog.Printf(\"group 700 weighs %d\", total700)\n"
)

// run times one edit of a fresh Text, and checks that it ends as the benchmark means it to.
func run(b *testing.B, text, old string, refused bool) {
	b.Helper()
	b.ReportAllocs()
	e := edit.Edit{Old: old, New: strings.Replace(old, "700)", "701)", 1)}
	for b.Loop() {
		if _, err := ladder.Resolve(ladder.NewText("a.go", text), e, ladder.Scope{}); (err != nil) != refused {
			b.Fatal(err)
		}
	}
}

func BenchmarkExact(b *testing.B) {
	text := sourceOf(10_000)
	b.Run("ladder", func(b *testing.B) { run(b, text, present, false) })
	b.Run("bytes.Count", func(b *testing.B) {
		data := []byte(text)
		for b.Loop() {
			bytes.Count(data, []byte(present))
		}
	})
}

func BenchmarkDescent(b *testing.B) {
	text := sourceOf(10_000)
	b.Run("ladder", func(b *testing.B) { run(b, text, absent, true) })
	b.Run("bytes.Split", func(b *testing.B) {
		data := []byte(text)
		for b.Loop() {
			bytes.Split(data, []byte("\n"))
		}
	})
}

func BenchmarkScale(b *testing.B) {
	identical := func(lines int) string { return strings.Repeat("\ttotal += weigh(item, 700)\n", lines) }
	oneLine := func(lines int) string { return strings.NewReplacer("\n", " ", "//", "").Replace(sourceOf(lines)) }
	for _, c := range []struct {
		name    string
		text    func(int) string
		old     string
		refused bool
	}{
		{"source/exact", sourceOf, present, false},
		{"source/healed", sourceOf, drifted, false},
		{"source/refused", sourceOf, absent, true},
		{"identical/exact", identical, identical(50), true},
		{"identical/loose", identical, strings.ReplaceAll(identical(2), "\t", "  "), true},
		{"identical/refused", identical, absent, true},
		{"line/healed", oneLine, "total700 += weigh( item,700)", false},
		{"line/refused", oneLine, absent, true},
	} {
		for _, lines := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(c.name, "/", lines), func(b *testing.B) { run(b, c.text(lines), c.old, c.refused) })
		}
	}
}

// The block grows with the file, to 2,000 lines among 200,000.
func BenchmarkBlockAmongIdenticalLines(b *testing.B) {
	const line = "\ttotal += weigh(item, 700)\n"
	for _, c := range []struct{ name, line, end string }{{"exact", line, ""}, {"loose", "  " + line[1:], ""}, {"absent", line, "\treport(total)\n"}} {
		for _, lines := range []int{20_000, 200_000} {
			b.Run(fmt.Sprint(c.name, "/", lines), func(b *testing.B) {
				run(b, strings.Repeat(line, lines), strings.Repeat(c.line, lines/100)+c.end, true)
			})
		}
	}
}
