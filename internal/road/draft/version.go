package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/shown"
	"github.com/darn/darn/internal/text/notebook"
	"github.com/darn/darn/internal/text/passage"
	"github.com/darn/darn/internal/text/textfile"
)

const readAgain = "Read the file again, and use its present line numbers."

// found returns the file as it was before the first splice of this draft. Its text has been read.
func (e *entry) found() *File {
	if steps := e.now.steps; len(steps) > 0 {
		return steps[0].met
	}
	f, _ := e.text("")
	return f
}

// version returns the text that the file had with a digest, if that is known.
func (d *Draft) version(found *File, digest edit.Digest) (string, bool) {
	if digest.Names(found.SHA256()) {
		return found.Text, true
	}
	return d.past().Version(found, digest)
}

// numberedIn returns the version in which the author saw the lines: the last that showed both, or the only one.
func numberedIn(events []shown.Event, first, last int) (only edit.Digest) {
	several := false
	for _, e := range slices.Backward(events) {
		switch {
		case e.Before != "":
		case e.Shows(first, first) && e.Shows(last, last):
			return e.Version
		case only == "":
			only = e.Version
		case only != e.Version:
			several = true
		}
	}
	if several {
		return ""
	}
	return only
}

// followLines finds where the lines of e are now. They are carried from their version to
// the file as the draft found it, and from there through the draft's own splices, which are known.
func (d *Draft) followLines(s *spot, version edit.Digest, e edit.Edit) error {
	found, first, last := s.entry.found(), e.StartLine, cmp.Or(e.EndLine, e.StartLine)
	if version == "" && s.entry.now.home == nil {
		version = found.SHA256() // the request has made the file
	} else if version == "" {
		version = numberedIn(d.shown(found), first, last)
	}
	if version == "" {
		return refuse.Next(edit.Refuse(edit.Unread, "line numbers are those of a version that was read, and none is known"),
			"Read those lines first. Outside MCP, give the sha256 of that read as expected_sha256.")
	}
	base, kept := d.version(found, version)
	if !kept {
		return refuse.Next(edit.Refuse(edit.Stale, "the file has changed, and the version %.12s is not kept", version), readAgain)
	}
	first, last, err := engine.Carry(found.Ladder(), base, first, last)
	if err != nil || last > found.passages().Len() {
		if lines := textfile.CountLines(base); cmp.Or(e.EndLine, e.StartLine) > lines {
			return refuse.Next(edit.Refuse(edit.NotFound, "there is no line %d: the version that was read has %d", cmp.Or(e.EndLine, e.StartLine), lines),
				"To append, give at end and no lines.")
		}
		return err
	}
	if base != found.Text {
		if s.base = base; found.passages().InAnotherFunction(first, found.earlier(base), e.StartLine) {
			return refuse.Next(edit.Refuse(edit.Stale, "line %d has gone from its function since the file was read; another function has one like it", e.StartLine), readAgain)
		}
	}
	if err := s.followSteps(found.passages(), passage.Target{First: first, Last: last}, e.At); err != nil {
		return err
	}
	if s.shift = first - e.StartLine; s.First != first {
		s.shift = 0 // the request's own edits have moved them, as its author knows
	}
	return nil
}

func (d *Draft) shown(f *File) []shown.Event {
	if d.opts.Past == nil {
		return nil
	}
	return d.opts.Past.Shown(f)
}

// sawPresent says that the author names the file's present version, or was shown the spot in it.
func (d *Draft) sawPresent(s spot, version edit.Digest) bool {
	found, lines := s.entry.found(), s.linesInFile()
	return version != "" && version.Names(found.SHA256()) || slices.ContainsFunc(d.shown(found), func(e shown.Event) bool {
		return e.Quoted && !e.Authored && e.Version == found.SHA256() && e.Shows(lines.StartLine, lines.EndLine)
	})
}

