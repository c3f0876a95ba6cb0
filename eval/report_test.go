package eval

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCompare(t *testing.T) {
	baseline := summarize([]Result{{ID: "a", Outcome: Missed}, {ID: "b", Outcome: Refused}, {ID: "b", Outcome: Healed}, {ID: "gone", Outcome: Wrong}})
	report := summarize([]Result{{ID: "a", Outcome: Healed}, {ID: "b", Outcome: Wrong}, {ID: "b", Outcome: Healed}, {ID: "new", Outcome: Wrong}})
	report.Compare(baseline)
	want := &Comparison{Shared: 3, Better: []Change{{"a", Missed, Healed}}, Worse: []Change{{"b", Refused, Wrong}}}
	if diff := cmp.Diff(want, report.Baseline); diff != "" {
		t.Error(diff)
	}
}

func TestRefusalSizes(t *testing.T) {
	report := summarize([]Result{{Outcome: Refused, RefusalBytes: 900}, {Outcome: Healed}, {Outcome: Missed, RefusalBytes: 10}, {Outcome: Refused, RefusalBytes: 50}})
	if want := (Sizes{Median: 50, Largest: 900}); report.RefusalBytes != want {
		t.Errorf("got %v", report.RefusalBytes)
	}
}

func TestTextOfACaseStaysText(t *testing.T) {
	const text = "\"><script>\x1b[2J"
	report := summarize([]Result{{
		ID: text, Kind: text, Path: text, Outcome: Wrong, Reason: text, Rung: text, Code: text, Forgave: []string{text},
		Detail: &Detail{Why: text, Old: text, New: text, Patch: text, Wanted: "-" + text, Written: "+" + text, Refusal: text},
	}})
	report.Editor = "<script>"
	report.Compare(summarize([]Result{{ID: text, Outcome: Healed}}))
	page := report.HTML()
	if strings.Contains(page, "<script") || !strings.Contains(page, "<ins>+&#34;&gt;&lt;script&gt;") || !strings.Contains(page, `<rect class="wrong"`) {
		t.Errorf("the page is:\n%s", page)
	}
	if shown := report.String() + report.Results[0].String(); strings.Contains(shown, "\x1b") {
		t.Errorf("a terminal would obey %q", shown)
	}
}

func TestVisibleWhitespace(t *testing.T) {
	if got, want := visibleDiff(" \n+\ta\u00A0b  \n-c\r\n"), " \n+→   a\\u00a0b··\n-c\\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRateIsRoundedDown(t *testing.T) {
	if got := percent(9999, 10000); got != "99.9%" {
		t.Errorf("got %s", got)
	}
}
