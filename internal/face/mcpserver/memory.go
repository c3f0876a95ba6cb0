package mcpserver

import (
	"cmp"
	"container/list"
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/shown"
	"github.com/darn/darn/workspace"
)

// A session can last for days, so what it remembers is bounded. Forgetting costs
// the client one read, or one edit sent in full.
const (
	maxSeenFiles    = 4096
	maxRefusedEdits = 64
	maxRefusedBytes = 16 << 20
)

// memory is what the server knows of its client.
type memory struct {
	// seen is the content that the client last read or wrote, by path as results spell it.
	seen *recent[edit.Digest]
	// shown has the line numbers that the client knows.
	shown shown.Log
	// refused are the calls that can be retried, by id.
	refused *recent[refusedCall]
}

func newMemory() *memory {
	return &memory{seen: newRecent[edit.Digest](maxSeenFiles), refused: newRecent[refusedCall](maxRefusedBytes)}
}

// wrote notes a write. The client knows a changed file only if it knew it before.
func (m *memory) wrote(res *workspace.Result) {
	for _, f := range res.Files {
		known, _ := m.seen.get(cmp.Or(f.From, f.Path))
		switch {
		case f.Derived || res.IdempotentReplay && known != f.BaseSHA256:
		case f.Action == workspace.ActionCreated && res.Reverts == "":
			m.authored(f)
		default:
			if known != "" && known == f.BaseSHA256 {
				m.seen.put(f.Path, f.SHA256, 1)
			}
			if f.BaseSHA256 != "" && f.SHA256 != "" && f.From == "" {
				m.shown.Add(f.Path, shown.Event{Before: f.BaseSHA256, Version: f.SHA256}, "")
			}
		}
	}
}

// authored notes that the client has sent all that a file holds.
func (m *memory) authored(f workspace.FileResult) {
	m.seen.put(f.Path, f.SHA256, 1)
	m.shown.Add(f.Path, shown.Event{Version: f.SHA256, Lines: [][2]int{{1, f.TotalLines}}, Quoted: true, Authored: true}, "")
}

// A recent is a map that forgets its oldest entries when their costs pass a budget.
type recent[V any] struct {
	mu      sync.Mutex
	room    int
	order   list.List // of entry[V], oldest first
	entries map[string]*list.Element
}

type entry[V any] struct {
	key   string
	value V
	cost  int
}

func newRecent[V any](budget int) *recent[V] {
	return &recent[V]{room: budget, entries: map[string]*list.Element{}}
}

func (r *recent[V]) get(key string) (value V, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e := r.entries[key]; e != nil {
		return e.Value.(entry[V]).value, true
	}
	return value, false
}

// put keeps the newest entry whatever it costs.
func (r *recent[V]) put(key string, value V, cost int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drop(r.entries[key])
	for r.room < cost && r.order.Len() > 0 {
		r.drop(r.order.Front())
	}
	r.room -= cost
	r.entries[key] = r.order.PushBack(entry[V]{key, value, cost})
}

func (r *recent[V]) forget(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drop(r.entries[key])
}

func (r *recent[V]) drop(e *list.Element) {
	if e != nil {
		dropped := r.order.Remove(e).(entry[V])
		r.room += dropped.cost
		delete(r.entries, dropped.key)
	}
}
