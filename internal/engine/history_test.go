package engine

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

// ledger is a history of writes, oldest first.
type ledger []Write

func (ledger) Versions() iter.Seq[Version] { return Known{}.Versions() }

func (l ledger) Writes() iter.Seq[Write] {
	newestFirst := slices.Clone(l)
	slices.Reverse(newestFirst)
	return slices.Values(newestFirst)
}

func readAs(base string) Known {
	return Known{{Text: base, Name: "the version that was read", Seen: true}}
}

// outcome returns the text after an edit, or what was answered in its place.
func outcome(t *testing.T, text string, e edit.Edit, past History) string {
	t.Helper()
	return outcomeIn(t, "a.py", text, e, past)
}

func outcomeIn(t *testing.T, path, text string, e edit.Edit, past History) string {
	t.Helper()
	res, err := Resolve(NewText(path, text), Change{Edit: e}, past)
	var refusal *edit.Refusal
	switch {
	case errors.As(err, &refusal):
		return string(refusal.Code)
	case res.AlreadyApplied:
		return "already_applied"
	}
	after, err := edit.Apply(text, res.Splices)
	if err != nil {
		t.Fatal(err)
	}
	return after
}

const (
	north = "def north(gate):\n    gate.unlock(key)\n    gate.swing(90)\n\n\n"
	south = "def south(gate):\n    if gate.shut:\n        gate.unlock(key)\n        gate.swing(90)\n\n\n"
	west  = "def west(gate):\n    paint(gate, colour)\n"
)

func TestAVersionThatWasReadNamesThePlace(t *testing.T) {
	base := north + south + west
	read := readAs(base)
	e := edit.Edit{Old: "\n    gate.unlock(key)\n    gate.swing(90)", New: "\n    gate.unlock(key)\n    gate.swing(45)"}
	reworded := strings.Replace(north, "gate.unlock(key)", "open_padlock()", 1)
	for name, c := range map[string]struct{ text, want string }{
		"its context has changed": {reworded + south + west, strings.Replace(reworded, "90", "45", 1) + south + west},
		"its line has changed":    {strings.Replace(north, "90", "80", 1) + south + west, "no_match"},
		"only its twin is left":   {south + west, "no_match"},
	} {
		if got := outcome(t, c.text, e, read); got != c.want {
			t.Errorf("where %s: got %q, want %q", name, got, c.want)
		}
	}
	if got := outcome(t, south+west, e, nil); !strings.Contains(got, "swing(45)") {
		t.Errorf("without the version, the only fit is the place; got %q", got)
	}
}

