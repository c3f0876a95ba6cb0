package draft

import (
	"testing"

	"github.com/darn/darn/edit"
)

func TestSpanAddsLinesWithTheFilesEnding(t *testing.T) {
	for _, c := range []struct {
		text           string
		start          int
		old, new, want string
	}{
		{"a\r\nfoo\r\n", 3, "foo", "b\nc", "b\r\nc"},
		{"a\r\nfoo", 3, "foo", "b\nc", "b\r\nc"},
		{"a\rfoo\r", 2, "foo", "b\nc", "b\rc"},
		{"a\r\nb\r\nfoo\n", 6, "foo", "b\nc", "b\nc"},
		{"a\r\nfoo\r\n", 3, "foo", "b\r\nc", "b\r\nc"},
		{"a\r\nfoo\r\n", 3, "foo\r\n", "foo\n", "foo\n"},
		{"a\r\nfoo\r\n", 2, "\nfoo", "\nbar", "\nbar"},
	} {
		res, err := resolveSpan(c.text, edit.Edit{Old: c.old, New: c.new, Start: &c.start, End: new(c.start + len(c.old))})
		if err != nil || res.Splices[0].Text != c.want {
			t.Errorf("%+q: got %+v, %v", []string{c.text, c.old, c.new, c.want}, res.Splices, err)
		}
	}
}
