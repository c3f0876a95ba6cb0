package harness

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/road/strict"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
	"github.com/darn/darn/txn"
	"github.com/darn/darn/workspace"
)

// beforePatch corrects a V4A patch that has drifted, and stops one that Codex's applier would get wrong.
// Where the applier had no choice to make, darn's view of the places does not count, and only the guards against a placeholder and a repeat do.
func (c call) beforePatch(ctx context.Context) verdict {
	text := c.text(c.patchText)
	patch, err := patchfmt.Parse(text, "")
	if err != nil || patch.Format != patchfmt.V4A {
		return verdict{}
	}
	sent := c.rehearse(patch)
	return within(c, func(w *workspace.Workspace) verdict {
		healed, err := w.HealPatch(ctx, workspace.HealPatchRequest{PatchInput: workspace.PatchInput{Patch: text, Dir: c.abs("")}, TheseFilesOnly: true})
		refusals := editRefusals(err, "Add context lines, or an @@ line that names the function, so that the hunk fits one place.")
		refusals = slices.DeleteFunc(refusals, sent.overrules)
		switch {
		case len(refusals) > 0:
			tally(ctx, w).stopped(refusals...)
			return stop(c.refusalNote(refusals, noteBytes))
		case err != nil || healed.CodexAgrees || sent.plain && !sent.repeats(healed):
			return verdict{}
		case healed.Status == workspace.StatusAlreadyApplied:
			tally(ctx, w).repeated(pathsOf(healed.Files)...)
			return stop("darn: already applied: the files have every change of this patch. Do not send it again. " + onceMore)
		}
		if patch.Environment != "" {
			healed.Patch = strings.Replace(healed.Patch, "\n", "\n*** Environment ID: "+patch.Environment+"\n", 1)
		}
		corrected, err := patchfmt.Parse(healed.Patch, "")
		if err != nil || sent.parses() && !c.rehearse(corrected).parses() {
			return verdict{}
		}
		tally(ctx, w).correctedFiles(healed.Files)
		input := maps.Clone(c.input)
		input[c.patchText] = healed.Patch
		return verdict{input: input, note: c.patchNote(healed)}
	})
}

// keepEndings spells the hunks of each CRLF file with CRLF, for a tool that would otherwise mix the file's endings.
func (c call) keepEndings(v verdict) verdict {
	if !c.literalEndings || v.stop {
		return v
	}
	if v.input != nil {
		c.input = v.input
	}
	var patch strings.Builder
	crlf := false
	for line := range strings.Lines(c.text(c.patchText)) {
		if path, update := strings.CutPrefix(line, "*** Update File: "); update {
			data, _ := readRegular(c.abs(strings.TrimSpace(path)))
			ends := bytes.Count(data, []byte("\n"))
			crlf = ends > 0 && ends == bytes.Count(data, []byte("\r\n"))
		} else if strings.HasPrefix(line, "*** Add File: ") {
			crlf = false
		} else if crlf && strings.IndexByte(" +-", line[0]) >= 0 {
			line = textfile.TrimEnding(line) + "\r\n"
		}
		patch.WriteString(line)
	}
	if patch.String() != c.text(c.patchText) {
		v.input = maps.Clone(c.input)
		v.input[c.patchText] = patch.String()
	}
	return v
}

// overrules reports whether the applier is right although darn refuses.
func (r rehearsal) overrules(refusal *edit.Refusal) bool {
	switch {
	case refusal.Code == edit.Placeholder || citesLedger(refusal.Message):
		return false
	case r.plain:
		return true
	case refusal.Code == edit.NoMatch:
		// The hunk stands once, though not in the block of its @@ line.
		return r.exact && len(refusal.Candidates) == 1
	}
	return refusal.Code == edit.BreaksSyntax && r.parses()
}

// repeats reports whether the applier would make a change a second time.
func (r rehearsal) repeats(healed *workspace.HealPatchResult) bool {
	skips := healed.Status == workspace.StatusAlreadyApplied || slices.ContainsFunc(healed.Files, func(f workspace.FileResult) bool {
		return slices.ContainsFunc(f.Edits, func(p txn.Placed) bool { return p.AlreadyApplied })
	})
	return skips && (r.repeatable || slices.ContainsFunc(healed.Warnings, citesLedger))
}

