package journal

import (
	"time"

	"github.com/darn/darn/edit"
)

const keySchema = `
CREATE TABLE keys (key TEXT PRIMARY KEY, request TEXT NOT NULL, result BLOB NOT NULL, time INTEGER NOT NULL);`

// A Receipt is what an idempotency key stands for.
type Receipt struct {
	Key string
	// Request is the digest of the request that was written.
	Request edit.Digest
	Result  []byte
}

// PutReceipt records the write that was made under r.Key.
func (tx *Tx) PutReceipt(r Receipt) error {
	_, err := tx.exec("INSERT INTO keys VALUES (?, ?, ?, ?)", r.Key, string(r.Request), r.Result, time.Now().UnixMicro())
	return err
}

// Receipt returns the write that was made under key, if any.
func (tx *Tx) Receipt(key string) (r Receipt, found bool, err error) {
	r.Key = key
	found, err = tx.one("SELECT request, result FROM keys WHERE key = ?", []any{key}, &r.Request, &r.Result)
	return r, found, err
}
