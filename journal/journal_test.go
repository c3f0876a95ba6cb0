package journal

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/darn/darn/edit"
)

func newJournal(t *testing.T) *Journal {
	t.Helper()
	odd := "odd ?#% name"
	if runtime.GOOS == "windows" {
		odd = "odd #% name"
	}
	j := At(filepath.Join(t.TempDir(), odd, ".darn"))
	t.Cleanup(func() { _ = j.Close() })
	return j
}

func mustUpdate(t *testing.T, j *Journal, write func(*Tx) error) {
	t.Helper()
	if err := j.Jot(t.Context(), write); err != nil {
		t.Fatal(err)
	}
}

func mustExec(t *testing.T, j *Journal, statements string) {
	t.Helper()
	mustUpdate(t, j, func(tx *Tx) error { return tx.db.script(tx.ctx, statements) })
}

func imageOf(t *testing.T, j *Journal, content []byte) (data []byte, found bool, err error) {
	t.Helper()
	err = j.View(t.Context(), func(tx *Tx) (err error) {
		data, found, err = tx.Image(edit.Sum(content))
		return err
	})
	return data, found, err
}

func wantRefusal(t *testing.T, err error, code edit.Code, remedy string) {
	t.Helper()
	var r *edit.Refusal
	if !errors.As(err, &r) || r.Code != code || !strings.Contains(r.Message, remedy) {
		t.Fatalf("got %v, want %s naming %q", err, code, remedy)
	}
}

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// revision is the nth version of a file of 500 lines.
func revision(n int) []byte {
	var b bytes.Buffer
	for line := range 500 {
		fmt.Fprintf(&b, "line %d, changed: %t\n", line, line < n)
	}
	return b.Bytes()
}

func addRevision(t *testing.T, j *Journal, path string, status Status, before, after []byte) {
	t.Helper()
	mustUpdate(t, j, func(tx *Tx) error {
		f := File{Path: path, Before: edit.Sum(before), After: edit.Sum(after)}
		return errors.Join(tx.PutRevision(f.Before, before, f.After, after), tx.Append(&Entry{Verb: "edit", Status: status, Files: []File{f}}))
	})
}

func totals(t *testing.T, j *Journal) (images, size int64) {
	t.Helper()
	mustUpdate(t, j, func(tx *Tx) (err error) {
		images, size, err = tx.imageTotals()
		return err
	})
	return images, size
}

