package settings

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/measure/seeded"
)

func TestSetFollowsTheLayout(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"tabs":           {"{\n\t\"a\": 1\n}\n", "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": true\n\t}\n}\n"},
		"CRLF and BOM":   {bom + "{\r\n \"a\": 1\r\n}", bom + "{\r\n \"a\": 1,\r\n \"b\": {\r\n  \"c\": true\r\n }\r\n}"},
		"one line":       {`{"b": {"x": 1}}`, `{"b": {"x": 1, "c": true}}`},
		"line comment":   {"{\"b\": {\n  \"x\": 1 // why\n}}", "{\"b\": {\n  \"x\": 1, // why\n  \"c\": true\n}}"},
		"trailing comma": {"{\"b\": {\n  \"x\": 1,\n  /* end */\n}}", "{\"b\": {\n  \"x\": 1,\n  /* end */\n  \"c\": true,\n}}"},
		"only a comment": {"{\"b\": {\n  // none yet\n}} // bye", "{\"b\": {\n  // none yet\n  \"c\": true\n}} // bye"},
		"repeated key":   {`{"b": {"x": 1}, "b": {"y": 2}}`, `{"b": {"x": 1}, "b": {"y": 2, "c": true}}`},
		"no text":        {"", "{\n  \"b\": {\n    \"c\": true\n  }\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := ParseJSON(c.before)
			if err != nil {
				t.Fatal(err)
			}
			if err := d.Set(Path{"b", "c"}, true); err != nil || d.String() != c.after {
				t.Fatalf("Set gave %q, %v; want %q", d, err, c.after)
			}
			if err := d.Remove(Path{"b", "c"}); err != nil || d.String() != c.before {
				t.Fatalf("Remove gave %q, %v; want %q", d, err, c.before)
			}
		})
	}
}

// However an array is laid out, removing an element keeps the others and every comment.
func TestRemoveKeepsNeighborsAndComments(t *testing.T) {
	gaps := rapid.SampledFrom([]string{"", " ", "\n", "\n  ", "\r\n\t", " // note,\n  ", " /* note\n */ ", "\n\n"})
	seeded.Check(t, func(t *rapid.T) {
		var parts, want []string
		n := rapid.IntRange(1, 4).Draw(t, "elements")
		drop := rapid.IntRange(0, n).Draw(t, "drop")
		for i := range n + 1 {
			if i < n {
				parts = append(parts, fmt.Sprint(gaps.Draw(t, "before"), i, gaps.Draw(t, "after")))
			}
			if i != drop {
				want = append(want, fmt.Sprint(i))
			}
		}
		text := `{"a": [` + strings.Join(parts, ",") + rapid.SampledFrom([]string{"", ",", ",\n"}).Draw(t, "end") + "]}"
		d, err := ParseJSON(text)
		if err != nil {
			t.Fatal(err)
		}
		if err := d.Append(Path{"a"}, n); err != nil {
			t.Fatal(err)
		}
		if err := d.Remove(Path{"a", drop}); err != nil {
			t.Fatal(err)
		}
		var got []int
		if !d.Get(Path{"a"}, &got) || fmt.Sprint(got) != fmt.Sprint(want) || strings.Count(d.String(), "note") != strings.Count(text, "note") {
			t.Fatalf("%q became %q, want elements %v", text, d, want)
		}
	})
}

func TestBrokenJSONIsAnError(t *testing.T) {
	for _, text := range []string{`{"a": `, `[1]`, `{"a": 1} x`, `{a: 1}`, "/* open"} {
		if _, err := ParseJSON(text); err == nil {
			t.Errorf("ParseJSON(%q) succeeded", text)
		}
	}
	d, _ := ParseJSON(`{"a": 1}`)
	if d.Set(Path{"a", "b"}, 2) == nil || d.Append(Path{"a"}, 2) == nil {
		t.Errorf("a number was taken for an object or array: %s", d)
	}
}

func TestTOMLTableComesAndGoes(t *testing.T) {
	const table = "[s.darn]\ncommand = \"a \\\"b\\\"\"\nargs = [\"mcp\"]"
	for before, after := range map[string]string{
		"":                             table + "\n",
		"# mine\nx = 1 # one\n":        "# mine\nx = 1 # one\n\n" + table + "\n",
		"x = 1":                        "x = 1\n\n" + table,
		"[s.other]\r\nx = 1\r\n":       "[s.other]\r\nx = 1\r\n\r\n" + strings.ReplaceAll(table, "\n", "\r\n") + "\r\n",
		"x = '''\n[s.darn]\n'''\n\n\n": "x = '''\n[s.darn]\n'''\n\n\n\n" + table + "\n",
	} {
		d, err := ParseTOML(before)
		if err != nil {
			t.Fatal(err)
		}
		for _, err := range []error{d.Set(Path{"s", "darn", "command"}, "old"), d.Set(Path{"s", "darn", "args"}, []string{"mcp"}), d.Set(Path{"s", "darn", "command"}, `a "b"`)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if d.String() != after {
			t.Errorf("Set gave %q, want %q", d, after)
		}
		if err := d.Remove(Path{"s", "darn"}); err != nil || d.String() != before {
			t.Errorf("Remove gave %q, %v; want %q", d, err, before)
		}
	}
}

func TestTOMLRemoveTakesSubtablesAndKeepsWhatFollows(t *testing.T) {
	d, err := ParseTOML("a = 1\n\n[s.\"darn\"]\nargs = [\n  'x',\n]\n\n[s.darn.env]\nK = 'v'\n\n# theirs\n[s.other]\nb = 2\n")
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Remove(Path{"s", "darn"}); err != nil || d.String() != "a = 1\n\n# theirs\n[s.other]\nb = 2\n" {
		t.Errorf("got %q, %v", d, err)
	}
}

func TestTOMLErrors(t *testing.T) {
	if _, err := ParseTOML("a = 1\nb = \n"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v, want an error at line 2", err)
	}
	d, _ := ParseTOML("s = { other = { x = 1 } }\n")
	if err := d.Set(Path{"s", "darn", "command"}, "x"); err == nil {
		t.Errorf("an inline table was extended: %s", d)
	}
}
