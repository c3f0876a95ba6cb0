package harness

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/face/settings"
)

// A server is the entry that starts `darn mcp`.
type server struct {
	file string
	// table is the key that holds the harness's servers.
	table string
	// kind is the value of "type", where the harness wants one.
	kind string
	argv []string
	// joined says that "command" holds the arguments too.
	joined bool
	// alwaysLoad keeps Claude Code from putting the tools behind a search.
	alwaysLoad bool
	// passEnv names the variables that Codex is to pass on.
	passEnv []string
	// retired is a flag and its value that an earlier darn wrote, and this one takes out.
	retired []string
}

func (s Site) serverArgv(o Options, extra ...string) []string {
	if o.Profile != "" {
		extra = append(extra, "--profile", o.Profile)
	}
	return append([]string{s.Program, "mcp"}, extra...)
}

func (s server) path() settings.Path { return settings.Path{s.table, serverName} }

// installed returns the command line that doc holds for the server.
func (s server) installed(doc document) []string {
	argv := make([]string, 1)
	if s.joined {
		doc.Get(s.path().To("command"), &argv)
		return argv
	}
	var args []string
	doc.Get(s.path().To("command"), &argv[0])
	doc.Get(s.path().To("args"), &args)
	return append(argv, args...)
}

func (s server) present(doc document) bool { return slices.Index(s.installed(doc), "mcp") > 0 }

// add keeps what the user gave an earlier entry: other keys, and further arguments.
func (s server) add(doc document) error {
	if doc.Has(s.path()) && !s.present(doc) {
		return fmt.Errorf("%s is already there, and does not run `darn mcp`", s.path())
	}
	argv := s.argv
	if s.present(doc) {
		argv = s.merged(s.installed(doc))
	}
	var errs []error
	set := func(key string, v any) { errs = append(errs, doc.Set(s.path().To(key), v)) }
	if s.kind != "" {
		set("type", s.kind)
	}
	if s.joined {
		set("command", argv)
	} else {
		set("command", argv[0])
		set("args", argv[1:])
	}
	if s.alwaysLoad {
		set("alwaysLoad", true)
	}
	var passed []any
	doc.Get(s.path().To("env_vars"), &passed)
	for _, name := range s.passEnv {
		if !slices.Contains(passed, any(name)) {
			passed = append(passed, name)
			set("env_vars", passed)
		}
	}
	return cmp.Or(errs...)
}

// merged returns an installed command line with this server's program and flags. Each flag has one value.
func (s server) merged(have []string) []string {
	argv := append([]string{s.argv[0]}, have[1:]...)
	if s.retired != nil {
		if at := slices.Index(argv, s.retired[0]); at >= 0 && slices.Index(argv, s.retired[1]) == at+1 {
			argv = slices.Delete(argv, at, at+2)
		}
	}
	for flag := range slices.Chunk(s.argv[2:], 2) {
		if at := slices.Index(argv, flag[0]); at >= 0 && at+1 < len(argv) {
			argv[at+1] = flag[1]
		} else {
			argv = append(argv, flag...)
		}
	}
	return argv
}

// outdated reports whether the entry is from a darn that did not yet name its harness.
func (s server) outdated(doc document) bool {
	return s.present(doc) && !slices.Contains(s.installed(doc), "--harness")
}

func (s server) remove(doc document) error {
	if !s.present(doc) {
		return nil
	}
	return doc.Remove(s.path())
}
