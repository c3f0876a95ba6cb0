package commit

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/tree"
)

// A key names something to lock, the same way in every process whatever its
// root and state. Two things that share a key only wait for each other.
type key int64

func keyOf(name string) key {
	sum := sha256.Sum256([]byte(name))
	return key(binary.BigEndian.Uint64(sum[:]) >> 2) // a valid offset in a file
}

// pathKey ignores case, as the filesystem may.
func pathKey(abs string) key { return keyOf("path " + strings.ToLower(abs)) }

func inodeKey(i tree.Inode) key { return keyOf(fmt.Sprint("inode ", i.Device, i.Number)) }

// A lock holds keys against every other lock, in this process or another, until
// it is released or its process ends. The zero lock holds nothing.
type lock struct {
	keys   []key // sorted
	unlock func()
}

const (
	// lockPatience outlasts an ordinary gate, and ends before a harness gives up on a tool.
	lockPatience = 50 * time.Second
	// maxLockPause is about one commit, so a waiter misses few chances.
	maxLockPause = 4 * time.Millisecond
)

// try takes all of the keys, or none, in place of those held. Nobody waits
// while holding a file, so there is no deadlock.
func (l *lock) try(keys []key) (bool, error) {
	l.release()
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	unlock, err := tryKeys(keys)
	if unlock != nil {
		l.keys, l.unlock = keys, unlock
	}
	return unlock != nil, err
}

// take is try that waits. What names the keys to the user.
func (l *lock) take(ctx context.Context, keys []key, what string) error {
	if !slices.ContainsFunc(keys, func(k key) bool { return !l.holds(k) }) {
		return nil
	}
	began := time.Now()
	for pause := maxLockPause / 16; ; pause = min(2*pause, maxLockPause) {
		if ok, err := l.try(keys); ok || err != nil {
			return err
		}
		waited := time.Since(began)
		if waited > lockPatience {
			return edit.Refuse(edit.Locked, "another darn has held %s for %v, perhaps to run a gate: try again when it has finished", what, lockPatience)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(pause + waited/100)):
		}
	}
}

func (l *lock) holds(k key) bool {
	_, found := slices.BinarySearch(l.keys, k)
	return found
}

func (l *lock) release() {
	if l.unlock != nil {
		l.unlock()
	}
	*l = lock{}
}

// Exclusive waits until no other caller, in any process, holds name, and holds
// it until release is called. It must not be called while a commit is running.
func Exclusive(ctx context.Context, name string) (release func(), err error) {
	var l lock
	return l.release, l.take(ctx, []key{keyOf("name " + name)}, name)
}

func describe(first string, count int) string {
	if count == 1 {
		return first
	}
	return fmt.Sprintf("%s or another of these %d files", first, count)
}