func TestALineBetweenTwoChangesMustBeAsItWasRead(t *testing.T) {
	base := "def fetch(url):\n    reply = download(url)\n    if reply.failed:\n        report_failure(reply)\n" + north + south + west
	e := edit.Edit{Old: "download(url)\n    if reply.failed:\n        report_failure(reply)", New: "download(url, retries)\n    if reply.failed:\n        raise Failure(reply)"}
	now := strings.Replace(base, "if reply", "if not reply", 1)
	if got := outcome(t, now, e, readAs(base)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestLinesThatWereMovedAreNotAddedAgain(t *testing.T) {
	const moved = "    oil_the_hinges(gate)\n    tighten_the_bolts(gate)\n"
	base, now := north+south+west+moved, strings.Replace(north, "\n", "\n"+moved, 1)+south+west
	e := edit.Edit{Old: "def north(gate):\n    gate.unlock(key)\n", New: "def north(gate):\n" + moved + "    gate.unlock(key)\n"}
	if got := outcome(t, now, e, readAs(base)); got != "already_applied" {
		t.Errorf("got %q", got)
	}
}

func TestATwinThatTheChangeBroughtInIsNoReasonToMakeItAgain(t *testing.T) {
	const check, added = "    inspect(gate)\n    sign_off(gate)\n", "\n\ndef east(gate):\n    gate.unlock(spare_key)\n"
	base := north + west + check
	now := base + added + "    gate.swing(10)\n" + check
	e := edit.Edit{Old: check, New: check + added + check}
	if got := outcome(t, now, e, readAs(base)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestALineThatWasMovedPastItsContextIsNotRemovedThere(t *testing.T) {
	const moved, rest = "import operator\n", "from decimal import Decimal\nfrom math import sqrt\n"
	base, now := "import os\n"+moved+rest+north+south, "import os\n"+rest+moved+north+south
	e := edit.Edit{Old: "import os\n" + moved + "from decimal import Decimal\n", New: "import os\nfrom decimal import Decimal\n"}
	if got := outcome(t, now, e, readAs(base)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestALineThatWasMovedBesideThePlaceIsNotAddedAgain(t *testing.T) {
	const moved = "from gates import padlock\n"
	base := moved + "import os\nimport sys\nimport time\nset_up_logging()\n" + north + west
	now := "import os\nimport sys\nimport time\n" + moved + "set_up_logging()\n" + north + west
	e := edit.Edit{Old: "import time\nset_up_logging()\ndef north", New: "import time\nset_up_logging()\n" + moved + "def north"}
	if got := outcome(t, now, e, readAs(base)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestSharingMainDoesNotMakeAFileTheSame(t *testing.T) {
	base := "def main():\n    rows = read_invoices(folder)\n    total = 0\n    print_summary(rows, currency)\n"
	now := "def main():\n    frames = decode_video(stream)\n    total = 0\n    upload_thumbnails(frames, bucket)\n"
	if got := kinship(NewText("a.py", base), NewText("a.py", now)); got >= leastKinship {
		t.Errorf("kinship %v", got)
	}
}

func TestADocumentThatWasMuchRewrittenIsKnownByItsTitle(t *testing.T) {
	const kept = "\nSand every plank along the grain.\nBrush the varnish thinly.\n"
	for path, title := range map[string]string{"a.md": "# Care of the deck\n", "a.yaml": "name: deck care\n"} {
		base, rest := NewText(path, title+kept+"Wait until morning before walking.\n"), kept+"Keep children away overnight, please.\n"
		if got := kinship(base, NewText(path, title+rest)); got < leastKinship {
			t.Errorf("%s: kinship %v under the same title", path, got)
		}
		if got := kinship(base, NewText(path, strings.Replace(title, "deck", "mast", 1)+rest)); got >= leastKinship {
			t.Errorf("%s: kinship %v under another title", path, got)
		}
	}
}

func TestALineThatWasChangedIsNotFollowedToItsCopy(t *testing.T) {
	const rest = "\nlimit = 90\nspeed = 2\n\n"
	base := "import hinge\n\nfilters = None\n" + rest + north + south
	now := "import latch\n\nfilters = default_list()\n" + rest + "filters = None\n\n" + north + south
	e := edit.Edit{Old: "import hinge\n\nfilters = None\n", New: "import hinge\n\nfilters = default_list()\n"}
	if got := outcome(t, now, e, readAs(base)); got != "no_match" && got != "already_applied" {
		t.Errorf("got %q", got)
	}
}

func TestAPlaceIsFollowedUnderAChangedSignature(t *testing.T) {
	const body = "    gate.unlock(key)\n    gate.swing(90)\n"
	rest := "\n\ndef east(gate):\n" + body + "\n\n" + west + "\n\ndef report(gates):\n    print(len(gates))\n"
	base, now := "def north(gate):\n"+body+rest, "def north(gate, key):\n"+body+rest
	e := edit.Edit{Old: "def north(gate):\n" + body, New: "def north(gate):\n" + strings.Replace(body, "90", "45", 1)}
	if got, want := outcome(t, now, e, readAs(base)), strings.Replace(now, "90", "45", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheLedgerKnowsWhatTheTextCannotShow(t *testing.T) {
	grow, drop := edit.Edit{Old: "x = 1", New: "x = 10"}, edit.Edit{Old: "step()\nrest()", New: "rest()"}
	grown := ledger{{Before: "x = 1\n" + west, After: "x = 10\n" + west, Name: "transaction 1"}}
	dropped := ledger{{Before: "start()\nstep()\nstep()\nrest()\n", After: "start()\nstep()\nrest()\n", Name: "transaction 1"}}
	for name, c := range map[string]struct {
		text string
		e    edit.Edit
		past ledger
		want string
	}{
		"sent again":              {"x = 10\n" + west, grow, grown, "already_applied"},
		"after other changes":     {north + "x = 10\n" + west, grow, grown, "already_applied"},
		"taken back by hand":      {"x = 1\n" + west, grow, grown, "x = 10\n" + west},
		"forced":                  {"x = 10\n" + west, edit.Edit{Old: "x = 1", New: "x = 10", Force: true}, grown, "x = 100\n" + west},
		"a removal beside a twin": {"start()\nstep()\nrest()\n", drop, dropped, "already_applied"},
		"with an escaped break":   {"log()\nx = 1\n", edit.Edit{Old: "x = 1", New: `log()\nx = 1`}, ledger{{Before: "x = 1\n", After: "log()\nx = 1\n", Name: "transaction 1"}}, "already_applied"},
		"inside a longer number":  {"f()\nx = 100\n", edit.Edit{Old: "x = 1", New: "f()\nx = 10"}, ledger{{Before: "x = 10\n", After: "f()\nx = 100\n", Name: "transaction 1"}}, "already_applied"},
		"deepened on its way in":  {"\tx = 10\n\t...0\n", edit.Edit{Old: "x = 1", New: "x = 10\n..."}, ledger{{Before: "\tx = 10\n", After: "\tx = 10\n\t...0\n", Name: "transaction 1"}}, "already_applied"},
		"another edit":            {"x = 10\n" + west, edit.Edit{Old: "x = 10", New: "x = 100"}, grown, "x = 100\n" + west},
	} {
		if got := outcome(t, c.text, c.e, c.past); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	res, _ := Resolve(NewText("a.py", "x = 10\n"+west), Change{Edit: grow}, grown)
	if said := strings.Join(res.Warnings, " "); !strings.Contains(said, "force") {
		t.Errorf("the answer should name force: %q", said)
	}
}

func TestARebaseThatEmptiesALineInAnotherLayout(t *testing.T) {
	const text = "\t\topen(door)\n"
	splices, err := Rebase(NewText("a.py", text), "\topen(door)\n", "")
	if got, _ := edit.Apply(text, splices); err != nil || got != "" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCarryFollowsLinesOrCallsThemStale(t *testing.T) {
	base := north + south + west
	for name, c := range map[string]struct {
		text        string
		first, last int
	}{
		"lines were added above": {"import os\n" + base, 3, 4},
		"the function has moved": {south + north + west, 8, 9},
		"a line has changed":     {strings.Replace(base, "90", "80", 1), 0, 0},
		"only a twin is left":    {south + west, 0, 0},
	} {
		first, last, err := Carry(NewText("a.py", c.text), base, 2, 3)
		if first != c.first || last != c.last || (err != nil) != (c.first == 0) {
			t.Errorf("where %s: got %d-%d, %v; want %d-%d", name, first, last, err, c.first, c.last)
		}
	}
}

func TestTwinsComeWithALineThatTellsThemApart(t *testing.T) {
	_, err := Resolve(NewText("a.py", north+strings.Replace(north, "north", "east", 1)), Change{Edit: edit.Edit{Old: "gate.swing(90)", New: "gate.swing(45)"}}, nil)
	var nearby []string
	for _, c := range edit.Refusals(err)[0].Candidates {
		nearby = append(nearby, c.NearbyText)
	}
	if len(nearby) != 2 || nearby[0] == nearby[1] || !strings.HasPrefix(nearby[1], "def east") {
		t.Errorf("got %q", nearby)
	}
}

func TestAVersionThatSharesLittleWithTheFileDoesNotNameThePlace(t *testing.T) {
	const shared = "import logging\nimport sqlite3\n\nLOG = logging.getLogger()\nRETRIES = 3\n"
	base := shared + "TABLE = 'orders'\n\ndef open_orders(db):\n    return db.query(TABLE)\n\ndef close_order(db, key):\n    db.archive(key)\n"
	sibling := shared + "BUCKET = 'images'\n\ndef store_image(blob):\n    upload(BUCKET, blob)\n\ndef drop_image(name):\n    remove(BUCKET, name)\n"
	e := edit.Edit{Old: "RETRIES = 3\nTABLE = 'orders'\n", New: "RETRIES = 9\nTABLE = 'orders'\n"}
	if got := outcome(t, sibling, e, readAs(base)); got != "no_match" {
		t.Errorf("got %q, want a refusal", got)
	}
}

func TestALineAloneIsNotFollowedIntoAnotherBlock(t *testing.T) {
	const rest = "def close(page):\n    page.flush_buffers()\n    page.release_handle()\n    page.forget_history()\n"
	base := "def show(page):\n    title = page.first_line()\n    set_title(title)\n    page.draw()\n\n" + rest
	now := "def safe_title(title):\n    set_title(title)\n\n" + strings.Replace(base, "set_title", "safe_title", 1)
	e := edit.Edit{Old: "    title = page.first_line()\n    set_title(title)\n    page.draw()\n", New: "    title = page.first_line()\n    safe_title(title)\n    page.draw()\n"}
	if got := outcome(t, now, e, readAs(base)); got != "already_applied" {
		t.Errorf("got %q, want already_applied", got)
	}
}

func TestARemovedBlankLineIsNotTakenFromTheEndOfTheLineAbove(t *testing.T) {
	base := "def north(gate):\n\n    gate.unlock(key)\n    gate.swing(90)\n\n\n" + west
	now := strings.Replace(base, ":\n\n", ":\n", 1) + "def east(gate):\n    gate.unlock(key)\n"
	e := edit.Edit{Old: "\n    gate.unlock(key)", New: "    gate.unlock(key)"}
	if got := outcome(t, now, e, readAs(base)); strings.Contains(got, "gate") {
		t.Errorf("wrote %q", got)
	}
}

func TestLinesThatWereMovedToTheSeamAreNotInsertedThere(t *testing.T) {
	base := "import decimal\nimport io\n\ntry:\n    import dataclasses\nexcept ImportError:\n    pass\n" + north + south + west
	now := "import dataclasses\nimport decimal\n\n" + north + south + west
	e := edit.Edit{Old: "import decimal\nimport io", New: "import dataclasses\nimport decimal\nimport io"}
	if got := outcome(t, now, e, Known{{Text: base, Seen: true}}); got != "no_match" {
		t.Errorf("got %q, want no_match", got)
	}
}

func TestEntriesThatChangedPlacesAreNotChangedAgain(t *testing.T) {
	entry := func(name string) string {
		return "    Stall(\n        \"" + name + " and preserves\",\n        open_daily=True,\n    ),\n"
	}
	base := "STALLS = [\n" + entry("apples") + entry("quinces") + "]\n" + north + south + west
	now := "STALLS = [\n" + entry("quinces") + entry("apples") + "]\n" + north + south + west
	e := edit.Edit{Old: "STALLS = [\n" + entry("apples"), New: "STALLS = [\n" + entry("quinces")}
	if got := outcome(t, now, e, Known{{Text: base, Seen: true}}); got != "no_match" && got != "already_applied" {
		t.Errorf("got %q, want no write", got)
	}
}

func TestAddedLinesAreHeardUnderARewordedComment(t *testing.T) {
	const top, bottom = "register(plain_text)\n\n", "register(fallback_codec)\n"
	const added = "register(compressed_stream_codec)  # for the old archives\n\n"
	read := Known{{Text: top + bottom + north, Name: "the version that was read", Seen: true}}
	now := top + "check_licence(key)\n" + strings.Replace(added, "old", "older", 1) + bottom + north
	if got := outcome(t, now, edit.Edit{Old: top + bottom, New: top + added + bottom}, read); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestANewlineAfterAnEllipsisIsNotCalledRemoved(t *testing.T) {
	e := edit.Edit{Old: "def north(gate):\n    # ...\n", New: "def north(gate):\n    # ..."}
	if got := outcome(t, north+west, e, nil); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestLinesThatHaveComeInAtTheSeamMayBeTheAddition(t *testing.T) {
	const head, tail = "fields = {\n    'owner_name': text(),\n\n", "    'parent_task': link(),\n}\n"
	read := Known{{Text: head + tail + north, Name: "the version that was read", Seen: true}}
	e := edit.Edit{Old: head + tail, New: head + "    'folder': text().optional(),\n\n" + tail}
	reworded := head + "    'folder': text().longer_than(1).starts_with('/').optional(),\n\n" + tail + north
	if got := outcome(t, reworded, e, read); got != "no_match" {
		t.Errorf("beside a later version of the addition: got %q", got)
	}
	if got := outcome(t, head+"    'due': 7,\n\n"+tail+north, e, read); !strings.Contains(got, "'folder'") {
		t.Errorf("beside another addition: got %q", got)
	}
}

func TestTheSameLinesInANeighborAreNotTheAddition(t *testing.T) {
	const lock = "    lock.acquire(timeout)\n"
	base := "# Opens north.\n" + north + west
	now := "# Opens the north gate.\n" + north + strings.Replace(west, "\n", "\n"+lock, 1)
	e := edit.Edit{Old: "# Opens north.\ndef north(gate):\n", New: "# Opens north.\ndef north(gate):\n" + lock}
	if got, want := outcome(t, now, e, Known{{Text: base, Seen: true}}), strings.Replace(now, "north(gate):\n", "north(gate):\n"+lock, 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinesThatWereMovedIntoAFunctionAreNotReplacedByItsCall(t *testing.T) {
	const body, call = "gate.unlock(spare_key)\ngate.swing(widest_angle)\n", "open_wide(gate, spare_key)\n"
	indent := func(lines, by string) string {
		return by + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+by) + "\n"
	}
	const head, deep = "def enter(gate):\n    if gate.shut:\n", "        "
	now := "def open_wide(gate, spare_key):\n" + indent(body, "    ") + "\n\n" + head + deep + call + west
	e := edit.Edit{Old: indent(body, deep), New: deep + call}
	if got := outcome(t, now, e, Known{{Text: head + e.Old + west, Seen: true}}); got != "ambiguous" && got != "already_applied" {
		t.Errorf("got %q", got)
	}
}

func TestACopyOfOneFunctionDoesNotMakeAFileTheSame(t *testing.T) {
	base := north + "def east(gate):\n    oil_the_hinges(gate)\n    tighten_the_bolts(gate)\n    sweep_the_path(gate)\n"
	kept := strings.Replace(north, "unlock(key)", "unlock(not key)", 1)
	now := kept + "def report(log):\n    count_visitors(log)\n    print_the_totals(log)\n    close_the_day(log)\n    lock_the_office()\n"
	e := edit.Edit{Old: "    gate.unlock(key)\n    gate.swing(90)\n", New: "    gate.unlock(key)\n    gate.swing(45)\n"}
	if got := outcome(t, now, e, Known{{Text: base, Seen: true}}); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestALongAdditionThatWasTouchedUpIsNotMadeAgain(t *testing.T) {
	var rows strings.Builder
	for n := range 600 {
		fmt.Fprintf(&rows, "    berth(%d, 'pier %d'),\n", n, n)
	}
	const head, tail = "berths = [\n    visitors_pontoon(),\n\n", "    fuel_dock(),\n]\n"
	now := head + strings.Replace(rows.String(), "pier 7'", "quay 7'", 1) + "\n" + tail + north
	e := edit.Edit{Old: head + tail, New: head + rows.String() + "\n" + tail}
	if got := outcome(t, now, e, Known{{Text: head + tail + north, Seen: true}}); got != "no_match" {
		t.Errorf("got %d bytes, for a file of %d", len(got), len(now))
	}
}

func TestAFileThatDefinesTheSameNamesIsTheSameFile(t *testing.T) {
	const head = "import logging\n\nRETRIES = 3\n"
	base := head + "TABLE = 'orders'\n\ndef fetch(db):\n    return db.query(TABLE)\n\ndef close(db, key):\n    db.archive(key)\n"
	now := head + "STORE = Bucket()\n\ndef fetch(session):\n    return session.select(STORE)\n\ndef close(session):\n    session.retire()\n"
	e := edit.Edit{Old: "RETRIES = 3\nTABLE = 'orders'\n", New: "RETRIES = 9\nTABLE = 'orders'\n"}
	if got, want := outcome(t, now, e, readAs(base)), strings.Replace(now, "3", "9", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALineIsNotFollowedWhereEitherOfTwoTwinsMayBeTheOneThatIsLeft(t *testing.T) {
	const first, second, quote = "def enter_literal(self):\n", "\ndef leave_literal(self):\n", "    self.write(QUOTE)\n"
	base, now := north+first+quote+second+quote+"\n"+west+"\n"+south, north+first+quote+"\n"+west+"\n"+south
	e := edit.Edit{Old: quote + second, New: "    self.flush()\n" + quote + second}
	if got := outcome(t, now, e, readAs(base)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestAnAdditionThatWasTouchedUpIsNotMadeAgainInAnotherLayout(t *testing.T) {
	const rest = "def report(gates):\n    print('gates', len(gates))\n"
	base, now := west+"\n"+rest, west+"\nDAYS_OLDER_THAN = 7\n\n"+strings.ReplaceAll(rest, "'", `"`)
	e := edit.Edit{Old: "\n" + rest, New: "\nDAYS_OLDER_THEN = 7\n\n" + rest}
	if got := outcome(t, now, e, readAs(base)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestALineIsNotChangedIntoTheOneThatHasComeInBesideIt(t *testing.T) {
	now := strings.Replace(north, "(90)\n", "(90)\n    gate.swing(45)\n", 1) + south + west
	e := edit.Edit{Old: "def north(gate):\n    gate.unlock(key)\n    gate.swing(90)\n\n", New: "def north(gate):\n    gate.unlock(key)\n    gate.swing(45)\n\n"}
	if got := outcome(t, now, e, readAs(north+south+west)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestAMoveThatWasRecordedDoesNotGoOnToATwin(t *testing.T) {
	const old, moved = "import pytest\nfrom width import of_text\nfrom width import of_char\n", "from width import of_text\nfrom width import of_char\nimport pytest\n"
	rest := "\n\n" + north + west + old
	written := ledger{{Before: old + rest, After: moved + rest, Name: "transaction 1"}}
	versions := Known{{Text: moved + rest, Seen: true}, {Text: old + "\n\n" + north + west, Seen: true}}
	if got := outcome(t, "# Widths\n"+moved+rest, edit.Edit{Old: old, New: moved}, past{versions, written}); got != "already_applied" && got != "ambiguous" {
		t.Errorf("got %q", got)
	}
}

func TestAChangeThatWasMadeInATwinIsMadeAgainHere(t *testing.T) {
	entry := func(name, added string) string {
		return "        rows.append(Row(\n" + name + "            jobs=count,\n" + added + "            hours=total))\n"
	}
	const named, added = "            name=owner,\n", "            cores=used,\n"
	file := func(first, second string) string {
		return "def collect(rows):\n    if owner:\n" + entry(named, first) + "    else:\n" + entry("", second) + "    if rows:\n        show(rows)\n    else:\n        pass\n"
	}
	past := ledger{{Before: file("", ""), After: file(added, ""), Name: "transaction 1"}}
	e := edit.Edit{Old: entry("", ""), New: entry("", added)}
	if got := outcome(t, file(added, ""), e, past); got != file(added, added) {
		t.Errorf("got %q", got)
	}
}

func TestAFunctionIsRemovedAfterAWriteThatOnlyEmptiedIt(t *testing.T) {
	const head, tail = "func TestOpen(t *testing.T) {\n\topen(t)\n", "}\n\nfunc TestShut(t *testing.T) {\n"
	const idle, rest = "}\n\nfunc TestIdle(t *testing.T) {\n", "\tshut(t)\n}\n"
	now := head + idle + tail + rest
	past := ledger{{Before: head + idle + "\n" + tail + rest, After: now, Name: "transaction 1"}}
	if got := outcomeIn(t, "a.go", now, edit.Edit{Old: idle + tail, New: tail}, past); got != head+tail+rest {
		t.Errorf("got %q", got)
	}
}

func TestReplaceAllDoesNotAddAgainWhatHasBeenPartedFromItsMatch(t *testing.T) {
	e := edit.Edit{Old: "    bell.rings = 3\n", New: "    bell.check()\n    bell.rings = 3\n", ReplaceAll: true}
	before := belfry(pealed, pealed)
	after := strings.ReplaceAll(before, e.Old, e.New)
	past, parted := ledger{{Before: before, After: after, Name: "transaction 1"}}, strings.Replace(after, "check()\n", "check()\n    bell.dust()\n", 1)
	const night = "\n\ndef night(bell):\n"
	for name, c := range map[string]struct{ now, want string }{
		"a line has come between": {parted, "ambiguous"},
		"taken back":              {before, after},
		"a new match":             {after + night + e.Old, after + night + e.New},
	} {
		if got := outcome(t, c.now, e, past); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
