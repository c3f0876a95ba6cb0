// Package drift makes evaluation cases with known answers from a source tree.
//
// Every answer follows from how its case was built. The package shares no code
// with the ladder and never asks it, so the cases are a check on it. A case
// demands a heal only where the drifted edit still names one place; otherwise
// it demands a refusal, or allows one.
package drift

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
)

// A Way is a way to make cases.
type Way string

// The ways.
const (
	Text      Way = "text"      // whitespace, Unicode and context drift, and traps
	Formatter Way = "formatter" // gofmt, prettier or black ran after the edit was written
	History   Way = "history"   // a commit's hunk meets an older version of its file
	Hunks     Way = "hunks"     // a commit's hunk is misquoted, resent, contested or gone
)

// Options say which cases to make. The same options and tree give the same cases.
type Options struct {
	// Count is how many cases to make. A small tree may give fewer.
	Count int
	Seed  uint64
	// Ways are the ways to use; none means all.
	Ways []Way
}

// A Summary says what was made.
type Summary struct {
	Cases int            `json:"cases"`
	Kinds map[string]int `json:"kinds"`
	// Notes say what could not be made, and why.
	Notes []string `json:"notes,omitempty"`
}

// patience is how many draws in a row may give no case before a tree counts as used up.
const patience = 300

type generator struct {
	*rand.Rand
	dir     string
	sources *tree
	seed    uint64
	out     func(*corpus.Case) error
	seen    map[edit.Digest]bool
	summary Summary
}

// Generate makes cases from the tree at dir, which it only reads, and hands each to emit.
func Generate(ctx context.Context, dir string, opts Options, emit func(*corpus.Case) error) (*Summary, error) {
	ways, err := opts.ways()
	if err != nil {
		return nil, err
	}
	sources, err := scan(ctx, dir)
	if err != nil {
		return nil, err
	}
	g := &generator{
		Rand: rand.New(rand.NewPCG(opts.Seed, 0)), dir: dir, sources: sources, seed: opts.Seed,
		out: emit, seen: map[edit.Digest]bool{}, summary: Summary{Kinds: map[string]int{}},
	}
	for i, w := range ways {
		// What one way falls short of is shared among those after it.
		weight := 0
		for _, later := range ways[i:] {
			weight += later.weight
		}
		share := (opts.Count - g.summary.Cases) * w.weight / weight
		if share == 0 {
			continue
		}
		if err := w.make(g, ctx, g.summary.Cases+share); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, edit.Refuse(edit.Canceled, "interrupted after %d cases", g.summary.Cases)
	}
	if g.summary.Cases == 0 {
		g.note("a case needs a source file with a few distinctive lines")
		return nil, &edit.Refusal{Code: edit.NotFound, Path: dir, Message: strings.Join(g.summary.Notes, "; ")}
	}
	if g.summary.Cases < opts.Count {
		g.note("the tree gave only %d of %d cases", g.summary.Cases, opts.Count)
	}
	return &g.summary, nil
}

// A maker makes the cases of one way, until the run has that many.
type maker struct {
	way    Way
	weight int
	make   func(g *generator, ctx context.Context, until int) error
}

// ways puts the text cases last, since any tree gives plenty, and favors them, since they are cheap.
func (o Options) ways() ([]maker, error) {
	all := []maker{
		{History, 1, (*generator).history}, {Hunks, 2, (*generator).wholeHunks},
		{Formatter, 2, (*generator).formatted}, {Text, 5, (*generator).text},
	}
	for _, way := range o.Ways {
		if !slices.ContainsFunc(all, func(m maker) bool { return m.way == way }) {
			return nil, edit.Refuse(edit.Malformed, "%q is not a way; the ways are text, formatter, history and hunks", way)
		}
	}
	if o.Count < 1 {
		return nil, edit.Refuse(edit.Malformed, "the count of cases must be at least 1")
	}
	return slices.DeleteFunc(all, func(m maker) bool { return len(o.Ways) > 0 && !slices.Contains(o.Ways, m.way) }), nil
}

// emit names c and hands it on, unless it repeats a case or has a path that no case may have.
func (g *generator) emit(c *corpus.Case) error {
	key := edit.Sum([]byte(c.File + "\x00" + c.Old + "\x00" + c.New + c.Patch))
	c.ID = fmt.Sprintf("%s-%d-%.8s", c.Kind, g.seed, key)
	if runnable := c.Validate() == nil; g.seen[key] || !runnable {
		return nil
	}
	g.seen[key] = true
	g.summary.Cases++
	g.summary.Kinds[c.Kind]++
	return g.out(c)
}

func (g *generator) note(format string, args ...any) {
	g.summary.Notes = append(g.summary.Notes, fmt.Sprintf(format, args...))
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }
