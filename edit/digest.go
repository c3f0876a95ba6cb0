package edit

import (
	"crypto/sha256"
	"encoding/hex"
)

// A Digest is the SHA-256 of a file's bytes, in lower-case hexadecimal. The
// empty Digest means "none given", or "no file".
type Digest string

// Sum returns the digest of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(hex.EncodeToString(sum[:]))
}

// ParseDigest reads 64 hexadecimal digits of either case, or the empty string.
// Anything else is [Malformed].
func ParseDigest(s string) (Digest, error) {
	sum, err := hex.DecodeString(s)
	if err != nil || (s != "" && len(sum) != sha256.Size) {
		return "", Refuse(Malformed, "%.80q is not a SHA-256: expected 64 hexadecimal digits", s)
	}
	return Digest(hex.EncodeToString(sum)), nil
}

// UnmarshalText reads a digest as [ParseDigest] does.
func (d *Digest) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDigest(string(text))
	return err
}
