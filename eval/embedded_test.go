package eval

import (
	"testing"

	"github.com/darn/darn/corpus"
)

func TestDarnPassesItsOwnCases(t *testing.T) {
	cases, err := corpus.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range run(t, Options{}, cases...).amiss() {
		t.Errorf("\n%s", &result)
	}
}
