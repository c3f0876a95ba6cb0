package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/ladder"
)

// The search of other files starts beside the file and works outward. These
// bounds keep a refusal quick in a repository of any size.
const (
	elsewhereEntries = 10_000
	elsewhereFiles   = 1000
	elsewhereBytes   = 16 << 20
	// elsewhereFileBytes leaves out generated and minified files.
	elsewhereFileBytes = 1 << 20
	// minDistinctive is the length below which a line stands in other files by chance.
	minDistinctive = 8
)

// explain adds to the refused edits of d what the ledger and the other files show.
func (w *Workspace) explain(ctx context.Context, d *draft.Draft, theseFilesOnly bool) {
	for _, miss := range d.Misses() {
		if noteCandidates(ctx, miss); miss.Refusal.Code != edit.NoMatch {
			continue
		}
		if w.blame(ctx, miss.File, miss.Edit, miss.Refusal); !theseFilesOnly {
			w.lookElsewhere(ctx, miss.File, miss.Edit, miss.Refusal)
		}
	}
}

// lookElsewhere names in r another file of f's type that holds e.Old, give or
// take its indentation. It sees only what a read may see, and no ignored file.
func (w *Workspace) lookElsewhere(ctx context.Context, f *draft.File, e edit.Edit, r *edit.Refusal) {
	clue := longestLine(e.Old)
	if len(clue) < minDistinctive || strings.Contains(f.Text, e.Old) {
		return
	}
	d := w.quietDraft()
	files, bytes := 0, int64(0)
	for path := range repo.Files(w.root, filepath.Dir(f.Abs), elsewhereEntries) {
		if path == f.Abs || fileType(path) != fileType(f.Abs) {
			continue
		}
		info, err := os.Lstat(path)
		if err != nil || info.Size() > elsewhereFileBytes {
			continue
		}
		if files, bytes = files+1, bytes+info.Size(); files > elsewhereFiles || bytes > elsewhereBytes || ctx.Err() != nil {
			return
		}
		other, err := d.Read(path, "")
		if err != nil || !strings.Contains(other.Text, clue) {
			continue
		}
		if found, _ := ladder.FindBlock(other.Ladder(), edit.Edit{Old: e.Old, MaxRung: edit.Indent}, ladder.Scope{}); len(found) > 0 {
			r.OtherFile = other.Path
			r.Next = strings.TrimSpace(fmt.Sprintf("old_string is in %s at line %d; if you meant that file, use its path. %s",
				other.Path, found[0].StartLine, r.Next))
			return
		}
	}
}

// fileType is the extension or, for a name such as Makefile, the name.
func fileType(path string) string {
	if extension := filepath.Ext(path); extension != "" {
		return strings.ToLower(extension)
	}
	return filepath.Base(path)
}

// longestLine returns the longest line of text, without the space around it.
func longestLine(text string) (longest string) {
	for _, line := range textfile.Lines(text) {
		if line = strings.TrimSpace(line); len(line) > len(longest) {
			longest = line
		}
	}
	return longest
}
