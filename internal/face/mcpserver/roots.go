package mcpserver

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
)

const (
	// rootsRequest names the question for the roots among a result's input requests.
	rootsRequest = "roots"
	// rootsPatience is ample for an answer that needs no person.
	rootsPatience = 5 * time.Second
)

// A follower keeps a session in the folder that its client works in. Each folder has a Server of its own,
// since what the client has read in one says nothing of another.
type follower struct {
	home    *Server
	current atomic.Pointer[Server]
	// announced counts the client's notices that its roots have changed.
	announced atomic.Int64

	mu      sync.Mutex
	servers map[string]*Server
	// asked says that a client with a session was asked, and known how many notices its answer covers.
	asked bool
	known int64
}

func newFollower(home *Server) *follower {
	f := &follower{home: home, servers: map[string]*Server{}}
	f.current.Store(home)
	return f
}

// handle returns the handler that runs the named tool in the client's folder.
func (f *follower) handle(name string) handler {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		client, capabilities := f.home.session.caller(ctx)
		f.home.client.Store(&client)
		before := f.current.Load()
		var err error
		switch {
		case f.home.options.Open == nil || capabilities.Roots == nil:
		case !isStateless(ctx):
			err = f.ask(ctx)
		case request.Params.RequestState == "":
			// A stateless client announces no change, so each call asks.
			return inputRequired(rootsRequest, rootsRequest, mcp.NewRootsInputRequest()), nil
		default:
			if answer := inputResponse(request, rootsRequest, mcp.MethodListRoots).Roots; answer != nil {
				f.mu.Lock()
				err = f.move(answer.Roots)
				f.mu.Unlock()
			}
		}
		if err != nil {
			return mcp.NewToolResultError(failed(err).text), nil
		}
		s := f.current.Load()
		t, _ := s.tool(name)
		result, err := s.handle(t)(ctx, request)
		if err == nil && s != before {
			result.Content = append(result.Content, mcp.NewTextContent("Relative paths now start at "+s.w.Root()+"."))
		}
		return result, err
	}
}

// ask follows a client with a session, which is asked once and again after each change.
func (f *follower) ask(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	announced := f.announced.Load()
	if f.asked && f.known == announced {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsPatience)
	defer cancel()
	var answer mcp.ListRootsResult
	err := f.home.session.request(ctx, mcp.MethodListRoots, struct{}{}, &answer)
	if errors.Is(err, context.Canceled) || err != nil && announced > 0 {
		return edit.Refuse(edit.OutsideRoot, "the client did not say which folder it now works in: %v", err)
	}
	if err := f.move(answer.Roots); err != nil {
		return err
	}
	f.asked, f.known = true, announced
	return nil
}

// move makes the Server of the roots the current one. The caller holds mu.
func (f *follower) move(roots []mcp.Root) error {
	dir := chooseRoot(f.home.w.Root(), roots)
	s := f.servers[dir]
	if dir == f.home.w.Root() {
		s = f.home
	} else if s == nil {
		w, err := f.home.options.Open(dir)
		if err != nil {
			return err
		}
		if s, err = New(w, f.home.options); err != nil {
			return err
		}
		f.servers[dir] = s
	}
	f.current.Store(s)
	return nil
}

func (f *follower) close() {
	for _, s := range f.servers {
		_ = s.w.Close() // every result is durable before it is shown
	}
}

// chooseRoot returns the work tree of the client's first root, or home if that is among the roots.
// A linked work tree in first place wins even then: a client goes there to leave its main checkout alone.
func chooseRoot(home string, roots []mcp.Root) string {
	var trees []string
	for _, root := range roots {
		if dir, ok := localFolder(root.URI); ok {
			trees = append(trees, policy.Root(dir))
		}
	}
	homeTree := policy.Root(home)
	if len(trees) == 0 || trees[0] == homeTree {
		return home
	}
	git, err := os.Stat(filepath.Join(trees[0], ".git"))
	if linked := err == nil && !git.IsDir(); !linked && slices.Contains(trees, homeTree) {
		return home
	}
	return trees[0]
}

// localFolder returns the real path of a file URI of this machine. One that does not exist is refused when it is opened.
func localFolder(uri string) (string, bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" || u.Path == "" {
		return "", false
	}
	if filepath.VolumeName(u.Path[1:]) != "" {
		u.Path = u.Path[1:]
	}
	dir := filepath.FromSlash(u.Path)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir, true
}
