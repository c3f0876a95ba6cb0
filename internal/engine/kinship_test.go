package engine

import (
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func TestAFileThatNoLongerSpeaksOfItsSubjectIsAnother(t *testing.T) {
	const template = "import storage\nimport billing\n\nTABLE = \"SUBJECTs\"\nLIMIT = 50\n\nrows = storage.select(TABLE, LIMIT)\n" +
		"billing.charge(rows, monthly)\nstorage.archive(rows, forever)\nprint(\"SUBJECT export finished\")\n"
	base, sibling := strings.ReplaceAll(template, "SUBJECT", "invoice"), strings.ReplaceAll(template, "SUBJECT", "voucher")
	e := edit.Edit{Old: "TABLE = \"invoices\"\nLIMIT = 50\n", New: "TABLE = \"invoices\"\nLIMIT = 500\n"}
	for _, path := range []string{"jobs/invoice_export.py", "ExportInvoices.py"} {
		if got := outcomeIn(t, path, sibling, e, readAs(base)); got != "no_match" {
			t.Errorf("%s: got %q", path, got)
		}
	}
	// Only the name of the file counts, and not that of its folder.
	if got, want := outcomeIn(t, "invoice/export.py", sibling, e, readAs(base)), strings.Replace(sibling, "50", "500", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileThatHasShrunkKeepsItsSubject(t *testing.T) {
	const line = "send(invoice, customer)\n"
	if lost := lostSubject(NewText("invoice.py", strings.Repeat(line, 40)), NewText("invoice.py", line)); lost > 0.1 {
		t.Errorf("it has lost %.2f", lost)
	}
}

func TestContextMakesUpForALittleKinship(t *testing.T) {
	const above, changed, below = "crates = unload(ship, crane)\n", "weigh(crates, scale)\n", "stamp(papers, clerk)\n"
	base := above + changed + below + "sail(harbor, pilot)\nsound(horn, twice)\nlower(flag)\n"
	now := above + changed + below + "sail(harbor, pilot, tugboat)\nring(bell, thrice)\nlower(flag)\n"
	if got := kinship(NewText("a.py", base), NewText("a.py", now)); got >= leastKinship {
		t.Fatalf("kinship is %.2f without any context", got)
	}
	rest := "sail(harbor, pilot)\nsound(horn, twice)\n"
	e := edit.Edit{Old: changed + below + rest, New: "weigh(crates, balance)\n" + below + rest}
	if got := outcome(t, now, e, nil); got != "no_match" {
		t.Errorf("without the version, got %q", got)
	}
	if got, want := outcome(t, now, e, readAs(base)), strings.Replace(now, "scale", "balance", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
