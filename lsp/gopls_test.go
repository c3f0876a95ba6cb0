package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/measure/lsptest"
)

func gopls(t *testing.T) Server {
	t.Helper()
	s := Known()[0]
	s.Run = []string{filepath.Join(lsptest.Gopls(t), "gopls")}
	s.Env = append(s.Env, append(lsptest.Env(t), "HOME="+t.TempDir(), "XDG_CONFIG_HOME="+t.TempDir())...)
	return s
}

func shop() map[string]string {
	return map[string]string{
		"go.mod": "module shop\n\ngo 1.22\n",
		"cart/cart.go": `package cart

// Total adds the prices.
func Total(a, b int) int { sum := a + b; return sum }

type Cart struct{}

func (*Cart) Close() {}

type Till struct{}

func (Till) Close() {}
`,
		"main.go": "package main\r\n\r\nimport \"shop/cart\"\r\n\r\nfunc main() { _, _ = \"😀 Total\", cart.Total(1, 2) }\r\n",
	}
}

func places(locations []Location) (lines []string) {
	for _, l := range locations {
		lines = append(lines, fmt.Sprintf("%s:%d:%d", l.Path, l.Line, l.Column))
	}
	return lines
}

func TestGoplsFindsByName(t *testing.T) {
	t.Parallel()
	p := newProject(t, shop(), gopls(t))
	for target, want := range map[Target]string{
		{Name: "Total"}:                                 "cart/cart.go:4:6",
		{Name: "cart.Total"}:                            "cart/cart.go:4:6",
		{Name: "Total", Path: "main.go"}:                "cart/cart.go:4:6",
		{Name: "Total", Path: "main.go", Line: 5}:       "cart/cart.go:4:6",
		{Name: "Total", Path: "cart"}:                   "cart/cart.go:4:6",
		{Name: "Cart.Close"}:                            "cart/cart.go:8:14",
		{Name: "cart.Till.Close"}:                       "cart/cart.go:12:13",
		{Name: "Close", Path: "cart/cart.go", Line: 12}: "cart/cart.go:12:13",
		{Name: "sum"}:                                   "cart/cart.go:4:28",
	} {
		found, err := p.Definition(t.Context(), target)
		if got := places(found); err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("%+v: got %v, %v; want %s", target, got, err, want)
		}
	}
	for target, code := range map[Target]edit.Code{
		{Name: "Tota"}: edit.NotFound, {Name: "prices"}: edit.NotFound, {Name: "Till.Total"}: edit.NotFound,
		{Name: "Total", Path: "main.go", Line: 1}: edit.NotFound, {Name: "Total", Path: "no.go"}: edit.NotFound,
		{Name: "Total", Path: ".."}: edit.OutsideRoot, {Name: "Total", Line: 4}: edit.Malformed, {}: edit.Malformed,
	} {
		if _, err := p.Definition(t.Context(), target); !hasCode(err, code) {
			t.Errorf("%+v: got %v, want %s", target, err, code)
		}
	}

	_, err := p.Definition(t.Context(), Target{Name: "Close"})
	same(t, refused(t, err, edit.Ambiguous).Candidates, []edit.Candidate{
		{Path: "cart/cart.go", StartLine: 8, EndLine: 8, Column: 14, Symbol: "Cart.Close", Text: "func (*Cart) Close() {}"},
		{Path: "cart/cart.go", StartLine: 12, EndLine: 12, Column: 13, Symbol: "Till.Close", Text: "func (Till) Close() {}"},
	})
	references, err := p.References(t.Context(), Target{Name: "Total"})
	must(t, err)
	same(t, places(references), []string{"cart/cart.go:4:6", "main.go:5:38"})

	text, _, err := p.Hover(t.Context(), Target{Name: "Total"})
	if err != nil || !strings.Contains(text, "func Total(a int, b int) int") || !strings.Contains(text, "adds the prices") {
		t.Errorf("hover: %q, %v", text, err)
	}
	symbols, err := p.Symbols(t.Context(), "tota")
	must(t, err)
	same(t, symbols, []Symbol{{"Total", "function", Location{"cart/cart.go", 4, 6, "func Total(a, b int) int { sum := a + b; return sum }"}}})
}

func TestGoplsFindsANameThatManyFilesUse(t *testing.T) {
	t.Parallel()
	files := shop()
	for i := range 2 * maxOutlined {
		files[fmt.Sprintf("cart/a%d.go", i)] = "package cart\n\nvar _ = Total\n"
	}
	renaming, err := newProject(t, files, gopls(t)).Rename(t.Context(), Target{Name: "Total"}, "Sum")
	must(t, err)
	same(t, len(renaming.Steps), 2*maxOutlined+2)
}

