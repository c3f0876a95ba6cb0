package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/road/history"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// idle drops the records that are as they were, and reports whether nothing is left to save.
func (s *scan) idle(found *finding) bool {
	idle := len(found.parts)+len(found.byGit) == 0 && len(s.records) == len(s.stored)
	for dir, now := range s.records {
		if now != nil && bytes.Equal(now.encode(), s.stored[dir]) {
			s.records[dir] = nil
		}
		idle = idle && s.records[dir] == nil
	}
	now, _ := json.Marshal(state{s.position, s.last, s.state.Turns}) // plain data cannot fail
	return idle && bytes.Equal(now, s.stateData) && s.Event == Asked && len(s.state.Turns) == 0
}

func (s *scan) save(tx *journal.Tx, found *finding, out *Outcome) error {
	author := s.author()
	if len(found.byGit) > 0 {
		e := &journal.Entry{Verb: author.Verb, Status: history.Observed, Root: author.Root, Author: Git, Files: found.byGit}
		if err := tx.Append(e); err != nil {
			return err
		}
		out.Entries = append(out.Entries, e)
	}
	var recorded []int64
	// A hook has nobody to tell, so the ledger does.
	if e := author; len(out.LeftOut) > 0 && !s.baseline {
		e.Status, e.Message = LeftOut, strings.Join(out.LeftOut, "\n")
		if err := tx.Append(&e); err != nil {
			return err
		}
		recorded = append(recorded, e.ID)
	}
	order := func(a, b part) int { return cmp.Compare(a.rank(), b.rank()) }
	for _, p := range slices.SortedFunc(maps.Keys(found.parts), order) {
		entry, changes := author, found.parts[p]
		if p.withGit {
			entry = s.doubted(s.Entry, true)
		}
		entry.Precedes = p.precedes
		if err := keepBases(tx, changes); err != nil {
			return err
		}
		e, err := s.Adopted(tx, &tree.Plan{Changes: changes, Folders: s.foldersOf(changes, len(found.parts) == 1 && len(found.byGit)+len(s.own) == 0)}, entry)
		if err != nil {
			return err
		}
		if out.Entries, out.Changes = append(out.Entries, e), append(out.Changes, changes...); !p.withGit {
			recorded = append(recorded, e.ID)
		}
	}
	if err := cmp.Or(s.saveFiles(tx), s.saveFolders(tx), s.settleTurns(tx, recorded)); err != nil {
		return err
	}
	data, _ := json.Marshal(state{s.position, s.last, s.state.Turns}) // plain data cannot fail
	return tx.PutSnapshot(s.root, stateName, data)
}

// keepBases offers the engine what the changes replaced, which an agent may still quote.
func keepBases(tx *journal.Tx, changes []tree.Change) error {
	for _, c := range changes {
		if c.Before.Exists() && c.After.Exists() {
			if err := tx.PutReading(c.Path, c.Before.SHA256, c.Before.Data); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scan) saveFiles(tx *journal.Tx) error {
	for _, f := range s.suspects {
		if !f.image.Exists() {
			continue
		}
		err := cmp.Or(tx.PutImage(f.image.SHA256, f.image.Data), tx.PutCopy(s.root, f.path, f.image.SHA256))
		if err == nil && f.quiet { // no entry tells the engine of this version
			err = tx.PutReading(f.path, f.image.SHA256, f.image.Data)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range s.inherited {
		if _, err := tx.SetForgotten(name, true); err != nil {
			return err
		}
	}
	return nil
}

// saveFolders stores the records that differ, and lets go of the copies that they no longer need.
func (s *scan) saveFolders(tx *journal.Tx) error {
	for dir := range s.stored {
		if _, visited := s.records[dir]; !visited {
			if err := cmp.Or(s.release(tx, dir, &record{}), tx.PutSnapshot(s.root, dir, nil)); err != nil {
				return err
			}
		}
	}
	for dir, now := range s.records {
		if now != nil {
			if err := cmp.Or(s.release(tx, dir, now), tx.PutSnapshot(s.root, dir, now.encode())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scan) release(tx *journal.Tx, dir string, now *record) error {
	kept := map[string]bool{}
	for _, it := range now.items {
		kept[it.name] = it.kind == copied
	}
	old, err := s.oldRecord(dir)
	for _, was := range old.items {
		if was.kind == copied && !kept[was.name] && err == nil {
			err = tx.PutCopy(s.root, path.Join(dir, was.name), "")
		}
	}
	return err
}
