package workspace

import "testing"

func TestUndoThatWritesNothingIsNotBooked(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "one\n", "b": "one\n"})
	s.ends("applied", s.apply(replacing("b", "one", "two")))
	last := s.ends("applied", s.apply(replacing("a", "one", "two"))).Txn
	s.put("a", "one\n") // git stash
	s.ends("already_applied", s.undo(UndoRequest{}))
	s.put("a", "two\n") // git stash pop
	if res := s.ends("applied", s.undo(UndoRequest{})); res.Reverts != last {
		t.Errorf("it took back %s", res.Reverts)
	}
	s.holds("a", "one\n")
	s.holds("b", "two\n")
}
