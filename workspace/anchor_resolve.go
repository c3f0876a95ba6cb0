package workspace

import (
	"context"
	"strings"

	"github.com/darn/darn/anchors"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/txn"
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
func (w *Workspace) ResolveAnchor(ctx context.Context, req AnchorRequest) (*AnchorResult, error) {
	d, err := w.view(ctx, "")
	if err != nil {
		return nil, err
	}
	r, err := w.recall(ctx, req.ID)
	if err != nil {
		return nil, err
	}
	f, place, err := r.resolve(d)
	if err != nil {
		for _, refusal := range edit.Refusals(err) {
			w.nameCandidates(f, refusal)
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
func (w *Workspace) ListAnchors(ctx context.Context, req ListAnchorsRequest) (*ListAnchorsResult, error) {
	d, err := w.view(ctx, "")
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
		all, err = tx.Anchors(w.anchorRoot(), "")
		return err
	}); err != nil {
		return nil, err
	}
	res := &ListAnchorsResult{StatusOK, []ListedAnchor{}}
	for _, a := range all {
		r := recalled{Anchor: a}
		if err := w.journal.View(ctx, r.load); err != nil {
			return nil, err
		}
		if req.Path != "" && req.Path != r.path {
			continue
		}
		_, place, err := r.resolve(d)
		listed := ListedAnchor{Anchor: anchorAt(a, r.path, place)}
		if err != nil {
			failure := Failure(err)
			listed.State, listed.Code, listed.Message = AnchorLost, failure.Code, failure.Message
		}
		res.Anchors = append(res.Anchors, listed)
	}
	return res, nil
}

// anchorIn returns the place of an anchor in f, which must be its file.
func (w *Workspace) anchorIn(ctx context.Context, f *txn.File, name string) (anchors.Place, error) {
	r, err := w.recall(ctx, name)
	if err != nil {
		return anchors.Place{}, err
	}
	if r.path != f.Path && r.path != f.From {
		refusal := edit.Refuse(edit.NotFound, "anchor %s is not in this file but in %s", r.ID, r.path)
		refusal.Next = "Send the edit to that file."
		return anchors.Place{}, refusal
	}
	return r.follow(f)
}

// A recalled anchor has the content that it recorded, and the path that its file has now.
type recalled struct {
	journal.Anchor
	data []byte
	path string
}

func (r *recalled) load(tx *journal.Tx) (err error) {
	r.data, r.path, err = tx.AnchorFile(r.Anchor)
	return err
}

func (w *Workspace) recall(ctx context.Context, name string) (r recalled, err error) {
	err = w.journal.View(ctx, func(tx *journal.Tx) (err error) {
		if r.Anchor, err = w.anchorNamed(tx, name); err != nil {
			return err
		}
		return r.load(tx)
	})
	return r, err
}

// anchorNamed returns the anchor with that id or, failing that, the only one with that label.
func (w *Workspace) anchorNamed(tx *journal.Tx, name string) (journal.Anchor, error) {
	if name == "" {
		return journal.Anchor{}, edit.Refuse(edit.Malformed, "the anchor's id is empty")
	}
	found, err := tx.Anchors(w.anchorRoot(), name)
	if err != nil {
		return journal.Anchor{}, err
	}
	var ids []string
	for _, a := range found {
		if ids = append(ids, a.ID); a.ID == name || len(found) == 1 {
			return a, nil
		}
	}
	r := edit.Refuse(edit.NotFound, "there is no anchor %.60q", name)
	r.Next = "`darn anchor list`, or resolve_anchor without an id, lists the anchors."
	if len(found) > 0 {
		r = edit.Refuse(edit.Ambiguous, "%d anchors have the label %.60q", len(found), name)
		r.Next = "Give the id of one: " + strings.Join(ids[:min(len(ids), maxQuoted)], ", ")
	}
	return journal.Anchor{}, r
}

// resolve reads the anchor's file through d, so that the path rules apply to it.
func (r recalled) resolve(d *txn.Draft) (*txn.File, anchors.Place, error) {
	f, err := d.Read(r.path, r.Encoding)
	if err != nil {
		return nil, anchors.Place{}, err
	}
	place, err := r.follow(f)
	return f, place, err
}

func (r recalled) follow(f *txn.File) (anchors.Place, error) {
	// A legacy file must be read the same way both times, whichever way it is read now.
	encoding := ""
	if f.Encoding != textfile.Legacy && !strings.HasPrefix(f.Encoding, "utf-") {
		encoding = f.Encoding
	}
	recorded, err := textfile.Decode(r.data, encoding)
	if err != nil {
		return anchors.Place{}, about(f, err)
	}
	place, err := anchors.Follow(f.Path, recorded.Text, anchors.Span{StartLine: r.StartLine, EndLine: r.EndLine}, f.Text)
	if place.State == anchors.Unchanged && f.Path != r.Path {
		place.State = anchors.Moved
	}
	return place, about(f, err)
}

func anchorAt(a journal.Anchor, path string, place anchors.Place) Anchor {
	now := Anchor{ID: a.ID, Label: a.Label, Path: path, Place: place}
	if path != a.Path {
		now.From = a.Path
	}
	return now
}

func (w *Workspace) anchorResult(a journal.Anchor, f *txn.File, place anchors.Place) *AnchorResult {
	named := edit.Refusal{Candidates: []edit.Candidate{{StartLine: place.StartLine, EndLine: place.EndLine}}}
	w.nameCandidates(f, &named)
	res := &AnchorResult{Status: StatusOK, Anchor: anchorAt(a, f.Path, place), Symbol: named.Candidates[0].Symbol, SHA256: f.SHA256()}
	res.Text, res.Clipped = excerpt(f, place.Span, maxAnchorText)
	return res
}

// excerpt returns at most limit bytes of some lines of f, spelled with "\n".
func excerpt(f *txn.File, lines anchors.Span, limit int) (text string, clipped bool) {
	start, end := textfile.LineSpan(f.Text, lines.StartLine, lines.EndLine)
	text = cutAtRune(f.Text[start:end], limit)
	return strings.TrimSuffix(textfile.ToLF(text), "\n"), len(text) < end-start
}
