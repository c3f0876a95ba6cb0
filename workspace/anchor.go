package workspace

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"unicode"

	"github.com/darn/darn/anchors"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/ladder"
)

// An AddAnchorRequest names a block: by its lines, by a symbol, or by quoting
// it. With a quotation, lines or a symbol limit the search for it.
type AddAnchorRequest struct {
	Path string `json:"path"`
	// StartLine and EndLine are both included. A zero EndLine means StartLine.
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	Symbol    string `json:"symbol,omitempty"`
	// Old is found as an edit's old text is, and Occurrence picks one of several places.
	Old        string `json:"old_string,omitempty"`
	Occurrence int    `json:"occurrence,omitempty"`
	// Label may be used in place of the id.
	Label    string `json:"label,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

const (
	// anchorIDLength gives a billion ids. They are random, so that an id from
	// a state that was since deleted does not come to mean another place.
	anchorIDLength = 6
	maxLabelBytes  = 200
)

// AddAnchor records a block, so that it can be found again after the file has
// changed or moved. The anchor lasts until it is removed.
func (w *Workspace) AddAnchor(ctx context.Context, req AddAnchorRequest) (_ *AnchorResult, err error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	d, err := w.view(ctx, "")
	defer d.tell(&err)
	if err != nil {
		return nil, err
	}
	f, err := d.Read(req.Path, req.Encoding)
	if err != nil {
		return nil, err
	}
	block, err := w.blockOf(f, req)
	if err != nil {
		return nil, refuse.At(f.Path, err)
	}
	a := journal.Anchor{
		Label: req.Label, Root: w.history.LedgerRoot(), Path: f.Path, Encoding: req.Encoding,
		Image: f.SHA256(), StartLine: block.StartLine, EndLine: block.EndLine,
	}
	err = w.journal.Update(ctx, func(tx *journal.Tx) (err error) {
		for added := false; !added && err == nil; {
			a.ID = strings.ToLower(rand.Text()[:anchorIDLength])
			added, err = tx.PutAnchor(&a, f.Data)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return w.anchorResult(a, f, anchors.Place{Span: block, State: anchors.Unchanged}), nil
}

func (req AddAnchorRequest) check() error {
	switch lines := req.StartLine != 0 || req.EndLine != 0; {
	case lines && req.Symbol != "":
		return edit.Refuse(edit.Malformed, "give lines or a symbol, not both")
	case !lines && req.Symbol == "" && req.Old == "":
		return edit.Refuse(edit.Malformed, "say what to anchor: lines, a symbol, or a quoted block")
	case req.Occurrence < 0 || req.Occurrence > 0 && req.Old == "":
		return edit.Refuse(edit.Malformed, "occurrence counts the places of a quoted block, from 1")
	case len(req.Label) > maxLabelBytes || strings.ContainsFunc(req.Label, unicode.IsControl):
		return edit.Refuse(edit.Malformed, "a label is one line of at most %d bytes", maxLabelBytes)
	}
	return nil
}

// blockOf returns the lines of f that req names.
func (w *Workspace) blockOf(f *draft.File, req AddAnchorRequest) (anchors.Span, error) {
	block := anchors.Span{StartLine: req.StartLine, EndLine: req.EndLine}
	if req.EndLine == 0 {
		block.EndLine = req.StartLine
	}
	if req.Symbol != "" {
		found, err := syntax.Select(f.Path, f.Text, []string{req.Symbol})
		if err != nil {
			return block, err
		}
		block = anchors.Span{StartLine: found[0].StartLine, EndLine: found[0].EndLine}
	}
	if block != (anchors.Span{}) {
		if err := anchors.Check(f.Text, block); err != nil || req.Old == "" {
			return block, err
		}
	}
	m, err := quotedBlock(f, req, ladder.Scope{FirstLine: block.StartLine, LastLine: block.EndLine})
	if err != nil {
		for _, r := range edit.Refusals(err) {
			draft.NameCandidates(f, r)
		}
		return block, err
	}
	block = anchors.Span{StartLine: m.StartLine, EndLine: m.EndLine}
	return block, anchors.Check(f.Text, block)
}

// maxAnchorCandidates is as many as the refusal of an edit shows.
const maxAnchorCandidates = 5

func quotedBlock(f *draft.File, req AddAnchorRequest, scope ladder.Scope) (ladder.Match, error) {
	e := edit.Edit{Old: req.Old}
	matches, err := ladder.FindBlock(f.Ladder(), e, scope)
	switch {
	case err != nil:
		return ladder.Match{}, err
	case len(matches) == 0:
		return ladder.Match{}, fitsNowhere(f, e, scope)
	case req.Occurrence > len(matches):
		return ladder.Match{}, edit.Refuse(edit.NoMatch, "there is no occurrence %d: old_string fits only %d", req.Occurrence, len(matches))
	case req.Occurrence > 0 || len(matches) == 1:
		return matches[max(req.Occurrence, 1)-1], nil
	}
	r := edit.Refuse(edit.Ambiguous, "old_string fits %d places", len(matches))
	r.Next = fmt.Sprintf("Quote more, or give its occurrence (1 to %d), its lines or its symbol.", len(matches))
	for i, m := range matches[:min(len(matches), maxAnchorCandidates)] {
		c := edit.Candidate{StartLine: m.StartLine, EndLine: m.EndLine, Occurrence: i + 1}
		c.Text, c.Clipped = excerpt(f, anchors.Span{StartLine: m.StartLine, EndLine: m.EndLine}, maxQuoteBytes)
		r.Candidates = append(r.Candidates, c)
	}
	return ladder.Match{}, r
}

// A RemoveAnchorResult names the anchor that is gone.
type RemoveAnchorResult struct {
	Status Status `json:"status"`
	ID     string `json:"id"`
}

// RemoveAnchor forgets an anchor, and lets the content that it recorded be collected.
func (w *Workspace) RemoveAnchor(ctx context.Context, req AnchorRequest) (*RemoveAnchorResult, error) {
	var a journal.Anchor
	// Looking first means that a wrong id creates no state.
	err := w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		a, err = w.history.AnchorNamed(tx, req.ID)
		return err
	})
	if err == nil {
		err = w.journal.Update(ctx, func(tx *journal.Tx) error { return tx.DeleteAnchor(a.ID) })
	}
	if err != nil {
		return nil, err
	}
	return &RemoveAnchorResult{StatusOK, a.ID}, nil
}
