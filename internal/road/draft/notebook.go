package draft

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

var (
	// jsonLine is how a line of a notebook's JSON looks, and no line of code that is worth quoting.
	jsonLine = regexp.MustCompile(`(?m)^\s*"[^"]*": |\\n",?\s*$|\\"`)
	// texCommand starts as an escape of JSON does, but nobody means one by it.
	texCommand = regexp.MustCompile(`\\[bfrt][a-z]`)
)

// resolveInNotebook makes a quoted edit in the source of a cell or, if that is what it quotes, in the JSON.
func (d *Draft) resolveInNotebook(f *File, c engine.Change, version edit.Digest, past engine.History) (engine.Result, error) {
	nb, old := f.Notebook(), textfile.ToLF(c.Old)
	scope, ofCells, err := d.scopeInNotebook(f, &c, version)
	if err != nil {
		return engine.Result{}, err
	}
	inJSON := !ofCells && strings.Contains(textfile.ToLF(f.Text), old)
	inSource := scope != nil && strings.Contains(textfile.ToLF(nb.Script()), old)
	if scope == nil || len(nb.Cells) == 0 || inJSON && !inSource && strings.ContainsAny(old, `"\`) {
		return engine.Resolve(f.Ladder(), c, past)
	}
	res, err := d.resolveInCells(f, engine.Change{Edit: c.Edit, Scope: *scope}, past)
	unmatched := refuse.Has(err, edit.NoMatch) && !inSource
	mayBeJSON := unmatched && (inJSON || jsonLine.MatchString(old))
	mayBeEither := err == nil && inJSON && inSource && strings.Contains(c.New, `\`)
	if ofCells || !mayBeJSON && !mayBeEither {
		return res, err
	}
	raw, rawErr := engine.Resolve(f.Ladder(), c, past)
	edited, _ := edit.Apply(f.Text, raw.Splices)
	other := notebook.Parse(f.Path, edited)
	switch {
	case rawErr != nil && err != nil && inJSON:
		return raw, rawErr
	case rawErr != nil || other == nil:
		return res, err
	case err == nil:
		return chooseReading(f, c.New, res, raw, other)
	case other.Script() == nb.Script() && !raw.AlreadyApplied:
		raw.Warnings = append(raw.Warnings, fmt.Sprintf("old_string is in no cell's source, so the JSON was changed, at line %d", raw.Matches[0].StartLine))
	}
	return raw, nil
}

// chooseReading settles whether the backslashes of a new text are the code's own or JSON's, where both give a notebook.
func chooseReading(f *File, updated string, asCode, asJSON engine.Result, byJSON *notebook.Notebook) (engine.Result, error) {
	edited, _ := edit.Apply(f.Text, asCode.Splices)
	breaks := func(after *notebook.Notebook) bool {
		for i, c := range f.Notebook().Cells[:min(len(f.Notebook().Cells), len(after.Cells))] {
			if syntax.Breaks(after.FileOf(i), notebook.Code(c.Source), notebook.Code(after.Cells[i].Source)) != nil {
				return true
			}
		}
		return false
	}
	codeBreaks, jsonBreaks := breaks(notebook.Parse(f.Path, edited)), breaks(byJSON)
	switch {
	case strings.Contains(updated, `\n",`), codeBreaks && !jsonBreaks:
		return asJSON, nil
	case jsonBreaks && !codeBreaks, texCommand.MatchString(updated):
		return asCode, nil
	}
	return engine.Result{}, refuse.Next(edit.Refuse(edit.Ambiguous, "the backslashes in new_string may be the cell's own, or escapes of the notebook's JSON"),
		`For the cell's own, add within, such as "cell 2". For the JSON, quote the line with its quotation marks.`)
}

// scopeInNotebook sets c's scope in the JSON, and returns that in the notebook's script, or nil if
// it holds no source. OfCells says that c names a cell or a symbol of one, and so cannot mean the JSON.
func (d *Draft) scopeInNotebook(f *File, c *engine.Change, version edit.Digest) (scope *engine.Scope, ofCells bool, err error) {
	nb := f.Notebook()
	if c.Within != "" && c.Anchor == "" {
		var s syntax.Symbol
		cell, err := d.findCell(d.entries[f.Abs], version, c.Within)
		if cell < 0 && err == nil {
			cell, s, err = nb.Declaring(c.Within)
		}
		if err != nil {
			return nil, false, err
		}
		if cell >= 0 {
			first, last := nb.Lines(cell)
			if s.Name != "" {
				first, last = first+s.StartLine-1, first+s.EndLine-1
			}
			return &engine.Scope{FirstLine: first, LastLine: max(first, last)}, true, nil
		}
	}
	if c.Scope, err = d.Scope(f, c.Edit); err != nil || c.Scope == (engine.Scope{}) {
		return &engine.Scope{}, false, err
	}
	if first, last := nb.ScriptLines(c.Scope.FirstLine, c.Scope.LastLine); first > 0 {
		scope = &engine.Scope{FirstLine: first, LastLine: last}
	}
	return scope, false, nil
}

