// Package settings changes single entries of another program's JSON, JSONC or
// TOML settings. Every change is a splice: no other byte moves, and new text
// takes the indentation and line endings around it.
package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const bom = "\ufeff"

// A Path leads into a document: a string is a key and an int is an index.
type Path []any

// To returns the path extended by steps.
func (p Path) To(steps ...any) Path { return slices.Concat(p, steps) }

// String spells the path with dots.
func (p Path) String() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// A JSON is a JSON object that may hold comments and trailing commas.
type JSON struct {
	bom, text string
	root      hujson.Value
}

// ParseJSON reads an object. A text with no value in it is an empty object.
func ParseJSON(text string) (*JSON, error) {
	d := &JSON{}
	if rest, ok := strings.CutPrefix(text, bom); ok {
		d.bom, text = bom, rest
	}
	if err := d.reset(text); err != nil {
		nl := newline(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += nl
		}
		if d.reset(text+"{}"+nl) != nil {
			return nil, err
		}
	}
	if d.root.Value.Kind() != '{' {
		return nil, fmt.Errorf("the top level is not an object")
	}
	return d, nil
}

func (d *JSON) reset(text string) error {
	// The parser wants a last line comment to be terminated.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return fmt.Errorf("%s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.text, d.root = text, root
	return nil
}

// String returns the document's text, or "" if nothing at all is left in it.
func (d *JSON) String() string {
	if strings.Join(strings.Fields(d.text), "") == "{}" {
		return ""
	}
	return d.bom + d.text
}

// Get decodes the value at path into v, and reports whether there is one that fits.
func (d *JSON) Get(path Path, v any) bool {
	found, depth := d.walk(path)
	if depth < len(path) {
		return false
	}
	plain := found.Clone()
	plain.Standardize()
	return json.Unmarshal(plain.Pack(), v) == nil
}

// Has reports whether there is a value at path.
func (d *JSON) Has(path Path) bool {
	_, depth := d.walk(path)
	return depth == len(path)
}

// Set puts v at path, making the objects that lead to it. An equal value is left as it is spelled.
func (d *JSON) Set(path Path, v any) error {
	found, depth := d.walk(path)
	if depth == len(path) {
		var have, want any
		if d.Get(path, &have) && json.Unmarshal([]byte(compact(v)), &want) == nil && reflect.DeepEqual(have, want) {
			return nil
		}
		return d.reset(d.text[:found.StartOffset] + compact(v) + d.text[found.EndOffset:])
	}
	if found.Value.Kind() != '{' {
		return fmt.Errorf("%s is not an object", path[:depth])
	}
	for _, key := range slices.Backward(path[depth+1:]) {
		v = map[string]any{fmt.Sprint(key): v}
	}
	return d.reset(d.withItem(found, compact(path[depth])+": ", v))
}

// Append adds v to the array at path, making the array if there is none.
func (d *JSON) Append(path Path, v any) error {
	found, depth := d.walk(path)
	if depth < len(path) {
		return d.Set(path, []any{v})
	}
	if found.Value.Kind() != '[' {
		return fmt.Errorf("%s is not an array", path)
	}
	return d.reset(d.withItem(found, "", v))
}

// Remove takes out the value at path, and each object or array that this leaves
// with neither a value nor a comment.
func (d *JSON) Remove(path Path) error {
	if len(path) == 0 || !d.Has(path) {
		return nil
	}
	above := path[:len(path)-1]
	parent, _ := d.walk(above)
	if err := d.reset(d.withoutItem(parent, position(parent, path[len(above)]))); err != nil {
		return err
	}
	if parent, _ = d.walk(above); strings.TrimSpace(d.text[parent.StartOffset+1:parent.EndOffset-1]) == "" {
		return d.Remove(above)
	}
	return nil
}

// walk follows path as far as it leads, and returns that value and the steps taken.
func (d *JSON) walk(path Path) (*hujson.Value, int) {
	v := &d.root
	for depth, step := range path {
		i := position(v, step)
		if i < 0 {
			return v, depth
		}
		v = items(v)[i].value
	}
	return v, len(path)
}

// position returns the index of step among the items of v, or -1. Of two equal
// keys the last counts, as it does for the programs that read these files.
func position(v *hujson.Value, step any) int {
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i, m := range slices.Backward(c.Members) {
			if name, ok := m.Name.Value.(hujson.Literal); ok && step == name.String() {
				return i
			}
		}
	case *hujson.Array:
		if i, ok := step.(int); ok && i >= 0 && i < len(c.Elements) {
			return i
		}
	}
	return -1
}

// compact spells v on one line. The callers' values always encode.
func compact(v any) string {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v)
	return strings.TrimSpace(out.String())
}

func newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
