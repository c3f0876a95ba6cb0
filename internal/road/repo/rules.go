package repo

import (
	"fmt"
	"hash/fnv"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Rules are the ignore rules in one folder, for a walk that goes down by itself.
type Rules struct {
	// Sum changes when the rules do.
	Sum uint64

	at folder
	// closed says that the folder is itself ignored, and so all that it holds.
	closed bool
}

// RulesAbove returns the rules for the folder root, without those of its own .gitignore.
// A root is looked into even if it is ignored itself.
func RulesAbove(root string) Rules {
	f, ignored := descend(root, root, true)
	if ignored {
		f = folder{path: root}
	}
	return Rules{at: f}.summed(f.rules)
}

func (r Rules) summed(added []gitignore.Pattern) Rules {
	sum := fnv.New64a()
	fmt.Fprint(sum, r.Sum, r.closed)
	for _, pattern := range added {
		fmt.Fprint(sum, pattern)
	}
	r.Sum = sum.Sum64()
	return r
}

// WithOwn adds the rules of the folder's .gitignore.
func (r Rules) WithOwn() Rules {
	above := len(r.at.rules)
	r.at = r.at.withOwnRules()
	return r.summed(r.at.rules[above:])
}

// Ignore reports whether the rules exclude a name in the folder.
func (r Rules) Ignore(name string, isDir bool) bool {
	_, ignored := r.at.child(name, isDir)
	return ignored || r.closed
}

// Below returns the rules for a folder in this one, without its own.
func (r Rules) Below(name string) Rules {
	var ignored bool
	if r.at, ignored = r.at.child(name, true); ignored && !r.closed {
		r.closed = true
		return r.summed(nil)
	}
	return r
}