// followSteps moves lines of the file as it was found through the splices of the draft.
// An insertion needs only the seam at which it goes.
func (s *spot) followSteps(was *passage.Text, lines passage.Target, at edit.Position) error {
	steps, quote := s.entry.now.steps, was.Quote(lines.First, lines.Last)
	start, end := was.Span(lines.First, lines.Last)
	// The ending of the last line goes when the line below it was the file's last, and had none.
	lastStart, _ := was.Span(lines.Last, lines.Last)
	inner, intact := through(steps, start, lastStart+max(1, len(was.Quote(lines.Last, lines.Last))-1))
	s.First = s.text.LineAt(inner)
	s.Last = s.First + lines.Last - lines.First
	intact = intact && s.Last <= s.text.Len() && s.text.Quote(s.First, s.Last) == quote
	if at == edit.AtBefore || at == edit.AtAfter {
		seam := start
		if at == edit.AtAfter {
			seam = end
		}
		seam, open := through(steps, seam, seam)
		n := s.text.LineAt(seam)
		switch lineStart, _ := s.text.Span(n, n-1); {
		case !open || lineStart != seam:
		case at == edit.AtAfter && intact:
			s.Last = n - 1
		case at == edit.AtAfter:
			s.First, s.Last, intact = max(n-1, 1), n-1, true
		case !intact:
			s.First, s.Last, intact = n, min(n, s.text.Len()), true
		}
	}
	if !intact {
		return refuse.Next(edit.Refuse(edit.Conflict, "an earlier edit of this request has changed these lines"),
			"All line numbers are those of the version that was read. Merge edits that overlap.")
	}
	return nil
}

// through returns where the bytes [start, end) begin after the steps, and whether none reached into them.
func through(steps []step, start, end int) (_ int, intact bool) {
	for _, s := range steps {
		growth := 0
		for _, splice := range s.splices {
			if splice.End > start && splice.Start < end {
				return 0, false
			}
			if splice.End > start {
				break
			}
			growth += len(splice.Text) - (splice.End - splice.Start)
		}
		start, end = start+growth, end+growth
	}
	return start, true
}

// quoteIn returns the spot's symbol or cell as a version of the file has it, and its lines there. It is empty if there is none.
func (s spot) quoteIn(text string) (quote string, first, last int) {
	if s.nb == nil {
		t := s.entry.found().earlier(text)
		if target, err := t.Symbol(s.name); err == nil {
			return t.Quote(target.First, target.Last), target.First, target.Last
		}
		return "", 0, 0
	}
	nb := notebook.Parse(s.f.Path, text)
	if nb == nil {
		return "", 0, 0
	}
	i := nb.Follow(s.nb, s.cell)
	if i < 0 {
		return "", 0, 0
	}
	c := nb.Cells[i]
	if t := passage.New(nb.FileOf(i), c.Source); s.wholeCell {
		quote = c.Source + "\n"
	} else if target, err := t.Symbol(s.name); err == nil {
		quote = t.Quote(target.First, target.Last)
	}
	return quote, c.StartLine, c.EndLine
}

// checkKnown refuses to replace a symbol or a cell that someone else has changed since the author saw it.
func (d *Draft) checkKnown(s spot, version edit.Digest) error {
	found, events := s.entry.found(), d.shown(s.entry.found())
	if version != "" {
		events = []shown.Event{{Version: version, Quoted: true}}
	}
	if home := s.entry.now.home; home == nil || home.was != found.content {
		return nil // the request itself has written all of it
	}
	if !slices.ContainsFunc(events, func(e shown.Event) bool { return e.Quoted && !e.Version.Names(found.SHA256()) }) {
		return nil
	}
	now, first, last := s.quoteIn(found.Text)
	known, seen := d.lastKnown(s, events, version != "")
	if !seen || now == "" || known == now {
		return nil
	}
	r := edit.Refuse(edit.Stale, "%s has changed since it was read, or that version is not kept", s.name)
	r.Next = "Read it again, so that the other change is not lost, and send the edit with the new hash if it had one."
	if len(now) <= maxCandidateBytes/2 {
		r.Candidates = []edit.Candidate{{StartLine: first, EndLine: last, Symbol: s.name, Text: strings.TrimSuffix(now, "\n")}}
		if r.Next = "It is now as shown. Send the edit again with that change kept."; version != "" {
			r.Next += fmt.Sprintf(" The hash is now %.12s.", found.SHA256())
		}
	}
	return r
}

// lastKnown returns the spot as the author last saw it, with what the author has made of it since.
func (d *Draft) lastKnown(s spot, events []shown.Event, whole bool) (known string, seen bool) {
	quoteIn := func(digest edit.Digest) (quote string, first, last int, kept bool) {
		text, kept := d.version(s.entry.found(), digest)
		if kept {
			quote, first, last = s.quoteIn(text)
		}
		return quote, first, last, kept
	}
	for i, e := range slices.Backward(events) {
		if !e.Quoted {
			continue
		}
		quote, first, last, kept := quoteIn(e.Version)
		if kept && !whole && !e.Shows(first, last) {
			continue
		}
		for _, write := range events[i+1:] {
			if before, _, _, kept := quoteIn(write.Before); kept && before == quote {
				quote, _, _, _ = quoteIn(write.Version)
			}
		}
		return quote, true
	}
	return "", false
}
