// Package request turns what a face receives into a request, the same way for all.
package request

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
)

// Decode fills the struct that into points to from a JSON object, by its JSON names.
// Anything that would have to be guessed is [edit.Malformed], and the message names the place.
func Decode(data []byte, into any) error {
	if len(data) > edit.MaxRequestBytes {
		return edit.Refuse(edit.TooLarge, "the request is more than %d MiB", edit.MaxRequestBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := Bound(data); err != nil {
		return err
	}
	if err := Check(data); err != nil {
		return err
	}
	_, err := decodeFields(data, "", into)
	return err
}

func decodeOps(data []byte, place string, into *[]edit.Op) error {
	if empty := []struct{}{}; json.Unmarshal(data, &empty) == nil && len(empty) == 0 {
		return nil
	}
	ops, err := decodeList(data, place)
	errs := []error{err}
	*into = make([]edit.Op, len(ops))
	for i, raw := range ops {
		errs = append(errs, decodeOp(raw, fmt.Sprintf("%s[%d]", place, i), &(*into)[i]))
	}
	return errors.Join(errs...)
}

func decodeOp(data []byte, place string, op *edit.Op) error {
	given, err := decodeFields(data, place, op)
	if err != nil {
		return err
	}
	takes, known := map[edit.OpKind][]string{
		"": {"edits"}, edit.OpEdit: {"edits"}, edit.OpCreate: {"content"}, edit.OpWrite: {"content"}, edit.OpMove: {"to"}, edit.OpDelete: {"path"},
		edit.OpReplace: {"pattern", "replacement", "glob", "regex", "expect"},
	}[op.Kind]
	if !known {
		return malformed(place+".op", "%q is not an op; the ops are edit, create, write, move, delete and replace", op.Kind)
	}
	for _, name := range []string{"edits", "content", "to", "pattern", "replacement", "glob", "regex", "expect"} {
		if !slices.Contains(takes, name) && !isEmpty(given[name]) {
			return malformed(place+"."+name, "the op %q does not take this field", cmp.Or(op.Kind, edit.OpEdit))
		}
	}
	if op.Kind == edit.OpReplace {
		return require(given, place, "pattern", "replacement")
	}
	if err := require(given, place, "path", takes[0]); err != nil || takes[0] != "edits" {
		return err
	}
	edits, err := decodeList(given["edits"], place+".edits")
	op.Edits = make([]edit.Edit, len(edits))
	for i := 0; i < len(edits) && err == nil; i++ {
		inner := fmt.Sprintf("%s.edits[%d]", place, i)
		if given, err = decodeFields(edits[i], inner, &op.Edits[i]); err == nil {
			err = require(given, inner, Needed(op.Edits[i])...)
		}
	}
	return err
}

// isEmpty says that a field is unused. Clients that must send every field send those empty.
func isEmpty(value json.RawMessage) bool {
	return slices.Contains([]string{"", `""`, "[]", "0", "false"}, string(value))
}

// Needed returns which of old_string and new_string must be given, as e has nothing in their
// place. An empty one creates or deletes, so one that is left out is never taken for empty.
func Needed(e edit.Edit) (names []string) {
	if e.Symbol == "" && e.StartLine == 0 && e.EndLine == 0 && e.At != edit.AtStart && e.At != edit.AtEnd {
		names = append(names, "old_string")
	}
	if e.From == nil {
		names = append(names, "new_string")
	}
	return names
}

// decodeFields fills the struct that into points to, but for an operation's
// edits, and returns the fields that were given and not null.
func decodeFields(data []byte, place string, into any) (map[string]json.RawMessage, error) {
	given, err := splitObject(data, place)
	if err != nil {
		return nil, err
	}
	fields := map[string]reflect.Value{}
	target := reflect.ValueOf(into).Elem()
	for _, f := range reflect.VisibleFields(target.Type()) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = target.FieldByIndex(f.Index)
		}
	}
	if _, own := fields["file_path"]; !own && fields["path"].IsValid() && given["file_path"] != nil && (given["path"] == nil || bytes.Equal(given["path"], given["file_path"])) {
		given["path"] = given["file_path"]
		delete(given, "file_path")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field, known := fields[name]
		switch {
		case !known:
			return nil, malformed(place, "unknown field %.60q; the fields are %s", name, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		case string(given[name]) == "null":
			delete(given, name)
		case field.Type() == reflect.TypeFor[[]edit.Op]():
			if err := decodeOps(given[name], name, field.Addr().Interface().(*[]edit.Op)); err != nil {
				return nil, err
			}
		case field.Type() == reflect.TypeFor[*edit.Source]():
			if err := decodeSource(given[name], strings.TrimPrefix(place+"."+name, "."), field.Addr().Interface().(**edit.Source)); err != nil {
				return nil, err
			}
		case field.Type() != reflect.TypeFor[[]edit.Edit]():
			if err := json.Unmarshal(given[name], field.Addr().Interface()); place == "" && refuse.Has(err, edit.Malformed) {
				return nil, err // it quotes the value, which is place enough
			} else if err != nil {
				return nil, malformed(strings.TrimPrefix(place+"."+name, "."), "%s", describeMismatch(err, field.Type()))
			}
		}
	}
	return given, nil
}

// decodeSource takes a source with nothing in it for none.
func decodeSource(data []byte, place string, into **edit.Source) error {
	var from edit.Source
	_, err := decodeFields(data, place, &from)
	if from != (edit.Source{}) {
		*into = &from
	}
	return err
}

// splitObject returns the fields of an object in valid JSON. Of a field that is
// given twice, the decoder would silently keep the last.
func splitObject(data []byte, place string) (map[string]json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, malformed(place, "expected a JSON object")
	}
	given := map[string]json.RawMessage{}
	for decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		if given[name] != nil {
			return nil, malformed(place, "the field %.60q is given twice", name)
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, malformed(place, "%v", err)
		}
		given[name] = value
	}
	return given, nil
}

func describeMismatch(err error, want reflect.Type) string {
	var mismatch *json.UnmarshalTypeError
	if !errors.As(err, &mismatch) {
		return refuse.Gravest(err).Message
	}
	expected := "a whole number"
	if want.Kind() == reflect.Bool {
		expected = "true or false"
	} else if want.Kind() == reflect.String || want == reflect.TypeFor[edit.Rung]() {
		expected = "a string"
	}
	return fmt.Sprintf("expected %s, found %.40s", expected, mismatch.Value)
}

func decodeList(data []byte, place string) ([]json.RawMessage, error) {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil || len(items) == 0 {
		return nil, malformed(place, "expected a list of at least one object")
	}
	if len(items) > edit.MaxOperations {
		return nil, edit.Refuse(edit.TooLarge, "%s: %d operations; the limit is %d", place, len(items), edit.MaxOperations)
	}
	return items, nil
}

func require(given map[string]json.RawMessage, place string, names ...string) error {
	for _, name := range names {
		if given[name] == nil {
			return malformed(place, "the field %q is missing", name)
		}
	}
	return nil
}

func malformed(place, format string, args ...any) *edit.Refusal {
	if place == "" {
		place = "the request"
	}
	return edit.Refuse(edit.Malformed, "%s: %s", place, fmt.Sprintf(format, args...))
}
