package workspace

import (
	"context"
	"errors"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
)

// A FindRequest asks where a text fits in a file. Its fields mean what those of [edit.Edit] do.
type FindRequest struct {
	Path     string    `json:"path"`
	Old      string    `json:"old_string"`
	Before   string    `json:"before,omitempty"`
	After    string    `json:"after,omitempty"`
	Within   string    `json:"within,omitempty"`
	Anchor   string    `json:"anchor,omitempty"`
	MaxRung  edit.Rung `json:"max_rung,omitempty"`
	Encoding string    `json:"encoding,omitempty"`
	// Plan looks at the file as that stored plan would leave it.
	Plan string `json:"plan,omitempty"`
}

// A FindResult lists the places in the order of the file, so the nth is occurrence n.
type FindResult struct {
	Status   Status      `json:"status"`
	Path     string      `json:"path"`
	SHA256   edit.Digest `json:"sha256"`
	Matches  []Found     `json:"matches"`
	Warnings []string    `json:"warnings"`
}

// A Found is a place where the text fits. The first twenty have their Symbol and Text.
type Found struct {
	ladder.Match
	Symbol string `json:"symbol,omitempty"`
	// Text is the lines as they stand in the file, spelled with "\n". Clipped says that it is only their start.
	Text    string `json:"text,omitempty"`
	Clipped bool   `json:"clipped,omitempty"`
}

// The matches that are quoted, and the bytes of each: together less than a page of a read.
const maxQuoted, maxQuoteBytes = 20, 800

// Find returns every place where the text fits, on the first rung that has any.
// If there is none it refuses with [edit.NoMatch], and the closest candidates.
func (w *Workspace) Find(ctx context.Context, req FindRequest) (_ *FindResult, err error) {
	if req.Old == "" {
		return nil, edit.Refuse(edit.Malformed, "old_string is empty: there is nothing to find")
	}
	d, f, err := w.viewFile(ctx, req.Plan, req.Path, req.Encoding)
	defer d.tell(&err)
	if err != nil {
		return nil, err
	}
	e := edit.Edit{Old: req.Old, Before: req.Before, After: req.After, Within: req.Within, Anchor: req.Anchor, MaxRung: req.MaxRung}
	scope, err := d.Scope(f, e)
	if err != nil {
		return nil, err
	}
	matches, err := ladder.FindBlock(f.Ladder(), e, scope)
	if err == nil && len(matches) == 0 {
		err = fitsNowhere(f, e, scope)
	}
	if err != nil {
		d.Explain(f, e, err)
		w.explain(ctx, d.Draft, false)
		return nil, err
	}
	found := w.quote(f, matches)
	noteFound(ctx, f, found)
	return &FindResult{Status: StatusOK, Path: f.Path, SHA256: f.SHA256(), Matches: found, Warnings: append([]string{}, d.Warnings()...)}, nil
}

// fitsNowhere borrows the candidates that an edit of the same text is refused with.
func fitsNowhere(f *draft.File, e edit.Edit, scope ladder.Scope) error {
	refusal := edit.Refuse(edit.NoMatch, "old_string fits nowhere in the file")
	e.New = "\x00" // in no text file, so never already applied
	_, err := ladder.Resolve(f.Ladder(), e, scope)
	if r, ok := errors.AsType[*edit.Refusal](err); ok && r.Code == edit.NoMatch {
		refusal.Candidates, refusal.Difference = r.Candidates, r.Difference
	}
	return refusal
}

func (w *Workspace) quote(f *draft.File, matches []ladder.Match) []Found {
	found := make([]Found, len(matches))
	var named edit.Refusal
	for i, m := range matches {
		if found[i].Match = m; i < maxQuoted {
			named.Candidates = append(named.Candidates, edit.Candidate{StartLine: m.StartLine, EndLine: m.EndLine})
		}
	}
	draft.NameCandidates(f, &named)
	for i, c := range named.Candidates {
		start, end := textfile.LineSpan(f.Text, c.StartLine, c.EndLine)
		text := cutAtRune(f.Text[start:end], maxQuoteBytes)
		found[i].Symbol, found[i].Clipped = c.Symbol, len(text) < end-start
		found[i].Text = strings.TrimSuffix(textfile.ToLF(text), "\n")
	}
	return found
}
