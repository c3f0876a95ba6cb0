package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/seeded"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

// driftedEdit draws a text with many repeated lines, and an edit of it as an agent might misquote it.
func driftedEdit(t *rapid.T) (text string, e edit.Edit) {
	line := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat("\t", rapid.IntRange(0, 2).Draw(t, "depth")) +
			rapid.SampledFrom([]string{"open(door)", "close(door)", "count += 1", "say(\"héllo\")", "}", "return total"}).Draw(t, "code") + "\n"
	})
	lines := rapid.SliceOfN(line, 1, 12).Draw(t, "lines")
	first := rapid.IntRange(0, len(lines)-1).Draw(t, "first")
	block := lines[first:rapid.IntRange(first+1, len(lines)).Draw(t, "end")]
	at := rapid.IntRange(0, len(block)-1).Draw(t, "at")
	changed := strings.Join(block[:at], "") + rapid.SampledFrom([]string{"", block[at] + "\tlog(step)\n", "\tretry(3)\n"}).Draw(t, "change") +
		strings.Join(block[at+1:], "")
	slip := rapid.SampledFrom([][]string{{}, {"\t", "    "}, {"\n", " \n"}, {"door", "gate"}, {`"`, "”"}}).Draw(t, "slip")
	misquote := strings.NewReplacer(slip...).Replace
	text = strings.ReplaceAll(strings.Join(lines, ""), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
	return text, edit.Edit{Old: misquote(strings.Join(block, "")), New: misquote(changed), ReplaceAll: rapid.Bool().Draw(t, "all")}
}

func TestHealAgreesWithEditAndRefusalsWriteNothing(t *testing.T) {
	root, ctx := t.TempDir(), t.Context()
	w, err := workspace.Open(root, workspace.WithoutConfig(), workspace.WithStateDir(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	path := filepath.Join(root, "a.txt")
	seeded.Check(t, func(t *rapid.T) {
		text, e := driftedEdit(t)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		before, _ := os.Stat(path)
		change := workspace.FileEdit{Path: "a.txt", Edit: e}
		healed, healErr := w.Heal(ctx, workspace.HealRequest{FileEdit: change})
		_, editErr := w.Edit(ctx, workspace.EditRequest{FileEdit: change})
		written, _ := os.ReadFile(path)
		if names, _ := os.ReadDir(root); len(names) != 1 || (healErr == nil) != (editErr == nil) {
			t.Fatalf("heal: %v; edit: %v; the root holds %v", healErr, editErr, names)
		}
		if healErr != nil || healed.Pair == nil {
			if after, _ := os.Stat(path); string(written) != text || !os.SameFile(before, after) || !after.ModTime().Equal(before.ModTime()) {
				t.Fatalf("after %v the file was written: %q", editErr, written)
			}
			return
		}
		plain := textfile.ToLF(text)
		got := strings.Replace(plain, healed.Old, healed.New, 1)
		if strings.Index(plain, healed.Old) != strings.LastIndex(plain, healed.Old) || got != textfile.ToLF(string(written)) {
			t.Fatalf("the pair %q gives %q, and edit wrote %q", *healed.Pair, got, written)
		}
	})
}

func TestOtherFileHint(t *testing.T) {
	root := t.TempDir()
	const block = "func Tax(sum int) int {\n\treturn sum / 5\n}\n"
	for name, content := range map[string]string{
		"cart.go": "package shop\n", "notes.md": block, "secret.go": block, "tax.go": block,
		"darn.toml": "[policy]\ndeny = [\"secret.go\"]\n",
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	w, err := workspace.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	for _, c := range []struct {
		old          string
		thisFileOnly bool
		want         string
	}{
		{block, false, "tax.go"},
		{strings.ReplaceAll(block, "\t", "  "), false, "tax.go"},
		{block, true, ""},
		{"sum", false, ""},
	} {
		change := workspace.FileEdit{Path: "cart.go", Edit: edit.Edit{Old: c.old, New: "changed()\n"}}
		_, err := w.Heal(t.Context(), workspace.HealRequest{FileEdit: change, ThisFileOnly: c.thisFileOnly})
		if r := edit.Refusals(err); len(r) != 1 || r[0].OtherFile != c.want || !strings.Contains(r[0].Next, c.want) {
			t.Errorf("%q: got %+v, want the hint %q", c.old, r, c.want)
		}
	}
}
