package txn

import (
	"bytes"
	"runtime/debug"
	"sync"

	"github.com/darn/darn/edit"
)

// A content is bytes that never change, and are hashed at most once.
type content struct {
	data []byte
	once sync.Once
	sum  edit.Digest
}

const (
	// hashAheadBytes takes longer to hash than a goroutine takes to start.
	hashAheadBytes = 32 << 10
	// lastWrittenBytes bounds what a tree keeps in memory between calls.
	lastWrittenBytes = 4 << 20
	// hugeBytes is the size from which a copy that waits for the collector matters.
	hugeBytes = 16 << 20
)

func (c *content) digest() edit.Digest {
	c.once.Do(func() {
		if c.sum == "" {
			c.sum = edit.Sum(c.data)
		}
	})
	return c.sum
}

// hashAhead has the digest ready by the time that the parse check is done.
func (c *content) hashAhead() {
	if c != nil && len(c.data) >= hashAheadBytes {
		go c.digest()
	}
}

// contentOf returns data as a content. An agent mostly edits the file that it
// edited last, and comparing that is many times cheaper than hashing it.
func (t *Tree) contentOf(data []byte) *content {
	if last := t.lastWritten.Load(); last != nil && bytes.Equal(last.data, data) {
		return &content{data: data, sum: last.sum}
	}
	return &content{data: data}
}

func (t *Tree) wrote(image Image) {
	if image.Exists() && len(image.Data) <= lastWrittenBytes {
		t.lastWritten.Store(&content{data: image.Data, sum: image.SHA256})
	}
}

// dropped notes that a draft has let go of one version of a file. Left to its own
// pace, the collector would let many edits of a huge file take six times its size.
func dropped(size int) {
	if size >= hugeBytes {
		debug.FreeOSMemory()
	}
}
