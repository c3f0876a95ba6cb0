package harness

import (
	"context"
	"maps"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/policy"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

// tools describe a harness's builtin file tools. With them, every harness takes the same path: see [call.before] and [call.after].
type tools struct {
	// The names of the tools. A harness may lack any.
	read, write, edit, patch string
	// The names of their arguments. list, if set, holds several objects with old and new.
	path, content, list, old, new, all, patchText string
	// project is the environment variable that names the folder where the harness was started.
	project string

	// missed holds the starts of the errors by which the editor says that it found no place, or several.
	missed []string
	// replace models the editor where it does more than put new in the place of old.
	replace func(path string) builtin
	// guesses, if set, reports whether the editor might write something although old does not stand once in text.
	guesses func(text, old string) bool
	// damage, if set, says what any edit would do to the rest of the file, or "". Then the model is sent to ownTool.
	damage  func(*textfile.File) string
	ownTool string
	// literalEndings says that the patch tool ends each line that a hunk holds as the patch does.
	literalEndings bool
	// placesOnly keeps the file's text out of notes, where darn cannot see the harness's rules.
	placesOnly bool
}

// spell returns the arguments with p as their only edit.
func (t tools) spell(input object, p edit.Pair) object {
	input = maps.Clone(input)
	if t.list != "" {
		input[t.list] = []object{{t.old: p.Old, t.new: p.New}}
		return input
	}
	if input[t.old], input[t.new] = p.Old, p.New; input[t.all] == true {
		input[t.all] = false
	}
	return input
}

// A call is one use of a builtin tool.
type call struct {
	tools
	event
	hook  Hook
	tool  string
	input object
	// start is the folder where the harness was started.
	start string
}

func (h Hook) call(t tools, e event, tool string, input object) call {
	return call{t, e, h, tool, input, e.project(t.project)}
}

// A verdict is what happens to a call before it runs. The zero one leaves it alone.
type verdict struct {
	stop bool
	// input holds all the arguments of a corrected call.
	input object
	// note tells the model why the call was stopped or corrected.
	note string
}

func stop(note string) verdict { return verdict{stop: true, note: note} }

// before decides on a call that has not yet run. It writes nothing: the harness checks, asks and writes.
func (c call) before(ctx context.Context) verdict {
	switch {
	case c.is(c.edit):
		return c.beforeEdit(ctx)
	case c.is(c.patch):
		return c.keepEndings(c.beforePatch(ctx))
	}
	return verdict{}
}

// after records a call that has succeeded, or returns the note for one that has failed with this error.
func (c call) after(ctx context.Context, failure string) string {
	if failure == "" {
		c.record(ctx)
		return ""
	}
	for _, start := range c.missed {
		if c.is(c.edit) && strings.HasPrefix(failure, start) {
			return c.explainMiss(ctx)
		}
	}
	return ""
}

func (c call) is(tool string) bool { return tool != "" && c.tool == tool }

func (c call) text(argument string) string {
	text, _ := c.input[argument].(string)
	return text
}

func (c call) file() string { return c.abs(c.text(c.path)) }

// edits returns the call's edits, or none if one is incomplete or idle: that is the harness's to answer.
func (c call) edits() (edits []edit.Edit) {
	items := []any{c.input}
	if c.list != "" {
		items, _ = c.input[c.list].([]any)
	}
	for _, item := range items {
		fields, _ := item.(object)
		oldText, _ := fields[c.old].(string)
		newText, complete := fields[c.new].(string)
		if !complete || oldText == "" || oldText == newText {
			return nil
		}
		edits = append(edits, edit.Edit{Old: oldText, New: newText, ReplaceAll: fields[c.all] == true})
	}
	return edits
}

// within runs do in the project's workspace, which obeys the harness's rules as well as darn's.
// If there is none, the result is the zero one.
func within[T any](c call, do func(*workspace.Workspace) T) (result T) {
	root := c.hook.Root
	if root == "" {
		root = policy.Root(realPath(c.start))
	}
	rules := workspace.WithRules(func(root string) ([]workspace.Rules, error) {
		return c.hook.harness.load(scope{root: root, dirs: []string{c.start, c.abs("")}, input: c.input, turn: c.hook.turn})
	})
	session := workspace.WithSession(func() (string, string) { return c.hook.harness.Name, sessionIn(c.hook.payload) })
	w, err := workspace.Open(root, append([]workspace.Option{rules, session}, c.hook.Options...)...)
	if err != nil {
		return result
	}
	defer func() { _ = w.Close() }()
	return do(w)
}