// resolveInScript makes a change in the notebook's script. A refusal speaks of the cells.
func resolveInScript(f *File, c engine.Change, past engine.History) (engine.Result, error) {
	nb := f.Notebook()
	script := nb.Script()
	if c.Near > 0 {
		_, c.Near = nb.ScriptLines(1, c.Near)
	}
	if past != nil {
		past = scripts{past, f.Path}
	}
	res, err := engine.Resolve(engine.NewText(nb.CodeFile(), script), c, past)
	// Prose is read otherwise than code is, so it is asked about a place that is prose, and about one that code does not have.
	inCode := func(m engine.Match) bool { i, _ := nb.Locate(m.StartLine); return nb.Cells[i].Type == "code" }
	if isProse := err == nil && !slices.ContainsFunc(res.Matches, inCode); isProse || refuse.Has(err, edit.NoMatch) {
		if prose, refused := engine.Resolve(engine.NewText("cell.md", script), c, past); (isProse || refused == nil) && !slices.ContainsFunc(prose.Matches, inCode) {
			res, err = prose, refused
		}
	}
	for _, r := range edit.Refusals(err) {
		inCells(nb, r)
	}
	return res, err
}

func acrossCells() error {
	return refuse.Next(edit.Refuse(edit.NoMatch, "the change reaches from one cell into another"), "Send one edit for each cell.")
}

// resolveInCells makes a change in the notebook's script, and returns it as one of the JSON.
func (d *Draft) resolveInCells(f *File, c engine.Change, past engine.History) (engine.Result, error) {
	nb := f.Notebook()
	script := nb.Script()
	res, err := resolveInScript(f, c, past)
	if err == nil {
		script, err = edit.Apply(script, res.Splices)
	}
	if err != nil {
		return engine.Result{}, err
	}
	sources, ok := nb.Sources(script)
	if !ok {
		return engine.Result{}, acrossCells()
	}
	res.Splices = nb.SetSources(sources)
	for n, m := range res.Matches {
		if i, _ := nb.Locate(m.StartLine); m.Rung > edit.Exact && !c.Force {
			d.entries[f.Abs].now.watchCell(nb.Cells[i].Source, sources[i])
		}
		res.Matches[n].StartLine, res.Matches[n].EndLine = nb.LineOf(nb.Locate(m.StartLine)), nb.LineOf(nb.Locate(m.EndLine))
	}
	return res, nil
}

var lineNumber = regexp.MustCompile(`\blines? (\d+)(?:-(\d+))?`)

// inCells restates a refusal about a notebook's script by its cells, and by the lines of its JSON.
func inCells(nb *notebook.Notebook, r *edit.Refusal) {
	if r.Suggestion != nil && notebook.Undivided(r.Suggestion.Old) != r.Suggestion.Old {
		r.Suggestion = nil
	}
	r.Line, r.Difference = 0, notebook.Undivided(r.Difference)
	r.Message = lineNumber.ReplaceAllStringFunc(r.Message, func(words string) string {
		m := lineNumber.FindStringSubmatch(words)
		first, _ := strconv.Atoi(m[1])
		if last, err := strconv.Atoi(m[2]); err == nil {
			return fmt.Sprintf("lines %d-%d", nb.LineOf(nb.Locate(first)), nb.LineOf(nb.Locate(last)))
		}
		return fmt.Sprint("line ", nb.LineOf(nb.Locate(first)))
	})
	for n := range r.Candidates {
		c := &r.Candidates[n]
		i, _ := nb.Locate(c.StartLine)
		c.Symbol, c.Text, c.NearbyLine, c.NearbyText = nb.Cells[i].Name, notebook.Undivided(c.Text), 0, ""
		c.StartLine, c.EndLine = nb.LineOf(nb.Locate(c.StartLine)), nb.LineOf(nb.Locate(c.EndLine))
	}
}

// scripts is the history of a notebook's script.
type scripts struct {
	engine.History
	path string
}

func (h scripts) of(text string) string {
	if nb := notebook.Parse(h.path, text); nb != nil {
		return nb.Script()
	}
	return ""
}

func (h scripts) Versions() iter.Seq[engine.Version] {
	return func(yield func(engine.Version) bool) {
		for v := range h.History.Versions() {
			if v.Text = h.of(v.Text); v.Text != "" && !yield(v) {
				return
			}
		}
	}
}

func (h scripts) Writes() iter.Seq[engine.Write] {
	return func(yield func(engine.Write) bool) {
		for w := range h.History.Writes() {
			if w.Before, w.After = h.of(w.Before), h.of(w.After); w.Before != w.After && !yield(w) {
				return
			}
		}
	}
}