func TestGoplsFollowsTheDisk(t *testing.T) {
	t.Parallel()
	p := newProject(t, shop(), gopls(t))
	inMain := Check{Paths: []string{"main.go"}}
	undefined := []string{"main.go:5:38 undefined: cart.Total"}
	same(t, p.problems(inMain), nil)

	// Neither the size nor the time of this file tells that it changed.
	path, original := filepath.Join(p.root, "cart/cart.go"), shop()["cart/cart.go"]
	info, err := os.Stat(path)
	must(t, err)
	p.write("cart/cart.go", strings.ReplaceAll(original, "Total", "Tutal"))
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	same(t, p.problems(inMain), undefined)

	same(t, p.problems(Check{Paths: inMain.Paths, Overlay: map[string]string{"cart/cart.go": original}}), nil)
	same(t, p.problems(inMain), undefined)

	p.write("cart/more.go", "package cart\n\nfunc Total(a, b int) int { return a + b }\n")
	same(t, p.problems(inMain), nil)
	must(t, os.Remove(filepath.Join(p.root, "cart/more.go")))
	same(t, p.problems(inMain), undefined)

	p.write("cart/cart.go", original)
	p.write("late/late.go", "package late\n\nimport \"shop/cart\"\n\nvar N = cart.Total(3, 4)\n")
	renaming, err := p.Rename(t.Context(), Target{Name: "Total"}, "Sum")
	must(t, err)
	same(t, p.outcome(renaming), []string{
		"edit cart/cart.go: " + strings.ReplaceAll(original, "Total", "Sum"),
		"edit late/late.go: package late\n\nimport \"shop/cart\"\n\nvar N = cart.Sum(3, 4)\n",
		"edit main.go: " + strings.Replace(shop()["main.go"], "cart.Total", "cart.Sum", 1),
	})
}

func TestGoplsRevealsNoDeniedFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"go.mod":    "module a\n\ngo 1.22\n",
		"secret.go": "package a\n\n// Key is hunter2.\nconst Key = \"hunter2\"\n\nvar hunter2Var = Open() + 1\n",
		"a.go":      "package a\n\nfunc Open() string { return Key }\n\nconst Copy = Key\n\nvar n int = Key\n",
	}, gopls(t))
	ctx := t.Context()

	_, err := p.Definition(ctx, Target{Name: "Key"})
	_ = refused(t, err, edit.Denied)
	_, _, err = p.Hover(ctx, Target{Name: "Key"})
	_ = refused(t, err, edit.Denied)
	_, err = p.Diagnostics(ctx, Check{Paths: []string{"secret.go"}})
	_ = refused(t, err, edit.Denied)
	_, err = p.Rename(ctx, Target{Name: "Open"}, "Start")
	denial := refused(t, err, edit.Denied)
	_, err = p.Rename(ctx, Target{Name: "Copy"}, "Key")
	conflict := refused(t, err, edit.EmptyEdit)

	references, err := p.References(ctx, Target{Name: "Open"})
	must(t, err)
	same(t, places(references), []string{"a.go:3:6"})
	symbols, err := p.Symbols(ctx, "Key")
	must(t, err)
	same(t, symbols, nil)
	hover, _, err := p.Hover(ctx, Target{Name: "Copy"})
	must(t, err)
	problems := p.problems(Check{})
	same(t, len(problems), 1)
	if all := fmt.Sprint(denial, conflict, hover, problems); strings.Contains(all, "hunter2") || strings.Contains(all, "secret") {
		t.Errorf("revealed: %s", all)
	}
}

func TestGoplsMissesAUseInAnotherModule(t *testing.T) {
	t.Parallel()
	files := shop()
	files["tool/go.mod"] = "module tool\n\ngo 1.22\n\nrequire shop v0.0.0\n\nreplace shop => ../\n"
	files["tool/tool.go"] = "package tool\n\nimport \"shop/cart\"\n\n// Total is no use.\nvar N = cart.Total(1, 2)\n"
	renaming, err := newProject(t, files, gopls(t)).Rename(t.Context(), Target{Name: "Total"}, "Sum")
	must(t, err)
	same(t, renaming.Untouched, []string{"tool/tool.go"})
	same(t, renaming.Missed, &Location{"tool/tool.go", 6, 14, "var N = cart.Total(1, 2)"})
}
