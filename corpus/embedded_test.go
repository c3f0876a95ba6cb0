package corpus

import "testing"

func TestEmbeddedCasesAreWellFormed(t *testing.T) {
	cases, err := Embedded()
	if err != nil {
		t.Fatal(err)
	}
	seen, edits, traps := map[string]bool{}, 0, 0
	for _, c := range cases {
		if !c.IsPatch() {
			edits++
		}
		if !c.IsPatch() && c.Want != WantApply {
			traps++
		}
		if seen[c.ID] {
			t.Errorf("%s: the id is used twice", c.ID)
		}
		seen[c.ID] = true
		if c.Why == "" {
			t.Errorf("%s: the case does not say why", c.ID)
		}
		if !c.IsPatch() && (c.File == "") != (c.Old == "" && c.Want == WantApply) {
			t.Errorf("%s: the file is empty, or an empty old text should edit it", c.ID)
		}
		if !c.IsPatch() && (c.Expected != c.File) != (c.Want == WantApply) {
			t.Errorf("%s: the expected file does not agree with want = %s", c.ID, c.Want)
		}
	}
	if 3*traps < edits {
		t.Errorf("only %d of %d edits are traps; a third should be", traps, edits)
	}
}
