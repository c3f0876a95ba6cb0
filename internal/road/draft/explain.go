package draft

import (
	"strings"
	"unicode"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/text/syntax"
	"github.com/darn/darn/internal/text/textfile"
)

// A Miss is a refused edit, with the text that it met.
type Miss struct {
	File    *File
	Edit    edit.Edit
	Refusal *edit.Refusal
}

// maxMisses bounds the refusals of one draft that are explained, which may
// parse the file or search the workspace. Nobody reads further.
const maxMisses = 20

// Explain adds what f shows to the refusals of err, which e met there, and keeps them for [Draft.Misses].
func (d *Draft) Explain(f *File, e edit.Edit, err error) {
	for _, r := range edit.Refusals(refuse.At(f.Path, err)) {
		if len(d.misses) == maxMisses {
			return
		}
		d.misses = append(d.misses, Miss{f, e, r})
		if NameCandidates(f, r); r.Code == edit.NoMatch {
			suspectEncoding(f, e, r)
		}
	}
}

// Misses returns the first refused edits, for a caller that can add what lies outside their files.
func (d *Draft) Misses() []Miss { return d.misses }

// maxNamedBytes keeps a refusal quick: a larger file is not parsed just to name candidates.
const maxNamedBytes = 1 << 20

// NameCandidates gives each candidate of r, which are lines of f, its enclosing symbol.
func NameCandidates(f *File, r *edit.Refusal) {
	if len(r.Candidates) == 0 || r.Candidates[0].Symbol != "" || len(f.Text) > maxNamedBytes {
		return
	}
	symbols, _ := syntax.Outline(f.Path, f.Text) // a file without an outline has no names to give
	for i, c := range r.Candidates {
		r.Candidates[i].Symbol = syntax.Around(symbols, c.StartLine, c.EndLine)
	}
}

// suspectEncoding tells r that e quotes characters which f cannot be searched for until its encoding is stated.
func suspectEncoding(f *File, e edit.Edit, r *edit.Refusal) {
	if f.Encoding == textfile.Legacy && strings.ContainsFunc(e.Old, func(c rune) bool { return c > unicode.MaxASCII }) {
		r.Next = "The file is not UTF-8: state its encoding, such as latin1, shift_jis or gbk, or quote only ASCII."
	}
}
