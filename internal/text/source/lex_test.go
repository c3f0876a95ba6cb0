package source

import (
	"strings"
	"testing"
)

var lexedKinds = strings.Fields("go py ts tsx rs cpp cs kt php tf sql rb pl sh ex lua toml yaml html md rst ps1")

// FuzzLex checks what the binary searches of a layout rely on.
func FuzzLex(f *testing.F) {
	for _, text := range []string{
		"x = (<a b='c' {...d}>it's {e ? <>f</> : `${g}`}</a>) // h\n/i j/",
		`s = f"{",".join(a)}" + @"\" + "#{b("c")} $(d "e") \(f)"`,
		"%w[a [b]] q{c} $t$ d $t$ [==[ e ]==] '\\'\n<<EOF\nf\nEOF\n",
		"a: !b &c |\n  d\n=begin\n$'e\\'\n=end\n=cut\n",
		"$a = @'\nb\n'@ + @\"\n",
		"<p>a</p><?php b ?> c <pre> d </pre>",
		"---\na: |\n  b\n---\nc\n\n    d\n\n    e\n```\nf\n```\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range lexedKinds {
			l := Lex(Detect("a."+kind, text), text)
			for _, regions := range [][]Region{l.regions, l.brackets, l.texts, l.nests} {
				var last int32
				for _, r := range regions {
					if r.Start < last || r.End < r.Start || int(r.End) > len(text) {
						t.Fatalf("as %s: %v", kind, regions)
					}
					last = r.End
				}
			}
		}
	})
}

func TestABlockOfYAMLIsFoundHoweverItsIndicatorIsPlaced(t *testing.T) {
	for _, head := range []string{"a: |", "a: !Sub &b >-", "- !c |", "a:\n  |"} {
		text := head + "\n    name  size\n"
		if got := Lex(Named("YAML"), text).At(strings.Index(text, "size")).Class; got != Scalar {
			t.Errorf("after %q: class %d", head, got)
		}
	}
}

func TestANestIsTheOutermostTemplateOrElement(t *testing.T) {
	for _, nest := range []string{"`a ${b(`${here}`)} c`", "<p>a {b && <i>{here}</i>}</p>", "<p>here</p>"} {
		text := "x = `${y}`; z = " + nest + "; w()"
		if r := Lex(Named("TSX"), text).Nest(strings.Index(text, "here")); text[r.Start:r.End] != nest {
			t.Errorf("got %q for %q", text[r.Start:r.End], nest)
		}
	}
}
