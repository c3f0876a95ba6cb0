package patchfmt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/patchfmt"
)

// fuzzParser parses inputs behind a start that selects one format. Each gives
// operations that name a file, or one refusal at a line of the text.
func fuzzParser(f *testing.F, start, path string) {
	for _, c := range parses {
		f.Add(strings.TrimPrefix(c.text, start))
	}
	for _, c := range refusals[:len(refusals)-1] {
		f.Add(strings.TrimPrefix(c.text, start))
	}
	f.Fuzz(func(t *testing.T, rest string) {
		text := start + rest
		patch, err := patchfmt.Parse(text, path)
		if err != nil {
			if r := edit.Refusals(err); len(r) != 1 || r[0].Line < 1 || r[0].Line > strings.Count(text, "\n")+1 {
				t.Fatalf("got %#v", err)
			}
			return
		}
		if len(patch.Files) == 0 {
			t.Fatal("an empty success")
		}
		for _, file := range patch.Files {
			if moves := file.Action == patchfmt.Move || file.Action == patchfmt.Copy; file.Path == "" || moves != (file.To != "") {
				t.Fatalf("got %+v", file)
			}
			for _, h := range file.Hunks {
				if !isSound(h) || (file.Action == patchfmt.Add && h.Old() != "") {
					t.Fatalf("got %+v", file)
				}
			}
		}
	})
}

func isSound(h patchfmt.Hunk) bool {
	return h.Spacing <= len(h.Lines) && h.OldLine >= 0 &&
		!slices.ContainsFunc(h.Unsigned, func(i int) bool { return i >= len(h.Lines)-h.Spacing || h.Lines[i].Op != patchfmt.Context })
}

func FuzzV4A(f *testing.F)           { fuzzParser(f, "*** Begin Patch\n", "") }
func FuzzUnified(f *testing.F)       { fuzzParser(f, "--- ", "") }
func FuzzGit(f *testing.F)           { fuzzParser(f, "diff --git ", "") }
func FuzzSearchReplace(f *testing.F) { fuzzParser(f, "f\n<<<<<<< SEARCH\n", "") }
func FuzzPair(f *testing.F)          { fuzzParser(f, "", "f") }
