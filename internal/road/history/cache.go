package history

import (
	"sync"

	"github.com/darn/darn/edit"
)

// A generation holds the recent versions of the files that an agent works on at one time.
// Each edit adds one, so a bound on bytes alone would fill a server with versions that nobody asks for again.
const (
	generationTexts = 32
	generationBytes = 16 << 20
)

// A version includes its path, so that knowing the digest of another file gets nothing.
type version struct {
	path     string
	digest   edit.Digest
	encoding string
}

// A cache keeps decoded versions in two generations. When the young one is full, the old one goes.
type cache struct {
	mu         sync.Mutex
	young, old map[version]string
	bytes      int // of young
}

func (c *cache) get(v version) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	text, ok := c.young[v]
	if !ok {
		text, ok = c.old[v]
	}
	return text, ok
}

func (c *cache) put(v version, text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.young[v]; known {
		return
	}
	if c.bytes += len(text); c.young == nil || len(c.young) == generationTexts || c.bytes > generationBytes {
		c.young, c.old, c.bytes = map[version]string{}, c.young, len(text)
	}
	c.young[v] = text
}
