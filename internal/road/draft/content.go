package draft

import (
	"sync"

	"github.com/darn/darn/edit"
)

// A content is bytes that never change, and are hashed at most once.
type content struct {
	data []byte
	once sync.Once
	sum  edit.Digest
}

// hashAheadBytes takes longer to hash than a goroutine takes to start.
const hashAheadBytes = 32 << 10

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
