package edit

import (
	"slices"
	"strings"
)

// A Rung says how much had to be forgiven to find a block. A greater rung
// forgives all that a lesser one does. The zero Rung means "none given".
type Rung int

// The rungs of the ladder, from the top.
const (
	Exact Rung = iota + 1
	Canon
	Rstrip
	Indent
	Fuzzy
)

var rungNames = [...]string{Exact: "exact", Canon: "canon", Rstrip: "rstrip", Indent: "indent", Fuzzy: "fuzzy"}

// String returns the rung's name, or "" if it is not a rung.
func (r Rung) String() string {
	if r < Exact || r > Fuzzy {
		return ""
	}
	return rungNames[r]
}

// MarshalText spells the rung by name.
func (r Rung) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a rung's name. An unknown name is [Malformed].
func (r *Rung) UnmarshalText(name []byte) error {
	i := slices.Index(rungNames[:], string(name))
	if i < 0 {
		return Refuse(Malformed, "%q is not a rung; the rungs are %s", name, strings.Join(rungNames[Exact:], ", "))
	}
	*r = Rung(i)
	return nil
}
