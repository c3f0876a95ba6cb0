// Package eval replays cases against darn, or against another editor, and scores them.
//
// Every case is laid out in a temporary folder of its own and judged by the
// files that are there afterwards. darn runs on it without any configuration,
// so a case can start no gate or language server. The only programs that
// scoring starts are python3, prettier and black, with fixed arguments.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
)

// defaultTimeout is far above what any editor needs for a case, on a busy machine too.
const defaultTimeout = time.Minute

// Options adjust a run. The zero Options scores darn on every processor.
type Options struct {
	// Jobs is how many cases run at once.
	Jobs int
	// Peer is a shell command that starts another editor, to be scored in
	// darn's place. docs/evaluation.md gives the protocol.
	Peer string
	// Timeout is how long a case may take; zero means a minute.
	Timeout time.Duration
	// Details keeps a [Detail] for every case.
	Details bool
	// Progress is called after each case, one call at a time.
	Progress func(done, total int)
}

// An editor tries the cases of one worker, one after the other.
type editor interface {
	// try makes the case's edit or patch in f, where its files are laid out.
	try(ctx context.Context, f folder, c *corpus.Case) (*attempt, error)
	stop()
}

// What an editor can answer.
const (
	statusApplied        = "applied"
	statusAlreadyApplied = "already_applied"
	statusRefused        = "refused"
)

// An attempt is what an editor said about a case, and what it did. The
// exported fields are the answer of a peer.
type attempt struct {
	Status     string           `json:"status"`
	Rung       string           `json:"rung"`
	Code       string           `json:"code"`
	Message    string           `json:"message"`
	Candidates []edit.Candidate `json:"candidates"`

	byDarn  bool
	forgave []string
	badPair string
	failure string // why there is no answer to score

	after      map[string]string
	executable []string
	escaped    string // something that was created outside the root

	brokePython       bool
	formatsAsExpected bool
}

// Run tries and scores the cases, but for the unfilled ones, which it counts.
// A case that fails is a result; the error is about the run as a whole.
func Run(ctx context.Context, cases []corpus.Case, opts Options) (*Report, error) {
	total := len(cases)
	cases = slices.DeleteFunc(slices.Clone(cases), func(c corpus.Case) bool { return c.Unfilled })
	for i := range cases {
		if err := cases[i].Validate(); err != nil {
			return nil, edit.Refuse(edit.Malformed, "case %.80q: %v", cases[i].ID, err)
		}
	}
	attempts, err := tryAll(ctx, cases, opts)
	if err != nil {
		return nil, err
	}
	pythonCheck := checkPython(ctx, cases, attempts)
	checkFormatting(ctx, cases, attempts)
	if ctx.Err() != nil {
		return nil, errInterrupted()
	}
	results := make([]Result, len(cases))
	for i := range cases {
		results[i] = score(&cases[i], attempts[i], opts.Details)
	}
	report := summarize(results)
	report.Editor, report.PythonCheck, report.Unfilled = cmp.Or(opts.Peer, "darn"), pythonCheck, total-len(cases)
	return report, nil
}

func errInterrupted() error { return edit.Refuse(edit.Canceled, "the run was interrupted") }

func tryAll(ctx context.Context, cases []corpus.Case, opts Options) (_ []*attempt, err error) {
	dir, err := os.MkdirTemp("", "darn-eval-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	attempts := make([]*attempt, len(cases))
	var next atomic.Int64
	advance := progress(opts.Progress, len(cases))
	workers, ctx := errgroup.WithContext(ctx)
	for range min(len(cases), max(1, cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0)))) {
		workers.Go(func() (err error) {
			var e editor = darn{}
			if opts.Peer != "" {
				e = &peer{command: opts.Peer}
			}
			defer e.stop()
			for i := int(next.Add(1)) - 1; i < len(cases) && err == nil; i = int(next.Add(1)) - 1 {
				f := folder(filepath.Join(dir, strconv.Itoa(i)))
				attempts[i], err = tryOne(ctx, e, f, &cases[i], cmp.Or(opts.Timeout, defaultTimeout))
				advance()
			}
			return err
		})
	}
	return attempts, workers.Wait()
}

func progress(report func(done, total int), total int) (advance func()) {
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if done++; report != nil {
			report(done, total)
		}
	}
}

func tryOne(ctx context.Context, e editor, f folder, c *corpus.Case, timeout time.Duration) (*attempt, error) {
	if ctx.Err() != nil {
		return nil, errInterrupted()
	}
	if err := f.layOut(c.Before()); err != nil {
		return &attempt{failure: fmt.Sprintf("laying out the files: %v", err), after: c.Before()}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	a, err := e.try(ctx, f, c)
	if err != nil {
		return nil, err
	}
	if err := f.inspect(a); err != nil {
		return nil, err
	}
	return a, os.RemoveAll(string(f))
}