func TestReadingCreatesNothing(t *testing.T) {
	j := newJournal(t)
	if _, found, err := imageOf(t, j, nil); found || err != nil {
		t.Fatalf("found %t, error %v", found, err)
	}
	if _, err := j.Collect(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(j.Dir()); err == nil {
		t.Error("the folder was created")
	}
}

func TestFolderIsPrivateAndIgnored(t *testing.T) {
	j := newJournal(t)
	addRevision(t, j, "a", Applied, nil, []byte("x"))
	if info, _ := os.Stat(j.Dir()); info.Mode().Perm() != 0o700 {
		t.Errorf("mode %v", info.Mode())
	}
	if rule, _ := os.ReadFile(filepath.Join(j.Dir(), ".gitignore")); string(rule) != "*\n" {
		t.Errorf(".gitignore is %q", rule)
	}
	var journalMode string
	mustUpdate(t, j, func(tx *Tx) error {
		_, err := tx.one("PRAGMA journal_mode", nil, &journalMode)
		return err
	})
	if journalMode != "wal" {
		t.Errorf("journal mode %q", journalMode)
	}
}

func TestImagesAreKeptOnceAndCompressed(t *testing.T) {
	j := newJournal(t)
	repetitive := bytes.Repeat([]byte("the same line\n"), 300_000)
	contents := [][]byte{{}, []byte("short"), noise(1, chunkBytes+1), repetitive}
	for range 2 {
		for _, content := range contents {
			mustUpdate(t, j, func(tx *Tx) error { return tx.PutImage(edit.Sum(content), content) })
			if got, found, err := imageOf(t, j, content); !found || err != nil || !bytes.Equal(got, content) {
				t.Fatalf("%d bytes came back as %d: found %t, error %v", len(content), len(got), found, err)
			}
		}
	}
	if images, size := totals(t, j); images != int64(len(contents)) || size > chunkBytes+int64(len(repetitive))/100 {
		t.Errorf("%d images in %d bytes", images, size)
	}
}

func TestRevisionsAreStoredAsDeltas(t *testing.T) {
	j := newJournal(t)
	const count = 2*maxDepth + 10
	for n := range count {
		addRevision(t, j, "a", Applied, revision(n), revision(n+1))
	}
	for n := range count + 1 {
		if got, _, err := imageOf(t, j, revision(n)); err != nil || !bytes.Equal(got, revision(n)) {
			t.Fatalf("revision %d: %v", n, err)
		}
	}
	if _, size := totals(t, j); size > 2*int64(len(revision(0))) {
		t.Errorf("%d revisions take %d bytes", count, size)
	}
}

func TestDamagedImageIsAnError(t *testing.T) {
	for name, harm := range map[string]string{
		"flipped":      "UPDATE chunks SET data = substr(data, 1, length(data) - 1) || 'X'",
		"cut":          "UPDATE chunks SET data = substr(data, 1, 3)",
		"missing":      "DELETE FROM chunks",
		"lost base":    "DELETE FROM images WHERE base = 0",
		"endless base": "UPDATE images SET base = id",
		"wrong type":   "UPDATE images SET base = 'x'",
		"lost table":   "DROP TABLE chunks",
	} {
		t.Run(name, func(t *testing.T) {
			j := newJournal(t)
			addRevision(t, j, "a", Applied, revision(0), revision(1))
			mustExec(t, j, harm)
			_, _, err := imageOf(t, j, revision(1))
			wantRefusal(t, err, edit.StateDamaged, "move or delete that folder")
		})
	}
}

func TestDamagedDatabase(t *testing.T) {
	j := newJournal(t)
	addRevision(t, j, "a", Applied, nil, nil)
	if err := errors.Join(j.Close(), os.WriteFile(j.file(), noise(1, 8192), 0o600)); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, j.Update(t.Context(), func(*Tx) error { return nil }), edit.StateDamaged, "move or delete that folder")
}

