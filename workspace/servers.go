package workspace

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/lsp"
)

type serverState struct {
	serverMu      sync.Mutex
	serverPool    *lsp.Pool    // nil until a verb needs a server
	pooledServers []lsp.Server // what it was made for
	serversClosed bool
	slow          backoff
}

// Servers returns the language servers that the workspace may start, preferred
// ones first: the trusted configuration's, then the other known ones.
func (w *Workspace) Servers() []lsp.Server {
	var servers []lsp.Server
	known, settled := lsp.Known(), map[string]bool{}
	for _, c := range w.policy().Servers() {
		if !settled[c.Name] && !c.Disabled {
			servers = append(servers, w.configuredServer(known, c))
		}
		settled[c.Name] = true
	}
	return append(servers, slices.DeleteFunc(known, func(s lsp.Server) bool { return settled[s.Name] })...)
}

// configuredServer lays c over the known server of its name, if there is one.
func (w *Workspace) configuredServer(known []lsp.Server, c policy.Server) lsp.Server {
	s := lsp.Server{Name: c.Name}
	if i := slices.IndexFunc(known, func(k lsp.Server) bool { return k.Name == c.Name }); i >= 0 {
		s = known[i]
	}
	if len(c.Run) > 0 {
		s.Run, s.Install = slices.Clone(c.Run), ""
		if filepath.Base(s.Run[0]) != s.Run[0] {
			s.Run[0] = w.tree.Abs(s.Run[0])
		}
	}
	if len(c.Extensions) > 0 {
		s.Extensions = c.Extensions
	}
	for _, key := range slices.Sorted(maps.Keys(c.Env)) {
		s.Env = append(s.Env, key+"="+c.Env[key])
	}
	s.LanguageID, s.Timeout = cmp.Or(c.LanguageID, s.LanguageID), c.Timeout.Duration
	s.InitOptions, s.Settings = mergeTables(s.InitOptions, c.InitOptions), mergeTables(s.Settings, c.Settings)
	return s
}

// mergeTables lays over on base, which it changes, table by table.
func mergeTables(base, over map[string]any) map[string]any {
	if base == nil {
		return over
	}
	for key, value := range over {
		inner, _ := base[key].(map[string]any)
		if table, ok := value.(map[string]any); ok {
			value = mergeTables(inner, table)
		}
		base[key] = value
	}
	return base
}

// pool returns the servers of the present configuration. Those of an earlier
// one are stopped, so a server does not outlast the trust in it.
func (w *Workspace) pool() *lsp.Pool {
	servers := w.Servers()
	w.serverMu.Lock()
	defer w.serverMu.Unlock()
	if w.serverPool != nil && reflect.DeepEqual(servers, w.pooledServers) {
		return w.serverPool
	}
	if w.serverPool != nil {
		w.serverPool.Close()
	}
	w.pooledServers = servers
	w.serverPool = lsp.NewPool(lsp.Config{Roots: w.tree.Roots, Servers: servers, Read: w.textForServer, Denied: w.deniedToServer})
	if w.serversClosed {
		w.serverPool.Close()
	}
	return w.serverPool
}

// quietDraft obeys the path rules but logs no denial, since nobody asked for the files that a search passes over.
func (w *Workspace) quietDraft() *draft.Draft {
	return draft.New(w.tree, draft.Options{Rules: tree.Rules{StateDir: w.stateDir, Guard: w.guard}})
}

func (w *Workspace) textForServer(path string) (string, error) {
	f, err := w.quietDraft().Read(path, "")
	if err != nil {
		return "", err
	}
	return f.Text, nil
}

func (w *Workspace) deniedToServer(path string) bool {
	_, err := w.quietDraft().Resolve(path)
	refusal, ok := errors.AsType[*edit.Refusal](err)
	return ok && (refusal.Code == edit.Denied || refusal.Code == edit.BadConfig)
}

// serverIsWarm reports whether a server for the file is running. It starts and reads nothing.
func (w *Workspace) serverIsWarm(path string) bool {
	w.serverMu.Lock()
	defer w.serverMu.Unlock()
	return w.serverPool != nil && w.serverPool.Warm(path)
}

// explainUntrusted adds to an lsp_unavailable refusal that trust would provide a server.
func (w *Workspace) explainUntrusted(err error) error {
	refusal, ok := errors.AsType[*edit.Refusal](err)
	if !ok || refusal.Code != edit.LSPUnavailable {
		return err
	}
	for _, c := range w.policy().UntrustedServers() {
		if !c.Disabled {
			refusal.Next += " The repository's darn.toml sets up " + c.Name + ", which starts only after `darn trust`."
		}
	}
	return err
}

func (w *Workspace) closeServers() error {
	w.serverMu.Lock()
	defer w.serverMu.Unlock()
	if w.serversClosed = true; w.serverPool != nil {
		w.serverPool.Close()
	}
	return nil
}
