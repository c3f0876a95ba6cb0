package edit

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// A Digest is the SHA-256 of a file's bytes, in lower-case hexadecimal. The
// empty Digest means "none given", or "no file". In a request it may be cut
// short, to no fewer than 12 digits.
type Digest string

// Sum returns the digest of data.
func Sum(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(hex.EncodeToString(sum[:]))
}

// shortDigest is the fewest digits that name a version. They tell apart far more versions than a file ever has.
const shortDigest = 12

// ParseDigest reads from 12 to 64 hexadecimal digits of either case, or the
// empty string. Anything else is [Malformed].
func ParseDigest(s string) (Digest, error) {
	if s != "" && (len(s) < shortDigest || len(s) > 2*sha256.Size || strings.Trim(s, "0123456789abcdefABCDEF") != "") {
		return "", Refuse(Malformed, "%.80q is not a SHA-256: expected 64 hexadecimal digits, or the first %d", s, shortDigest)
	}
	return Digest(strings.ToLower(s)), nil
}

// Names reports whether d, which may be cut short, stands for the whole digest.
func (d Digest) Names(whole Digest) bool {
	return len(d) >= shortDigest && strings.HasPrefix(string(whole), string(d))
}

// UnmarshalText reads a digest as [ParseDigest] does.
func (d *Digest) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDigest(string(text))
	return err
}
