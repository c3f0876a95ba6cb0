package lsp

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/measure/seeded"
)

// The server counts in what JSON makes of the wire text, and we in the file's own text.
func TestPositionsAgreeWithWhatTheServerSees(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "é", "😀", "\xe9", "\n", "\r\n", "\r", "\u2028", "\t"})
	seeded.Check(t, func(t *rapid.T) {
		before, after := rapid.SliceOf(piece).Draw(t, "before"), rapid.SliceOf(piece).Draw(t, "after")
		doc := &document{text: strings.Join(before, "") + "X" + strings.Join(after, "")}
		offset := strings.Index(doc.text, "X")
		seen, _, _ := strings.Cut(string([]rune(doc.wireText())), "X")
		line := seen[strings.LastIndex(seen, "\n")+1:]
		for e, column := range map[encoding]int{"utf-8": len(line), "utf-32": len([]rune(line)), "": len([]rune(line)) + strings.Count(line, "😀")} {
			p := doc.position(offset, e)
			if p.Line != strings.Count(seen, "\n") || p.Character != column {
				t.Fatalf("%q in %q: position %v", doc.text, e, p)
			}
			if back, ok := doc.offset(p, e); !ok || back != offset {
				t.Fatalf("%q in %q: offset %d, want %d", doc.text, e, back, offset)
			}
		}
	})
}

func TestALongLineIsClippedAroundThePlace(t *testing.T) {
	doc := &document{text: strings.Repeat("é", 5000) + " name " + strings.Repeat("é", 5000)}
	_, column, text := doc.excerpt(strings.Index(doc.text, "name"))
	if column != 5002 || !strings.Contains(text, "é name é") || len(text) > maxLineBytes+2*len("…") {
		t.Errorf("column %d, text %q", column, text)
	}
}

func TestParseName(t *testing.T) {
	for text, want := range map[string]string{
		"(*Server[K, V]).Close": "Server.Close", "ns::f": "ns.f", "impl<T> Read for File<T>": "File", "#count": "#count", " . ": "",
	} {
		same(t, parseName(text).String(), want)
	}
}
