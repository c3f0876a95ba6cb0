package tree

import (
	"io/fs"
	"slices"

	"github.com/darn/darn/internal/engine"
)

// A Plan is what a finished draft would change.
type Plan struct {
	// Changes has each file that an operation named, in that order, also those that stay as they are.
	Changes  []Change
	Warnings []string
	// Folders has each folder before those inside it.
	Folders []Folder
}

// A Change is what becomes of one real path. A move is two: the deletion of its
// source, and a change whose From names that source.
type Change struct {
	// Path is where the path led, spelled as [Roots.Rel] does; Abs is its absolute form.
	Path, Abs string
	// Named lists the other spellings by which operations reached the file.
	Named []string
	// From is the Path that the file had, if it was moved here.
	From          string
	Before, After Image
	// Encoding is the one that was stated for the file, if any.
	Encoding string
	Placed   []Placed
	// Replacements counts the matches of patterns among them.
	Replacements int
	// Derived says that a command writes the file. Until it has, After equals Before.
	Derived bool

	// InPlace says that the file has other names, and so is overwritten, not replaced.
	InPlace bool
}

// Changed reports whether the content or the mode changes.
func (c Change) Changed() bool { return !c.Before.Equal(c.After) }

// A Folder is made or removed along with the files.
type Folder struct {
	Abs  string
	Made bool
	Mode fs.FileMode // zero leaves it to the umask
}

// Empty reports whether the plan changes no file.
func (p *Plan) Empty() bool { return !slices.ContainsFunc(p.Changes, Change.Changed) }

// Placed says where an edit or hunk went. Its lines are those of the text that it met.
type Placed struct {
	// Edit is the index of the edit among those of its operation.
	Edit int `json:"edit"`
	engine.Match
	// AlreadyApplied says that the change stood there, and was not made again.
	AlreadyApplied bool `json:"already_applied,omitempty"`
	// Forced exempts a heal from the parse check.
	Forced bool `json:"-"`
}

// Access returns the kind of access that making c is.
func (c Change) Access() Access {
	if c.Derived {
		return Derive
	}
	return Write
}

// A Target is a path that a draft set out to write, with what it found there.
// Whatever the draft concluded holds only while its targets are as they were.
type Target struct {
	Path, Abs string
	Sighting
}
