package syntax

import (
	"slices"
	"strings"
	"testing"
)

// A breakage replaces the first old in a text by new. Line is that of the error, or 0 if the change must pass.
type breakage struct {
	name, path, before, old, new string
	line                         int
}

func (b breakage) check(t *testing.T) {
	t.Helper()
	if !strings.Contains(b.before, b.old) {
		t.Fatalf("%s: %q is not in the text", b.name, b.old)
	}
	after := strings.Replace(b.before, b.old, b.new, 1)
	for _, eol := range []string{"\n", "\r\n", "\r"} {
		v := Check(b.path, strings.ReplaceAll(b.before, "\n", eol), strings.ReplaceAll(after, "\n", eol))
		if (v.Problem == nil) != (b.line == 0) || v.Problem != nil && v.Problem.Line != b.line || v.Skipped != "" {
			t.Errorf("%s, with %q: got %+v %q, want line %d", b.name, eol, v.Problem, v.Skipped, b.line)
		}
	}
}

func TestCheck(t *testing.T) {
	const code = "package p\n\nimport \"io\"\n\nfunc a() {\n\tx(1)\n}\n\nfunc b() {\n\ty(2)\n}\n\nvar c io.Reader\n"
	const embedded = "package p\n\nconst s = `\nfunc a() {\n\tx(1)\n}\n\nfunc b() {}\n`\n"
	const settings = "{\n  // why\n  \"a\": 1,\n  \"b\": \"http://x\",\n}\n"
	const script = "#!/usr/bin/env -S bash -e\nif true; then\n  echo \"$(date)\"\nfi\n"
	for _, b := range []breakage{
		{"Go", "a.go", code, "y(2)", "y(2", 10},
		{"valid Go", "a.go", code, "y(2)", "y(new(1 + 2))", 0},
		{"a late import", "a.go", code, "func b", "import \"os\"\n\nfunc b", 9},
		{"a comment left open", "a.go", code, "func b", "/* func b", 9},
		{"Go inside a string", "a.go", embedded, "x(1)", "x(`1`)", 5},
		{"a line directive", "a.go", strings.Replace(code, "\nfunc a", "//line z.go:90\nfunc a", 1), "y(2)", "y(2", 10},
		{"Latin-1", "a.go", code + "// caf\xe9\n", "y(2)", "y(2", 10},
		{"a new error in broken Go", "a.go", strings.Replace(code, "x(1)\n}", "x(1)", 1), "y(2)", "y(2))", 9},
		{"a valid change to broken Go", "a.go", strings.Replace(code, "x(1)\n}", "x(1)", 1), "y(2)\n}", "y(2)\n}\n\nfunc d() {}", 0},
		{"a change beside the error", "a.go", strings.Replace(code, "y(2)", "y(2\n\tz()", 1), "z()", "z(3)", 0},

		{"JSON", "a.json", "{\n\"a\": 1,\n\"b\": 2\n}\n", "1,", "1", 3},
		{"a trailing comma in strict JSON", "package.json", "{\n\"a\": 1\n}\n", "1", "1,", 3},
		{"a comment in strict JSON", "package.json", "{\n\"a\": 1\n}\n", "1", "1 // one", 2},
		{"a first comment where they are allowed", "x/tsconfig.base.json", "{\n\"a\": 1\n}\n", "1", "1, // one", 0},
		{"a further comment", "a.json", settings, "1,", "1, /* one */", 0},
		{"JSON with comments", "a.json", settings, "1,", "1", 4},
		{"two commas", "a.jsonc", "[\n1\n]", "1", "1,,", 3},
		{"a lone comma", "a.jsonc", "[\n1\n]", "1", ",", 2},

		{"YAML", "a.yml", "a:\n  b: 1\n  c: 2\n", "  c", "   c", 3},
		{"a repeated key", "a.yaml", "a:\n  b: 1\nb: 2\n", "b: 2", "  b: 2", 3},
		{"a further repeated key", "a.yaml", "a: 1\na: 2\nb: 3\nc: 4\n", "c", "b", 4},
		{"an error among repeated keys", "a.yaml", "a: 1\na: 2\nb: 3\n", "3", "3: 4", 3},
		{"a later document", "a.yaml", "a: 1\n---\na: [1]\n", "[1]", "[1]]", 3},
		{"tags, aliases and merges", "a.yaml", "a: &x {k: 1}\nb: 1\n", "b: 1", "b:\n  <<: *x\n  <<: *x\n  c: !Ref d", 0},
		{"a template", "a.yaml", "a: 1\nb: 2\n", "b: 2", "{{- if .B }}\nb: 2\n{{- end }}", 0},
		{"TOML", "a.toml", "[a]\nb = \"c\"\n", `"c"`, `"c`, 2},
		{"a repeated table", "a.toml", "[a]\nb = 1\n\n[c]\n", "[c]", "[a]", 4},
		{"valid TOML", "a.toml", "[a]\nb = 1\n", "1", "[\n  {c = 1},\n]", 0},

		{"a script", "deploy", script, "fi\n", "", 2},
		{"a valid script", "a.sh", script, "date", "case $x in a) echo;; esac", 0},
		{"another shell", "a.sh", "#!/bin/zsh\necho\n", "echo", "if", 0},
		{"a Python script", "tool", "#!/usr/bin/python3.12\nx = 1\n", "x", " x", 2},
		{"an unknown language", "a.txt", code, "y(2)", "y(2", 0},
	} {
		b.check(t)
	}
}

