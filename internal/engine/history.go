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
