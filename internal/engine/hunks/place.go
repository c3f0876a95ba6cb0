package hunks

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

// A Placement is what the hunks of one update come to.
type Placement struct {
	// Splices change the decoded text.
	Splices []edit.Splice
	// Verbatim, if not nil, is the whole result in place of splices: that of a
	// diff which git would apply as it is, to bytes that decoding would not keep.
	Verbatim []byte
	Placed   []Placed
	Warnings []string
}

// Place locates the hunks of op in data. The error joins a refusal for each hunk that has no place.
func Place(data []byte, op patchfmt.File, opts Options) (Placement, error) {
	res, err := Apply(data, op, opts)
	if err != nil {
		return Placement{}, err
	}
	p := Placement{Verbatim: res.Data, Placed: res.Placed, Warnings: res.Warnings}
	before, errBefore := textfile.Decode(data, opts.Encoding)
	after, errAfter := textfile.Decode(res.Data, opts.Encoding)
	if errBefore == nil && errAfter == nil {
		splices := linediff.Diff(before.Text, after.Text)
		if same, err := before.Apply(splices); err == nil && string(same) == string(res.Data) {
			p.Splices, p.Verbatim = splices, nil
		}
	}
	return p, nil
}
