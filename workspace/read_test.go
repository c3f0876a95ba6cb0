package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/measure/seeded"
	"github.com/darn/darn/workspace"
)

func TestPagesOfAnySizeAddUpToTheFile(t *testing.T) {
	root, ctx := t.TempDir(), t.Context()
	w, err := workspace.Open(root, workspace.WithoutConfig(), workspace.WithStateDir(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("aaé😀\n\r")), 0, 40, -1).Draw(t, "text")
		if err := os.WriteFile(filepath.Join(root, "a.txt"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		var pages []string
		for req := (workspace.ReadRequest{Path: "a.txt", Offset: 1, MaxBytes: rapid.IntRange(1, 30).Draw(t, "page")}); req.Offset > 0; {
			res, err := w.Read(ctx, req)
			if err != nil || !utf8.ValidString(res.Text) || (res.Text == "" && text != "") {
				t.Fatalf("after %q: %+v, %v", pages, res, err)
			}
			pages, req.Offset, req.Column = append(pages, res.Text), res.NextOffset, res.NextColumn
		}
		if strings.Join(pages, "") != text {
			t.Fatalf("the pages are %q", pages)
		}
	})
}
