package workspace

import (
	"path"
	"slices"
	"sync"
	"time"
)

const (
	// firstPause lets a server that was only cold finish loading.
	firstPause = 30 * time.Second
	// longestPause makes the waits for a server that stays slow a negligible share of a session.
	longestPause = 16 * time.Minute
)

// A reach is which files the check after a write takes in.
type reach int

const (
	changedFiles reach = iota
	theirUsers
)

// A stage is one reach of the check, for the files with one extension.
type stage struct {
	reach     reach
	extension string
}

func stagesOf(r reach, paths []string) (stages []stage) {
	for _, name := range paths {
		if s := (stage{r, path.Ext(name)}); !slices.Contains(stages, s) {
			stages = append(stages, s)
		}
	}
	return stages
}

// A backoff keeps writes from waiting, one after the other, for a check that does not end in time.
type backoff struct {
	mu     sync.Mutex
	pauses map[stage]pause
}

type pause struct {
	start  time.Time
	length time.Duration
}

func (b *backoff) paused(stages []stage, now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(stages, func(s stage) bool { return now.Sub(b.pauses[s].start) < b.pauses[s].length })
}

func (b *backoff) timedOut(stages []stage, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pauses == nil {
		b.pauses = map[stage]pause{}
	}
	for _, s := range stages {
		b.pauses[s] = pause{now, min(max(firstPause, 2*b.pauses[s].length), longestPause)}
	}
}

func (b *backoff) recovered(stages []stage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range stages {
		delete(b.pauses, s)
	}
}
