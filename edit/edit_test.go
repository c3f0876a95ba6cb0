package edit_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func TestApply(t *testing.T) {
	got, err := edit.Apply("abcdef", []edit.Splice{{Start: 0, End: 1}, {Start: 3, End: 3, Text: "-"}, {Start: 3, End: 6, Text: "z"}})
	if got != "bc-z" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for name, splices := range map[string][]edit.Splice{
		"overlapping": {{Start: 0, End: 3}, {Start: 2, End: 4}},
		"backward":    {{Start: 3, End: 2}},
		"beyond":      {{Start: 5, End: 7}},
		"negative":    {{Start: -1, End: 1}},
	} {
		if _, err := edit.Apply("abcdef", splices); err == nil {
			t.Errorf("%s splices were applied", name)
		}
	}
}

func TestApplyRefusesAResultOverTheLimit(t *testing.T) {
	splices := slices.Repeat([]edit.Splice{{Text: strings.Repeat("x", 1<<20)}}, edit.MaxFileBytes>>20)
	_, err := edit.Apply("a", splices)
	if refusals := edit.Refusals(err); len(refusals) != 1 || refusals[0].Code != edit.TooLarge {
		t.Errorf("got %v", err)
	}
}

func TestOpReadsDigestsAndRungs(t *testing.T) {
	digest := edit.Sum([]byte("a"))
	const op = `{"path": "a", "expected_sha256": %q, "edits": [{"max_rung": %q}]}`
	var got edit.Op
	err := json.Unmarshal(fmt.Appendf(nil, op, strings.ToUpper(string(digest)), "indent"), &got)
	if err != nil || got.ExpectedSHA256 != digest || got.Edits[0].MaxRung != edit.Indent {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, bad := range [][]any{{"abcd", "indent"}, {digest, "loose"}} {
		err := json.Unmarshal(fmt.Appendf(nil, op, bad...), &got)
		if refusals := edit.Refusals(err); len(refusals) != 1 || refusals[0].Code != edit.Malformed {
			t.Errorf("%v: got %v", bad, err)
		}
	}
}

func TestRefusalsFindsAllInOrder(t *testing.T) {
	first, second := edit.Refuse(edit.NoMatch, "one"), edit.Refuse(edit.Stale, "two")
	got := edit.Refusals(fmt.Errorf("wrapped: %w", errors.Join(first, errors.New("plain"), fmt.Errorf("again: %w", second))))
	if !slices.Equal(got, []*edit.Refusal{first, second}) {
		t.Errorf("got %v", got)
	}
}