func TestNewerDatabaseIsLeftAlone(t *testing.T) {
	j := newJournal(t)
	mustExec(t, j, "PRAGMA user_version = 99")
	for range 2 { // while it is open, and when it is opened
		wantRefusal(t, j.Update(t.Context(), func(*Tx) error { return nil }), edit.StateTooNew, "upgrade darn")
		if err := j.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLockedDatabase(t *testing.T) {
	holder := newJournal(t)
	waiter := At(holder.Dir())
	waiter.patience = 20 * time.Millisecond
	defer func() { _ = waiter.Close() }()
	mustUpdate(t, holder, func(*Tx) error {
		wantRefusal(t, waiter.Update(t.Context(), func(*Tx) error { return nil }), edit.Locked, "try again")
		return waiter.View(t.Context(), func(tx *Tx) error { return tx.Check() })
	})
}

func TestLinksInTheStateAreNotFollowed(t *testing.T) {
	for _, name := range []string{"", "darn.db", "darn.db-wal"} {
		j, outside := newJournal(t), t.TempDir()
		link, target := filepath.Join(j.Dir(), name), filepath.Join(outside, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(target, link)); err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, j.Update(t.Context(), func(*Tx) error { return nil }), edit.StateDamaged, "move or delete")
		if left, _ := os.ReadDir(outside); len(left) > 0 {
			t.Errorf("a link at %q led to writing %v", name, left)
		}
	}
}

func TestDeletedStateIsMadeAgain(t *testing.T) {
	j := newJournal(t)
	addRevision(t, j, "a", Applied, nil, []byte("first"))
	if err := os.RemoveAll(j.Dir()); err != nil {
		t.Fatal(err)
	}
	addRevision(t, j, "a", Applied, nil, []byte("second"))
	other := At(j.Dir())
	defer func() { _ = other.Close() }()
	if _, found, err := imageOf(t, other, []byte("second")); !found {
		t.Errorf("the second write went to the deleted database: %v", err)
	}
}

func TestManyCreateOneJournal(t *testing.T) {
	j := newJournal(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			own := At(j.Dir())
			err := own.Update(t.Context(), func(tx *Tx) error { return tx.Append(&Entry{Status: Applied}) })
			if err = errors.Join(err, own.Close()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	mustUpdate(t, j, func(tx *Tx) error {
		_, err := tx.Entry(8)
		return err
	})
}

func TestMigrationIsAllOrNone(t *testing.T) {
	j := newJournal(t)
	addRevision(t, j, "a", Applied, nil, nil)
	migrate := func(script string) error {
		return j.open.migrate(t.Context(), j.file(), append(migrations(), script), time.Second)
	}
	const addColumn = "ALTER TABLE entries ADD COLUMN mood TEXT DEFAULT 'kept'"
	if err := migrate(addColumn + "; nonsense"); err == nil {
		t.Fatal("a broken script passed")
	}
	if err := errors.Join(migrate(addColumn), migrate(addColumn)); err != nil {
		t.Fatal(err)
	}
	var mood sql.NullString
	if _, err := (&Tx{context.Background(), j.open}).one("SELECT mood FROM entries", nil, &mood); err != nil || mood.String != "kept" {
		t.Errorf("after the migration: %v, %v", mood, err)
	}
}

func TestCollectKeepsTheLastVersionsOfEachFile(t *testing.T) {
	j := newJournal(t)
	addRevision(t, j, "rare", Applied, noise(1, 99), noise(2, 99))
	addRevision(t, j, "torn", Conflicted, noise(3, 99), noise(4, 99))
	addRevision(t, j, "undone", RolledBack, noise(5, 99), noise(6, 99))
	const count = 2 * maxDepth
	for n := range count {
		addRevision(t, j, "busy", Applied, revision(n), revision(n+1))
	}
	c, err := j.Collect(t.Context())
	if err != nil || c.Expired != count-KeptVersions || c.FreedBytes == 0 {
		t.Fatalf("%+v, %v", c, err)
	}
	kept := [][]byte{noise(1, 99), noise(2, 99), noise(3, 99), noise(4, 99)}
	for n := count - KeptVersions; n <= count; n++ {
		kept = append(kept, revision(n))
	}
	for i, content := range kept {
		if _, found, err := imageOf(t, j, content); !found {
			t.Errorf("image %d is gone: %v", i, err)
		}
	}
	for i, content := range [][]byte{noise(5, 99), revision(0)} {
		if _, found, _ := imageOf(t, j, content); found {
			t.Errorf("image %d is still there", i)
		}
	}
}

func TestCollectObeysTheCapAndExpiresReadings(t *testing.T) {
	j := newJournal(t)
	const size = 10_000
	for n := range byte(20) {
		addRevision(t, j, "a", Applied, noise(n, size), noise(n+1, size))
	}
	mustUpdate(t, j, func(tx *Tx) error { return tx.PutReading("b", edit.Sum(noise(99, size)), noise(99, size)) })
	collect := func(now time.Time, maxBytes int64) (c Collection) {
		mustUpdate(t, j, func(tx *Tx) (err error) {
			c, err = tx.collect(now, maxBytes)
			return err
		})
		return c
	}
	if c := collect(time.Now(), MaxImageBytes); c.RemovedImages != 0 {
		t.Errorf("at once: %+v", c)
	}
	if c := collect(time.Now().Add(readingLife+time.Hour), MaxImageBytes); c.RemovedImages != 1 {
		t.Errorf("later: %+v", c)
	}
	if c := collect(time.Now(), 10*size); c.KeptBytes > 10*size || c.KeptImages < 7 {
		t.Errorf("under a cap: %+v", c)
	}
	if c := collect(time.Now(), 1); c.KeptImages != 2 {
		t.Errorf("the newest transaction must stay: %+v", c)
	}
}

func TestCollectionComesByItself(t *testing.T) {
	j := newJournal(t)
	for n := range byte(dueBytes>>20 + 2) {
		addRevision(t, j, "a", RolledBack, nil, noise(n, 1<<20))
		if err := j.CollectIfDue(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if _, size := totals(t, j); size > 4<<20 {
		t.Errorf("%d bytes of garbage are left", size)
	}
}
