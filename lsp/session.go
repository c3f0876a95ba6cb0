package lsp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	protocol "github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/darn/darn/edit"
)

const (
	// keptOpen documents stay open between requests: enough to keep a project
	// loaded, few enough that checking them all again is cheap.
	keptOpen = 16
	// maxCatchUp changed files are taken in one by one; after more, as on a change of branch, a restart is quicker.
	maxCatchUp = 100
	// progressWait bounds the wait for announced work, since some servers never end theirs.
	progressWait = 10 * time.Second
)

// A session is a request's turn with one server, which knows the disk as the request does.
type session struct {
	*client
	*request
}

type openDocument struct {
	text          string
	version, used int
}

// with waits for the slot's turn, brings its server up to date and calls work.
func (r *request) with(ctx context.Context, slot *slot, work func(session) error) error {
	select {
	case slot.turn <- struct{}{}:
		defer func() { <-slot.turn }()
	case <-ctx.Done():
		return canceled(ctx)
	}
	s, err := r.begin(ctx, slot)
	if err == nil {
		err = work(s)
		err = cmp.Or(s.checkTSServer(ctx), err)
	}
	if no, ok := errors.AsType[*rejection](err); ok {
		if no.code == jsonrpc2.CodeMethodNotFound {
			return edit.Refuse(edit.Unsupported, "%s does not offer this", slot.Name)
		}
		return failure(slot.Server, "", "answered with an error: %s", r.conceal(slot.Server, no.reason, nil))
	}
	return err
}

func (r *request) begin(ctx context.Context, slot *slot) (s session, err error) {
	s = session{r.pool.running(slot), r}
	var changes []string
	if s.client != nil {
		changes = r.changesSince(s.seen, slot.Server)
	}
	if s.client == nil || !s.canCatchUp(changes) {
		changes = nil
		if s.client, err = r.pool.restart(slot, r.tree); err != nil {
			return s, err
		}
	}
	select {
	case <-s.ready:
	case <-ctx.Done():
		return s, canceled(ctx)
	}
	if s.startErr != nil {
		return s, s.startErr
	}
	if !slices.Contains(r.begun, slot) {
		r.begun = append(r.begun, slot)
		s.closeUnused()
	}
	s.announce(changes)
	if err := s.catchUp(ctx, changes); err != nil {
		return s, err
	}
	s.seen = r.tree
	return s, nil
}

// canCatchUp reports whether the running server is sure to take in the changes
// before its next answer. Most learn of a deleted file or a changed project
// only some time later, and none rereads a file that kept its time.
func (s session) canCatchUp(changes []string) bool {
	for _, path := range changes {
		now, exists := s.tree[path]
		if exists && now.modified == s.seen[path].modified || !s.synchronous && (!exists || s.shapedBy(path)) {
			return false
		}
	}
	return len(changes) <= maxCatchUp
}

// announce tells the server of the changes, and of the new text of each open document.
func (s session) announce(changes []string) {
	var events []protocol.FileEvent
	for _, path := range changes {
		kind := protocol.Changed
		if _, was := s.seen[path]; !was {
			kind = int(protocol.Created)
		} else if _, is := s.tree[path]; !is {
			kind = protocol.Deleted
		}
		events = append(events, protocol.FileEvent{URI: uriOf(path), Type: kind})
	}
	for path, was := range s.opened {
		if doc, err := s.document(path); err != nil {
			s.close(path)
		} else if doc.text != was.text {
			s.open(doc)
		}
	}
	if len(events) > 0 {
		s.notify("workspace/didChangeWatchedFiles", protocol.DidChangeWatchedFilesParams{Changes: events})
	}
}

// catchUp makes the server take in each changed file now. It may act on an
// event much later, but an open document counts at once.
func (s session) catchUp(ctx context.Context, changes []string) error {
	if !s.synchronous {
		s.open(s.holding(changes, func(doc *document) bool { return s.Serves(doc.path) })...)
		if s.relaysToTSServer() && slices.ContainsFunc(changes, func(path string) bool { return s.seen[path] == stamp{} }) {
			return s.reloadTSServer(ctx)
		}
		return nil
	}
	// gopls leaves a new package out of its searches until it is asked about it.
	for _, path := range changes {
		if _, exists := s.tree[path]; exists && s.Serves(path) {
			err := s.call(ctx, "textDocument/definition", protocol.TextDocumentPositionParams{TextDocument: identify(path)}, new(any))
			if err := tolerate(err); err != nil {
				return err
			}
		}
	}
	return nil
}

// open makes the server see exactly these texts, whatever is on disk.
func (s session) open(docs ...*document) {
	for _, doc := range docs {
		s.clock++
		was := s.opened[doc.path]
		switch {
		case was == nil:
			s.notify("textDocument/didOpen", protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{
				URI: uriOf(doc.path), LanguageID: s.languageOf(doc), Version: s.clock, Text: doc.wireText()}})
		case was.text != doc.text:
			s.notify("textDocument/didChange", map[string]any{
				"textDocument":   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: identify(doc.path), Version: s.clock},
				"contentChanges": []map[string]string{{"text": doc.wireText()}}})
		default:
			was.used = s.clock
			continue
		}
		s.opened[doc.path] = &openDocument{text: doc.text, version: s.clock, used: s.clock}
	}
}

func (s session) close(path string) {
	s.notify("textDocument/didClose", protocol.DidCloseTextDocumentParams{TextDocument: identify(path)})
	delete(s.opened, path)
}

func (s session) closeUnused() {
	paths := slices.SortedFunc(maps.Keys(s.opened), func(a, b string) int { return s.opened[b].used - s.opened[a].used })
	for _, path := range paths[min(keptOpen, len(paths)):] {
		s.close(path)
	}
}

// ask makes a request once the server has loaded enough to answer it in full.
func (s session) ask(ctx context.Context, method string, params, result any) error {
	loaded, err := s.await(ctx, s.timeout(), func() bool { return !s.loading })
	if err != nil {
		return err
	}
	if !loaded {
		return failure(s.Server, "Try again, or raise its timeout in the configuration.", "is still loading the project after %v", s.timeout())
	}
	return s.call(ctx, method, params, result)
}

// at opens the document, and returns the parameters of a request about an offset in it.
func (s session) at(doc *document, offset int) protocol.TextDocumentPositionParams {
	s.open(doc)
	return protocol.TextDocumentPositionParams{TextDocument: identify(doc.path), Position: doc.position(offset, s.encoding)}
}

// showMentions opens every source file in which word stands, so that a search
// does not depend on how far the server's own indexing has come.
func (s session) showMentions(ctx context.Context, word string) error {
	docs := s.mentioning(word)
	if s.synchronous {
		// Such a server only has to be shown the modules that lie beside each other.
		docs = docs[:min(len(docs), maxOutlined)]
	}
	return s.load(ctx, docs)
}

func (s session) mentioning(word string) []*document {
	served := slices.DeleteFunc(s.sources(""), func(path string) bool { return !s.Serves(path) })
	return s.holding(served, func(doc *document) bool { return doc.mentions(word) })
}

// load opens the documents, and returns when the server has parsed them and
// ended the work that it announced, which may be indexing.
func (s session) load(ctx context.Context, docs []*document) error {
	s.open(docs...)
	if s.synchronous {
		return nil
	}
	for _, doc := range docs {
		if _, err := s.outline(ctx, doc); err != nil {
			return err
		}
	}
	_, err := s.await(ctx, progressWait, func() bool { return s.indexesOpenFiles || len(s.tasks) == 0 })
	return err
}
