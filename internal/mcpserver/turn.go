package mcpserver

import (
	"context"
	"os"
	"slices"
	"sync"
)

// A turn is a call's place in the order of arrival. Pipelined calls give the
// results that they would give one after another, and wait no more than that takes:
//
//   - a write waits for every earlier write and read;
//   - a read waits for the earlier writes that may touch its file;
//   - nothing waits for a question to a language server.
type turn struct {
	effect effect
	// path is the one file that the call concerns, or "" if it may concern any.
	path  string
	after []*turn
	done  chan struct{}
	end   func()
}

// maxOvertaken is how many writes a read tries to overtake. Each costs a stat,
// and a longer queue is a batch of quick writes, not one slow gate.
const maxOvertaken = 16

// A queue hands out turns. Only the reader of the input uses it.
type queue struct {
	writes []*turn // unfinished, in order
	reads  []*turn // since the last write
}

func (q *queue) join(e effect, path string) *turn {
	t := &turn{effect: e, path: path, done: make(chan struct{})}
	t.end = sync.OnceFunc(func() { close(t.done) })
	for len(q.writes) > 0 && q.writes[0].ended() {
		q.writes = q.writes[1:]
	}
	t.after = slices.Clone(q.writes[max(0, len(q.writes)-maxOvertaken):])
	if len(q.writes) > maxOvertaken {
		t.path = ""
	}
	switch e {
	case writes, records:
		t.after = append(t.after, q.reads...)
		q.writes, q.reads = append(q.writes, t), nil
	case reads:
		for len(q.reads) > 0 && q.reads[0].ended() {
			q.reads = q.reads[1:]
		}
		q.reads = append(q.reads, t)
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
	for _, earlier := range t.after {
		if t.effect >= records || earlier.ended() || !differentFiles(t.path, earlier.path) {
			<-earlier.done
		}
	}
	t.after = nil
}

func differentFiles(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && !os.SameFile(first, second)
}

type turnKey struct{}

// endTurn lets later calls run while this one does slow work that changes nothing.
func endTurn(ctx context.Context) {
	if t, ok := ctx.Value(turnKey{}).(*turn); ok {
		t.end()
	}
}
