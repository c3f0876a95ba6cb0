package commit

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// A record is a transaction as the journal holds it.
type record struct {
	entry   *journal.Entry
	work    work
	changes []tree.Change
	folders []tree.Folder
}

// work is what [journal.Entry.Work] holds: all that the ledger's own columns do not.
type work struct {
	Home home   `json:"home"`
	Tag  string `json:"tag"`
	// Files goes with the entry's Files.
	Files   []fileWork   `json:"files"`
	Folders []folderWork `json:"folders,omitempty"`
	// Inodes are the locks of files that have several names.
	Inodes []int64 `json:"inodes,omitempty"`
	// Deriving says that a command may have rewritten the derived files, to content that is not yet recorded.
	Deriving bool `json:"deriving,omitempty"`
}

type fileWork struct {
	InPlace  bool   `json:"in_place,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Owner    []int  `json:"owner,omitempty"`
}

type folderWork struct {
	Path string      `json:"path"`
	Made bool        `json:"made,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
}

// A home is where a transaction was made. A state folder that was moved, copied or cloned is not at home.
type home struct {
	Root  string `json:"root"`
	State string `json:"state"`
	// Inode is the state folder's. Its device is left out: that may change at a reboot.
	Inode uint64 `json:"inode"`
}

func (s Store) home() home {
	h := home{Root: s.Tree.Main(), State: s.Journal.Dir()}
	if f, err := os.Open(h.State); err == nil {
		if info, err := f.Stat(); err == nil {
			id, _, _ := tree.Identify(f, info)
			h.Inode = id.Number
		}
		_ = f.Close()
	}
	return h
}

// isNeighbour reports whether h is another workspace that shares the state of mine.
func (h home) isNeighbour(mine home) bool {
	if h.Root == mine.Root || h.State != mine.State || h.Inode != mine.Inode {
		return false
	}
	_, err := os.Stat(h.Root)
	return err == nil
}

// newRecord describes the plan's changes as a pending entry.
func (s Store) newRecord(p *tree.Plan, targets []tree.Target, entry journal.Entry) *record {
	entry.Status = journal.Pending
	r := &record{entry: &entry, work: work{Tag: rand.Text()[:12]}, folders: p.Folders}
	for _, c := range p.Changes {
		if c.Changed() || c.Derived {
			r.changes = append(r.changes, c)
			r.work.Deriving = r.work.Deriving || !c.Changed()
		}
	}
	for _, e := range targets {
		if e.Linked {
			r.work.Inodes = append(r.work.Inodes, inodeNumber(e.Inode))
		}
	}
	for _, f := range p.Folders {
		r.work.Folders = append(r.work.Folders, folderWork{s.Tree.Rel(f.Abs), f.Made, f.Mode})
	}
	return r
}

// encode brings r.entry up to date, and stores its images.
func (r *record) encode(tx *journal.Tx) (err error) {
	r.entry.Files, r.work.Files = Files(r.changes), make([]fileWork, len(r.changes))
	for i, c := range r.changes {
		r.work.Files[i] = fileWork{InPlace: c.InPlace, Encoding: c.Encoding}
		if own := c.Before.Owner; own != nil {
			r.work.Files[i].Owner = []int{own.UID, own.GID}
		}
		if err := tx.PutRevision(c.Before.SHA256, c.Before.Data, c.After.SHA256, c.After.Data); err != nil {
			return err
		}
	}
	r.entry.Work, err = json.Marshal(r.work)
	return err
}

// Files describes changes for the ledger.
func Files(changes []tree.Change) []journal.File {
	files := make([]journal.File, len(changes))
	for i, c := range changes {
		files[i] = journal.File{
			Path: c.Path, From: c.From, Derived: c.Derived,
			Before: c.Before.SHA256, After: c.After.SHA256, BeforeMode: c.Before.Mode, AfterMode: c.After.Mode,
		}
		for _, p := range c.Placed {
			files[i].Rung = max(files[i].Rung, p.Rung)
		}
	}
	return files
}

