package txn

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// A record is a transaction as the journal holds it.
type record struct {
	entry   *journal.Entry
	work    work
	changes []Change
	folders []folder
}

// work is what [journal.Entry.Work] holds: all that the ledger's own columns do not.
type work struct {
	Home home   `json:"home"`
	Tag  string `json:"tag"`
	// Files goes with the entry's Files.
	Files   []fileWork   `json:"files"`
	Folders []folderWork `json:"folders,omitempty"`
	// Inodes are the locks of files that have several names.
	Inodes []key `json:"inodes,omitempty"`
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

func (t *Tree) home(j *journal.Journal) home {
	h := home{Root: t.roots[0].dir, State: j.Dir()}
	if f, err := os.Open(h.State); err == nil {
		if info, err := f.Stat(); err == nil {
			id, _, _ := identify(f, info)
			h.Inode = id.number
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
func (t *Tree) newRecord(p *Plan, entry journal.Entry) *record {
	entry.Status = journal.Pending
	r := &record{entry: &entry, work: work{Tag: rand.Text()[:12]}, folders: p.folders}
	for _, c := range p.Changes {
		if c.Changed() || c.Derived {
			r.changes = append(r.changes, c)
			r.work.Deriving = r.work.Deriving || !c.Changed()
		}
	}
	for _, e := range p.draft.order {
		if e.linked {
			r.work.Inodes = append(r.work.Inodes, e.inode.key())
		}
	}
	for _, f := range p.folders {
		r.work.Folders = append(r.work.Folders, folderWork{t.Rel(f.abs), f.made, f.mode})
	}
	return r
}

// encode brings r.entry up to date, and stores the images of the picked changes.
func (r *record) encode(tx *journal.Tx, pick func(Change) bool) (err error) {
	r.entry.Files, r.work.Files = Files(r.changes), make([]fileWork, len(r.changes))
	for i, c := range r.changes {
		r.work.Files[i] = fileWork{InPlace: c.inPlace, Encoding: c.Encoding}
		if own := c.Before.owner; own != nil {
			r.work.Files[i].Owner = []int{own.uid, own.gid}
		}
		if pick(c) {
			if err := tx.PutRevision(c.Before.SHA256, c.Before.Data, c.After.SHA256, c.After.Data); err != nil {
				return err
			}
		}
	}
	r.entry.Work, err = json.Marshal(r.work)
	return err
}

// Files describes changes for the ledger.
func Files(changes []Change) []journal.File {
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
func (t *Tree) decode(e *journal.Entry, mine home) (*record, error) {
	r := &record{entry: e}
	err := json.Unmarshal(e.Work, &r.work)
	if err != nil || len(r.work.Files) != len(e.Files) || strings.ContainsFunc(r.work.Tag, func(c rune) bool { return (c < 'A' || c > 'Z') && (c < '2' || c > '7') }) {
		return nil, edit.Refuse(edit.StateDamaged, "the record of transaction %d is damaged: move or delete %s to start afresh", e.ID, mine.State)
	}
	modeBits := fs.ModePerm
	if r.work.Home == mine {
		modeBits = permissions
	}
	for i, f := range e.Files {
		w := r.work.Files[i]
		c := Change{
			Path: f.Path, Abs: t.Abs(f.Path), From: f.From, Derived: f.Derived, Encoding: w.Encoding, inPlace: w.InPlace,
			Before: Image{SHA256: f.Before, Mode: f.BeforeMode & (modeBits | fs.ModeSymlink)},
			After:  Image{SHA256: f.After, Mode: f.AfterMode & (modeBits | fs.ModeSymlink)},
		}
		if len(w.Owner) == 2 && r.work.Home == mine {
			c.Before.owner = &owner{w.Owner[0], w.Owner[1]}
		}
		r.changes = append(r.changes, c)
	}
	for _, f := range r.work.Folders {
		r.folders = append(r.folders, folder{t.Abs(f.Path), f.Made, f.Mode & modeBits})
	}
	return r, nil
}

// loadImages fills in the data that r's changes lack.
func (r *record) loadImages(tx *journal.Tx) error {
	for i := range r.changes {
		for _, image := range [...]*Image{&r.changes[i].Before, &r.changes[i].After} {
			if !image.Exists() || image.Data != nil {
				continue
			}
			data, found, err := tx.Image(image.SHA256)
			if err != nil {
				return err
			}
			if image.Data = data; !found {
				return refuse(edit.StateDamaged, r.changes[i].Path, "the image %.12s of transaction %d is missing: move or delete the state's folder to start afresh", image.SHA256, r.entry.ID)
			}
		}
	}
	return nil
}

// Recorded returns the changes of a transaction that reached the disk, with their images.
func (t *Tree) Recorded(tx *journal.Tx, e *journal.Entry) ([]Change, error) {
	r, err := t.decode(e, home{State: "the state's folder"})
	if err != nil {
		return nil, err
	}
	return r.changes, r.loadImages(tx)
}

func (r *record) keys() []key {
	keys := slices.Clone(r.work.Inodes)
	for _, c := range r.changes {
		keys = append(keys, pathKey(c.Abs))
	}
	return keys
}

// authorize applies the path rules to all that r names, and asks the disk nothing.
func (d *Draft) authorize(r *record) error {
	var errs []error
	check := func(abs string, access Access) {
		if p, inside := d.tree.place(abs); !inside || p.name == "." {
			errs = append(errs, withNext(refuse(edit.OutsideRoot, filepath.ToSlash(abs), "transaction %d names a path outside the root %s", r.entry.ID, d.tree.roots[0].dir),
				"If it is yours, add --allow-root for that folder."))
		} else if why := d.reserved(abs, Write); why != "" {
			errs = append(errs, refuse(edit.Denied, d.tree.Rel(abs), "%s", why))
		} else {
			errs = append(errs, d.allow(abs, access))
		}
	}
	for _, c := range r.changes {
		check(c.Abs, c.access())
	}
	for _, f := range r.folders {
		check(f.abs, Read)
	}
	return errors.Join(errs...)
}
