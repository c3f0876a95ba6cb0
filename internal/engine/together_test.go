package engine

import (
	"testing"

	"github.com/darn/darn/edit"
)

func TestEditsThatRewriteEachOtherAreLookedUpTogether(t *testing.T) {
	const before = "def bake(dough):\n    knead(dough)\n    serve(dough)\n\n\ndef clean():\n    sweep()\n"
	changes := []Change{
		{Edit: edit.Edit{Old: "    knead(dough)\n", New: "    knead(dough)\n    rest(dough)\n"}},
		{Edit: edit.Edit{Old: "    rest(dough)\n", New: "    oven.heat(220)\n"}},
	}
	splices, _ := ResolveAll(NewText("a.py", before), changes, nil)
	after, err := edit.Apply(before, splices)
	if err != nil || after == before {
		t.Fatalf("the first sending gave %q, %v", after, err)
	}
	past := ledger{{Before: before, After: after, Name: "transaction 1"}}

	splices, outcomes := ResolveAll(NewText("a.py", after+"    mop()\n"), changes, past)
	if len(splices) > 0 || !outcomes[0].AlreadyApplied || !outcomes[1].AlreadyApplied {
		t.Errorf("sent again: splices %v, outcomes %+v", splices, outcomes)
	}

	splices, _ = ResolveAll(NewText("a.py", before), changes, past)
	if got, _ := edit.Apply(before, splices); got != after {
		t.Errorf("sent again after it was taken back: got %q", got)
	}
}
