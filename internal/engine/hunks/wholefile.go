package hunks

import (
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

// Content returns the content of the file that op adds.
func Content(op patchfmt.File) []byte {
	var content []byte
	for _, h := range op.Hunks {
		content = append(content, h.New()...)
	}
	return content
}

// CheckDeletion refuses to delete data unless it is the content that op quotes
// or names. Line endings and trailing white space may differ.
func CheckDeletion(data []byte, op patchfmt.File, opts Options) error {
	if len(op.Hunks) == 0 && (op.OldBlob == "" || IsBlob(data, op.OldBlob) || IsBlob(checkedIn(data), op.OldBlob)) {
		return nil
	}
	var quoted strings.Builder
	for _, h := range op.Hunks {
		quoted.WriteString(h.Old())
	}
	if quoted.String() == string(data) {
		return nil
	}
	file, err := textfile.Decode(data, opts.Encoding)
	if err != nil {
		return err
	}
	expected := newText(opts.Path, strings.TrimPrefix(quoted.String(), byteOrderMark))
	actual := newText(opts.Path, file.Text)
	for n := 1; n < max(expected.end(), actual.end()); n++ {
		if strings.TrimRight(expected.line(n), " \t") != strings.TrimRight(actual.line(n), " \t") {
			const shownLines = 5
			r := actual.refusalAt([]spot{exactSpot(n, shownLines, false)}, edit.Stale,
				"the file to delete is not the one that the patch describes: they differ from line %d on", n)
			r.Line = op.Line
			return withNext(r, "Read the file. If it should still go, delete it with a patch of its present content.")
		}
	}
	return nil
}
