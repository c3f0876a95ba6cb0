package engine

import (
	"iter"
	"slices"
)

// History is what is known of one file's past. The engine asks only when the
// present text leaves a doubt, and stops as soon as it knows, so an
// implementation loads nothing ahead. A nil History knows nothing.
type History interface {
	// Versions yields texts that the file had, the likeliest to have been
	// quoted first. One may equal the present text, or repeat another.
	Versions() iter.Seq[Version]
	// Writes yields the recorded changes of the file that were not undone, newest first.
	Writes() iter.Seq[Write]
}

// A Version is an earlier text of a file, decoded as the present one is.
type Version struct {
	Text string
	// Name completes "old_string stood in ...", as "the version that was read" or "git's HEAD" do.
	Name string
	// Seen says that the author of the change was shown this text, or wrote it.
	Seen bool
}

// A Write is a recorded change of a file.
type Write struct {
	Before, After string
	// Name completes "... made this change", as "transaction 4" does.
	Name string
}

// Known is a [History] that is held in memory.
type Known []Version

// Versions yields k in order.
func (k Known) Versions() iter.Seq[Version] { return slices.Values(k) }

// Writes yields nothing.
func (Known) Writes() iter.Seq[Write] { return func(func(Write) bool) {} }

// A known is a version prepared for searches.
type known struct {
	Version
	text *Text
	to   *lineMap
}

func (k *known) mapTo(t *Text) *lineMap {
	if k.to == nil {
		k.to = newLineMap(k.text, t)
	}
	return k.to
}

// A memory keeps what a History has yielded for one text, as the hunks of a patch all ask the same.
type memory struct {
	versions               []*known
	writes                 []Write
	allVersions, allWrites bool
}

// versions yields the file's earlier versions, asking past only for those that have not been needed yet.
func (t *Text) versions(past History) iter.Seq2[int, *known] {
	return func(yield func(int, *known) bool) {
		m := &t.memory
		for i, v := range m.versions {
			if !yield(i, v) {
				return
			}
		}
		if m.allVersions {
			return
		}
		i := 0
		for v := range past.Versions() {
			if i++; i <= len(m.versions) {
				continue
			}
			if m.versions = append(m.versions, &known{Version: v, text: t.withContent(v.Text)}); !yield(i-1, m.versions[i-1]) {
				return
			}
		}
		m.allVersions = true
	}
}

// lastSeen returns the version that the author of the change saw last, unless that is the present text or unknown.
func (s *search) lastSeen() *known {
	if s.past != nil {
		for _, v := range s.t.versions(s.past) {
			if v.Seen && v.Text != s.t.raw {
				return v
			}
			break
		}
	}
	return nil
}

func (t *Text) writes(past History) []Write {
	if m := &t.memory; !m.allWrites {
		m.writes, m.allWrites = slices.Collect(past.Writes()), true
	}
	return t.memory.writes
}
