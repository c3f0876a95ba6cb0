package harness

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
	"github.com/darn/darn/workspace"
)

// record keeps what a call that has succeeded read or wrote, so that a later edit can be merged on the text that it quotes.
func (c call) record(ctx context.Context) {
	switch {
	case c.is(c.read):
		c.witness(ctx, history.Event{Path: c.file()})
	case c.is(c.write):
		c.witness(ctx, history.Event{Path: c.file(), Text: []byte(c.text(c.content))})
	case c.is(c.edit):
		c.witness(ctx, written(c.file(), c.undoEdits, func(before string) (string, bool) { return literally(before, c.edits()) }))
	case c.is(c.patch):
		c.witness(ctx, c.patched()...)
	}
}

func (c call) witness(ctx context.Context, events ...history.Event) {
	within(c, func(w *workspace.Workspace) struct{} {
		for _, e := range events {
			w.Witness(ctx, e)
		}
		if c.is(c.edit) || c.is(c.patch) {
			w.Tally(ctx, history.Verdict{})
		}
		return struct{}{}
	})
}

// A rewrite makes a change in a text that is spelled with "\n", or reports that it does not fit.
type rewrite func(text string) (string, bool)

// keepingEndings lets r take a text whose lines end with CRLF.
func (r rewrite) keepingEndings(text string) (string, bool) {
	lf, ending := textfile.ToLF(text), textfile.Ending(text)
	if strings.ReplaceAll(lf, "\n", ending) != text {
		return r(text)
	}
	changed, ok := r(lf)
	return strings.ReplaceAll(changed, "\n", ending), ok
}

// written returns the event of a write. Few harnesses show the text before it, so undo works that out.
// If it cannot, as after a removal or a formatter, redo starts from the last text that darn knows.
func written(path string, undo, redo rewrite) history.Event {
	if data, err := readRegular(path); err == nil {
		if before, ok := undo.keepingEndings(string(data)); ok {
			return history.Event{Path: path, Text: data, Before: []byte(before)}
		}
	}
	return history.Event{Path: path, Redo: redo.keepingEndings}
}

func (c call) undoEdits(after string) (string, bool) {
	var reversed []edit.Edit
	for _, e := range c.edits() {
		if e.New == "" {
			return "", false
		}
		reversed = append(reversed, edit.Edit{Old: e.New, New: e.Old})
	}
	before, ok := literally(after, reversed)
	return before, ok && len(reversed) > 0
}

func (c call) patched() (events []history.Event) {
	patch, err := patchfmt.Parse(c.text(c.patchText), "")
	if err != nil {
		return nil
	}
	for _, f := range patch.Files {
		switch f.Action {
		case patchfmt.Update:
			events = append(events, written(c.abs(f.Path), undoHunks(f.Hunks), makeHunks(f.Hunks)))
		case patchfmt.Add:
			events = append(events, history.Event{Path: c.abs(f.Path)})
		case patchfmt.Move:
			events = append(events, history.Event{Path: c.abs(f.To)})
		}
	}
	return events
}

func makeHunks(all []patchfmt.Hunk) rewrite {
	return func(before string) (string, bool) {
		after, failed := strict.AsCodex(before, all)
		return after, failed < 0
	}
}

func undoHunks(applied []patchfmt.Hunk) rewrite {
	opposite := map[patchfmt.Op]patchfmt.Op{patchfmt.Context: patchfmt.Context, patchfmt.Added: patchfmt.Removed, patchfmt.Removed: patchfmt.Added}
	return func(after string) (string, bool) {
		reversed := slices.Clone(applied)
		for i, h := range applied {
			if strings.TrimSpace(h.New()) == "" || !unique("\n"+after, "\n"+h.New()) {
				return "", false
			}
			reversed[i].Lines = slices.Clone(h.Lines)
			for n, line := range h.Lines {
				reversed[i].Lines[n].Op = opposite[line.Op]
			}
		}
		return makeHunks(reversed)(after)
	}
}
