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
// An edit by reference names its target or its new text, and does not quote it.
type Edit struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`

	// Symbol, in place of Old, is a symbol with its decorators and the comment above it, or a notebook's "cell 3".
	Symbol string `json:"symbol,omitempty"`
	// StartLine and EndLine, in place of Old, are lines of the version that was
	// read. They are followed to where they are now. EndLine defaults to StartLine.
	StartLine int `json:"start_line,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	// At says where the new text goes.
	At Position `json:"at,omitempty"`
	// From, in place of New, is text to copy or move.
	From *Source `json:"from,omitempty"`
	// CellType is that of a new cell of a notebook: "code", "markdown" or "raw". The default is "code".
	CellType string `json:"cell_type,omitempty"`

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

// A Position says where new text goes. The empty Position means [AtReplace].
type Position string

// The positions. The first three need a target, and the last two take none.
const (
	AtReplace Position = "replace"
	AtBefore  Position = "before"
	AtAfter   Position = "after"
	AtStart   Position = "start"
	AtEnd     Position = "end"
)

// A Source is text that stands in a file: a symbol, or lines of the version that was read.
type Source struct {
	// Path defaults to the file that is edited.
	Path      string `json:"path,omitempty"`
	Symbol    string `json:"symbol,omitempty"`
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	// ExpectedSHA256 names the version that the lines are of. It defaults to the one that was last read.
	ExpectedSHA256 Digest `json:"expected_sha256,omitempty"`
	// Cut removes the text from where it stood.
	Cut bool `json:"cut,omitempty"`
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
	// OpReplace changes every match of a pattern in the files of a glob.
	OpReplace OpKind = "replace"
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
	// a write, a delete and a strict edit; any other edit only reports it. Line
	// numbers in Edits are those of this content.
	ExpectedSHA256 Digest `json:"expected_sha256,omitempty"`
	// Encoding names the encoding of a legacy file, such as "shift_jis".
	Encoding string `json:"encoding,omitempty"`
	// Force lets an [OpWrite] put a comment such as "... existing code ..." in place
	// of code, and lifts the parse check and the resend guard of an [OpReplace].
	Force bool `json:"force,omitempty"`

	// Glob, such as "src/**/*.py", has the files of an [OpReplace]. Path may name a single one instead.
	Glob        string `json:"glob,omitempty"`
	Pattern     string `json:"pattern,omitempty"`
	Replacement string `json:"replacement,omitempty"`
	// Regex makes Pattern a regular expression, whose groups Replacement names as $1 or ${name}.
	Regex bool `json:"regex,omitempty"`
	// Expect is the number of matches that there must be.
	Expect *int `json:"expect,omitempty"`
}
