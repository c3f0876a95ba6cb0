package harness

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

// Whatever the hook lets through to opencode stands in the file exactly, and gives the file that darn itself would write.
func TestALooseMatcherNeverRuns(t *testing.T) {
	cases, err := corpus.Embedded()
	must(t, err)
	s, counts := newSite(t), map[string]int{}
	w, err := workspace.Open(s.Root)
	must(t, err)
	defer func() { _ = w.Close() }()
	for i, c := range slices.DeleteFunc(cases, func(c corpus.Case) bool { return c.Patch != "" || c.Old == "" || c.Old == c.New }) {
		name, sent := filepath.Join(fmt.Sprint(i), filepath.Base(c.Path)), edit.Edit{Old: c.Old, New: c.New, ReplaceAll: c.ReplaceAll}
		put(t, filepath.Join(s.Root, name), c.File)
		file, err := readText(filepath.Join(s.Root, name), "")
		if err != nil {
			continue
		}
		payload := named(t, "opencode").hook.sample(s.Root, name, edit.Pair{Old: c.Old, New: c.New})
		payload["tool_input"].(object)["replaceAll"] = c.ReplaceAll
		r, runs := answer(t, "opencode", payload), sent
		if r.stops() {
			counts["stopped"]++
			continue
		}
		if r.raw != "" {
			var corrected struct {
				Input struct{ OldString, NewString string } `json:"tool_input"`
			}
			must(t, json.Unmarshal([]byte(r.raw), &corrected))
			runs = edit.Edit{Old: corrected.Input.OldString, New: corrected.Input.NewString}
			counts["corrected"]++
		}
		counts["written"]++
		got, exact := literally(textfile.ToLF(file.Text), []edit.Edit{runs})
		_, refused := w.Edit(t.Context(), workspace.EditRequest{FileEdit: workspace.FileEdit{Path: name, Edit: sent}})
		want, err := readText(filepath.Join(s.Root, name), "")
		if must(t, err); !exact || refused != nil || got != textfile.ToLF(want.Text) {
			t.Errorf("%s: exact %v, darn says %v, and the hook %.300q", c.ID, exact, refused, r.raw)
		}
	}
	t.Log(counts)
}
