package workspace

import (
	"context"
	"strings"

	"github.com/darn/darn/anchors"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/journal"
)

// An AnchorRequest names an anchor by its id, or by a label that only it has.
type AnchorRequest struct {
	ID string `json:"id"`
}

// An Anchor says where a recorded block is now.
type Anchor struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	Path  string `json:"path"`
	// From is the path that the file had when it was anchored, if it has been moved since.
	From string `json:"from,omitempty"`
	anchors.Place
}

// An AnchorResult is an anchor with its block.
type AnchorResult struct {
	Status Status `json:"status"`
	Anchor
	// Symbol encloses the block.
	Symbol string `json:"symbol,omitempty"`
	// Text is the block as it stands now, spelled with "\n". Clipped says that it is only its start.
	Text    string      `json:"text"`
	Clipped bool        `json:"clipped,omitempty"`
	SHA256  edit.Digest `json:"sha256"`
}

// maxAnchorText is enough for a long function, and well under a page of a read.
const maxAnchorText = 8000

// ResolveAnchor finds an anchor's block as it is now. It refuses a block that
// was deleted with [edit.NoMatch], and one that it cannot tell from a copy with [edit.Ambiguous].
func (w *Workspace) ResolveAnchor(ctx context.Context, req AnchorRequest) (_ *AnchorResult, err error) {
	d, err := w.view(ctx, "")
	defer d.tell(&err)
	if err != nil {
		return nil, err
	}
	r, err := w.history.At(ctx).Recall(req.ID)
	if err != nil {
		return nil, err
	}
	f, place, err := r.Resolve(d.Draft)
	if err != nil {
		for _, refusal := range edit.Refusals(err) {
			draft.NameCandidates(f, refusal)
		}
		return nil, err
	}
	return w.anchorResult(r.Anchor, f, place), nil
}

// A ListAnchorsRequest asks for every anchor, or for those that are now in one file.
type ListAnchorsRequest struct {
	Path string `json:"path,omitempty"`
}

// A ListAnchorsResult has the anchors in the order in which they were added.
type ListAnchorsResult struct {
	Status  Status         `json:"status"`
	Anchors []ListedAnchor `json:"anchors"`
}

// A ListedAnchor is an anchor that may not resolve. Then its state is
// [AnchorLost], its lines are zero, and Code and Message say why.
type ListedAnchor struct {
	Anchor
	Code    edit.Code `json:"code,omitempty"`
	Message string    `json:"message,omitempty"`
}

// AnchorLost is the state of a listed anchor that does not resolve.
const AnchorLost anchors.State = "lost"

// ListAnchors resolves each anchor.
func (w *Workspace) ListAnchors(ctx context.Context, req ListAnchorsRequest) (_ *ListAnchorsResult, err error) {
	d, err := w.view(ctx, "")
	defer d.tell(&err)
	if err != nil {
		return nil, err
	}
	if req.Path != "" {
		f, err := d.Read(req.Path, "")
		if err != nil {
			return nil, err
		}
		req.Path = f.Path
	}
	var all []journal.Anchor
	if err := w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		all, err = tx.Anchors(w.history.LedgerRoot(), "")
		return err
	}); err != nil {
		return nil, err
	}
	res := &ListAnchorsResult{StatusOK, []ListedAnchor{}}
	for _, a := range all {
		r, err := w.history.At(ctx).Recall(a.ID)
		if err != nil {
			return nil, err
		}
		if req.Path != "" && req.Path != r.Now {
			continue
		}
		_, place, err := r.Resolve(d.Draft)
		listed := ListedAnchor{Anchor: anchorAt(a, r.Now, place)}
		if err != nil {
			failure := Failure(err)
			listed.State, listed.Code, listed.Message = AnchorLost, failure.Code, failure.Message
		}
		res.Anchors = append(res.Anchors, listed)
	}
	return res, nil
}

func anchorAt(a journal.Anchor, path string, place anchors.Place) Anchor {
	now := Anchor{ID: a.ID, Label: a.Label, Path: path, Place: place}
	if path != a.Path {
		now.From = a.Path
	}
	return now
}

func (w *Workspace) anchorResult(a journal.Anchor, f *draft.File, place anchors.Place) *AnchorResult {
	named := edit.Refusal{Candidates: []edit.Candidate{{StartLine: place.StartLine, EndLine: place.EndLine}}}
	draft.NameCandidates(f, &named)
	res := &AnchorResult{Status: StatusOK, Anchor: anchorAt(a, f.Path, place), Symbol: named.Candidates[0].Symbol, SHA256: f.SHA256()}
	res.Text, res.Clipped = excerpt(f, place.Span, maxAnchorText)
	return res
}

// excerpt returns at most limit bytes of some lines of f, spelled with "\n".
func excerpt(f *draft.File, lines anchors.Span, limit int) (text string, clipped bool) {
	start, end := textfile.LineSpan(f.Text, lines.StartLine, lines.EndLine)
	text = cutAtRune(f.Text[start:end], limit)
	return strings.TrimSuffix(textfile.ToLF(text), "\n"), len(text) < end-start
}
