package edit

// A Code names the kind of a [Refusal]. The list is closed: a code keeps its
// meaning in every release.
type Code string

// The request was understood and turned down.
const (
	NoMatch      Code = "no_match"      // the old text fits nowhere safely
	Ambiguous    Code = "ambiguous"     // the text or name fits several places
	BreaksSyntax Code = "breaks_syntax" // the healed file would no longer parse
	Placeholder  Code = "placeholder"   // a comment stands in for code that would be lost
	Stale        Code = "stale"         // the file is not the one that was expected or previewed
	Unread       Code = "unread"        // a whole file would be replaced unseen
	Conflict     Code = "conflict"      // an undo, redo or recovery would overwrite a later change

	Exists      Code = "exists"       // a different file is in the way
	NotFound    Code = "not_found"    // no such file, symbol, anchor, plan or transaction
	NotAFile    Code = "not_a_file"   // a directory, FIFO, socket or device
	Binary      Code = "binary"       // the file or patch is not text
	BadEncoding Code = "bad_encoding" // the text cannot be written in the file's encoding
	ReadOnly    Code = "read_only"    // the file may not be written
	OutsideRoot Code = "outside_root" // the path leaves the roots
	Denied      Code = "denied"       // policy forbids it
	TooLarge    Code = "too_large"    // beyond a limit
	Unsupported Code = "unsupported"  // darn does not do this, or not for this language

	IdempotencyKeyReused Code = "idempotency_key_reused" // the key belongs to another request

	LSPUnavailable Code = "lsp_unavailable" // no language server for the file
	EmptyEdit      Code = "empty_edit"      // the language server proposed no change
	Incomplete     Code = "incomplete"      // the language server's rename misses uses

	ApprovalUnavailable Code = "approval_unavailable" // a person must approve, and none can be asked
	ApprovalDeclined    Code = "approval_declined"    // the person said no
	GateFailed          Code = "gate_failed"          // the change introduced an error, and was rolled back
	GateUnavailable     Code = "gate_unavailable"     // a gate could not run, so nothing stays written
	Untrusted           Code = "untrusted"            // the repository's configuration has not been trusted
	TokenUnknown        Code = "token_unknown"        // no preview issued this token
	TokenSpent          Code = "token_spent"          // the token was already used
	TokenExpired        Code = "token_expired"        // the token is too old
)

// The request or configuration could not be understood.
const (
	Malformed Code = "malformed"  // bad usage, JSON or patch
	BadConfig Code = "bad_config" // a configuration file has an error
)

// The system failed.
const (
	IOFailed     Code = "io_failed"     // the filesystem or operating system gave an error
	Locked       Code = "locked"        // another process holds the lock or the database
	StateDamaged Code = "state_damaged" // the database or an image in it is corrupt
	StateTooNew  Code = "state_too_new" // a later release wrote the database
	LSPFailed    Code = "lsp_failed"    // the language server crashed, hung or answered with an error
	Canceled     Code = "canceled"      // the caller gave up
)

// ExitStatus returns the command's exit status for the code: 1 for a refusal,
// 2 for malformed input, 3 for a failure of the system.
func (c Code) ExitStatus() int {
	switch c {
	case Malformed, BadConfig:
		return 2
	case IOFailed, Locked, StateDamaged, StateTooNew, LSPFailed, Canceled:
		return 3
	}
	return 1
}