func TestCheckPython(t *testing.T) {
	const code = `import os

@cache
def f(items):
    for item in items:
        if item:
            continue
        else:
            try:
                use(item)
            except OSError:
                pass
    return [
  1]

def g():
    x = 1
`
	for _, b := range []breakage{
		{name: "unexpected indent", old: "    x = 1", new: "    x = 1\n      y = 2", line: 18},
		{name: "missing block", old: "    x = 1", new: "x = 1", line: 17},
		{name: "missing block at the end", old: "x = 1", new: "# nothing", line: 17},
		{name: "inconsistent dedent", old: "    return", new: "      return", line: 13},
		{name: "a tab for eight spaces", old: "        else", new: "\telse", line: 8},
		{name: "dangling else", old: "continue\n", new: "continue\n        skip()\n", line: 9},
		{name: "elif after else", old: "pass\n", new: "pass\n        elif x:\n            pass\n", line: 13},
		{name: "dangling except", old: "            except OSError:\n    ", new: "        except OSError:\n", line: 11},
		{name: "try alone", old: "except OSError", new: "if x", line: 11},
		{name: "a stray decorator", old: "@cache\n", new: "@cache\nx = 1\n", line: 4},
		{name: "return outside", old: "    return", new: "return", line: 13},
		{name: "continue outside", old: "    return", new: "    continue\n    return", line: 13},
		{name: "no colon", old: "if item:", new: "if item", line: 6},
		{name: "an open bracket", old: "use(item)", new: "use(item", line: 10},
		{name: "the wrong bracket", old: "1]", new: "1)", line: 14},
		{name: "an open string", old: "x = 1", new: `x = """1`, line: 17},
		{name: "not a case", old: "x = 1", new: "match x:\n        y = 1", line: 18},

		{name: "a loop's else", old: "    return", new: "    else: pass\n    return"},
		{name: "else and finally", old: "pass\n", new: "pass\n            else: a()\n            finally: b()\n"},
		{name: "comments at any column", old: "        else", new: " # why\n\t\n        else"},
		{name: "a continued line", old: "x = 1", new: "x = 1 + \\\n2"},
		{name: "a string with code", old: "x = 1", new: "x = '''\nelse:\n  \\''' ('''"},
		{name: "nested quotes", old: "x = 1", new: `x = f"{d["a"]:#{w}x} {{ {'}'!r}" + rf'\{x}'`},
		{name: "match", old: "x = 1", new: "match x:\n        case 1: pass\n        case _:\n            match = case = 2"},
		{name: "async", old: "def g():\n    x = 1", new: "async def g():\n    async for x in y:\n        break\n    else:\n        return"},
	} {
		b.path, b.before = "a.py", code
		b.check(t)
	}
	broken := strings.Replace(code, "import", "  import", 1)
	breakage{"a new error in a broken file", "a.py", broken, "    x = 1", "x = 1", 17}.check(t)
	breakage{"a valid change to a broken file", "a.py", broken, "x = 1", "x = 2", 0}.check(t)
}

func TestLimitsAreReported(t *testing.T) {
	for name, c := range map[string]struct{ path, before, after string }{
		"one huge declaration": {"a.go", "package p\nvar x = []int{1}\n", "package p\nvar x = []int{" + strings.Repeat("1,", maxParsed) + "}\n"},
		"a huge script":        {"a.sh", "a\n", strings.Repeat("a\n", maxShell)},
		"a deep script":        {"a.sh", "a\n", strings.Repeat("$(", maxShell/2)},
	} {
		if v := Check(c.path, c.before, c.after); v.Problem != nil || !strings.Contains(v.Skipped, "not checked") {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

// TestHugeFilesAreCheckedInPlace covers the checks that need no tree of the whole file.
func TestHugeFilesAreCheckedInPlace(t *testing.T) {
	for path, before := range map[string]string{
		"a.go":   "package p\n" + strings.Repeat("func f() { g(1) }\n", maxParsed/16),
		"a.json": "[" + strings.Repeat("[1],\n", maxParsed/4) + "0]",
	} {
		after := strings.Replace(before, "1", "2", 1)
		var v Verdict
		if allocations := testing.AllocsPerRun(1, func() { v = Check(path, before, after) }); v != (Verdict{}) || allocations > 100 {
			t.Errorf("%s: got %+v with %v allocations", path, v, allocations)
		}
	}
}

func TestDeepTextsEndWell(t *testing.T) {
	const depth = 10 * maxNesting
	for _, path := range []string{"a.go", "a.json", "a.py", "a.sh", "a.js", "a.rs", "a.h", "a.rb", "a.yaml", "a.toml", "a.md"} {
		for _, opener := range []string{"[", "{", "- ", `f"{`} {
			text := strings.Repeat(opener, depth)
			if symbols, _ := Outline(path, text); len(symbols) > maxNesting {
				t.Errorf("%s: %d symbols in nothing but %q", path, len(symbols), opener)
			}
			if found := Problems(path, text); len(found) > maxProblems {
				t.Errorf("%s: %d problems", path, len(found))
			}
		}
	}
}

func TestLanguagesAreThoseChecked(t *testing.T) {
	for _, archive := range samples(t) {
		name, text := archive.Files[0].Name, string(archive.Files[0].Data)
		text, _, _ = strings.Cut(text, "{{-") // a template is not checked
		language := strings.TrimPrefix(detect(name, text).name, "C or ")
		listed := slices.ContainsFunc(Languages(), func(l string) bool { return strings.Fields(l)[0] == language })
		if caught := Breaks(name, text, text+")\n]\n- :\n") != nil; caught != listed {
			t.Errorf("%s: listed %v, but a stray bracket is caught: %v", language, listed, caught)
		}
	}
}
