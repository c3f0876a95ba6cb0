package mcpserver

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/internal/text/textfile"
)

var caseFile = flag.String("cases", "", "run TestCases on this case file instead of the embedded cases")

func loadCases() ([]corpus.Case, error) {
	if *caseFile == "" {
		return corpus.Embedded()
	}
	f, err := os.Open(*caseFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return corpus.Read(*caseFile, f)
}

// asEditorsSeeIt decodes data, and spells its line endings with "\n".
func asEditorsSeeIt(t *testing.T, data []byte) string {
	t.Helper()
	f, err := textfile.Decode(data, "")
	if err != nil {
		t.Fatal(err)
	}
	return textfile.ToLF(f.Text)
}

// TestCases checks on each case that heal's pair gives the file that edit
// writes, and that a refusal writes nothing and is short.
func TestCases(t *testing.T) {
	cases, err := loadCases()
	if err != nil {
		t.Fatal(err)
	}
	c := connect(t, Options{Structured: true}, nil)
	var sizes []int
	pairs := 0
	for _, each := range cases {
		if each.Patch != "" || each.Unfilled {
			continue
		}
		name := filepath.Base(each.Path)
		c.put(name, each.File)
		change := args{"file_path": name, "old_string": each.Old, "new_string": each.New, "replace_all": each.ReplaceAll}
		c.start("heal", change)
		healed := c.receive().Result.StructuredContent
		c.start("edit", change)
		edited := c.receive()
		written, err := os.ReadFile(filepath.Join(c.root, name))
		if err != nil {
			t.Fatal(err)
		}
		if edited.Result.IsError {
			sizes = append(sizes, utf8.RuneCountInString(edited.text()))
		}
		if old, ok := healed["old_string"].(string); ok {
			pairs++
			before := asEditorsSeeIt(t, []byte(each.File))
			if strings.Count(before, old) != 1 || strings.Replace(before, old, healed["new_string"].(string), 1) != asEditorsSeeIt(t, written) {
				t.Errorf("%s: heal's pair does not give the file that edit wrote: %q", each.ID, healed)
			}
		} else if string(written) != each.File {
			t.Errorf("%s: heal answered %q, yet edit changed the file", each.ID, healed)
		}
		_ = os.Remove(filepath.Join(c.root, name)) // it would be the other file of later cases
	}
	if pairs == 0 || len(sizes) == 0 {
		t.Fatalf("%d pairs and %d refusals", pairs, len(sizes))
	}
	slices.Sort(sizes)
	median, longest := sizes[len(sizes)/2], sizes[len(sizes)-1]
	t.Logf("%d pairs; %d refusals with a median of %d characters, the longest %d", pairs, len(sizes), median, longest)
	if median >= 1500 || longest > 6000 {
		t.Error("the refusals are too long")
	}
}
