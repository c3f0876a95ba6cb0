package draft

import (
	"iter"
	"math"

	"github.com/darn/darn/anchors"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/shown"
	"github.com/darn/darn/internal/text/textfile"
)

// A Past is what is known of files beyond their present text.
type Past interface {
	// Of returns the history of f, in which the version with the expected digest, if any, comes first.
	Of(f *File, expected edit.Digest) engine.History
	// Anchor returns the place in f of the anchor with that id or label.
	Anchor(f *File, name string) (anchors.Place, error)
	// Version returns the text that f had with a digest, which may be cut short.
	Version(f *File, digest edit.Digest) (string, bool)
	// Shown returns what the author of the request was shown of f, and wrote. LastRead
	// is for an author of whom that is not known: it is the version that anyone last read.
	Shown(f *File) []shown.Event
	LastRead(f *File) edit.Digest
}

// Bases is the [Past] of a draft without a state: by a file's Path, the text that the author of the change last saw.
type Bases map[string]string

// Of returns the base of f, if it has one.
func (b Bases) Of(f *File, _ edit.Digest) engine.History {
	if text, ok := b[f.Path]; ok {
		return engine.Known{{Text: text, Name: "the version that was read", Seen: true}}
	}
	return nil
}

// Version returns the base of f, if it has that digest.
func (b Bases) Version(f *File, digest edit.Digest) (string, bool) {
	text, ok := b[f.Path]
	return text, ok && digest.Names(edit.Sum([]byte(text)))
}

// Shown says that the author saw all of the base of f or, if it has none, of f.
func (b Bases) Shown(f *File) []shown.Event {
	version := f.SHA256()
	if text, ok := b[f.Path]; ok {
		version = edit.Sum([]byte(text))
	}
	return []shown.Event{{Version: version, Lines: [][2]int{{1, math.MaxInt}}, Quoted: true}}
}

// LastRead is empty.
func (Bases) LastRead(*File) edit.Digest { return "" }

// Anchor refuses: anchors are kept in a state.
func (Bases) Anchor(*File, string) (anchors.Place, error) {
	return anchors.Place{}, edit.Refuse(edit.Unsupported, "an anchor needs a workspace")
}

func (d *Draft) past() Past {
	if d.opts.Past == nil {
		return Bases{}
	}
	return d.opts.Past
}

// History returns the history of f as the draft now holds it. If the draft has
// changed f, its own texts come first, as those of a sequence do in the engine.
func (d *Draft) History(f *File, expected edit.Digest) engine.History {
	past := d.past().Of(f, expected)
	n := d.entries[f.Abs].now
	if n == nil || n.home == nil || n.content == n.home.was {
		return past
	}
	if past == nil {
		past = engine.Known{}
	}
	return afterDraft{past, f.Text, n.home.Data, n.encoding}
}

type afterDraft struct {
	engine.History
	now      string
	found    []byte
	encoding string
}

func (h afterDraft) Versions() iter.Seq[engine.Version] {
	return func(yield func(engine.Version) bool) {
		if !yield(engine.Version{Text: h.now, Seen: true}) {
			return
		}
		found, err := textfile.Decode(h.found, h.encoding)
		if err != nil || yield(engine.Version{Text: found.Text, Name: "the file before this request", Seen: true}) {
			h.History.Versions()(yield)
		}
	}
}
