package harness

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/face/settings"
)

// serverName is the key of darn's MCP server in every harness.
const serverName = "darn"

// A wiring is what darn adds to the settings of one harness.
type wiring struct {
	// server has no file where darn installs none.
	server server
	hooks  []hookEntry
	values []value
	own    []ownFile
	// turns and turnFiles are there with --checkpoints, and are removed without.
	turns     []hookEntry
	turnFiles []ownFile
	// hider has no file where the builtin editor cannot be hidden.
	hider hider
	// hiddenByShim says that an own file hides the editor, and the hider is only what an earlier darn wrote.
	hiddenByShim bool
	// todo is what the user must still do.
	todo []string
	// obstacle, if set, returns what in the harness's other settings keeps the hook from running, or nil.
	obstacle func() *Finding
}

// A document is a parsed settings file.
type document interface {
	Get(path settings.Path, v any) bool
	Has(path settings.Path) bool
	Set(path settings.Path, v any) error
	Remove(path settings.Path) error
	String() string
}

// An entry is one thing that darn puts into a settings file. Adding it twice changes nothing.
type entry interface {
	present(document) bool
	add(document) error
	remove(document) error
}

// files returns the settings files of the wiring, each once.
func (w wiring) files() []string {
	var files []string
	if w.server.file != "" {
		files = append(files, w.server.file)
	}
	for _, h := range w.hooks {
		files = append(files, h.file)
	}
	return slices.Compact(files)
}

// paths returns every file that the wiring touches.
func (w wiring) paths() []string {
	paths := w.files()
	for _, own := range w.own {
		paths = append(paths, own.path())
	}
	return paths
}

// entries returns the entries that belong in file.
func (w wiring) entries(file string) []entry {
	var all []entry
	if w.server.file == file {
		all = append(all, w.server)
	}
	for _, h := range w.hooks {
		if h.file == file {
			all = append(all, h)
		}
	}
	for _, v := range w.values {
		if v.file == file {
			all = append(all, v)
		}
	}
	return all
}

// A hookEntry is the entry that runs `darn hook` on an event.
type hookEntry struct {
	file, event, matcher string
	argv                 []string
}

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Type    string `json:"type"`
	Command string `json:"command"`
}

// find returns the place and words of darn's hook, which may name a binary that has since moved.
func (h hookEntry) find(doc document) (settings.Path, []string) {
	groups := settings.Path{"hooks", h.event}
	for g := 0; doc.Has(groups.To(g)); g++ {
		for i := 0; doc.Has(groups.To(g, "hooks", i)); i++ {
			var command string
			doc.Get(groups.To(g, "hooks", i, "command"), &command)
			words := shellWords(command)
			if len(words) >= 3 && slices.Equal(words[1:3], h.argv[1:3]) &&
				(words[0] == filepath.ToSlash(h.argv[0]) || strings.Contains(filepath.Base(words[0]), "darn")) {
				return groups.To(g, "hooks", i), words
			}
		}
	}
	return nil, nil
}

func (h hookEntry) present(doc document) bool {
	path, _ := h.find(doc)
	return path != nil
}

func (h hookEntry) add(doc document) error {
	path, _ := h.find(doc)
	if path == nil {
		return appendTo(doc, settings.Path{"hooks", h.event}, h.group())
	}
	if group := path[:len(path)-2]; h.matcher != "" && !doc.Has(group.To("hooks", 1)) {
		if err := doc.Set(group.To("matcher"), h.matcher); err != nil {
			return err
		}
	}
	return doc.Set(path.To("command"), shellCommand(h.argv))
}

func (h hookEntry) group() hookGroup {
	return hookGroup{h.matcher, []hookCommand{{"command", shellCommand(h.argv)}}}
}

func (h hookEntry) remove(doc document) error {
	for path, _ := h.find(doc); path != nil; path, _ = h.find(doc) {
		if group := path[:len(path)-2]; !doc.Has(group.To("hooks", 1)) {
			path = group
		}
		if err := doc.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func appendTo(doc document, path settings.Path, v any) error {
	if d, ok := doc.(*settings.JSON); ok {
		return d.Append(path, v)
	}
	return errors.ErrUnsupported
}

// A hider is the entry that hides the builtin editor: the tool's name in a list,
// or, with no name, a switch set to false. It shares a file with another entry.
type hider struct {
	file string
	path settings.Path
	name string
}

// find returns the place of the entry, or nil.
func (h hider) find(doc document) settings.Path {
	var names []any
	on := true
	if h.name == "" && doc.Get(h.path, &on) && !on {
		return h.path
	}
	if doc.Get(h.path, &names) {
		if i := slices.Index(names, any(h.name)); i >= 0 {
			return h.path.To(i)
		}
	}
	return nil
}

func (h hider) present(doc document) bool { return h.find(doc) != nil }

func (h hider) add(doc document) error {
	switch {
	case h.present(doc):
		return nil
	case h.name == "":
		return doc.Set(h.path, false)
	}
	return appendTo(doc, h.path, h.name)
}

func (h hider) remove(doc document) error { return doc.Remove(h.find(doc)) }

// A value is an entry under a key that only darn has a use for. One that the user has changed stays.
type value struct {
	file string
	path settings.Path
	text string
}

func (v value) present(doc document) bool {
	var text string
	return doc.Get(v.path, &text) && text == v.text
}

func (v value) add(doc document) error {
	if doc.Has(v.path) {
		return nil
	}
	return doc.Set(v.path, v.text)
}

func (v value) remove(doc document) error {
	if !v.present(doc) {
		return nil
	}
	return doc.Remove(v.path)
}
