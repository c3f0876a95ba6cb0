package hunks_test

import (
	"strings"
	"testing"

	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/engine/hunks"
)

func TestAnInsertionByNumberAloneNeedsItsLineAsItWasSeen(t *testing.T) {
	const seen, insertion = "wind(clock)\nset(hands)\nclose(case)\nhang(key)\n", "--- a/f.py\n+++ b/f.py\n@@ -2,0 +3 @@\n+oil(gears)\n"
	oiled := func(text string) string { return strings.Replace(text, "close", "oil(gears)\nclose", 1) }
	below, above := seen+"leave(room)\n", "dust(face)\n"+seen
	for _, c := range []struct{ name, diff, file, want string }{
		{"the file is as it was", insertion, seen, oiled(seen)},
		{"a line has come in below", insertion, below, oiled(below)},
		{"a line has come in above", insertion, above, ""},
		{"a hunk shows that the author knows", "--- a/f.py\n+++ b/f.py\n@@ -1 +1 @@\n-dust(face)\n+wipe(face)\n@@ -3,0 +4 @@\n+oil(gears)\n", above, "wipe(face)\n" + oiled(seen)},
	} {
		op, opts := parsed(t, c.diff)
		opts.History = engine.Known{{Text: seen, Seen: true}}
		if res, err := hunks.Apply([]byte(c.file), op, opts); string(res.Data) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q, %v", c.name, res.Data, err)
		}
	}
}
