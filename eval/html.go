package eval

import (
	_ "embed" // for the style sheet
	"fmt"
	"html"
	"strings"
)

//go:embed report.css
var styleSheet string

// A page builds HTML. Its markup is in the format strings alone: every text is escaped.
type page struct{ strings.Builder }

func (p *page) printf(format string, args ...any) {
	for i, arg := range args {
		switch arg.(type) {
		case int, float64:
		default:
			args[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(p, format, args...)
}

// HTML returns the report as one page that loads nothing and runs no script:
// a chart for each breakdown, and the diffs of every case that is amiss.
func (r *Report) HTML() string {
	var p page
	p.printf(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Evaluation of %s</title>
`, r.Editor)
	p.WriteString("<style>\n" + styleSheet + "</style>\n")

	totals := r.totals()
	p.printf("<h1>Evaluation of %s</h1>\n<p class=verdict>%s</p>\n", r.Editor, totals[len(totals)-1])
	p.list(totals[:len(totals)-1])
	kinds, rungs, fileTypes := r.breakdowns()
	p.table(kinds, r.columns())
	p.table(rungs, r.columns())
	if b := r.Baseline; b != nil {
		p.printf("<h2>Against the baseline</h2>\n")
		p.changes("worse", Missed, b.Worse)
		p.changes("better", Healed, b.Better)
	}
	if amiss := r.amiss(); len(amiss) > 0 {
		p.printf("<h2>Cases to look at (%d)</h2>\n", len(amiss))
		for i := range amiss {
			p.result(&amiss[i])
		}
	}
	p.table(fileTypes, r.columns())
	return p.String()
}

func (p *page) list(items []string) {
	p.printf("<ul>\n")
	for _, item := range items {
		p.printf("<li>%s</li>\n", item)
	}
	p.printf("</ul>\n")
}

func (p *page) changes(how string, colorOf Outcome, changes []Change) {
	p.printf("<details class=\"%s\"><summary>%d %s</summary>\n", colorOf, len(changes), how)
	p.list(describeChanges(changes))
	p.printf("</details>\n")
}

func (p *page) table(b breakdown, columns []Outcome) {
	if len(b.names) == 0 {
		return
	}
	p.printf("<h2>By %s</h2>\n<div class=scroll><table>\n<thead><tr><th>%[1]s<th><th>cases", b.title)
	for _, o := range columns {
		p.printf(`<th><span class="key %s"></span>%s`, o, o.words())
	}
	p.printf("<th>heal rate</thead>\n")
	for _, name := range b.names {
		t := b.rows[name]
		p.printf("<tr><th>%s<td class=chart>", printable(name))
		p.bar(t)
		p.printf("<td>%d", t.Cases)
		for _, o := range columns {
			if n := *t.counter(o); n > 0 {
				p.printf("<td>%d", n)
			} else {
				p.printf("<td class=zero>0")
			}
		}
		p.printf("<td>%s\n", percent(t.Healed, t.Cases))
	}
	p.printf("</table></div>\n")
}

// thinnestBar, in percent, keeps one wrong write in thousands visible.
const thinnestBar = 0.8

func (p *page) bar(t Tally) {
	p.printf(`<svg viewBox="0 0 100 1" preserveAspectRatio="none" role="img" aria-label="shares of the outcomes">`)
	left := 0.0
	for _, o := range outcomes() {
		if n := *t.counter(o); n > 0 {
			share := 100 * float64(n) / float64(t.Cases)
			width := max(share, thinnestBar)
			p.printf(`<rect class="%s" x="%.2f" width="%.2f" height="1"><title>%d %s</title></rect>`, o, min(left, 100-width), width, n, o.words())
			left += share
		}
	}
	p.printf("</svg>")
}

func (p *page) result(r *Result) {
	open := ""
	if r.Outcome == Wrong {
		open = " open"
	}
	p.printf("<details class=\"%s\"%s><summary>%s</summary>\n", r.Outcome, open, r.headline())
	for _, s := range r.sections() {
		// A parser drops the first line feed of a pre, which must not be the text's own.
		p.printf("<h3>%s</h3><pre>\n", s.title)
		for line := range strings.Lines(s.text) {
			switch {
			case s.isDiff && line[0] == '+':
				p.printf("<ins>%s</ins>", line)
			case s.isDiff && line[0] == '-':
				p.printf("<del>%s</del>", line)
			default:
				p.printf("%s", line)
			}
		}
		p.printf("</pre>\n")
	}
	p.printf("</details>\n")
}
