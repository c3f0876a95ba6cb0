package eval

import (
	"context"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/measure/formatter"
)

// checkFormatting marks the writes that their case's formatter turns into the
// expected file. Each formatter is started once.
func checkFormatting(ctx context.Context, cases []corpus.Case, attempts []*attempt) {
	waiting := map[corpus.Formatter][]int{}
	for i := range cases {
		c := &cases[i]
		if after := attempts[i].after[c.Path]; c.Formatter.Name != "" && !c.IsPatch() && after != c.File && after != c.Expected {
			waiting[c.Formatter] = append(waiting[c.Formatter], i)
		}
	}
	for style, indexes := range waiting {
		files := make([]formatter.File, len(indexes))
		for n, i := range indexes {
			files[n] = formatter.File{Path: cases[i].Path, Text: attempts[i].after[cases[i].Path]}
		}
		formatted, err := formatter.Format(ctx, style, files)
		for n, i := range indexes {
			if err != nil {
				attempts[i].failure = "the write cannot be scored: " + err.Error()
				continue
			}
			attempts[i].formatsAsExpected = formatted[n] == cases[i].Expected
		}
	}
}