// decode reads a transaction, without its images. It trusts nothing in it: the
// database may be a stranger's.
func (s Store) decode(e *journal.Entry, mine home) (*record, error) {
	r := &record{entry: e}
	err := json.Unmarshal(e.Work, &r.work)
	// The tag becomes part of a file's name.
	oddTag := strings.Trim(r.work.Tag, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") != ""
	if err != nil || oddTag || len(r.work.Files) != len(e.Files) {
		return nil, edit.Refuse(edit.StateDamaged, "the record of transaction %d is damaged: move or delete %s to start afresh", e.ID, mine.State)
	}
	modeBits := fs.ModePerm
	if r.work.Home == mine {
		modeBits = tree.Permissions
	}
	for i, f := range e.Files {
		w := r.work.Files[i]
		c := tree.Change{
			Path: f.Path, Abs: s.Tree.Abs(f.Path), From: f.From, Derived: f.Derived, Encoding: w.Encoding, InPlace: w.InPlace,
			Before: tree.Image{SHA256: f.Before, Mode: f.BeforeMode & (modeBits | fs.ModeSymlink)},
			After:  tree.Image{SHA256: f.After, Mode: f.AfterMode & (modeBits | fs.ModeSymlink)},
		}
		if len(w.Owner) == 2 && r.work.Home == mine {
			c.Before.Owner = &tree.Owner{UID: w.Owner[0], GID: w.Owner[1]}
		}
		r.changes = append(r.changes, c)
	}
	for _, f := range r.work.Folders {
		r.folders = append(r.folders, tree.Folder{Abs: s.Tree.Abs(f.Path), Made: f.Made, Mode: f.Mode & modeBits})
	}
	return r, nil
}

// LoadImages fills in the data that the changes of transaction id lack.
func LoadImages(tx *journal.Tx, id int64, changes []tree.Change) error {
	for i := range changes {
		for _, image := range [...]*tree.Image{&changes[i].Before, &changes[i].After} {
			if !image.Exists() || image.Data != nil {
				continue
			}
			data, found, err := tx.Image(image.SHA256)
			if err != nil {
				return err
			}
			if image.Data = data; !found {
				return refuse.File(edit.StateDamaged, changes[i].Path, "the image %.12s of transaction %d is missing: move or delete the state's folder to start afresh", image.SHA256, id)
			}
		}
	}
	return nil
}

// Recorded returns the changes of a transaction that reached the disk, with their images.
func (s Store) Recorded(tx *journal.Tx, e *journal.Entry) ([]tree.Change, error) {
	r, err := s.decode(e, home{State: "the state's folder"})
	if err != nil {
		return nil, err
	}
	return r.changes, LoadImages(tx, e.ID, r.changes)
}

// keys returns all that the process of r holds while it lives.
func (s Store) keys(r *record) []key {
	var paths []string
	for _, c := range r.changes {
		paths = append(paths, c.Abs)
	}
	return append(s.keysOf(paths, r.work.Inodes), s.lifeKey(r.work.Tag))
}

// authorize applies the path rules to all that r names, and asks the disk nothing.
func (s Store) authorize(r *record) error {
	var errs []error
	allow := func(abs string, access tree.Access) {
		if root, name := s.Tree.Find(abs); root < 0 || name == "." {
			errs = append(errs, refuse.Next(refuse.File(edit.OutsideRoot, filepath.ToSlash(abs), "transaction %d names a path outside the root %s", r.entry.ID, s.Tree.Main()),
				"If it is yours, add --allow-root for that folder."))
			return
		}
		reserved := tree.Rules{StateDir: s.Rules.StateDir}.Check(s.Tree.Roots, abs, tree.Write)
		errs = append(errs, cmp.Or(reserved, s.Rules.Check(s.Tree.Roots, abs, access)))
	}
	for _, c := range r.changes {
		allow(c.Abs, c.Access())
	}
	for _, f := range r.folders {
		allow(f.Abs, tree.Read)
	}
	return errors.Join(errs...)
}

// Revertible returns what an applied transaction did, without its images, if it
// is this root's and the path rules allow taking it back.
func (s Store) Revertible(e *journal.Entry) (*tree.Plan, error) {
	mine := s.home()
	r, err := s.decode(e, mine)
	if err != nil {
		return nil, err
	}
	if r.work.Home.isNeighbour(mine) {
		return nil, edit.Refuse(edit.NotFound, "transaction %d belongs to the root %s, which shares this state", e.ID, r.work.Home.Root)
	}
	return &tree.Plan{Changes: r.changes, Folders: r.folders}, s.authorize(r)
}

// Attempted describes for the ledger a write that was not made: its plan or, without one, its targets.
func Attempted(plan *tree.Plan, targets []tree.Target) (files []journal.File) {
	if plan != nil {
		return Files(plan.Changes)
	}
	for _, target := range targets {
		files = append(files, journal.File{Path: target.Path, Before: target.Image().SHA256})
	}
	return files
}
