// Package patchfmt reads the patches that models and git write: V4A, unified
// and git diffs, SEARCH/REPLACE blocks, and a fenced pair of old and new text.
//
// It only parses. It opens no file and matches no text, so a path is returned
// as the patch spells it and a line number is only what the patch claims.
package patchfmt

import "strings"

// A Format is a way of writing a patch.
type Format string

// The formats.
const (
	V4A           Format = "v4a"
	Unified       Format = "unified"
	SearchReplace Format = "search_replace"
	FencedPair    Format = "fenced_pair"
)

// A Patch is a list of operations that is never empty.
type Patch struct {
	Format Format
	// Files are in the order written. A path may occur more than once.
	Files []File
	// Environment is V4A's "*** Environment ID:", with which Codex names the machine that has the files.
	Environment string
}

// An Action is what a patch does to a file.
type Action string

// The actions. A [Move] and a [Copy] may have hunks, which change the destination.
const (
	Update Action = "update"
	Add    Action = "add"
	Delete Action = "delete"
	Move   Action = "move"
	Copy   Action = "copy"
)

// A Mode is one of the two modes that git knows for a regular file. The empty
// Mode means that the patch does not set one.
type Mode string

// The modes.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
)

// A File is one operation on one file.
type File struct {
	Action Action
	Path   string
	// Aliases are the names in the header of a diff between two files or two
	// folders. The first that exists is meant rather than Path.
	Aliases []string
	// To is the destination of a [Move] or [Copy].
	To string
	// Mode is the mode after the patch.
	Mode Mode
	// OldBlob and NewBlob are the ids on a git diff's index line, which are
	// usually abbreviated. The id of no file is empty.
	OldBlob, NewBlob string
	// Hunks of an [Add] hold the content, and those of a [Delete] the content that is expected.
	Hunks []Hunk
	// Commit tells apart the commits of a series. In a git diff, the operations
	// of one commit all describe the tree before it.
	Commit int
	// Line is where the operation starts in the patch.
	Line int
}

// A Hunk is a run of lines with the changes to make among them.
type Hunk struct {
	Lines []Line
	// Spacing counts the last of Lines that were written as empty lines. They
	// are blank context, or only set the hunk apart from what follows.
	Spacing int
	// Unsigned lists, in order, the indexes of those Lines that were written without
	// a sign. They are given as [Context], which only the file can confirm.
	Unsigned []int
	// Headers are V4A's "@@" lines, outermost first. They limit the search.
	Headers []string
	// Heading follows the line numbers of a unified hunk. It is only a hint.
	Heading string
	// OldLine and NewLine are where the hunk starts before and after the patch,
	// or zero. A side without lines starts at the line that follows it. A block
	// has both from its ":start_line:", which counts in the file before any block.
	OldLine, NewLine int
	// Short says that the header counts more lines than there are.
	Short bool
	// AtEnd says that the hunk ends where the file does.
	AtEnd bool
	// Line is where the hunk starts in the patch.
	Line int
}

// An Op says which sides of a hunk hold a line.
type Op byte

// The ops, spelled as in a diff.
const (
	Context Op = ' '
	Removed Op = '-'
	Added   Op = '+'
)

// A Line is one line of a hunk.
type Line struct {
	Op Op
	// Text ends with "\n" or "\r\n", unless the patch says that the file does not.
	Text string
}

// Old returns the text that the hunk expects.
func (h *Hunk) Old() string { return h.without(Added) }

// New returns the text that the hunk leaves.
func (h *Hunk) New() string { return h.without(Removed) }

func (h *Hunk) without(op Op) string {
	var text strings.Builder
	for _, line := range h.Lines {
		if line.Op != op {
			text.WriteString(line.Text)
		}
	}
	return text.String()
}

// Count returns the number of lines with the given op.
func (h *Hunk) Count(op Op) int {
	n := 0
	for _, line := range h.Lines {
		if line.Op == op {
			n++
		}
	}
	return n
}

// Changes reports whether the hunk is more than context.
func (h *Hunk) Changes() bool { return h.Count(Context) < len(h.Lines) }
