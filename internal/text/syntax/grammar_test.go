//go:build cgo

package syntax

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

func TestCheckWithGrammars(t *testing.T) {
	// The grammar cannot read the first line, which is valid with the macro defined.
	const macros = "int main(int argc UNUSED, char **argv UNUSED) { return 0; }\n\nvoid f(int x) {\n  if (x) {\n    g(\"}\");\n  }\n}\n"
	for _, b := range []breakage{
		{"Python", "a.py", "x = 1\ny = 2\n", "2", "= 2", 2},
		{"a dedent inside brackets", "a.py", "def f():\n    return (a and # why\n\n    b)\n", "    b", "b", 0},
		{"JavaScript", "a.mjs", "f();\nconst a = [1, 2];\n", "2]", "2", 2},
		{"JSX", "a.js", "f();\nconst a = 1;\n", "1", "<b>{x}</b>", 0},
		{"types in JavaScript", "a.js", "f();\nconst a = 1;\n", "a =", "a: number =", 2},
		{"TypeScript", "a.ts", "f();\nconst a = <T>b;\n", "b;", "b +;", 2},
		{"TSX", "a.tsx", "const a = <b>\n</b>;\n", "</b>", "</b></i>", 1},
		{"Rust", "a.rs", "fn f() {\n    let a = 1;\n    g();\n}\n", "1;", "1", 2},
		{"Java", "A.java", "class A {\n  int a = 1;\n}\n", "1;", "1", 2},
		{"C", "a.c", "int f(void) {\n  return 1;\n}\n", "1;", "1", 2},
		{"no last line ending", "a.c", "#if A\nint a;\n#endif\n", "#endif\n", "#endif", 0},
		{"C++", "a.cc", "class A {\n  int a;\n};\n", "a;", "a(;", 2},
		{"a header that becomes C++", "a.h", "int f(void);\n", "int", "template <class T> T", 0},
		{"a header that is only C", "a.h", "int f(void);\n", "int f(void);", "int f(a, b) int a, b; { return a; }", 0},
		{"a header", "a.h", "int e;\nint f(void);\n", "void)", "void", 2},
		{"Ruby", "a.rb", "def f\n  g(1)\nend\n", "1)", "1))", 2},
		{"PHP", "a.php", "<p>\n<?php f(1); ?>\n</p>\n", "1)", "1", 2},
		{"Latin-1", "a.js", "// caf\xe9\nf(\"\xe9\");\n", ");", ";", 2},
		{"a lost brace among false errors", "a.c", macros, "  }\n}", "}", 6},
		{"a brace in a string among false errors", "a.c", macros, `"}"`, `"{"`, 0},
		{"a valid change among false errors", "a.c", macros, "g(", "h(1);\n    g(", 0},
	} {
		b.check(t)
	}
	if v := Check("a.c", macros, strings.Replace(macros, "(x)", "(x y)", 1)); v.Problem != nil || !strings.Contains(v.Skipped, "line 4") {
		t.Errorf("an error that may be the grammar's must only warn; got %+v", v)
	}
}

func TestGrammarLimitsAreReported(t *testing.T) {
	for name, c := range map[string]struct{ path, after string }{
		"a huge file":      {"a.js", strings.Repeat("f();\n", maxGrammar/4)},
		"a long delimiter": {"a.rb", "x = <<" + strings.Repeat("A", 300) + "\n"},
		"an open quote":    {"a.rb", "x = <<'A\n" + strings.Repeat("text\n", 100)},
		"endless forks":    {"a.cc", strings.Repeat("a<", 100_000)},
		"many heredocs":    {"a.rb", "f(" + strings.Repeat("<<A, ", 300) + ")\n"},
	} {
		if v := Check(c.path, "x = 1\n", c.after); v.Problem != nil || !strings.Contains(v.Skipped, "not checked") {
			t.Errorf("%s: got %+v", name, v)
		}
	}
	if v := Check("a.rb", "", strings.Repeat("f(<<~TEXT)\n  a\nTEXT\nb << c\n", 300)); v != (Verdict{}) {
		t.Errorf("ordinary heredocs: got %+v", v)
	}
}

// TestTreesAreFreed runs without the garbage collector's finalizers, which would hide a missing Close.
func TestTreesAreFreed(t *testing.T) {
	resident := func() (pages int) {
		data, err := os.ReadFile("/proc/self/statm")
		if err != nil {
			t.Skip("this system does not tell the resident size")
		}
		_, _ = fmt.Sscan(string(data), new(int), &pages)
		return pages * os.Getpagesize()
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// Each tree takes over 1 MB in C. Nothing walks it, so Go allocates little.
	text := strings.Repeat("f(1);", 3000)
	Problems("a.js", text)
	start := resident()
	for range 60 {
		Problems("a.js", text)
	}
	if grown := resident() - start; grown > 30<<20 {
		t.Errorf("the process grew by %d MB", grown>>20)
	}
}
