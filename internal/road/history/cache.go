package history

import (
	"sync"

	"github.com/darn/darn/edit"
)

// cacheBytes holds the recent versions of all the files that an agent works on at one time.
const cacheBytes = 32 << 20

// A version includes its path, so that knowing the digest of another file gets nothing.
type version struct {
	path     string
	digest   edit.Digest
	encoding string
}

// A cache keeps decoded versions until it is full, and then starts afresh.
type cache struct {
	mu    sync.Mutex
	texts map[version]string
	bytes int
}

func (c *cache) get(v version) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	text, ok := c.texts[v]
	return text, ok
}

func (c *cache) put(v version, text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.texts[v]; known {
		return
	}
	if c.bytes += len(text); c.texts == nil || c.bytes > cacheBytes {
		c.texts, c.bytes = map[version]string{}, len(text)
	}
	c.texts[v] = text
}
