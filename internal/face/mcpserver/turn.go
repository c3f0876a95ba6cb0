package mcpserver

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A turn is a call's place in the order of arrival. Pipelined calls give the
// files that they would give one after another, and wait no more than that takes:
//
//   - a write waits for every earlier write and read, unless that one is stalled and concerns other files;
//   - a read waits for the earlier writes that may touch its file;
//   - nothing waits for a question to a language server.
type turn struct {
	effect effect
	// paths are the files that the call concerns. None means that it may concern any.
	paths   []string
	earlier []*turn
	// overtook says that an earlier call may still be running. It is read only after done.
	overtook bool

	done, stalled chan struct{}
	end, stall    func()
}

const (
	// patience is far longer than a write takes by itself. One that runs this long waits for a gate or a person.
	patience = 250 * time.Millisecond
	// maxCompared bounds the files of a call, and the writes that a read overtakes at once. Each costs a stat.
	maxCompared = 16
)

// A queue hands out turns. Only the reader of the input uses it.
type queue struct{ pending []*turn }

func (q *queue) join(e effect, paths []string) *turn {
	for len(q.pending) > 0 && q.pending[0].ended() {
		q.pending = q.pending[1:]
	}
	t := &turn{effect: e, earlier: q.pending, done: make(chan struct{}), stalled: make(chan struct{})}
	t.end, t.stall = sync.OnceFunc(func() { close(t.done) }), sync.OnceFunc(func() { close(t.stalled) })
	if len(paths) <= maxCompared {
		t.paths = paths
	}
	if e != asksServer {
		q.pending = append(q.pending, t)
	}
	return t
}

func (t *turn) ended() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// wait returns when the call may run. A canceled call waits too, so that the
// calls behind it keep their order.
func (t *turn) wait() {
	compared := 0
	for _, earlier := range slices.Backward(t.earlier) {
		if !t.effect.changes() && !earlier.effect.changes() {
			continue
		}
		if !t.effect.changes() && !earlier.ended() && compared < maxCompared {
			if compared++; t.apart(earlier) {
				continue
			}
		}
		if !t.follow(earlier) {
			t.overtook = true
		} else if earlier.effect.changes() && !earlier.overtook {
			break // it has waited for all the rest
		}
	}
	t.earlier = nil
	time.AfterFunc(patience, t.stall)
}

// follow waits for earlier to end, or reports false if it stalls and can be overtaken.
func (t *turn) follow(earlier *turn) bool {
	select {
	case <-earlier.done:
	case <-earlier.stalled:
		if !earlier.ended() {
			if t.apart(earlier) {
				return false
			}
			t.stall()
		}
		<-earlier.done
	}
	return true
}

// apart reports whether the two calls surely concern different files.
func (t *turn) apart(other *turn) bool {
	for _, a := range t.paths {
		if slices.ContainsFunc(other.paths, func(b string) bool { return !differentFiles(a, b) }) {
			return false
		}
	}
	return len(t.paths) > 0 && len(other.paths) > 0
}

// differentFiles takes two names for the same file while neither exists.
func differentFiles(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) { // on Windows, looking at a file holds up its replacement
		return false
	}
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil && errSecond == nil {
		// A write may have replaced the file between the two looks, so the names must lead apart too.
		return !os.SameFile(first, second) && leadApart(a, b)
	}
	// The running call may have created the file between the two looks.
	_, errAgain := os.Stat(a)
	return (errFirst == nil) != (errSecond == nil) && (errAgain == nil) == (errFirst == nil)
}

// leadApart reports whether two paths end in different names, also on a filesystem that ignores case.
func leadApart(a, b string) bool {
	first, errFirst := filepath.EvalSymlinks(a)
	second, errSecond := filepath.EvalSymlinks(b)
	return errFirst == nil && errSecond == nil && !strings.EqualFold(first, second)
}

type turnKey struct{}

// endTurn lets later calls run while this one does slow work that changes nothing.
func endTurn(ctx context.Context) {
	if t, ok := ctx.Value(turnKey{}).(*turn); ok {
		t.end()
	}
}
