package engine

import (
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func TestAnEditDeepInsideALongBracketOrStringIsReadAsBeingInside(t *testing.T) {
	filler := strings.Repeat("    'one more of the many rows',\n", maxWrapped/10)

	list := "ROWS = [\n" + filler + "    'the last row',\n]\n"
	e := edit.Edit{Old: "\t'the last row',\n", New: "\t'the last row',\n\t'a new row',\n"}
	if got, want := outcome(t, list, e, nil), strings.Replace(list, "]", "    'a new row',\n]", 1); got != want {
		t.Errorf("in a list: got ...%q", got[max(0, len(got)-60):])
	}

	// Only code is spaced otherwise. The added line goes into the string as it was sent.
	text := "rows = load('''\n" + filler + "the last row\n''',  strict)\n"
	e = edit.Edit{Old: "the last row\n''', strict)\n", New: "the last row\n\ta new row\n''', strict)\n"}
	if got, want := outcome(t, text, e, nil), strings.Replace(text, "''',", "\ta new row\n''',", 1); got != want {
		t.Errorf("in a string: got ...%q", got[max(0, len(got)-60):])
	}
}

func TestAnEditFarIntoATemplateIsReadFromItsStartOrRefused(t *testing.T) {
	e := edit.Edit{Old: "    .join('')}\n  </ul>\n", New: "    .join('')}\n  </ul>\n    <nav></nav>\n"}
	for size, heals := range map[int]bool{nestReach / 2: true, nestReach * 2: false} {
		head := "const page = `\n" + strings.Repeat("<p>row</p>\n", size/11) + "  ${rows\n\t\t.map(show)\n\t\t.join(\"\")}\n  </ul>\n"
		r, err := Resolve(NewText("page.ts", head+"`\n"), Change{Edit: e}, nil)
		got, _ := edit.Apply(head+"`\n", r.Splices)
		if (err == nil) != heals || heals && got != head+"    <nav></nav>\n`\n" {
			t.Errorf("after %d bytes: got ...%q, %v", size, got[len(got)-60:], err)
		}
	}
}
