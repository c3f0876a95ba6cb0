package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
	"github.com/darn/darn/txn"
	"github.com/darn/darn/workspace"
)

// beforeEdit corrects a string edit that has drifted, and stops one that the editor would get wrong.
// One that the editor will refuse is left to it, so that its own rules speak first and an earlier
// call of the same turn can still make it fit. [call.explainMiss] then has the candidates.
func (c call) beforeEdit(ctx context.Context) verdict {
	edits := c.edits()
	file, err := readText(c.file(), "")
	if len(edits) == 0 || err != nil {
		return verdict{}
	}
	damage := ""
	if c.damage != nil {
		damage = c.damage(file)
	}
	if damage == "" && file.Encoding != textfile.UTF8 {
		return verdict{}
	}
	return within(c, func(w *workspace.Workspace) verdict {
		m, err := c.mend(ctx, w, file, edits)
		text := textfile.ToLF(file.Text)
		switch refusals := editRefusals(err, c.narrow()); {
		case (len(refusals) > 0 || err == nil && m.want == text) && !c.wouldWrite(text, edits):
			return verdict{}
		case len(refusals) > 0:
			tally(ctx, w).stopped(refusals...)
			return stop(c.refusalNote(refusals, noteBytes))
		case err == nil && m.want == text:
			tally(ctx, w).repeated(m.path)
			return stop(alreadyApplied(m.path, m.placed))
		case damage != "" && (err == nil || refuse.Has(err, edit.BadEncoding)):
			tally(ctx, w).stopped(&edit.Refusal{Path: m.path})
			return stop(fmt.Sprintf("darn: %s would %s in %s, so nothing was written. Call %s with the same file and strings.", c.edit, damage, c.text(c.path), c.ownTool))
		case err != nil:
			return verdict{}
		}
		v := c.correction(file, edits, m)
		if v.stop {
			tally(ctx, w).stopped(&edit.Refusal{Path: m.path})
		} else if v.input != nil {
			tally(ctx, w).corrected(m.placed, m.path)
		}
		return v
	})
}

// losesIndent reports whether the engine doubts the depth of the lines that an exact edit adds.
func losesIndent(path, text string, e edit.Edit) bool {
	e.MaxRung = edit.Exact
	res, _ := ladder.Resolve(ladder.NewText(path, text), e, ladder.Scope{}) // a refusal has no warning
	return len(res.Warnings) > 0 && !startsNewBlock(e)
}

// startsNewBlock reports whether the edit appends a paragraph of its own, which may well stand left of the old text.
func startsNewBlock(e edit.Edit) bool {
	added, appends := strings.CutPrefix(e.New, e.Old)
	return appends && strings.Contains(added, "\n\n")
}

// literally returns what an exact editor makes of text, or false if it refuses.
func literally(text string, edits []edit.Edit) (string, bool) {
	var splices []edit.Splice
	for _, e := range edits {
		oldText, newText := textfile.ToLF(e.Old), textfile.ToLF(e.New)
		at := strings.Index(text, oldText)
		if at >= 0 && e.ReplaceAll {
			return strings.ReplaceAll(text, oldText, newText), true // no editor has this beside a list
		}
		if strings.Count(text, oldText) != 1 {
			return "", false
		}
		splices = append(splices, edit.Splice{Start: at, End: at + len(oldText), Text: newText})
	}
	result, err := spliced(text, splices)
	return result, err == nil
}

func spliced(text string, splices []edit.Splice) (string, error) {
	slices.SortStableFunc(splices, func(a, b edit.Splice) int { return cmp.Compare(a.Start, b.Start) })
	return edit.Apply(text, splices)
}

// wouldWrite reports whether the editor, left alone, might change the file.
func (c call) wouldWrite(text string, edits []edit.Edit) bool {
	return !slices.ContainsFunc(edits, func(e edit.Edit) bool {
		_, exact := literally(text, []edit.Edit{e})
		return !exact && (c.guesses == nil || !c.guesses(text, e.Old))
	})
}

// A mending is what darn would make of a call's edits.
type mending struct {
	path string
	// want is the file's new text, spelled with "\n".
	want     string
	placed   []txn.Placed
	warnings []string
}

// mend heals each edit against the file as it is: none builds on another.
func (c call) mend(ctx context.Context, w *workspace.Workspace, file *textfile.File, edits []edit.Edit) (m mending, err error) {
	text := textfile.ToLF(file.Text)
	var splices []edit.Splice
	for i, e := range edits {
		healed, err := w.Heal(ctx, workspace.HealRequest{FileEdit: workspace.FileEdit{Path: c.file(), Edit: e}, ThisFileOnly: true})
		if err != nil {
			for _, r := range edit.Refusals(err) {
				if len(edits) > 1 {
					r.Message = fmt.Sprintf("%s[%d]: %s", c.list, i, r.Message)
				}
			}
			return m, err
		}
		if now, err := readText(c.file(), healed.SHA256); err != nil || now.Text != file.Text {
			return m, edit.Refuse(edit.Stale, "the file has changed again")
		}
		m.path, m.placed, m.warnings = healed.Path, append(m.placed, healed.Edits...), append(m.warnings, healed.Warnings...)
		if healed.Pair != nil {
			splices = append(splices, difference(text, strings.Replace(text, healed.Old, healed.New, 1)))
		}
	}
	m.want, err = spliced(text, splices)
	return m, err
}

