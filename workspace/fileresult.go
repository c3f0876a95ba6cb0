package workspace

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/linediff"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/txn"
)

// An Action says what a write does to one file.
type Action string

// The actions.
const (
	ActionCreated   Action = "created"
	ActionModified  Action = "modified"
	ActionMoved     Action = "moved" // and perhaps modified
	ActionDeleted   Action = "deleted"
	ActionUnchanged Action = "unchanged"
)

// A FileResult is what a write does to one file.
type FileResult struct {
	// Path is where the path led: relative to the root if it is inside it.
	Path   string `json:"path"`
	Action Action `json:"action"`
	// From is the path that a moved file had.
	From string `json:"from,omitempty"`
	// SHA256 is the content afterwards, and BaseSHA256 the content before. Each is empty for no file.
	SHA256     edit.Digest `json:"sha256,omitempty"`
	BaseSHA256 edit.Digest `json:"base_sha256,omitempty"`
	// Mode is the new permission bits in octal, if they change.
	Mode       string `json:"mode,omitempty"`
	TotalLines int    `json:"total_lines"`
	Additions  int    `json:"additions"`
	Removals   int    `json:"removals"`
	// ChangedRanges are lines of the new content. A removal is given as the line that follows it.
	ChangedRanges [][2]int `json:"changed_ranges"`
	// Diff is a unified diff. DiffClipped says that its end is left out.
	Diff        string `json:"diff,omitempty"`
	DiffClipped bool   `json:"diff_clipped,omitempty"`
	// Replacements counts the matches of a pattern. Edits has the lines of each.
	Replacements int `json:"replacements,omitempty"`
	// Derived says that a configured command wrote the file.
	Derived bool         `json:"derived,omitempty"`
	Edits   []txn.Placed `json:"edits,omitempty"`
}

// resultDiffBytes bounds the diffs of one result together. It is more than
// anyone reads, and keeps the result of a huge change small.
const resultDiffBytes = 1 << 20

// fileResults describes the changes, with about diffBytes of diffs in all. A move becomes one result.
func fileResults(changes []tree.Change, diffBytes int) []FileResult {
	bases, movedAway := map[string]tree.Image{}, map[string]bool{}
	for _, c := range changes {
		bases[c.Path], movedAway[c.From] = c.Before, true
	}
	var results []FileResult
	for _, c := range changes {
		if (movedAway[c.Path] && !c.After.Exists()) || (c.Derived && !c.Changed()) {
			continue
		}
		if c.From != "" {
			c.Before = bases[c.From]
		} else if movedAway[c.Path] {
			c.Before = tree.Image{}
		}
		f := fileResult(c, diffBytes)
		results, diffBytes = append(results, f), diffBytes-len(f.Diff)
	}
	return results
}

func fileResult(c tree.Change, diffBytes int) FileResult {
	f := FileResult{
		Path: c.Path, Action: actionOf(c), From: c.From, SHA256: c.After.SHA256, BaseSHA256: c.Before.SHA256,
		ChangedRanges: [][2]int{}, Derived: c.Derived, Edits: c.Placed, Replacements: c.Replacements,
	}
	if c.Before.Exists() && c.After.Exists() && c.Before.Mode != c.After.Mode {
		f.Mode = fmt.Sprintf("%04o", c.After.Mode&fs.ModePerm)
	}
	before, errBefore := textfile.Decode(c.Before.Data, c.Encoding)
	after, errAfter := textfile.Decode(c.After.Data, c.Encoding)
	if errBefore != nil || errAfter != nil {
		return f
	}
	f.TotalLines = textfile.CountLines(after.Text)
	hunks := linediff.Hunks(before.Text, linediff.Diff(before.Text, after.Text))
	for _, h := range hunks {
		f.Additions, f.Removals = f.Additions+h.Added, f.Removals+h.Removed
		if first := min(h.NewLine, f.TotalLines); first > 0 {
			f.ChangedRanges = append(f.ChangedRanges, [2]int{first, first + max(h.Added-1, 0)})
		}
	}
	if len(hunks) > 0 {
		from := c.Path
		if c.From != "" {
			from = c.From
		}
		f.Diff, f.DiffClipped = linediff.Unified(before.Text, hunks, diffBytes)
		f.Diff = "--- " + diffName("a/", from, c.Before) + "\n+++ " + diffName("b/", c.Path, c.After) + "\n" + f.Diff
	}
	return f
}

func actionOf(c tree.Change) Action {
	switch {
	case c.From != "":
		return ActionMoved
	case !c.Changed():
		return ActionUnchanged
	case !c.Before.Exists():
		return ActionCreated
	case !c.After.Exists():
		return ActionDeleted
	}
	return ActionModified
}

// diffName spells a path for a diff's header as git reads it.
func diffName(side, path string, image tree.Image) string {
	if !image.Exists() {
		return "/dev/null"
	}
	name := side + strings.TrimPrefix(path, "/")
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return strconv.Quote(name)
	}
	return name
}
