// Package edit holds the words that every other darn package shares: what is
// asked for ([Op], [Edit]), how a change is spelled ([Splice]), how content is
// named ([Digest]), and why a request was turned down ([Refusal]).
//
// Lines count from 1 and line ranges include both ends. Byte spans are half open.
package edit

// Limits beyond which darn refuses at once with [TooLarge].
const (
	MaxFileBytes    = 64 << 20
	MaxRequestBytes = 64 << 20
	MaxOperations   = 10_000
)

// An Edit asks for the difference between Old and New to be made where Old stands.
type Edit struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`

	// ReplaceAll changes every match on the first rung that has one.
	ReplaceAll bool `json:"replace_all,omitempty"`

	// Near picks the match closest to this line, if it is a clear winner.
	Near int `json:"near,omitempty"`
	// Occurrence picks the nth match, counting from 1.
	Occurrence int `json:"occurrence,omitempty"`
	// Before limits the search to what precedes this text.
	Before string `json:"before,omitempty"`
	// After limits the search to what follows this text.
	After string `json:"after,omitempty"`
	// Within limits the search to a symbol, such as "Server.Close".
	Within string `json:"within,omitempty"`
	// Anchor limits the search to the anchor with this id.
	Anchor string `json:"anchor,omitempty"`

	// Start and End, given together, are a half-open span of code points whose
	// text must equal Old. Nothing is searched for or healed.
	Start *int `json:"start,omitempty"`
	End   *int `json:"end,omitempty"`

	// MaxRung is the lowest rung to descend to. Zero allows all five.
	MaxRung Rung `json:"max_rung,omitempty"`
	// Force lifts the guards against resent edits and elision comments, and the parse check.
	Force bool `json:"force,omitempty"`
}

// An OpKind says what an [Op] does to its path. The empty kind means [OpEdit].
type OpKind string

// The kinds of operation.
const (
	OpEdit   OpKind = "edit"
	OpCreate OpKind = "create"
	OpWrite  OpKind = "write"
	OpMove   OpKind = "move"
	OpDelete OpKind = "delete"
)

// An Op is one operation of a transaction.
type Op struct {
	Kind OpKind `json:"op,omitempty"`
	// Path is absolute or relative to the root.
	Path string `json:"path"`
	// Edits are the changes of an [OpEdit], in order, each seeing the ones before it.
	Edits []Edit `json:"edits,omitempty"`
	// Content is the whole text of an [OpCreate] or [OpWrite].
	Content string `json:"content,omitempty"`
	// To is the destination of an [OpMove].
	To string `json:"to,omitempty"`
	// ExpectedSHA256 is the content that the caller last saw. A mismatch blocks
	// a write, a delete and a strict edit; any other edit only reports it.
	ExpectedSHA256 Digest `json:"expected_sha256,omitempty"`
	// Encoding names the encoding of a legacy file, such as "shift_jis".
	Encoding string `json:"encoding,omitempty"`
	// Force lets an [OpWrite] put a comment such as "... existing code ..." in place of code.
	Force bool `json:"force,omitempty"`
}
