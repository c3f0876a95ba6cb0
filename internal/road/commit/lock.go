package commit

import (
	"cmp"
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

// A key names something to lock: a number, in a folder that its contenders share.
// Two things that share a key only wait for each other.
type key struct {
	dir    string
	number int64
}

// everywhere is the folder of the keys that are the same in every process, whatever its root and state.
const everywhere = "/"

func numberOf(name string) int64 {
	sum := sha256.Sum256([]byte(name))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 2) // a valid offset in a file
}

func inodeNumber(i tree.Inode) int64 { return numberOf(fmt.Sprint("inode ", i.Device, i.Number)) }

// keysOf returns the keys of files, by path and by [inodeNumber]. Each has one in
// its root too, since a container or a chroot shares that but not "/". Paths
// ignore case, as the filesystem may.
func (s Store) keysOf(paths []string, inodes []int64) (keys []key) {
	for _, abs := range paths {
		keys = append(keys, key{everywhere, numberOf("path " + strings.ToLower(abs))})
		if root, name := s.Tree.Find(abs); root >= 0 {
			keys = append(keys, key{s.Tree.Roots[root], numberOf("file " + strings.ToLower(name))})
		}
	}
	for _, number := range inodes {
		keys = append(keys, key{everywhere, number}, key{s.Tree.Main(), number})
	}
	return keys
}

// lifeKey is held while the transaction with the tag runs. It is in the state's
// folder, so whoever can see the transaction can see that it is alive.
func (s Store) lifeKey(tag string) key { return key{s.Journal.Dir(), numberOf("transaction " + tag)} }

func compareKeys(a, b key) int {
	return cmp.Or(strings.Compare(a.dir, b.dir), cmp.Compare(a.number, b.number))
}

// Exclusive waits until no other caller that shares the folder dir holds name, and
// holds it until release is called. It must not be called while a commit is running.
func Exclusive(ctx context.Context, dir, name string) (release func(), err error) {
	var l lock
	return l.release, l.take(ctx, []key{{everywhere, numberOf("name " + dir + name)}, {dir, numberOf(name)}}, name)
}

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
	keys = slices.Compact(slices.SortedFunc(slices.Values(keys), compareKeys))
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
	_, found := slices.BinarySearchFunc(l.keys, k, compareKeys)
	return found
}

func (l *lock) release() {
	if l.unlock != nil {
		l.unlock()
	}
	*l = lock{}
}

func describe(first string, count int) string {
	if count == 1 {
		return first
	}
	return fmt.Sprintf("%s or another of these %d files", first, count)
}
