package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	// publishWait is how long a pushing server may stay silent about a file that it was just given.
	publishWait = 15 * time.Second
	// quietTime without a publication ends the wait for a server that pushes in phases.
	quietTime = 250 * time.Millisecond
)

// A verdict is a server's diagnostics for a document, or the reason why it has none to give.
type verdict struct {
	diagnostics []wireDiagnostic
	missing     string
}

// verdicts pulls where it can: only an answer to a request is sure to be both complete and current.
func (s session) verdicts(ctx context.Context, docs []*document) ([]verdict, error) {
	pull := s.pull
	if s.relaysToTSServer() {
		pull = s.pullFromTSServer
	} else if !s.offersPull() {
		if verdicts, err := s.pushed(ctx, docs); verdicts != nil || err != nil {
			return verdicts, err
		}
	}
	s.open(docs...)
	verdicts := make([]verdict, len(docs))
	for i, doc := range docs {
		diagnostics, err := pull(ctx, doc)
		if tolerate(err) != nil {
			return nil, err
		}
		if verdicts[i].diagnostics = diagnostics; err != nil {
			verdicts[i].missing = err.Error()
		}
	}
	return verdicts, nil
}

func (s session) offersPull() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pulls || s.capabilities.has("diagnosticProvider")
}

func (s session) pull(ctx context.Context, doc *document) ([]wireDiagnostic, error) {
	var report struct{ Items []wireDiagnostic }
	err := s.ask(ctx, "textDocument/diagnostic", map[string]any{"textDocument": identify(doc.path)}, &report)
	return report.Items, err
}

// pushed opens the documents afresh, and takes only what is published for those
// versions or, from a server that gives none, after that moment. It returns nil
// if the server has registered for pulling instead.
func (s session) pushed(ctx context.Context, docs []*document) ([]verdict, error) {
	for _, doc := range docs {
		if s.opened[doc.path] != nil {
			s.close(doc.path)
		}
	}
	// Servers clear the diagnostics of a closed document, which must not be taken for a verdict.
	if err := s.ping(ctx); err != nil {
		return nil, err
	}
	if err := s.quiet(ctx); err != nil {
		return nil, err
	}
	since := s.lastSerial()
	s.open(docs...)
	current := func(doc *document) bool {
		p := s.published[doc.path]
		return p.serial > since && (p.Version == 0 || p.Version == s.opened[doc.path].version)
	}
	limit := min(publishWait, s.timeout())
	heard, err := s.await(ctx, limit, func() bool {
		return s.pulls || !slices.ContainsFunc(docs, func(doc *document) bool { return !current(doc) })
	})
	if err == nil && !heard {
		err = s.ping(ctx) // tells a hung server from one that has nothing to say
	}
	if err := cmp.Or(err, s.quiet(ctx)); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pulls {
		return nil, nil
	}
	verdicts := make([]verdict, len(docs))
	for i, doc := range docs {
		if verdicts[i].diagnostics = s.published[doc.path].Diagnostics; !current(doc) {
			verdicts[i].missing = fmt.Sprintf("%s published nothing within %v", s.Name, limit)
		}
	}
	return verdicts, nil
}

// quiet returns when the server has stopped publishing, or has had long enough to.
func (s session) quiet(ctx context.Context) error {
	for start := time.Now(); time.Since(start) < publishWait; {
		last := s.lastSerial()
		if last == 0 {
			break
		}
		if more, err := s.await(ctx, quietTime, func() bool { return s.serial != last }); !more {
			return err
		}
	}
	return nil
}

func (s session) lastSerial() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.serial
}
