package commit

import (
	"slices"

	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/journal"
)

// Adopted records changes that another program has made as an applied transaction, which can be undone like any other.
func (s Store) Adopted(tx *journal.Tx, plan *tree.Plan, entry journal.Entry) (*journal.Entry, error) {
	r := s.newRecord(plan, nil, entry)
	r.entry.Status, r.work.Home = journal.Applied, s.home()
	if err := r.encode(tx); err != nil {
		return nil, err
	}
	return r.entry, tx.Append(r.entry)
}

// Done returns what an applied transaction did, without its images. Its files are not checked against
// the path rules, which is left to whoever shows or writes them. Folders that the rules hide are left out.
func (s Store) Done(e *journal.Entry) (*tree.Plan, error) {
	r, err := s.decode(e, s.home())
	if err != nil {
		return nil, err
	}
	return &tree.Plan{Changes: r.changes, Folders: slices.DeleteFunc(r.folders, func(f tree.Folder) bool {
		return s.authorize(&record{entry: e, folders: []tree.Folder{f}}) != nil
	})}, nil
}
