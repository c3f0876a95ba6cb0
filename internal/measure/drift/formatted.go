package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/measure/formatter"
)

const (
	// editsPerFile shares the cost of formatting a source among several cases.
	editsPerFile = 3
	// batchFiles bounds one run of a formatter, so that progress is seen.
	batchFiles = 100
	// maxFormattedBytes saves time: a case costs two runs over its whole file, and quotes a few lines.
	maxFormattedBytes = 12 << 10
)

// styles are unlike each other, so that any source differs from some of them.
func styles() []corpus.Formatter {
	return []corpus.Formatter{
		{Name: "gofmt"},
		{Name: "black", Width: 60},
		{Name: "black", Width: 100},
		{Name: "prettier", Width: 60},
		{Name: "prettier", Width: 100, SingleQuote: true, NoSemicolons: true},
		{Name: "prettier", Width: 72, SingleQuote: true, NoTrailingCommas: true},
	}
}

// formatted makes the cases in which a formatter ran after the edit was written.
func (g *generator) formatted(ctx context.Context, until int) error {
	usable := slices.DeleteFunc(styles(), func(style corpus.Formatter) bool {
		return len(g.sources.formattedBy(style.Name)) == 0
	})
	for _, name := range []string{"black", "prettier"} {
		if len(g.sources.formattedBy(name)) > 0 && !formatter.Available(name) {
			g.note("no cases with %s: it is not on PATH", name)
			usable = slices.DeleteFunc(usable, func(style corpus.Formatter) bool { return style.Name == name })
		}
	}
	for i, style := range usable {
		goal := g.summary.Cases + (until-g.summary.Cases)/(len(usable)-i)
		for before := -1; before < g.summary.Cases && g.summary.Cases < goal; {
			before = g.summary.Cases
			if err := g.formatBatch(ctx, style, goal); err != nil {
				return err
			}
		}
	}
	return nil
}

// formatBatch runs the formatter twice: on some sources, which gives the files
// of the cases, and on the edited sources, which gives their answers.
func (g *generator) formatBatch(ctx context.Context, style corpus.Formatter, goal int) error {
	sources, files := g.drawToFormat(style.Name, min(batchFiles, (goal-g.summary.Cases)/editsPerFile+editsPerFile))
	formatted, err := formatter.Format(ctx, style, files)
	if err != nil {
		return err
	}
	var cases []*corpus.Case
	var edited []formatter.File
	for i, s := range sources {
		for _, c := range g.editsBefore(s, formatted[i]) {
			cases, edited = append(cases, c), append(edited, formatter.File{Path: c.Path, Text: c.Expected})
		}
	}
	answers, err := formatter.Format(ctx, style, edited)
	if err != nil {
		return err
	}
	for i, c := range cases {
		// An edited source that comes back as it was did not parse.
		if g.summary.Cases == goal || answers[i] == edited[i].Text || answers[i] == c.File {
			continue
		}
		c.Kind, c.Formatter, c.Expected = "formatter-"+style.Name, style, answers[i]
		c.Why = fmt.Sprintf("The file went through %s after the edit was written.", style.Name)
		if err := g.emit(c); err != nil {
			return err
		}
	}
	return nil
}

func (g *generator) drawToFormat(name string, count int) (sources []*source, files []formatter.File) {
	paths := g.sources.formattedBy(name)
	for try := 0; len(sources) < count && try < count+patience; try++ {
		s := g.sources.draw(g.Rand, paths)
		if s != nil && name == "gofmt" {
			s = s.untidy(g.IntN(2) == 0)
		}
		if s != nil && len(s.text) <= maxFormattedBytes {
			sources, files = append(sources, s), append(files, formatter.File{Path: s.path, Text: s.text})
		}
	}
	return sources, files
}

// untidy gives gofmt something to do: Go as people save it is formatted already.
func (s *source) untidy(semicolons bool) *source {
	var text strings.Builder
	for _, l := range s.lines {
		// Go reads a semicolon after a closing bracket in any case.
		semicolon := semicolons && strings.HasSuffix(l.text, ")") && l.marks[len(l.marks)-1] == inCode
		if indent := indentOf(l.text); l.before == inCode {
			l.text = strings.ReplaceAll(indent, "\t", "    ") + l.squeezed()[len(indent):]
		}
		if semicolon {
			l.text += ";"
		}
		text.WriteString(l.text + "\n")
	}
	return newSource(s.path, text.String())
}

// editsBefore returns exact edits of s that meet its formatted text. The
// formatter has changed more than the indents of the lines that each quotes,
// and their words still stand there once.
func (g *generator) editsBefore(s *source, formatted string) (cases []*corpus.Case) {
	words, flush := skeleton(formatted), flushLeft(formatted)
	for try := 0; try < tries && len(cases) < editsPerFile; try++ {
		c := drawChange(g.Rand, s)
		if c == nil || strings.Contains(flush, flushLeft(c.edit.old())) || !once(words, skeleton(c.edit.old())) || !c.parses() {
			continue
		}
		made := c.asCase()
		made.File = formatted
		cases = append(cases, made)
	}
	return cases
}

func flushLeft(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, "\n")
}
