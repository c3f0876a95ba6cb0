package checkpoint

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
)

// maxBytes bounds what one checkpoint holds in memory and stores. It is the limit of one request, and so of its undo.
const maxBytes = 256 << 20

var beyondTotal = fmt.Sprintf("is beyond the %d MiB that one checkpoint copies", maxBytes>>20)

// A budget is the bytes that a checkpoint has taken.
type budget struct{ atomic.Int64 }

func (b *budget) take(size int) bool {
	if b.Add(int64(size)) > maxBytes {
		b.Add(-int64(size))
		return false
	}
	return true
}

// withholds reports whether no content of the file may be kept.
func (r *run) withholds(name string) bool {
	for above := name; len(r.forgotten) > 0 && above != "." && above != "/"; above = path.Dir(above) {
		if slices.Contains(r.forgotten, above) {
			return true
		}
	}
	return r.Rules.Check(r.Tree.Roots, r.Tree.Abs(name), tree.Read) != nil
}

// read gives each suspect that is there its kind. The small ones go first, so that a limit costs few files.
func (s *scan) read() error {
	for _, f := range s.suspects {
		if f.now == nil && s.withholds(f.path) {
			f.was.kind = withheld
		}
		if f.now == nil && f.was.kind.leftOut() {
			s.lost[f.was.identity] = f
		}
	}
	slices.SortFunc(s.suspects, func(a, b *suspect) int { return cmp.Or(cmp.Compare(a.size, b.size), strings.Compare(a.path, b.path)) })
	var group errgroup.Group
	var next atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < len(s.suspects) && s.ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if f := s.suspects[i]; f.now != nil {
					s.classify(f)
				}
			}
			return s.ctx.Err()
		})
	}
	err := group.Wait()
	slices.SortFunc(s.suspects, func(a, b *suspect) int { return strings.Compare(a.path, b.path) })
	return err
}

func (s *scan) classify(f *suspect) {
	leave := func(k kind, reason string) { f.now.kind, f.now.change, f.reason = k, 0, reason }
	// A file that was left out and is then renamed is not new. Undoing its creation would delete it.
	if origin := s.lost[f.now.identity]; origin != nil {
		f.quiet = true
		s.leaveOut(f.path, "was "+origin.path+", which is left out, so that move is not recorded")
		if origin.was.kind == withheld {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.inherited = append(s.inherited, f.path)
			leave(withheld, "")
			return
		}
	}
	if s.withholds(f.path) {
		leave(withheld, "")
		return
	}
	place := s.Tree.Place(s.Tree.Abs(f.path))
	found, err := place.Look()
	blob := s.git.File(s.position.Head, f.path)
	switch f.now.mode = found.Mode; {
	case refuse.Has(err, edit.TooLarge):
		leave(skipped, fmt.Sprintf("is larger than %d MiB", edit.MaxFileBytes>>20))
	case err != nil:
		leave(skipped, "cannot be read ("+refuse.All(refuse.At("", err))[0].Message+")")
	case !found.Exists:
		f.now.kind, f.now = absent, nil
	case blob.Holds(found.Data):
		f.now.kind = inGit
	case isCRLF(found.Data) && blob.Holds(bytes.ReplaceAll(found.Data, []byte("\r\n"), []byte("\n"))):
		f.now.kind = inGitCRLF
	case !s.budget.take(len(found.Data)):
		leave(skipped, beyondTotal)
	default:
		f.now.kind, f.image = copied, found.Image()
	}
}

// isCRLF reports whether data has lines, and all end in CRLF.
func isCRLF(data []byte) bool {
	ends := bytes.Count(data, []byte("\r\n"))
	return ends > 0 && ends == bytes.Count(data, []byte("\n"))
}

func toCRLF(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) }
