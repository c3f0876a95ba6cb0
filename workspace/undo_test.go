package workspace

import (
	"strings"
	"testing"
)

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

func TestUndoFollowsAFunctionThatHasMoved(t *testing.T) {
	const (
		tail   = "\tif err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n"
		unlock = "\tdefer mu.Unlock()\n"
		save   = "func save() error {\n\tmu.Lock()\n" + unlock + "\terr := flush()\n" + tail
		load   = "func load() error {\n\tmu.Lock()\n\terr := flush()\n" + tail
	)
	file := func(first, second string) string { return "package p\n\n" + first + "\n" + second }
	s := newRuledSite(t, "", map[string]string{"a.go": file(save, load)})
	s.ends("applied", s.apply(replacing("a.go", unlock, "")))
	s.put("a.go", file(load, strings.Replace(save, unlock, "", 1)))
	s.ends("applied", s.undo(UndoRequest{}))
	s.holds("a.go", file(load, save))
}
