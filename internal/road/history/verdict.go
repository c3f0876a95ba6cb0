package history

import (
	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
)

// The statuses that only a hook's entry has.
const (
	Corrected journal.Status = "corrected" // the call, or the model, was given strings that fit
	Stopped   journal.Status = "stopped"   // the call did not reach the agent's tool
)

// A Verdict is what became of a call of an agent's own tool. The zero one is a call that succeeded.
type Verdict struct {
	Status journal.Status
	Code   edit.Code
	Rung   edit.Rung
	Paths  []string
}
