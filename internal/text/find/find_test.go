package find

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString([]string{"\tspin()\n", "\tstop()\n"}[random.IntN(40)/39])
		}
		return text.String()
	}
	for range 2000 {
		if text, needle := lines(300), lines(60); index(text, needle) != strings.Index(text, needle) {
			t.Fatalf("got %d for %q in %q", index(text, needle), needle, text)
		}
	}
}
