package history

import (
	"fmt"
	"testing"
)

func TestTheCacheKeepsWhatIsInUseAndLittleElse(t *testing.T) {
	var c cache
	used := version{path: "used"}
	c.put(used, "text")
	for i := range 10 * generationTexts {
		c.put(version{path: fmt.Sprint(i)}, "text")
		if text, ok := c.get(used); !ok || text != "text" {
			t.Fatalf("after %d others, the version in use is gone", i)
		}
		c.put(used, "text")
	}
	if kept := len(c.young) + len(c.old); kept > 2*generationTexts {
		t.Errorf("%d versions are kept", kept)
	}
}
