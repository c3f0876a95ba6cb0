package workspace

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func TestNameInAnotherNormalFormIsTheSameFile(t *testing.T) {
	const composed, decomposed = "d\u00e9/caf\u00e9.txt", "de\u0301/cafe\u0301.txt"
	for saved, typed := range map[string]string{decomposed: composed, composed: decomposed} {
		s := newRuledSite(t, "", map[string]string{saved: "one"})
		s.ends("applied", s.apply(replacing(typed, "one", "two")))
		s.ends("refused exists", s.apply(creating(typed, "twin")))
		s.holds(saved, "two")
		if runtime.GOOS == "linux" {
			s.ends("applied", s.apply(edit.Op{Kind: edit.OpMove, Path: saved, To: typed}))
			s.holds(saved, "")
			s.ends("applied", s.undo(UndoRequest{}))
			s.holds(saved, "two")
		}
	}
}

func TestWriteLosesNoCodeToAComment(t *testing.T) {
	const source = "def a():\n    return 1\n\ndef b():\n    x = 2\n    return x\n"
	s := newRuledSite(t, "", map[string]string{"m.py": source})
	op := edit.Op{Kind: edit.OpWrite, Path: "m.py", Content: "def a():\n    return 5\n\n# ... existing code ...\n"}
	s.ends("refused placeholder", s.apply(op))
	s.ends("refused placeholder", resultOrFailure(s.w.Write(t.Context(), WriteRequest{Path: op.Path, Content: op.Content, ExpectedSHA256: edit.Sum([]byte(source))})))
	s.holds("m.py", source)
	op.Force = true
	s.ends("applied", s.apply(op))
}

func TestAQuoteMayStartWithTheByteOrderMark(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "\ufefffirst\n"})
	s.ends("applied", s.apply(replacing("a", "\ufefffirst\n", "\ufefffirst\nsecond\n")))
	s.holds("a", "\ufefffirst\nsecond\n")
}

func TestLegacyDiffDoesNotSpoilUTF8(t *testing.T) {
	s := newRuledSite(t, "", map[string]string{"a": "one\ntwo\né\n", "ascii": "one\ntwo\n"})
	send := func(path, encoding string) *Result {
		diff := "--- a/" + path + "\n+++ b/" + path + "\n@@ -1,2 +1,2 @@\n one\n-two\n+caf\xe9\n"
		return resultOrFailure(s.w.Patch(t.Context(), PatchRequest{PatchInput: PatchInput{Patch: diff, Encoding: encoding}}))
	}
	s.ends("refused bad_encoding", send("a", ""))
	s.ends("refused bad_encoding", send("ascii", ""))
	s.ends("applied", send("ascii", "latin1"))
	s.holds("ascii", "one\ncaf\xe9\n")
}

func TestRequestsBeyondALimit(t *testing.T) {
	s := newRuledSite(t, "", nil)
	var moves []edit.Op
	deletions := "*** Begin Patch\n"
	for i := range 60 {
		name := fmt.Sprint("f", i)
		s.put(name, "")
		s.must(os.Truncate(s.path(name), 60<<20))
		moves = append(moves, edit.Op{Kind: edit.OpMove, Path: name, To: name + ".moved"})
		deletions += "*** Delete File: " + name + "\n"
	}
	s.ends("refused too_large", s.apply(moves...))
	res := resultOrFailure(s.w.Patch(t.Context(), PatchRequest{PatchInput: PatchInput{Patch: deletions + "*** End Patch\n"}}))
	if s.ends("refused too_large", res); len(res.Refusals) != 1 {
		t.Errorf("%d refusals, so the files were read one by one", len(res.Refusals))
	}
	lines := "*** Begin Patch\n*** Add File: a\n" + strings.Repeat("+\n", 5_000_000) + "*** End Patch\n"
	s.ends("refused too_large", resultOrFailure(s.w.Patch(t.Context(), PatchRequest{PatchInput: PatchInput{Patch: lines}})))
	// Its broken end shows that the request was refused before it was parsed.
	_, err := ParseApplyRequest([]byte(`{"files":[` + strings.Repeat("{},", 1_000_000)))
	s.ends("refused too_large", Failure(err))
}
