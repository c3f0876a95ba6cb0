package mcpserver

import (
	"container/list"
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// A session can last for days, so what it remembers is bounded. Forgetting costs
// the client one read, or one edit sent in full.
const (
	maxSeenFiles    = 4096
	maxRefusedEdits = 64
	maxRefusedBytes = 8 << 20
)

// memory is what the server knows of its client.
type memory struct {
	// seen is the content that the client last read or wrote, by path as results spell it.
	seen *recent[edit.Digest]
	// refused are the edits that can be retried, by id.
	refused *recent[refusedEdit]
}

func newMemory() *memory {
	return &memory{seen: newRecent[edit.Digest](maxSeenFiles), refused: newRecent[refusedEdit](maxRefusedBytes)}
}

// wrote notes a write. The client knows a changed file only if it knew it before.
func (m *memory) wrote(res *workspace.Result) {
	for _, f := range res.Files {
		from := f.Path
		if f.From != "" {
			from = f.From
		}
		known, _ := m.seen.get(from)
		authored := f.Action == workspace.ActionCreated && res.Reverts == ""
		if !f.Derived && (authored || (known != "" && known == f.BaseSHA256)) {
			m.seen.put(f.Path, f.SHA256, 1)
		}
	}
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
