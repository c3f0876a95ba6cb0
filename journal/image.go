package journal

import (
	"database/sql"
	"fmt"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/darn/darn/edit"
)

// An image's payload is its content or, if it has a base, the changes to that.
// The payload is cut into chunks, whose ids are the image's id * 256 + 0, 1, ...
const imageSchema = `
CREATE TABLE images (
	id     INTEGER PRIMARY KEY,
	digest TEXT NOT NULL UNIQUE,
	base   INTEGER NOT NULL,
	depth  INTEGER NOT NULL,
	stored INTEGER NOT NULL
);
CREATE TABLE chunks (id INTEGER PRIMARY KEY, data BLOB NOT NULL);`

const (
	// chunkBytes bounds what SQLite holds in memory for a huge file.
	chunkBytes = 1 << 20
	// compressAbove is the size below which compression saves less than it costs.
	compressAbove = 1 << 10
	// maxDepth bounds the deltas that are replayed for one image, and maxReplay the bytes that copies.
	maxDepth  = 64
	maxReplay = 512 << 20
)

// The first byte of a chunk.
const (
	plainChunk byte = iota
	s2Chunk
)

type imageRow struct{ id, base, depth int64 }

func (tx *Tx) imageRow(digest edit.Digest) (row imageRow, found bool, err error) {
	found, err = tx.one("SELECT id, base, depth FROM images WHERE digest = ?", []any{string(digest)}, &row.id, &row.base, &row.depth)
	return row, found, err
}

// PutImage stores data, whose digest the caller gives, unless it is there. The
// image lasts while the ledger, a reading, an anchor or a plan refers to it.
func (tx *Tx) PutImage(digest edit.Digest, data []byte) error {
	_, err := tx.putImage(digest, data, imageRow{}, nil)
	return err
}

// PutRevision stores the images before and after a change, the second as a
// delta on the first where that is smaller. An empty digest is no image.
func (tx *Tx) PutRevision(before edit.Digest, beforeData []byte, after edit.Digest, afterData []byte) error {
	base, err := tx.putImage(before, beforeData, imageRow{}, nil)
	if err == nil {
		_, err = tx.putImage(after, afterData, base, beforeData)
	}
	return err
}

func (tx *Tx) putImage(digest edit.Digest, data []byte, base imageRow, baseData []byte) (imageRow, error) {
	if digest == "" {
		return imageRow{}, nil
	}
	row, found, err := tx.imageRow(digest)
	if found || err != nil {
		return row, err
	}
	payload := data
	if base.id != 0 && base.depth < maxDepth && base.depth*int64(len(data)) < maxReplay {
		if delta, ok := encodeDelta(baseData, data); ok {
			payload, row.base, row.depth = delta, base.id, base.depth+1
		}
	}
	row.id, err = tx.insert("INSERT INTO images (digest, base, depth, stored) VALUES (?, ?, ?, ?)", string(digest), row.base, row.depth, len(payload))
	if err != nil {
		return row, err
	}
	var packed []byte
	id, stored := row.id*256, 0
	for chunk := range slices.Chunk(payload, chunkBytes) {
		packed = pack(packed, chunk)
		if _, err := tx.exec("INSERT OR REPLACE INTO chunks (id, data) VALUES (?, ?)", id, packed); err != nil {
			return row, err
		}
		id, stored = id+1, stored+len(packed)
	}
	if len(payload) > compressAbove {
		_, err = tx.exec("UPDATE images SET stored = ? WHERE id = ?", stored, row.id)
	}
	return row, err
}

// pack compresses with S2, which needs no set-up: most darn processes store one image and exit.
func pack(buffer, chunk []byte) []byte {
	if len(chunk) <= compressAbove {
		return append(append(buffer[:0], plainChunk), chunk...)
	}
	buffer = slices.Grow(append(buffer[:0], s2Chunk), s2.MaxEncodedLen(len(chunk)))
	return buffer[:1+len(s2.Encode(buffer[1:cap(buffer)], chunk))]
}

func unpack(payload, packed []byte) ([]byte, bool) {
	if len(packed) == 0 || packed[0] > s2Chunk {
		return nil, false
	}
	if packed[0] == plainChunk {
		return append(payload, packed[1:]...), true
	}
	size, err := s2.DecodedLen(packed[1:])
	if err != nil || size > chunkBytes {
		return nil, false
	}
	payload = slices.Grow(payload, size)
	_, err = s2.Decode(payload[len(payload):len(payload)+size], packed[1:])
	return payload[:len(payload)+size], err == nil
}

// chainQuery selects an image and those that it is a delta on, the whole one first,
// each with the number of its chunks and the first of them.
const chainQuery = `WITH RECURSIVE chain (image, base, step) AS (
	SELECT id, base, 0 FROM images WHERE digest = ?1
	UNION ALL SELECT id, images.base, step + 1 FROM chain JOIN images ON id = chain.base WHERE step < ?2)
SELECT image, (SELECT count(*) FROM chunks WHERE id >= image * 256 AND id < (image + 1) * 256), (SELECT data FROM chunks WHERE id = image * 256)
FROM chain ORDER BY step DESC`

// Image returns the content with the given digest, and false if it is not kept.
func (tx *Tx) Image(digest edit.Digest) (data []byte, found bool, err error) {
	broken := damage(fmt.Sprintf("the image %.12s does not match its hash", digest))
	var spare []byte
	err = tx.each(chainQuery, []any{string(digest), maxDepth}, func(rows *sql.Rows) error {
		payload, err := tx.payload(rows, broken)
		if err == nil && found {
			var ok bool
			if payload, ok = applyDelta(spare[:0], data, payload); !ok {
				return broken
			}
		}
		data, spare, found = payload, data, true
		return err
	})
	if err == nil && found && edit.Sum(data) != digest {
		err = broken
	}
	if err != nil {
		return nil, false, err
	}
	return data, found, nil
}

// payload unpacks the image in the present row of [chainQuery].
func (tx *Tx) payload(rows *sql.Rows, broken error) (payload []byte, err error) {
	var id, chunks int64
	var packed []byte
	err = scan(rows, &id, &chunks, &packed)
	if chunks > 1 {
		payload = make([]byte, 0, chunks*chunkBytes)
	}
	for i := int64(0); i < chunks && err == nil; i++ {
		if i > 0 {
			_, err = tx.one("SELECT data FROM chunks WHERE id = ?", []any{id*256 + i}, &packed)
		}
		var ok bool
		if payload, ok = unpack(payload, packed); !ok {
			return nil, broken
		}
	}
	return payload, err
}
