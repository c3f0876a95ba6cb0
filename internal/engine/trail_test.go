package engine

import (
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func TestAddedLinesDoNotLandInAScopeThatHasComeIn(t *testing.T) {
	for path, c := range map[string]struct{ above, below, added, sibling, gained string }{
		"a.toml": {
			"[server]\nlisten = \"localhost\"\n", "\n[database]\nengine = \"sqlite\"\n",
			"\ntimeout_seconds = 30\n", "\n[metrics]\nexported = false\n", "\n[cache]\nengine_size = 4\n",
		},
		"CHANGELOG.md": {
			"# Changes\n\n## Unreleased\n", "\n## 1.0\n\nThe first release of the gate keeper.\n",
			"\nDoors now close by themselves.\n", "\n## Upgrading\n\nOil windows.\n", "\n## 1.1\n\nThe gate keeper.\n",
		},
		"a.py": {
			"class Gate:\n    def swing(self):\n        self.angle = 90\n", "\n" + west,
			"\n    def close(self):\n        del self.latch\n", "\nLIMIT = 4\n", "\nclass Door(Gate):\n    angle = 90\n",
		},
	} {
		base, now := c.above+c.below, c.above+c.gained+c.below
		if got := outcomeIn(t, path, now, edit.Edit{Old: base, New: c.above + c.added + c.below}, readAs(base)); got != "no_match" {
			t.Errorf("%s: got %q", path, got)
		}
		want := c.above + c.gained + c.sibling + c.below
		if got := outcomeIn(t, path, now, edit.Edit{Old: base, New: c.above + c.sibling + c.below}, readAs(base)); got != want {
			t.Errorf("%s: a sibling gave %q", path, got)
		}
	}
}

func TestContextThatWasIndentedAnewDoesNotStopAChangeBelowIt(t *testing.T) {
	const head, rest = "def north(gate):\n", "    gate.unlock(key)\n    gate.swing(90)\n    report(gate)\n"
	base, now := head+"    oil_hinges(gate)\n"+rest, head+"    if gate.squeaks:\n        oil_hinges(gate)\n"+rest
	old := "    oil_hinges(gate)\n" + rest
	got := outcome(t, now, edit.Edit{Old: "def north(gate):\n" + old, New: "def north(gate):\n" + strings.Replace(old, "90", "45", 1)}, readAs(base))
	if want := strings.Replace(now, "90", "45", 1); got != want {
		t.Errorf("got %q", got)
	}
}

func TestALicenceDoesNotMakeTwoFilesTheSame(t *testing.T) {
	const licence = "/*\n * Anyone who obtains this software may copy, change, merge, publish and sell it without limit,\n" +
		" * provided that these notices stay with every copy. Nobody gives warranty, whether express or implied,\n" +
		" * about fitness, merchantability, title, damages, claims, contracts, torts, other liability.\n */\n"
	reader, writer := NewText("a.h", licence+"#include <memory>\nint pull(Source from);\n"), NewText("a.h", licence+"#include <memory>\nvoid push(Sink into);\n")
	if got := kinship(reader, writer); got >= leastKinship {
		t.Errorf("kinship is %.2f", got)
	}
}

func TestAnAdditionThatEndsLikeItsContextIsHeardAboveThat(t *testing.T) {
	const top, usage, end = "def fetch(gate):\n    gate.unlock(key)\n", "    with padlock(gate) as lock:\n        lock.turn()\n", "    report_state(gate)\n    return gate\n"
	e := edit.Edit{Old: "    gate.unlock(key)\n" + end, New: "    gate.unlock(key)\n    report_state(gate)\n" + usage + end}
	if got := outcome(t, top+usage+end, e, readAs(top+end)); got != "no_match" {
		t.Errorf("got %q", got)
	}
}

func TestWholeLinesTellAVersionFromASiblingWithAsManyOfItsWords(t *testing.T) {
	const base = "load(crates, dock)\nweigh(crates, scale)\nstamp(papers, clerk)\nsail(harbor, pilot)\nsound(horn, twice)\n"
	version := strings.Replace(base, "sound(horn, twice)", "sound(bell, thrice)", 1)
	sibling := "load(papers, clerk)\nweigh(horn, dock)\nstamp(crates, pilot)\nsail(scale, twice)\nsound(harbor, twice)\n"
	if got := kinship(NewText("a.py", base), NewText("a.py", version)); got < leastKinship {
		t.Errorf("a version that has lost two words has kinship %.2f", got)
	}
	if got := kinship(NewText("a.py", base), NewText("a.py", sibling)); got >= leastKinship {
		t.Errorf("the same words in other lines have kinship %.2f", got)
	}
}

func TestAReplacementIsEchoedOnlyNearItsPlace(t *testing.T) {
	const was, will = "    store.drop(ticket.number)\n", "    session.store.drop(ticket.number)\n"
	const head, tail = "def cancel(ticket):\n    check_owner(ticket)\n", "    notify_owner(ticket)\n    return receipt(ticket)\n"
	const rest = "\ndef refund(ticket):\n    check_owner(ticket, strictly)\n    transfer(ticket.price)\n    close_account(ticket.owner)\n"
	e := edit.Edit{Old: was + "    notify_owner(ticket)\n", New: will + "    notify_owner(ticket)\n"}
	base, other := head+was+tail+rest, "    return ticket\n\ndef expire(ticket):\n"+strings.Repeat("    wait()\n", 2*pushReach)

	far := head + was + other + will + rest
	if got, want := outcome(t, far, e, readAs(base)), head+will+other+will+rest; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := outcome(t, head+was+"    wait()\n"+will+other+rest, e, readAs(base)); got != "no_match" {
		t.Errorf("with the new line close by: got %q", got)
	}
}

func TestAnImportThatHasBeenSortedInElsewhereIsNotAddedAgain(t *testing.T) {
	const head, rest = "import argparse\nimport collections\nimport itertools\n", "\n\ndef main():\n    return argparse.ArgumentParser(prog=name)\n"
	base := head + "import pathlib\nimport textwrap\n" + rest
	e := edit.Edit{Old: "import pathlib\nimport textwrap\n", New: "import abc\nimport pathlib\nimport textwrap\n"}
	if got, want := outcome(t, head+"import pathlib\n"+rest, e, readAs(base)), head+"import abc\nimport pathlib\n"+rest; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := outcome(t, "import abc\n"+head+"import pathlib\n"+rest, e, readAs(base)); got != "no_match" {
		t.Errorf("with the import at the top: got %q", got)
	}
}

func TestAResultThatTheVersionHadTooIsATwins(t *testing.T) {
	const nightly, stable = "    image = registry.pull(name, \"nightly\")\n", "    image = registry.pull(name, \"stable\")\n"
	const verify = "    image.verify_signature()\n"
	file := func(line string) string {
		return "def build(name):\n" + stable + verify + "    return compile(image)\n\n\n" +
			"def release(name, channel):\n    channel.lock()\n" + line + verify + "    return publish(image)\n"
	}
	e, read := edit.Edit{Old: nightly + verify, New: stable + verify}, readAs(file(nightly))
	if got := outcome(t, file("    image = load_from_disk(channel.directory / 'latest.tar')\n"), e, read); got != "no_match" {
		t.Errorf("after someone else's change: got %q", got)
	}
	if got := outcome(t, file(stable), e, read); got != "already_applied" {
		t.Errorf("after the change itself: got %q", got)
	}
}

func TestALineThatHasComeInSinceIsNotCommentedOutWithItsNeighbors(t *testing.T) {
	const calls = "  initConsole();\n  probeDevices();\n  stopWatchdog();\n  startTimer();\n"
	base := "export function boot() {\n" + calls + "  announceBoot();\n}\n"
	old := strings.TrimSuffix(base, "}\n")
	e := edit.Edit{Old: old, New: strings.Replace(old, calls, "  /*\n"+calls+"  */\n", 1)}
	file := strings.Replace(base, "  stopWatchdog", "  startScheduler();\n  stopWatchdog", 1)
	if got := outcomeIn(t, "a.js", file, e, readAs(base)); got != "no_match" {
		t.Errorf("the outcome is %q", got)
	}
}

func TestAVariableIsNotRenamedPastAUseThatHasComeInSince(t *testing.T) {
	const base = "def render(invoice):\n    total = compute_total(invoice)\n    header = render_header(invoice)\n    footer = render_footer(invoice)\n    return header + money(total) + footer\n"
	e := edit.Edit{Old: base, New: strings.NewReplacer(" total", " sum_due", "(total", "(sum_due").Replace(base)}
	for line, refused := range map[string]bool{"log(total)": true, "log(invoice.total)": false} {
		file := strings.Replace(base, "    footer =", "    "+line+"\n    footer =", 1)
		if got := outcome(t, file, e, readAs(base)); (got == "no_match") != refused {
			t.Errorf("with %s, the outcome is %q", line, got)
		}
	}
}

func TestBlankLinesAreChangedBesideAnotherLineOnlyIfTheyAreAsManyAsWereRead(t *testing.T) {
	const head, rest = "import hinges\nimport latches\n", "\nclass Gate:\n    def swing(self):\n        self.angle = 90\n"
	e, past := edit.Edit{Old: "import latches\n" + rest, New: "import latches\n\n" + rest}, readAs(head+rest)
	if got := outcome(t, head+"import locks\n"+rest, e, past); got != head+"import locks\n\n"+rest {
		t.Errorf("got %q", got)
	}
	if got := outcome(t, head+"import locks\n\n"+rest, e, past); got != "no_match" {
		t.Errorf("with the blank line there: got %q", got)
	}
}

func TestAChangeIsNotCarriedUnderAConditionThatHasBeenTurned(t *testing.T) {
	const body = "        gate.unlock(key)\n        gate.swing(90)\n"
	file := func(condition string) string {
		return "def north(gate):\n    if " + condition + ":\n" + body + "\n" + west
	}
	old := "    if gate.visitor.is_known:\n" + body
	e, base := edit.Edit{Old: old, New: strings.Replace(old, "90", "120", 1)}, readAs(file("gate.visitor.is_known"))
	if got := outcome(t, file("not gate.visitor.is_known"), e, base); got != "no_match" {
		t.Errorf("a negated condition gave %q", got)
	}
	renamed := file("gate.guest.is_known")
	if got := outcome(t, renamed, e, base); got != strings.Replace(renamed, "90", "120", 1) {
		t.Errorf("a condition with another name gave %q", got)
	}
}

func TestCodeThatHasBeenPutIntoAStringIsNotHealedThere(t *testing.T) {
	const head, body, quotes = "def north(gate):\n", "    gate.unlock(key)\n    gate.swing(90)\n", "    \"\"\"\n"
	e := edit.Edit{Old: body, New: strings.Replace(body, "90", "120", 1)}
	now := head + quotes + strings.ReplaceAll(body, "    ", "        ") + quotes + "\n" + west
	if got := outcome(t, now, e, readAs(head+body+"\n"+west)); got != "no_match" {
		t.Errorf("got %q", got)
	}
	if got := outcome(t, now, e, readAs(head+quotes+body+quotes+"\n"+west)); got != strings.Replace(now, "90", "120", 1) {
		t.Errorf("where it was in the string before, got %q", got)
	}
}

func TestADamagedQuoteIsHealedInTheVersionThatWasReadAndCarriedFromThere(t *testing.T) {
	const base = "def open_gate(gate):\n    gate.unlock(\"side key\")\n\n    gate.swing(90)\n    return gate\n\n\n" + west
	now := strings.Replace(base, `gate.unlock("side key")`, "open_the_padlock()", 1)
	want := strings.Replace(now, "swing(90)\n", "swing(45)\n    gate.latch()\n", 1)
	const plain = "    gate.unlock(\"side key\")\n\n    gate.swing(45)\n    gate.latch()"
	for name, e := range map[string]edit.Edit{
		"line numbers":      {Old: "2→    gate.unlock(\"side key\")\n3→\n4→    gate.swing(90)", New: plain},
		"escapes":           {Old: `    gate.unlock(\"side key\")\n\n    gate.swing(90)`, New: plain},
		"a lost blank line": {Old: "    gate.unlock(\"side key\")\n    gate.swing(90)", New: strings.Replace(plain, "\n\n", "\n", 1)},
	} {
		if got := outcome(t, now, e, readAs(base)); got != want {
			t.Errorf("with %s: got %q, want %q", name, got, want)
		}
		if got := outcome(t, strings.Replace(now, "90", "80", 1), e, readAs(base)); got != "no_match" {
			t.Errorf("with %s, where the line has changed: got %q", name, got)
		}
	}
}

func TestABannerThatHasComeInIsNotAddedAgain(t *testing.T) {
	rule := "# " + strings.Repeat("=", 60) + "\n"
	banner := rule + "# West\n" + rule + "\n"
	e := edit.Edit{Old: north + west, New: north + banner + west}
	now := north + "def oil(hinge):\n    hinge.drip(oil_can)\n\n" + banner + west
	if got := outcome(t, now, e, readAs(north+west)); got != "already_applied" {
		t.Errorf("got %q", got)
	}
}

func TestAScopeChoosesAmongTheTwinsOfAVersion(t *testing.T) {
	twin := strings.Replace(north, "north", "east", 1)
	base := north + twin + west
	now := strings.Replace(base, "gate.unlock(key)", "open_padlock()", 1)
	c := Change{
		Edit:  edit.Edit{Old: "    gate.unlock(key)\n    gate.swing(90)\n", New: "    gate.unlock(key)\n    gate.swing(45)\n"},
		Scope: Scope{FirstLine: 1, LastLine: 3},
	}
	res, err := Resolve(NewText("a.py", now), c, readAs(base))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := edit.Apply(now, res.Splices); got != strings.Replace(now, "90", "45", 1) {
		t.Errorf("got %q", got)
	}
}

func TestAnExactMatchIsRefusedIfWhatWasReadHasBecomeSomethingElse(t *testing.T) {
	for name, c := range map[string]struct{ path, base, now, old, new string }{
		"a longer value":    {"a.toml", "workers = 4\n", "workers = 48\n", "workers = 4", "workers = 8"},
		"a longer tag":      {"a.yml", "image: postgres:15\n", "image: postgres:15.4\n", "postgres:15", "postgres:16"},
		"a longer name":     {"a.py", "timeout = 5\n", "connect_timeout = 5\n", "timeout = 5", "timeout = 30"},
		"a hyphenated name": {"a.css", "a {\n  width: 10px;\n}\n", "a {\n  max-width: 10px;\n}\n", "width: 10px", "width: 20px"},
		"a comment":         {"a.sh", "npm run build\n", "# npm run build\npnpm build\n", "npm run build", "npm run bundle"},
		"a new twin":        {"a.yml", "web:\n  replicas: 2\n  image: web\n", "web:\n  replicas: 3\n  image: web\nworker:\n  replicas: 2\n", "  replicas: 2", "  replicas: 6"},
		"a key came in":     {"a.yml", "web:\n  image: web\n  port: 80\n", "web:\n  init: true\n  image: web\n  port: 80\n", "  port: 80\n", "  port: 80\n  init: true\n"},
	} {
		e := edit.Edit{Old: c.old, New: c.new}
		if got := outcomeIn(t, c.path, c.now, e, readAs(c.base)); got != "no_match" {
			t.Errorf("%s: got %q", name, got)
		}
		if got, want := outcomeIn(t, c.path, c.now, e, readAs(c.now)), strings.Replace(c.now, c.old, c.new, 1); got != want {
			t.Errorf("%s, read again: got %q, want %q", name, got, want)
		}
	}
	const remarked = "workers = 4  # one a core\n"
	if got := outcomeIn(t, "a.toml", remarked, edit.Edit{Old: "workers = 4", New: "workers = 8"}, readAs("workers = 4\n")); got != "workers = 8  # one a core\n" {
		t.Errorf("beside a new comment: got %q", got)
	}
}
