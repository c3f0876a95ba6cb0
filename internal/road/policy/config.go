package policy

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn/darn/internal/road/gate"
)

// The built-in gates.
const (
	SyntaxGate = "syntax"
	LSPGate    = "lsp"
)

// defaultTimeout lets a cold compiler finish, and still frees the files of a hung check soon.
const defaultTimeout = 2 * time.Minute

// A Config is the content of one configuration file.
type Config struct {
	Rules   Rules     `toml:"policy"`
	Gates   []Gate    `toml:"gate"`
	Derived []Derived `toml:"derived"`
	Servers []Server  `toml:"server"`
}

// Rules say what may be done to which paths.
type Rules struct {
	// Deny is neither read nor written.
	Deny Globs `toml:"deny"`
	// Ask is written only with a person's approval.
	Ask Globs `toml:"ask"`
	// Allow makes exceptions to Ask; in a file of the user's, also to the default one.
	Allow Globs `toml:"allow"`
	// AllowWrite, unless nil, is all that may be written.
	AllowWrite Globs `toml:"allow_write"`
	ReadOnly   bool  `toml:"read_only"`
	// DenyWrite is read but not written. Only borrowed rules have it.
	DenyWrite Globs
}

// A Step is something that runs when a write touches one of its paths.
type Step struct {
	Name    string   `toml:"name"`
	Paths   Globs    `toml:"paths"`
	Run     []string `toml:"run"`
	Timeout Duration `toml:"timeout"`
	// Source is the file that defines the step.
	Source *Source
}

// A Gate checks a write. Without Run it is the built-in gate of its name.
type Gate struct {
	Step
	// Each runs the command once for each changed file.
	Each bool `toml:"each"`
}

// A Derived is a file that a command refreshes.
type Derived struct {
	Step
	// File is relative to the root.
	File string `toml:"file"`
}

// A Server is a language server. With the name of a built-in one, it changes only the fields that it sets.
type Server struct {
	Name        string            `toml:"name"`
	Extensions  []string          `toml:"extensions"`
	Run         []string          `toml:"run"`
	LanguageID  string            `toml:"language_id"`
	Settings    map[string]any    `toml:"settings"`
	InitOptions map[string]any    `toml:"init_options"`
	Env         map[string]string `toml:"env"`
	Timeout     Duration          `toml:"timeout"`
	Disabled    bool              `toml:"disabled"`
}

// A Duration is written as "90s" or "2m", or as a number of seconds.
type Duration struct{ time.Duration }

func parseDuration(text string) (Duration, error) {
	unit := ""
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		unit = "s"
	}
	d, err := time.ParseDuration(text + unit)
	if err != nil || d <= 0 {
		return Duration{}, fmt.Errorf(`%q is not a timeout: write, for example, "30s" or "2m"`, text)
	}
	return Duration{d}, nil
}

// complete checks the step and fills in its defaults.
func (s *Step) complete() error {
	for i, arg := range s.Run {
		if i == 0 && (arg == "" || arg == gate.Files) {
			return errors.New("run must start with a program")
		}
		if arg != gate.Files && strings.Contains(strings.ReplaceAll(arg, "$"+gate.Files, ""), gate.Files) {
			return fmt.Errorf(`%s must be a whole argument; for a shell, write ["sh", "-c", "... \"$@\"", "sh", %[1]q]`, gate.Files)
		}
	}
	if s.Paths == nil {
		s.Paths = Globs{anywhere("**")}
	}
	if len(s.Paths) == 0 {
		return errors.New("paths is empty; leave it out to cover every file")
	}
	s.Timeout.Duration = cmp.Or(s.Timeout.Duration, defaultTimeout)
	return nil
}

func (g *Gate) complete() error {
	switch {
	case len(g.Run) > 0:
		g.Name = cmp.Or(g.Name, g.Run[0])
	case g.Name != SyntaxGate && g.Name != LSPGate:
		return fmt.Errorf("gate %q needs run: only %q and %q are built in", g.Name, SyntaxGate, LSPGate)
	}
	if g.Each && !slices.Contains(g.Run, gate.Files) {
		return fmt.Errorf("each needs %s in run", gate.Files)
	}
	return g.Step.complete()
}

func (d *Derived) complete() error {
	if d.File == "" || len(d.Run) == 0 {
		return errors.New("a derived file needs file and run")
	}
	if !filepath.IsLocal(d.File) {
		return fmt.Errorf("file %q must be a relative path inside the root", d.File)
	}
	d.Name = cmp.Or(d.Name, d.File)
	return d.Step.complete()
}

func (s *Server) complete() error {
	if s.Name == "" && (len(s.Run) == 0 || len(s.Extensions) == 0) {
		return errors.New("a server needs run and extensions, or the name of a built-in one")
	}
	return nil
}
