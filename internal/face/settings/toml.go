package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A TOML is a TOML document. The steps of its paths are bare keys.
type TOML struct {
	bom, text string
	values    map[string]any
}

// ParseTOML reads a document.
func ParseTOML(text string) (*TOML, error) {
	d := &TOML{}
	if rest, ok := strings.CutPrefix(text, bom); ok {
		d.bom, text = bom, rest
	}
	return d, d.reset(text)
}

func (d *TOML) reset(text string) error {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		message := strings.TrimPrefix(err.Error(), "toml: ")
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			return fmt.Errorf("line %d, column %d: %s", line, column, message)
		}
		return errors.New(message)
	}
	d.text, d.values = text, values
	return nil
}

// String returns the document's text.
func (d *TOML) String() string { return d.bom + d.text }

// Get decodes the value at path into v, by v's JSON names, and reports whether there is one that fits.
func (d *TOML) Get(path Path, v any) bool {
	var at any = d.values
	for _, key := range path {
		table, _ := at.(map[string]any)
		if at = table[fmt.Sprint(key)]; at == nil {
			return false
		}
	}
	return json.Unmarshal([]byte(compact(at)), v) == nil
}

// Has reports whether there is a value at path.
func (d *TOML) Has(path Path) bool { return d.Get(path, new(any)) }

// Set puts a string, a boolean or a list of them at path. A new table goes at the end of the document.
func (d *TOML) Set(path Path, v any) error {
	// JSON spells these values as TOML does.
	value := compact(v)
	var have any
	if d.Get(path, &have) && compact(have) == value {
		return nil
	}
	table, nl := path[:len(path)-1], newline(d.text)
	at, line := len(d.text), fmt.Sprintf("%s = %s", path[len(table)], value)
	added := nl + "[" + table.String() + "]" + nl + line + nl
	switch {
	case d.text == "":
		added = added[len(nl):]
	case !strings.HasSuffix(d.text, "\n"):
		added = nl + strings.TrimSuffix(added, nl)
	}
	for _, s := range d.statements() {
		if slices.Equal(s.path, path) && !s.header {
			return d.reset(d.text[:s.value] + value + d.text[s.end:])
		}
		if slices.Equal(s.table, table) {
			at, added = d.lineEnd(s.end), nl+line
		}
	}
	if d.reset(d.text[:at]+added+d.text[at:]) != nil {
		return errInline(table)
	}
	return nil
}

func errInline(table Path) error {
	return fmt.Errorf("%s cannot be a table of its own here; spell its parent as a [table], not inline", table)
}

// Remove takes out the table or value at path, with the blank line above each header.
func (d *TOML) Remove(path Path) error {
	for _, s := range slices.Backward(d.statements()) {
		if len(s.path) < len(path) || !slices.Equal(s.path[:len(path)], path) {
			continue
		}
		head, rest := d.text[:strings.LastIndexByte(d.text[:s.start], '\n')+1], d.text[d.lineEnd(s.end):]
		if s.header && strings.HasSuffix(chomp(head), "\n") {
			head = chomp(head)
		}
		if rest == "" {
			head = chomp(head)
		}
		d.text = head + strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")
	}
	if err := d.reset(d.text); err != nil || !d.Has(path) {
		return err
	}
	return errInline(path)
}

func chomp(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// lineEnd returns the offset at which the line that holds offset ends, before its line ending.
func (d *TOML) lineEnd(offset int) int {
	if i := strings.IndexAny(d.text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(d.text)
}

// A statement is a table's header, or a key with its value.
type statement struct {
	table, path       Path
	header            bool
	start, value, end int
}

func (d *TOML) statements() []statement {
	var (
		all    []statement
		table  Path
		parser unstable.Parser
	)
	for parser.Reset([]byte(d.text)); parser.NextExpression(); {
		node := parser.Expression()
		s := statement{header: node.Kind != unstable.KeyValue}
		var keys Path
		for key := node.Key(); key.Next(); {
			keys = append(keys, string(key.Node().Data))
			s.start = int(key.Node().Raw.Offset)
			s.end = s.start + int(key.Node().Raw.Length)
		}
		if s.header {
			table, s.path = keys, keys
		} else {
			s.path = table.To(keys...)
			s.value = len(d.text) - len(strings.TrimLeft(d.text[s.end:], " \t="))
			s.end = int(node.Raw.Offset + node.Raw.Length)
		}
		s.table = table
		all = append(all, s)
	}
	return all
}
