package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/darn/darn/internal/gate"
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
	AllowWrite *Globs `toml:"allow_write"`
	ReadOnly   bool   `toml:"read_only"`
}

// A Step is something that runs when a write touches one of its paths.
type Step struct {
	Name    string   `toml:"name"`
	Paths   Globs    `toml:"paths"`
	Run     []string `toml:"run"`
	Timeout Duration `toml:"timeout"`
	// Source is the file that defines the step.
	Source *Source `toml:"-"`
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

// UnmarshalText reads a positive duration.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	spelled := string(text)
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	if d.Duration, err = time.ParseDuration(spelled); err != nil || d.Duration <= 0 {
		return fmt.Errorf("%q is not a timeout: write, for example, \"30s\" or \"2m\"", text)
	}
	return nil
}

// parse reads a configuration, or says on which line it is wrong. An unknown
// key is an error: a misspelt "deny" must not pass for no rule.
func parse(data []byte) (c Config, line int, err error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&c)
	var unknown *toml.StrictMissingError
	var wrong *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ = unknown.Errors[0].Position()
		return c, line, fmt.Errorf("unknown key %q", strings.Join(unknown.Errors[0].Key(), "."))
	case errors.As(err, &wrong):
		line, _ = wrong.Position()
		return c, line, errors.New(strings.TrimPrefix(wrong.Error(), "toml: "))
	case err != nil:
		return c, 1, err
	}
	for i := range c.Gates {
		if err := c.Gates[i].complete(); err != nil {
			return c, tableLine(data, "gate", i), fmt.Errorf("[[gate]] %w", err)
		}
	}
	for i := range c.Derived {
		if err := c.Derived[i].complete(); err != nil {
			return c, tableLine(data, "derived", i), fmt.Errorf("[[derived]] %w", err)
		}
	}
	for i, s := range c.Servers {
		if s.Name == "" && (len(s.Run) == 0 || len(s.Extensions) == 0) {
			return c, tableLine(data, "server", i), errors.New("[[server]] needs run and extensions, or the name of a built-in server")
		}
	}
	return c, 0, nil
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
		s.Paths = Globs{{text: "**", pattern: "**"}}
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
		return fmt.Errorf("%q needs run: only %q and %q are built in", g.Name, SyntaxGate, LSPGate)
	}
	if g.Each && !slices.Contains(g.Run, gate.Files) {
		return fmt.Errorf("each needs %s in run", gate.Files)
	}
	return g.Step.complete()
}

func (d *Derived) complete() error {
	if d.File == "" || len(d.Run) == 0 {
		return errors.New("needs file and run")
	}
	if !filepath.IsLocal(d.File) {
		return fmt.Errorf("file %q must be a relative path inside the root", d.File)
	}
	d.Name = cmp.Or(d.Name, d.File)
	return d.Step.complete()
}

// tableLine returns the line of the nth [[name]] header, or of the key that
// holds those tables inline.
func tableLine(data []byte, name string, n int) int {
	var p unstable.Parser
	line := 1
	for p.Reset(data); n >= 0 && p.NextExpression(); {
		key := p.Expression().Key()
		if key.Next() && key.IsLast() && strings.EqualFold(string(key.Node().Data), name) {
			line = p.Shape(key.Node().Raw).Start.Line
			n--
		}
	}
	return line
}
