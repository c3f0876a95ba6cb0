// Package policy reads darn's configuration and answers what may be done to a path.
//
// Every source of rules is asked on its own and the strictest answer wins, so
// no file can widen what another forbids. A repository's file starts no command
// until its content is trusted. While any file has an error, nothing is allowed.
package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"github.com/darn/darn/edit"
)

// FileName is the name of a repository's configuration.
const FileName = "darn.toml"

// maxConfigBytes is far above any real configuration, and keeps a stranger's from filling memory.
const maxConfigBytes = 1 << 20

// Options say where the configuration is, and hold what the command line adds to it.
type Options struct {
	// Roots are absolute and free of symbolic links. The first is the main one.
	Roots []string
	// Config is one more file of the user's, which must exist.
	Config     string
	ReadOnly   bool
	AllowWrite []string
	// AuditLog is a file that no edit may write.
	AuditLog string
	// NoFiles leaves out the user's own file and the repositories'.
	NoFiles bool
	// Borrow, if set, returns the rules of other programs for the main root.
	Borrow func(root string) ([]Borrowed, error)
}

// A Source is one set of rules: a file, or the command line.
type Source struct {
	Config
	// Path is empty for the command line.
	Path string
	// Repository says that the file is a root's own, which anybody may have written.
	Repository bool
	// Trusted says that the source may start commands.
	Trusted bool
	// Text is the file as it was read.
	Text string
	// roots are the folders that its patterns start from. Its commands run in the first.
	roots []string
	// borrowed says that the rules are another program's, and hides is their [Borrowed.Hides].
	borrowed bool
	hides    func(abs string) bool
}

// Dir returns the folder in which the source's commands run.
func (s *Source) Dir() string { return s.roots[0] }

// String names the source in a message.
func (s *Source) String() string {
	if s.Path == "" {
		return "the command line"
	}
	return s.Path
}

// A Policy is the configuration as it was at one moment. It is safe for concurrent use.
type Policy struct {
	// Sources are the user's first, then the repositories'.
	Sources []*Source
	// Err holds the errors of the configuration, as [edit.BadConfig] refusals.
	Err error

	opts Options
	// The disk is searched for other names of ruled files only when an answer depends on it.
	readLinks, writeLinks func() []link
	own                   func() []ownFile
	ruled, ruledLinks     func() []ruledFile
	reserved              func() []ruledFile
}

// Load reads the configuration. Where there is none, that costs two stats for
// the user's file and one for each root and each folder above it.
func Load(opts Options) *Policy {
	p := &Policy{opts: opts}
	p.readLinks = sync.OnceValue(func() []link { return p.findLinks(false) })
	p.writeLinks = sync.OnceValue(func() []link { return p.findLinks(true) })
	p.own, p.ruled = sync.OnceValue(p.findOwn), sync.OnceValue(p.findRuled)
	p.reserved = sync.OnceValue(p.findReserved)
	p.ruledLinks = sync.OnceValue(func() []ruledFile {
		return slices.DeleteFunc(slices.Clone(p.ruled()), func(f ruledFile) bool { return !hardLinked(f.path, f.info) })
	})

	p.Err = errors.Join(p.addFlags(), p.addBorrowed())
	if dir := configDir(); dir != "" && !opts.NoFiles {
		// A deny must not go unread because its file was named as a repository's is.
		for _, name := range []string{"config.toml", FileName} {
			p.addFile(&Source{Path: filepath.Join(dir, name), roots: opts.Roots}, false)
		}
	}
	if opts.Config != "" {
		p.addFile(&Source{Path: opts.Config, roots: opts.Roots}, true)
	}
	if opts.NoFiles {
		return p
	}
	for _, root := range opts.Roots {
		p.addFile(&Source{Path: filepath.Join(root, FileName), Repository: true, roots: []string{root}}, false)
	}
	for _, root := range opts.Roots {
		p.addEnclosing(root)
	}
	return p
}

func (p *Policy) addFlags() error {
	s := &Source{Trusted: true, roots: p.opts.Roots}
	s.Rules.ReadOnly = p.opts.ReadOnly
	for _, text := range p.opts.AllowWrite {
		g, err := ParseGlob(text)
		if err != nil {
			return edit.Refuse(edit.Malformed, "--allow-write: %v", err)
		}
		s.Rules.AllowWrite = append(s.Rules.AllowWrite, g)
	}
	if s.Rules.ReadOnly || s.Rules.AllowWrite != nil {
		p.Sources = append(p.Sources, s)
	}
	return nil
}

func (p *Policy) addFile(s *Source, required bool) {
	if _, err := os.Lstat(s.Path); !required && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || s.outOfReach(err)) {
		return
	}
	// A repository's file that the user also named is the user's.
	if slices.ContainsFunc(p.Sources, func(o *Source) bool {
		return o.Path != "" && o.Dir() == s.Dir() && realPath(o.Path) == realPath(s.Path)
	}) {
		return
	}
	line := 0
	data, err := readConfig(s.Path)
	if err == nil {
		s.Config, line, err = parse(data)
	}
	if err != nil {
		r := edit.Refuse(edit.BadConfig, "%v", err)
		if line > 0 {
			r.Message = fmt.Sprintf("line %d: %v", line, err)
		}
		r.Path, r.Line, r.Next = p.Show(s.Path), line, "Ask the user to correct the configuration: until then darn reads and writes nothing."
		p.Err = errors.Join(p.Err, r)
		return
	}
	s.Text = string(data)
	s.Trusted = !s.Repository || (s.StartsCommands() && s.onRecord())
	for i := range s.Gates {
		s.Gates[i].Source = s
	}
	for i := range s.Derived {
		s.Derived[i].Source = s
	}
	p.Sources = append(p.Sources, s)
}

// outOfReach reports whether err only says that the home folder is somebody
// else's, as it is after a change of user that kept the environment.
func (s *Source) outOfReach(err error) bool {
	if s.Repository || !errors.Is(err, fs.ErrPermission) {
		return false
	}
	_, err = os.Lstat(filepath.Dir(s.Path))
	return err != nil
}

func readConfig(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case info.Size() > maxConfigBytes:
		return nil, fmt.Errorf("is larger than %d MiB", maxConfigBytes>>20)
	}
	return os.ReadFile(path)
}

// Show spells an absolute path relative to the main root, where it is inside it.
func (p *Policy) Show(abs string) string {
	if rel, err := filepath.Rel(p.opts.Roots[0], abs); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return abs
}

// Servers returns the language servers that may be started, the user's first.
func (p *Policy) Servers() []Server { return p.servers(true) }

// UntrustedServers returns the language servers that wait for `darn trust`.
func (p *Policy) UntrustedServers() []Server { return p.servers(false) }

func (p *Policy) servers(trusted bool) []Server {
	var all []Server
	for _, s := range p.Sources {
		if s.Trusted == trusted {
			all = append(all, s.Servers...)
		}
	}
	return all
}

// configDir is where the user's own file is, and trustDir where the trust
// records are. Both are empty for a user without a home.
func configDir() string { return userDir("XDG_CONFIG_HOME", "APPDATA", ".config", "darn") }
func trustDir() string {
	return userDir("XDG_STATE_HOME", "LOCALAPPDATA", ".local/state", "darn/trust")
}

func userDir(xdg, windows, underHome, name string) string {
	base := os.Getenv(xdg)
	if !filepath.IsAbs(base) && runtime.GOOS == "windows" {
		base = os.Getenv(windows)
	}
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil || !filepath.IsAbs(home) {
			return ""
		}
		base = filepath.Join(home, underHome)
	}
	return filepath.Join(base, name)
}
