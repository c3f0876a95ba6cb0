package checkpoint

import (
	"context"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
)

// maxItems is ten times the Linux kernel's tree. A root with more is more likely a home folder than a project.
const maxItems = 1_000_000

// A sighting is an item that a listing showed, and whose kind is still to be found.
type sighting struct {
	item
	size, modified int64
}

// A suspect is a file that may have changed.
type suspect struct {
	path string
	was  item
	// now is nil if the file is gone. It points into the new record of its folder.
	now            *item
	size, modified int64
	// quiet says that the last checkpoint did not look here, so that the file is not new for being found.
	quiet bool

	// What reading it found: the content, unless git has it, or why it was skipped.
	image  tree.Image
	reason string
}

// A scan compares the folders on disk with their records. It reads no file but those with ignore rules.
type scan struct {
	*run
	ctx   context.Context
	began int64
	group errgroup.Group

	mu       sync.Mutex
	items    int
	suspects []*suspect
	// records holds each folder that was visited: its new record, or nil if that is the old one.
	records map[string]*record
	// shut are the folders that are still there, and no longer looked into.
	shut    map[string]bool
	folders []tree.Folder
	// lost holds, by identity, the files that were left out and are gone.
	lost map[uint32]*suspect
}

func (r *run) scan(ctx context.Context) (*scan, error) {
	s := &scan{run: r, ctx: ctx, began: time.Now().UnixNano(), records: map[string]*record{}, shut: map[string]bool{}, lost: map[uint32]*suspect{}}
	s.group.SetLimit(2 * runtime.GOMAXPROCS(0))
	s.group.Go(func() error { return s.visit(".", repo.RulesAbove(r.Tree.Main()), r.baseline) })
	if err := s.group.Wait(); err != nil {
		return nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(r.stored)) {
		if _, visited := s.records[dir]; !visited && !s.isShut(dir) {
			if err := s.vanished(dir); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func (s *scan) isShut(dir string) bool {
	for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if s.shut[dir] {
			return true
		}
	}
	return false
}

func (s *scan) oldRecord(dir string) (record, error) {
	old, ok := decode(s.stored[dir])
	if !ok {
		return old, s.damaged()
	}
	return old, nil
}

func (s *scan) vanished(dir string) error {
	old, err := s.oldRecord(dir)
	if old.closed {
		s.leaveOut(dir+"/", "is gone, and no copy of it was kept")
	}
	for _, was := range old.items {
		s.gone(dir, was)
	}
	return err
}

func (s *scan) gone(dir string, was item) {
	name := path.Join(dir, was.name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if was.kind == folder {
		s.folders = append(s.folders, tree.Folder{Abs: s.Tree.Abs(name), Mode: was.mode.Perm()})
	} else if !was.mode.IsDir() {
		s.suspects = append(s.suspects, &suspect{path: name, was: was})
	}
}

// open lists a folder, or says why it is not looked into.
func (s *scan) open(dir string) (found []sighting, closed string, err error) {
	found, err = list(s.Tree.Abs(dir), s.began)
	switch {
	case err != nil && dir == ".":
		return nil, "", err
	case tree.IsAbsent(err):
		return nil, "", nil
	case err != nil:
		return nil, fmt.Sprintf("cannot be read (%v)", err), nil
	case dir != "." && holds(found, ".git"):
		return nil, "is a repository of its own", nil
	}
	return slices.DeleteFunc(found, func(f sighting) bool {
		return strings.HasPrefix(f.name, ".") && (f.name == ".git" || f.name == ".darn" || strings.HasPrefix(f.name, ".darn-") && strings.HasSuffix(f.name, ".tmp"))
	}), "", s.ctx.Err()
}

func holds(found []sighting, name string) bool {
	_, there := slices.BinarySearchFunc(found, name, func(f sighting, name string) int { return strings.Compare(f.name, name) })
	return there
}

// A visit is the comparison of one folder.
type visit struct {
	*scan
	dir   string
	rules repo.Rules
	quiet bool
	// judged says that the old record's verdicts on what is ignored still hold.
	judged bool
	dirty  bool
}

func (s *scan) visit(dir string, rules repo.Rules, quiet bool) error {
	old, err := s.oldRecord(dir)
	if err != nil {
		return err
	}
	found, closed, err := s.open(dir)
	if err != nil {
		return err
	}
	if closed != "" {
		if !old.closed {
			s.leaveOut(dir+"/", closed)
		}
		return s.finish(dir, &record{closed: true}, true)
	}
	if holds(found, ".gitignore") {
		rules = rules.WithOwn()
	}
	v := &visit{scan: s, dir: dir, rules: rules, quiet: quiet || old.closed, judged: old.rules == rules.Sum && !s.headMoved()}
	now := &record{rules: rules.Sum, items: make([]item, len(found))}
	for i, f := range found {
		var was item
		for len(old.items) > 0 && old.items[0].name <= f.name {
			if was, old.items = old.items[0], old.items[1:]; was.name != f.name || was.mode.IsDir() != f.mode.IsDir() {
				s.gone(dir, was)
				was, v.dirty = item{}, true
			}
		}
		now.items[i] = f.item
		if err := v.compare(was, &now.items[i], f); err != nil {
			return err
		}
	}
	for _, was := range old.items {
		s.gone(dir, was)
	}
	return s.finish(dir, now, v.dirty || len(old.items) > 0 || old.rules != now.rules || old.closed)
}

func (s *scan) finish(dir string, now *record, dirty bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.records[dir], s.shut[dir] = nil, now.closed; dirty {
		s.records[dir] = now
	}
	if s.items += len(now.items); s.items > maxItems {
		return edit.Refuse(edit.TooLarge, "the root %s has more than %d files that are not ignored: choose another root, or add a .gitignore", s.Tree.Main(), maxItems)
	}
	return nil
}

// compare gives now its kind, or makes it a suspect.
func (v *visit) compare(was item, now *item, f sighting) error {
	isIgnored := was.kind == ignored
	if !v.judged || was.kind == absent {
		// As for git, a rule does not hide a file that is tracked.
		isIgnored = v.rules.Ignore(f.name, f.mode.IsDir()) && v.git.File(v.position.Head, path.Join(v.dir, f.name)) == repo.File{}
	}
	var err error
	switch {
	case f.mode.IsDir():
		err = v.descend(was, now, isIgnored)
	case isIgnored:
		now.kind, now.change = ignored, 0
	case was.kind == skipped && was.identity == now.identity, was.kind.covered() && v.unchanged(was, now):
		*now = was
	default:
		v.mu.Lock()
		v.suspects = append(v.suspects, &suspect{path: path.Join(v.dir, f.name), was: was, now: now, size: f.size, modified: f.modified, quiet: v.quiet})
		v.mu.Unlock()
	}
	v.dirty = v.dirty || *now != was
	return err
}

func (v *visit) unchanged(was item, now *item) bool {
	if was.stamp != now.stamp || was.change == 0 {
		return false
	}
	if len(v.own) == 0 && !v.headMoved() {
		return true
	}
	name := path.Join(v.dir, now.name)
	if v.own[name] != nil || !v.headMoved() {
		return v.own[name] == nil
	}
	// Git may have gained or lost the content, though the file stayed as it was.
	blob := v.git.File(v.position.Head, name)
	return blob == v.git.File(v.state.Git.Head, name) && (was.kind == copied || blob.IsBlob())
}

func (v *visit) descend(was item, now *item, isIgnored bool) error {
	name := path.Join(v.dir, now.name)
	abs := v.Tree.Abs(name)
	if isIgnored || abs == v.Rules.StateDir {
		now.kind = ignored
		v.mu.Lock()
		defer v.mu.Unlock()
		v.shut[name] = true
		return nil
	}
	if now.kind = folder; was.kind == absent && !v.quiet {
		v.mu.Lock()
		v.folders = append(v.folders, tree.Folder{Abs: abs, Made: true, Mode: now.mode.Perm()})
		v.mu.Unlock()
	}
	rules := v.rules.Below(now.name)
	visit := func() error { return v.visit(name, rules, v.quiet || was.kind == ignored) }
	if v.group.TryGo(visit) {
		return nil
	}
	return visit()
}
