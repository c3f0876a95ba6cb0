package draft_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
)

const report = `{
 "cells": [
  {
   "cell_type": "markdown",
   "id": "intro",
   "metadata": {},
   "source": "# Caf\u00e9 \ud83d\ude00\nPrices a\/b"
  },
  {
   "cell_type": "code",
   "execution_count": 1,
   "id": "sums",
   "metadata": {},
   "outputs": [{"output_type": "stream", "name": "stdout", "text": ["total = 3\n", "print(total)"]}],
   "source": [
    "%time x = 1\n",
    "def fee(x):\n",
    "    return x * 2  # \u20ac\n",
    "\n",
    "print(total)"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "id": "empty",
   "metadata": {},
   "outputs": [],
   "source": []
  }
 ],
 "metadata": {"kernelspec": {"name": "python3"}},
 "nbformat": 4,
 "nbformat_minor": 5
}
`

func TestNotebookChangesOnlyTheBytesOfItsSource(t *testing.T) {
	const item = `\n",` + "\n    " + `"`
	for _, c := range []struct {
		name     string
		edit     edit.Edit
		was, now string
		code     edit.Code
	}{
		{name: "a line that the output has too", edit: edit.Edit{Old: "print(total)", New: "print(\"é\")\nend()"},
			was: `    "print(total)"`, now: `    "print(\"\u00e9\")` + item + `end()"`},
		{name: "drifted lines", edit: edit.Edit{Old: "def fee(x):\n\treturn x * 2  # €", New: "def fee(x):\n\treturn x * 3  # €"}, was: "x * 2", now: "x * 3"},
		{name: "a source that is one string", edit: edit.Edit{Old: "😀\nPrices", New: "😀\n\nCosts"}, was: `\nPrices`, now: `\n\nCosts`},
		{name: "the last line goes", edit: edit.Edit{Old: "\nprint(total)\n", New: ""}, was: `\u20ac` + item + item + `print(total)"`, now: `\u20ac"`},
		{name: "a backslash of the code", edit: edit.Edit{Old: "x * 2", New: `'a\n'`}, was: "x * 2", now: `'a\\n'`},
		{name: "a backslash of the JSON", edit: edit.Edit{Old: "x * 2", New: `\"a\"`}, was: "x * 2", now: `\"a\"`},
		{name: "a backslash of either", edit: edit.Edit{Old: "Prices", New: `\nu`}, code: edit.Ambiguous},
		{name: "a backslash in a named cell", edit: edit.Edit{Old: "Prices", New: `\nu`, Within: "cell 1"}, was: "Prices", now: `\\nu`},
		{name: "raw lines", edit: edit.Edit{Old: `"def fee(x):\n",`, New: `"def fee(y):\n",`}, was: "fee(x)", now: "fee(y)"},
		{name: "raw metadata", edit: edit.Edit{Old: "python3", New: "pypy"}, was: "python3", now: "pypy"},
		{name: "code for an output", edit: edit.Edit{Old: "total = 3", New: "total = \"a\"\nb"}, code: edit.NoMatch},
		{name: "across cells", edit: edit.Edit{Old: "Prices a/b\n%time x = 1", New: ""}, code: edit.NoMatch},
		{name: "a symbol in a cell", edit: edit.Edit{Symbol: "fee", New: "def fee(x):\n    return 0"}, was: `x * 2  # \u20ac`, now: "0"},
		{name: "below a quoted line", edit: edit.Edit{Old: "def fee(x):", At: edit.AtAfter, New: "x += 1"}, was: `fee(x):`, now: `fee(x):` + item + "    x += 1"},
		{name: "above a line that the output has too", edit: edit.Edit{Old: "print(total)", At: edit.AtBefore, New: "a()"},
			was: `    "print(total)"`, now: `    "a()` + item + `print(total)"`},
		{name: "beside a line of the JSON", edit: edit.Edit{Old: `"nbformat": 4,`, At: edit.AtAfter, New: "a"}, code: edit.NoMatch},
		{name: "a cell that breaks", edit: edit.Edit{Symbol: "cell 2", New: "def fee(:"}, code: edit.BreaksSyntax},
		{name: "an empty cell", edit: edit.Edit{Symbol: "empty", New: "a\nb\n"}, was: `"source": []`, now: "\"source\": [\n    \"a" + item + "b\"\n   ]"},
		{name: "a line of the JSON, taken for one of a cell", edit: edit.Edit{StartLine: 4}, code: edit.BreaksSyntax},
		{name: "no such cell", edit: edit.Edit{Symbol: "cell 0", New: "a"}, code: edit.NotFound},
	} {
		for saving, save := range savings {
			got, err := apply(map[string]string{"a.ipynb": save(report)}, nil, []edit.Op{{Path: "a.ipynb", Edits: []edit.Edit{c.edit}}})
			if refusals := edit.Refusals(err); c.code != "" || err != nil {
				if err == nil || refusals[0].Code != c.code {
					t.Fatalf("%s, %s: got %v, want %q\n%s", c.name, saving, err, c.code, got["a.ipynb"])
				}
			} else if diff := cmp.Diff(save(strings.Replace(report, c.was, c.now, 1)), got["a.ipynb"]); diff != "" {
				t.Errorf("%s, %s: (-want +got)\n%s", c.name, saving, diff)
				break
			}
		}
	}
}

func TestCellsAreAddedMovedAndDeletedByTheNumbersThatWereRead(t *testing.T) {
	got, err := apply(map[string]string{"a.ipynb": report}, nil, []edit.Op{{Path: "a.ipynb", Edits: []edit.Edit{
		{At: edit.AtStart, New: "import os\n"},
		{Symbol: "cell 3", New: ""},
		{At: edit.AtEnd, New: "Done.", CellType: "markdown"},
		{Symbol: "cell 1", At: edit.AtBefore, From: &edit.Source{Symbol: "cell 2", Cut: true}},
		{Symbol: "cell 1", At: edit.AtAfter, From: &edit.Source{Symbol: "fee", Cut: true}},
	}}})
	var nb struct {
		Cells []struct {
			ID      string
			Type    string `json:"cell_type"`
			Source  any
			Outputs []any
		}
	}
	if err != nil || json.Unmarshal([]byte(got["a.ipynb"]), &nb) != nil {
		t.Fatal(err, got)
	}
	var cells []any
	ids := map[string]bool{"": true}
	for _, c := range nb.Cells {
		if cells = append(cells, []any{c.Type, c.Source, len(c.Outputs)}); ids[c.ID] {
			t.Errorf("a cell has the id %q", c.ID)
		}
		ids[c.ID] = true
	}
	if diff := cmp.Diff([]any{
		[]any{"code", []any{"import os"}, 0},
		[]any{"code", []any{"%time x = 1\n", "\n", "print(total)"}, 1},
		[]any{"markdown", "# Café 😀\nPrices a/b", 0},
		[]any{"code", []any{"def fee(x):\n", "    return x * 2  # €"}, 0},
		[]any{"markdown", []any{"Done."}, 0},
	}, cells); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if !strings.Contains(got["a.ipynb"], "\"metadata\": {},\n   \"outputs\": [],\n   \"source\": [\n    \"import os\"\n   ]\n  },\n  {\n") {
		t.Errorf("the new cell is not laid out as the others are:\n%s", got["a.ipynb"])
	}
}
