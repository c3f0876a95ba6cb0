package notebook

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
)

// divider follows each cell in a script. No quote holds it, so none matches across cells.
const divider = "\x1e\n"

// Script returns the sources of all cells as one text, in which an edit can be searched for once.
func (nb *Notebook) Script() string {
	var script strings.Builder
	for _, c := range nb.Cells {
		script.WriteString(c.Source + c.ending() + divider)
	}
	return script.String()
}

// ending is what a script adds to end the cell's last line.
func (c Cell) ending() string {
	if textfile.TrimEnding(c.Source) != c.Source || c.Source == "" {
		return ""
	}
	return textfile.Ending(c.Source)
}

// Lines returns the lines of the script that cell i takes. Last is less than first for an empty one.
func (nb *Notebook) Lines(i int) (first, last int) {
	last = -1
	for _, c := range nb.Cells[:i+1] {
		first = last + 2
		last = first + textfile.CountLines(c.Source) - 1
	}
	return first, last
}

// Locate returns the cell that holds a line of the script, and which of its lines that is.
func (nb *Notebook) Locate(line int) (i, n int) {
	for ; i < len(nb.Cells)-1; i++ {
		size := textfile.CountLines(nb.Cells[i].Source) + 1
		if line <= size {
			break
		}
		line -= size
	}
	return i, line
}

// ScriptLines returns the lines of the script that stand in the given lines of the JSON, or zeros.
func (nb *Notebook) ScriptLines(firstLine, lastLine int) (first, last int) {
	at := 1
	for i, c := range nb.Cells {
		lines := textfile.CountLines(c.Source)
		for n := 1; n <= lines && c.StartLine <= lastLine && firstLine <= c.EndLine; n++ {
			if line := nb.LineOf(i, n); firstLine <= line && line <= lastLine {
				first, last = cmp.Or(first, at+n-1), at+n-1
			}
		}
		at += lines + 1
	}
	return first, last
}

// Undivided returns lines of a script with a blank line where a cell ends.
func Undivided(lines string) string { return strings.ReplaceAll(lines, divider[:1], "") }

// Sources returns the source of each cell in a changed script, and false if the change reaches across cells.
func (nb *Notebook) Sources(script string) ([]string, bool) {
	sources := strings.Split(script, divider)
	if len(sources) != len(nb.Cells)+1 || sources[len(nb.Cells)] != "" {
		return nil, false
	}
	for i, c := range nb.Cells {
		if c.ending() != "" || c.Source == "" {
			sources[i] = textfile.TrimEnding(sources[i])
		}
	}
	return sources[:len(nb.Cells)], true
}

// SetSources returns the splices that give each cell its source.
func (nb *Notebook) SetSources(sources []string) (splices []edit.Splice) {
	for i, source := range sources {
		if source != nb.Cells[i].Source {
			splices = append(splices, nb.SetSource(i, source))
		}
	}
	return splices
}

var magic = regexp.MustCompile(`(?m)^([ \t]*)(?:\w+ *= *)?[%!][A-Za-z].*$`)

// Code returns a source without IPython's magics, which are not Python. It is empty if the whole cell is in another language.
func Code(source string) string {
	if strings.HasPrefix(strings.TrimSpace(source), "%%") {
		return ""
	}
	return magic.ReplaceAllString(source, "${1}pass") + "\n"
}
