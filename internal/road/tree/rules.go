package tree

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
)

// An Access is what is about to be done with a path.
type Access int

// The kinds of access. Each includes reading.
const (
	// Read is seeing the content, or whether there is any.
	Read Access = iota
	// Write is creating, changing, moving or deleting.
	Write
	// Derive is a write that no request spells out: the refresh of a derived
	// file, or its restoration.
	Derive
)

// A Guard may refuse an absolute path. It sees each path as it was spelled,
// before the disk is asked about it, and again where it led.
type Guard func(abs string, access Access) error

// Rules say which paths inside the roots may be touched. Each may be left out.
type Rules struct {
	// StateDir is the real, absolute path of a folder that no request may touch.
	StateDir string
	Guard    Guard
}

// Check refuses an access to abs, which lies inside the roots.
func (r Rules) Check(roots Roots, abs string, access Access) error {
	if why := r.reserved(roots, abs, access); why != "" {
		return refuse.File(edit.Denied, roots.Rel(abs), "%s", why)
	}
	if r.Guard == nil {
		return nil
	}
	return refuse.At(roots.Rel(abs), r.Guard(abs, access))
}

// reserved says why no request may touch abs. Names are compared as the most
// forgiving filesystem does, which ignores case and trailing dots and spaces.
func (r Rules) reserved(roots Roots, abs string, access Access) string {
	const state = "darn's own state is not read or written as a file"
	if name, inside := Within(r.StateDir, abs); inside && r.StateDir != "" {
		// A state folder that holds the whole root has more in it than the state.
		if _, holdsRoot := Within(r.StateDir, roots.Main()); !holdsRoot || strings.HasPrefix(name, "darn.db") {
			return state
		}
	}
	_, path := roots.Find(abs)
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		if mayBeAlias(name) {
			return fmt.Sprintf("on Windows %q can stand for another file; use that file's full name", name)
		}
		switch name = strings.ToLower(strings.TrimRight(name, ". ")); {
		case name == ".darn":
			return state
		case access == Read:
		case name == ".git":
			return "git's own files are never written through an edit"
		case name == "darn.toml":
			return "darn's own configuration is never written through an edit"
		}
	}
	return ""
}