// correction gives the editor a pair with which it writes what darn would.
func (c call) correction(file *textfile.File, edits []edit.Edit, m mending) verdict {
	text := textfile.ToLF(file.Text)
	sent, exact := literally(text, edits)
	switch {
	case exact && sent == m.want && len(m.warnings) > 0 && slices.ContainsFunc(edits, func(e edit.Edit) bool { return losesIndent(c.file(), text, e) }):
		// The match is exact, so only the model knows how deep its lines were meant to be.
		return stop(fmt.Sprintf("darn: %s. Nothing was written. Send the edit again with both strings starting at the beginning of a line, its whole indent included.",
			strings.Join(m.warnings, "; ")))
	case exact && (sent == m.want || breaksMore(c.file(), text, sent, m.want)):
		return verdict{}
	}
	pair, fits := c.pairFor(text, m.want, m.placed)
	if !fits {
		return verdict{}
	}
	note := fmt.Sprintf("darn: %s did not fit %s as sent, so darn corrected the edit to make the same change at %s.", c.old, m.path, placed(m.placed))
	for _, warning := range m.warnings {
		note += "\nwarning: " + warning
	}
	return verdict{input: c.spell(c.input, pair), note: render.Clip(note, noteBytes)}
}

// breaksMore reports whether a correction would break a parse that the call as sent keeps.
func breaksMore(path, before, sent, corrected string) bool {
	return syntax.Breaks(path, before, corrected) != nil && syntax.Breaks(path, before, sent) == nil
}

// pairFor returns a pair by which the editor turns text into want, or the nearest and false.
// It quotes the lines of a single match where it can, since some harnesses show the model the pair as its own.
func (c call) pairFor(text, want string, matches []txn.Placed) (edit.Pair, bool) {
	pair := wholeLines(text, ladder.ShortestPair(text, want))
	if len(matches) == 1 {
		start, end := textfile.LineSpan(text, matches[0].StartLine, matches[0].EndLine)
		end = start + len(strings.TrimSuffix(text[start:end], "\n"))
		rest, starts := strings.CutPrefix(want, text[:start])
		if changed, ends := strings.CutSuffix(rest, text[end:]); starts && ends && changed != "" && unique(text, text[start:end]) {
			pair = edit.Pair{Old: text[start:end], New: changed}
		}
	}
	if c.replace == nil {
		return pair, true
	}
	return c.replace(c.file()).fit(text, pair)
}

func (c call) narrow() string {
	next := "Add a neighboring line to both strings so that " + c.old + " fits one place"
	if c.all != "" {
		next += ", or set " + c.all
	}
	return next + "."
}

// explainMiss says why the editor found no place for an edit that [call.beforeEdit] left to it.
func (c call) explainMiss(ctx context.Context) string {
	return within(c, func(w *workspace.Workspace) string { return c.missNote(ctx, w, noteBytes) })
}

// missNote returns, in about room bytes, the candidates, or "already applied", or the strings to send.
func (c call) missNote(ctx context.Context, w *workspace.Workspace, room int) string {
	edits := c.edits()
	file, err := readText(c.file(), "")
	if len(edits) == 0 || err != nil {
		return ""
	}
	m, err := c.mend(ctx, w, file, edits)
	text := textfile.ToLF(file.Text)
	switch refusals := editRefusals(err, c.narrow()); {
	case len(refusals) > 0:
		tally(ctx, w).missed(refusals)
		return c.refusalNote(refusals, room)
	case err != nil:
		return ""
	case m.want == text:
		tally(ctx, w).repeated(m.path)
		return alreadyApplied(m.path, m.placed)
	}
	tally(ctx, w).corrected(m.placed, m.path)
	head := fmt.Sprintf("darn: the failed %s of %s belongs at %s. Nothing was written.\n", c.edit, m.path, placed(m.placed))
	for _, warning := range m.warnings {
		head += "warning: " + warning + "\n"
	}
	otherwise := "make the change with another tool"
	if c.ownTool != "" {
		otherwise = "call " + c.ownTool + " with the same arguments"
	}
	pair, fits := c.pairFor(text, m.want, nil)
	note := head + "Send " + c.edit + " again with exactly these strings; no Read is needed:\n" + render.Pair(pair)
	switch {
	case file.Encoding == textfile.Legacy:
		return head + "The file is not UTF-8, and " + c.edit + " would damage it: " + otherwise + ".\n"
	case c.placesOnly:
		return head + "Read those lines, and send the edit again.\n"
	case !fits:
		note += c.edit + " will drop trailing spaces that these lines have. To keep them, " + otherwise + ".\n"
	}
	if len(note) > room {
		return head + "The corrected strings are too long to show. Read those lines and retry, or " + otherwise + ".\n"
	}
	return note
}