// A rehearsal is what Codex's applier would do with a patch. Files go by their absolute paths.
type rehearsal struct {
	// after is nil if the applier would fail.
	before, after map[string]string
	// exact says that each hunk stands as it is quoted, and plain that it can mean only what the applier makes of it.
	exact, plain bool
	// repeatable says that a hunk would apply a second time, so this may be that time.
	repeatable bool
}

func (c call) rehearse(patch *patchfmt.Patch) rehearsal {
	r := rehearsal{before: map[string]string{}}
	ops := slices.Clone(patch.Files)
	for i := range ops {
		if ops[i].Path = c.abs(ops[i].Path); ops[i].To != "" {
			ops[i].To = c.abs(ops[i].To)
		}
		if data, err := readRegular(ops[i].Path); err == nil {
			r.before[ops[i].Path] = string(data)
		}
	}
	r.after, r.exact = strict.AllAsCodex(r.before, ops)
	r.plain = r.exact
	for _, op := range ops {
		if op.Action == patchfmt.Add {
			continue
		}
		before, after := "\n"+textfile.ToLF(r.before[op.Path]), "\n"+textfile.ToLF(r.after[op.Path])
		if !strings.HasSuffix(before, "\n") {
			before += "\n"
		}
		exact, oneWay := fits(before, op.Hunks)
		r.exact, r.plain = r.exact && exact, r.plain && oneWay
		r.repeatable = r.repeatable || slices.ContainsFunc(op.Hunks, func(h patchfmt.Hunk) bool { return strings.Contains(after, quoted(h)) })
	}
	return r
}

// quoted returns a hunk's old lines as they stand in a text that starts with a line break.
func quoted(h patchfmt.Hunk) string { return "\n" + textfile.ToLF(h.Old()) }

// fits reports whether the hunks stand in text exactly, each after its @@ line and the hunk before, and whether in one way only:
// taking each first match from the top gives the same places as taking each last match from the bottom.
func fits(text string, all []patchfmt.Hunk) (exact, oneWay bool) {
	from, first := 0, make([]int, len(all))
	seek := func(lines string) bool {
		at := strings.Index(text[from:], lines)
		if at >= 0 {
			from += at + len(lines) - 1
		}
		return at >= 0
	}
	for i, h := range all {
		misplaced := h.Old() == "" && !meansTheEnd(text, h)
		headerMissing := len(h.Headers) > 0 && !seek(strings.TrimSpace(h.Headers[0])+"\n")
		if misplaced || headerMissing || !seek(quoted(h)) {
			return false, false
		}
		first[i] = from + 1 - len(quoted(h))
	}
	for i, h := range slices.Backward(all) {
		if h.Old() != "" {
			if strings.LastIndex(text, quoted(h)) != first[i] {
				return true, false
			}
			text = text[:first[i]+1]
		}
	}
	return true, true
}

// meansTheEnd reports whether a hunk that only adds lines belongs where Codex puts it, at the end of the file:
// it names no place, or it starts at the margin and names a block, and so is that block's sibling and not its content.
func meansTheEnd(text string, h patchfmt.Hunk) bool {
	if len(h.Headers) == 0 {
		return true
	}
	indented := func(text string) bool {
		text = strings.TrimLeft(text, "\r\n")
		return strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t")
	}
	_, below, found := strings.Cut(text, "\n"+h.Headers[0]+"\n")
	return found && indented(below) && !indented(h.New())
}

// parses reports whether the patch applies and breaks no file's syntax.
func (r rehearsal) parses() bool {
	for path, before := range r.before {
		if after, kept := r.after[path]; kept && syntax.Breaks(path, before, after) != nil {
			return false
		}
	}
	return r.after != nil
}

// patchNote tells the model what runs in place of its patch, since it sees only an ordinary success.
func (c call) patchNote(healed *workspace.HealPatchResult) string {
	var note strings.Builder
	note.WriteString("darn: corrected the patch, which would have failed or written something else.\n")
	for _, warning := range healed.Warnings {
		fmt.Fprintf(&note, "warning: %s\n", warning)
	}
	for _, f := range healed.Files {
		if len(f.Edits) > 0 {
			fmt.Fprintf(&note, "%s: %s\n", f.Path, placed(f.Edits))
		}
	}
	if !c.placesOnly {
		note.WriteString("It now reads:\n" + healed.Patch)
	}
	return render.Clip(note.String(), noteBytes)
}
