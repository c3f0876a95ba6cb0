// Package shown remembers which lines of which version of a file one client was
// shown, so that a line number in its edits means what it saw under that number.
package shown

import (
	"context"
	"slices"
	"sync"

	"github.com/darn/darn/edit"
)

// A session can last for days, so a log is bounded. Forgetting costs the client one read.
const (
	maxFiles  = 4096
	maxEvents = 32
	maxBytes  = 32 << 20
)

// An Event is a showing of a version or, if Before is set, the client's own write of it.
type Event struct {
	Version, Before edit.Digest
	// Lines are the ranges whose numbers were shown.
	Lines [][2]int
	// Quoted says that their text was shown too, which an outline's is not.
	Quoted bool
	// Authored says that the client was not shown the version, but sent all of it.
	Authored bool
}

// Shows reports whether any of the lines first to last was shown.
func (e Event) Shows(first, last int) bool {
	return slices.ContainsFunc(e.Lines, func(r [2]int) bool { return r[0] <= last && first <= r[1] })
}

// A Log is what one client was shown. It is safe for concurrent use, and a nil Log knows and keeps nothing.
type Log struct {
	mu     sync.Mutex
	events map[string][]Event
	// texts has the versions that were shown, also those that the journal does not keep, and order their keys, oldest first.
	texts map[version]string
	order []version
	bytes int
}

type version struct {
	path   string
	digest edit.Digest
}

type key struct{}

// With returns a context for the requests of the client whose log is l.
func With(ctx context.Context, l *Log) context.Context { return context.WithValue(ctx, key{}, l) }

// From returns the log of the client that a request is from, or nil.
func From(ctx context.Context) *Log {
	l, _ := ctx.Value(key{}).(*Log)
	return l
}

// Add notes an event of the file at path. Text, unless it is empty, is the version.
func (l *Log) Add(path string, e Event, text string) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.events[path]; l.events == nil || !known && len(l.events) == maxFiles {
		l.events, l.texts, l.order, l.bytes = map[string][]Event{}, map[version]string{}, nil, 0
	}
	events := slices.Clone(l.events[path])
	if n := len(events) - 1; n >= 0 && e.Before != "" && events[n].Before != "" && events[n].Version == e.Before {
		e.Before, events = events[n].Before, events[:n]
	} else if n >= 0 && e.Before == "" && events[n].Before == "" && events[n].Version == e.Version && events[n].Quoted == e.Quoted && events[n].Authored == e.Authored {
		e.Lines, events = slices.Concat(events[n].Lines[max(0, len(events[n].Lines)-maxFiles):], e.Lines), events[:n]
	}
	l.events[path] = append(events[max(0, len(events)+1-maxEvents):], e)
	if v := (version{path, e.Version}); text != "" && l.texts[v] == "" {
		for l.bytes += len(text); l.bytes > maxBytes && len(l.order) > 0; l.order = l.order[1:] {
			l.bytes -= len(l.texts[l.order[0]])
			delete(l.texts, l.order[0])
		}
		l.texts[v], l.order = text, append(l.order, v)
	}
}

// Events returns those of a path, oldest first. They are not to be changed.
func (l *Log) Events(path string) []Event {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.events[path]
}

// Text returns a version of a path that was shown, if it is still kept. The digest may be cut short.
func (l *Log) Text(path string, digest edit.Digest) (string, bool) {
	for _, e := range l.Events(path) {
		if digest.Names(e.Version) {
			l.mu.Lock()
			defer l.mu.Unlock()
			text, ok := l.texts[version{path, e.Version}]
			return text, ok
		}
	}
	return "", false
}
