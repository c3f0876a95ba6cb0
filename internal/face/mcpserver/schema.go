package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/edit"
)

// A param is one argument of a tool. It gives both the schema that the model
// sees and the check of what the model sends. Schemas keep to what every client
// accepts: one type each, no $ref, no oneOf.
type param struct {
	name, kind, about string
	needed            bool
	values            []string
	// numeral says that the string is a number, which results print bare and a model may so send bare.
	numeral bool
	// signed lets an integer be negative.
	signed bool
	// unlisted keeps the param out of the schema, which every turn of a model pays for. It is still accepted.
	unlisted bool
	item     *param
	fields   []param
}

// The constructors take the argument's name and what it is for, which may be empty.

func stringParam(name, about string) param  { return param{name: name, kind: "string", about: about} }
func booleanParam(name, about string) param { return param{name: name, kind: "boolean", about: about} }

// integerParam takes whole numbers from zero up.
func integerParam(name, about string) param { return param{name: name, kind: "integer", about: about} }

// txnParam takes a transaction's id.
func txnParam(name, about string) param {
	return param{name: name, kind: "string", about: about, numeral: true}
}

func enumParam(name, about string, values ...string) param {
	return param{name: name, kind: "string", about: about, values: values}
}

func stringsParam(name, about string) param {
	return param{name: name, kind: "array", about: about, item: &param{kind: "string"}}
}

func objectsParam(name, about string, fields ...param) param {
	return param{name: name, kind: "array", about: about, item: &param{kind: "object", fields: fields}}
}

func objectParam(name, about string, fields ...param) param {
	return param{name: name, kind: "object", about: about, fields: fields}
}

// unlisted returns the params as ones that only programs, and models that a refusal has told of them, need.
func unlisted(params ...param) []param {
	for i := range params {
		params[i].unlisted = true
	}
	return params
}

// explain returns the params with or without what they are for. One tool explains a param, and the others only name it.
func explain(explained bool, params ...param) []param {
	for i := range params {
		if !explained {
			params[i].about = ""
		}
	}
	return params
}

func (p param) required() param {
	p.needed = true
	return p
}

type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
}

func (p param) schema() schema {
	s := schema{Type: p.kind, Description: p.about, Enum: p.values}
	if p.item != nil {
		s.Items = new(p.item.schema())
	}
	if p.kind == "object" {
		s.Properties = map[string]schema{}
	}
	for _, field := range p.fields {
		if field.unlisted {
			continue
		}
		s.Properties[field.name] = field.schema()
		if field.needed {
			s.Required = append(s.Required, field.name)
		}
	}
	return s
}

func (s schema) raw() json.RawMessage {
	data, _ := json.Marshal(s) // strings, slices and maps cannot fail
	return data
}

// check validates a decoded JSON value, which messages call at.
func (p param) check(at string, value any) error {
	switch v := value.(type) {
	case string:
		if p.values != nil && !slices.Contains(p.values, v) {
			return edit.Refuse(edit.Malformed, "%s must be one of %s", at, strings.Join(p.values, ", "))
		}
		if p.kind == "string" {
			return nil
		}
	case bool:
		if p.kind == "boolean" {
			return nil
		}
	case float64:
		if p.kind == "integer" && v == math.Trunc(v) && (v >= 0 || p.signed) && math.Abs(v) <= math.MaxInt32 {
			return nil
		}
	case []any:
		if p.kind == "array" {
			return p.item.checkEach(at, v)
		}
	case map[string]any:
		if p.kind == "object" {
			return p.checkFields(at, v)
		}
	}
	wanted := map[string]string{
		"string": "a string", "boolean": "true or false", "integer": "a whole number, not negative",
		"array": "an array", "object": "an object",
	}
	if p.signed {
		wanted["integer"] = "a whole number"
	}
	return edit.Refuse(edit.Malformed, "%s must be %s", at, wanted[p.kind])
}

func (p param) checkEach(at string, items []any) error {
	for i, item := range items {
		if err := p.check(fmt.Sprintf("%s[%d]", at, i), item); err != nil {
			return err
		}
	}
	return nil
}

func (p param) takes(name string) bool {
	return slices.ContainsFunc(p.fields, func(field param) bool { return field.name == name })
}

// respell renames the fields that can mean only one thing: path and file_path, of which an object
// has one, and a list where one name is due.
func (p param) respell(object map[string]any) {
	rename := func(from, to string) {
		value, given := object[from]
		if given && p.takes(to) && (object[to] == nil || reflect.DeepEqual(object[to], value)) {
			object[to] = value
			delete(object, from)
		}
	}
	rename("path", "file_path")
	rename("file_path", "path")
	for _, names := range [...][2]string{{"symbol", "symbols"}, {"file_path", "file_paths"}, {"paths", "file_paths"}, {"files", "file_paths"}} {
		if _, list := object[names[0]].([]any); list {
			rename(names[0], names[1])
		}
	}
}

// checkFields takes null for "not given", as clients that must fill in every field send it.
// An unknown field is an error: a misspelled dry_run must not write.
func (p param) checkFields(at string, object map[string]any) error {
	if at != "" {
		at += "."
	}
	p.respell(object)
	var known []string
	for _, field := range p.fields {
		known = append(known, field.name)
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(known, name) {
			return edit.Refuse(edit.Malformed, "unknown argument %.60q; expected %s", at+name, strings.Join(known, ", "))
		}
	}
	for _, field := range p.fields {
		if number, bare := object[field.name].(float64); bare && field.numeral {
			object[field.name] = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if value := object[field.name]; value != nil {
			if err := field.check(at+field.name, value); err != nil {
				return err
			}
		} else if field.needed {
			return edit.Refuse(edit.Malformed, "%s is required", at+field.name)
		}
	}
	return nil
}
