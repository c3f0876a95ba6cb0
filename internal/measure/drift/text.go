package drift

import (
	"context"
	"math/rand/v2"
	"strings"

	"github.com/darn/darn/corpus"
)

// A drift moves a change's file or edit away from the other. It reports false
// if the change does not lend itself to it.
type drift struct {
	why   string
	apply func(*change, *rand.Rand) bool
}

// A recipe makes a case of one kind from a change, or returns nil.
type recipe func(*change, *rand.Rand) *corpus.Case

// tries is how many changes are drawn for a recipe, so that a choosy one is not crowded out.
const tries = 100

// text makes the cases that need no other program.
func (g *generator) text(ctx context.Context, until int) error {
	if len(g.sources.paths) == 0 {
		g.note("no text cases: the tree has no source file of a known language")
		return nil
	}
	// Whitespace comes three times, since most real failures are of that kind.
	recipes := []recipe{
		healed("whitespace", whitespaceDrifts()), healed("whitespace", whitespaceDrifts()), healed("whitespace", whitespaceDrifts()),
		healed("unicode", unicodeDrifts()), healed("copying", copyingDrifts()), healed("context", contextDrifts()),
		twin, rival, sibling, resend,
	}
	for idle := 0; g.summary.Cases < until && idle < patience && ctx.Err() == nil; idle++ {
		before := g.summary.Cases
		if c := g.cook(pick(g.Rand, recipes)); c != nil {
			if err := g.emit(c); err != nil {
				return err
			}
		}
		if g.summary.Cases > before {
			idle = 0
		}
	}
	return nil
}

func (g *generator) cook(r recipe) *corpus.Case {
	s := g.sources.draw(g.Rand, g.sources.paths)
	for try := 0; s != nil && try < tries; try++ {
		if c := drawChange(g.Rand, s); c != nil {
			if made := r(c, g.Rand); made != nil {
				return made
			}
		}
	}
	return nil
}

// healed is the recipe for edits that must apply in spite of one of the drifts.
func healed(kind string, drifts []drift) recipe {
	return func(c *change, r *rand.Rand) *corpus.Case {
		d := pick(r, drifts)
		if !d.apply(c, r) {
			return nil
		}
		made := c.asCase()
		if strings.Contains(made.File, made.Old) || !c.parses() {
			return nil
		}
		made.Kind, made.Why = kind, d.why
		return made
	}
}
