package render

import (
	"fmt"
	"html"
	"strings"

	"github.com/darn/darn/workspace"
)

// pageHead lets the page load and run nothing, should any text ever pass for markup.
const pageHead = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --line: #8884; --faint: #8881 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin-bottom: 0 }
h2 { font-size: 1.1rem; margin: 2rem 0 0 }
h1 + p, h2 + p { margin-top: .2rem; opacity: .75 }
table { border-collapse: collapse; margin: .5rem 0; overflow-wrap: normal }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid var(--line) }
tr > :first-child { text-align: left; padding-left: 0 }
details { border: 1px solid var(--line); border-radius: 6px; margin: .6rem 0; overflow: hidden }
summary { padding: .35rem .7rem; background: var(--faint); cursor: pointer }
summary, pre { font: 13px/1.5 ui-monospace, monospace }
details > p { margin: .35rem .7rem }
pre { margin: 0; white-space: pre-wrap; tab-size: 4 }
pre > * { display: block; padding: 0 .7rem; text-decoration: none }
ins { background: #2ea04330 }
del { background: #f8514930 }
.at { background: #388bfd22 }
.warning { border-left: 4px solid #d29922; padding-left: .7rem }
</style>
`

// A page is HTML in the making. Every text enters it through [page.tag].
type page struct{ strings.Builder }

// tag writes an element, whose opening may have attributes, around text.
func (p *page) tag(opening, text string) {
	name, _, _ := strings.Cut(opening, " ")
	fmt.Fprintf(p, "<%s>%s</%s>", opening, html.EscapeString(Inert(text)), name)
}

// Page returns one self-contained HTML page of a change that has its turns: the totals
// of the session, if there is one, and of the project, each turn, and the net change.
func Page(res *workspace.DiffResult, session, project *workspace.StatsResult) string {
	var p page
	p.WriteString(pageHead)
	p.tag("title", "darn: "+diffTitle(res))
	p.tag("h1", diffTitle(res))
	p.tag("p", diffSummary(res))
	for _, warning := range res.Warnings {
		p.tag(`p class="warning"`, warning)
	}
	if session != nil {
		p.totals("Edits that darn saw in this session", session)
	}
	p.totals("Edits that darn saw in the project", project)
	for i, turn := range res.Turns {
		p.tag("h2", fmt.Sprint("Turn ", i+1))
		p.tag("p", turnTitle(turn)+": "+diffSummary(turn))
		p.files(turn.Files, "<details open>")
	}
	if len(res.Turns) > 1 {
		p.tag("h2", "Net change")
		p.tag("p", diffSummary(res))
		p.files(res.Files, "<details>")
	}
	return p.String() + "\n</html>\n"
}

func (p *page) totals(title string, stats *workspace.StatsResult) {
	p.tag("h2", title)
	p.WriteString("\n<table>")
	cell := "th"
	for _, row := range statsRows(stats, "all") {
		p.WriteString("<tr>")
		for _, text := range row {
			p.tag(cell, text)
		}
		p.WriteString("</tr>\n")
		cell = "td"
	}
	p.WriteString("</table>\n")
	if kinds := healedKinds(stats.Totals); kinds != "" {
		p.tag("p", "Healed by kind: "+kinds)
	}
}

func (p *page) files(files []workspace.FileResult, opening string) {
	for _, f := range files {
		p.WriteString("\n" + opening)
		p.tag("summary", strings.TrimSuffix(fileLine(f), "\n"))
		if note := noLines(f); note != "" {
			p.tag("p", note)
		}
		p.WriteString("<pre>")
		// The two lines that name the file come before the first hunk.
		for line := range strings.Lines(f.Diff[strings.Index(f.Diff, "\n@@")+1:]) {
			opening, known := map[byte]string{'+': "ins", '-': "del", '@': `span class="at"`}[line[0]]
			if !known {
				opening = "span"
			}
			p.tag(opening, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")+"\n")
		}
		if p.WriteString("</pre>"); f.DiffClipped {
			p.tag("p", "the rest of the diff is not shown")
		}
		p.WriteString("</details>\n")
	}
}
