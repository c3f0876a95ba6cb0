package history

import (
	"strings"

	"github.com/darn/darn/anchors"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/journal"
)

// maxListedIDs is enough to choose from.
const maxListedIDs = 20

// Anchor returns the place of an anchor in f, which must be its file.
func (p *Past) Anchor(f *draft.File, name string) (anchors.Place, error) {
	r, err := p.Recall(name)
	if err != nil {
		return anchors.Place{}, err
	}
	if r.Now != f.Path && r.Now != f.From {
		refusal := edit.Refuse(edit.NotFound, "anchor %s is not in this file but in %s", r.ID, r.Now)
		refusal.Next = "Send the edit to that file."
		return anchors.Place{}, refusal
	}
	return r.follow(f)
}

// A Recalled anchor has the content that it recorded, and in Now the path that its file has.
type Recalled struct {
	journal.Anchor
	data []byte
	Now  string
}

// Recall returns the anchor with that id or, failing that, the only one with that label.
func (p *Past) Recall(name string) (r Recalled, err error) {
	err = p.journal.View(p.ctx, func(tx *journal.Tx) (err error) {
		if r.Anchor, err = p.AnchorNamed(tx, name); err == nil {
			r.data, r.Now, err = tx.AnchorFile(r.Anchor)
		}
		return err
	})
	return r, err
}

// AnchorNamed is [Past.Recall] without the content.
func (b *Book) AnchorNamed(tx *journal.Tx, name string) (journal.Anchor, error) {
	if name == "" {
		return journal.Anchor{}, edit.Refuse(edit.Malformed, "the anchor's id is empty")
	}
	found, err := tx.Anchors(b.LedgerRoot(), name)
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
		r.Next = "Give the id of one: " + strings.Join(ids[:min(len(ids), maxListedIDs)], ", ")
	}
	return journal.Anchor{}, r
}

// Resolve reads the anchor's file through d, so that the path rules apply to it.
func (r Recalled) Resolve(d *draft.Draft) (*draft.File, anchors.Place, error) {
	f, err := d.Read(r.Now, r.Encoding)
	if err != nil {
		return nil, anchors.Place{}, err
	}
	place, err := r.follow(f)
	return f, place, err
}

func (r Recalled) follow(f *draft.File) (anchors.Place, error) {
	recorded, ok := decodeAs(f, r.data)
	if !ok {
		return anchors.Place{}, refuse.File(edit.BadEncoding, f.Path, "the file was not %s text when it was anchored", f.Encoding)
	}
	place, err := anchors.Follow(f.Path, recorded, anchors.Span{StartLine: r.StartLine, EndLine: r.EndLine}, f.Text)
	if place.State == anchors.Unchanged && f.Path != r.Path {
		place.State = anchors.Moved
	}
	return place, refuse.At(f.Path, err)
}
