package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A fault is an error in the value at a key path such as ".gate.0.run".
type fault struct {
	key string
	err error
}

// parse reads a configuration, or says on which line it is wrong.
//
// The TOML library checks only the syntax. Its own mapping to structs would
// take `Deny` for `deny` and 1 for "1", where a rule that does not say what its
// author meant must be an error.
func parse(data []byte) (c Config, line int, err error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return c, line, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	if f := decode("", document, reflect.ValueOf(&c).Elem()); f != nil {
		return c, lineOf(data, f.key), f.err
	}
	return c, 0, nil
}

// decode stores value in target, which is made of the types in [Config].
func decode(key string, value any, target reflect.Value) *fault {
	want := func(what string) *fault {
		name := slices.DeleteFunc(strings.Split(key, "."), func(part string) bool { return strings.Trim(part, "0123456789") == "" })
		return &fault{key, fmt.Errorf("%s: expected %s", strings.Join(name, "."), what)}
	}
	var err error
	switch to := target.Addr().Interface().(type) {
	case *Glob:
		text, ok := value.(string)
		if !ok {
			return want("a pattern in quotes")
		}
		*to, err = ParseGlob(text)
	case *Duration:
		*to, err = parseDuration(fmt.Sprint(value))
	default:
		if f := decodeKind(key, value, target, want); f != nil {
			return f
		}
		if table, ok := to.(interface{ complete() error }); ok {
			err = table.complete()
		}
	}
	if err != nil {
		return &fault{key, err}
	}
	return nil
}

func decodeKind(key string, value any, target reflect.Value, want func(string) *fault) *fault {
	list, isList := value.([]any)
	table, isTable := value.(map[string]any)
	switch kind := target.Kind(); {
	case kind == reflect.Slice && isList:
		target.Set(reflect.MakeSlice(target.Type(), len(list), len(list)))
		for i, item := range list {
			if f := decode(fmt.Sprint(key, ".", i), item, target.Index(i)); f != nil {
				return f
			}
		}
	case kind == reflect.Struct && isTable:
		return decodeTable(key, table, target)
	case kind == reflect.Map && isTable:
		target.Set(reflect.MakeMap(target.Type()))
		for name, item := range table {
			entry := reflect.New(target.Type().Elem()).Elem()
			if f := decode(key+"."+name, item, entry); f != nil {
				return f
			}
			target.SetMapIndex(reflect.ValueOf(name), entry)
		}
	case reflect.TypeOf(value).AssignableTo(target.Type()):
		target.Set(reflect.ValueOf(value))
	case kind == reflect.Slice && strings.Count(key, ".") == 1:
		return want("double brackets, as in [[" + key[1:] + "]]")
	default:
		return want(cmp.Or(map[reflect.Kind]string{
			reflect.Slice: `a list, as in ["a", "b"]`, reflect.String: "a string in quotes", reflect.Bool: "true or false",
		}[kind], "a table"))
	}
	return nil
}

func decodeTable(key string, table map[string]any, target reflect.Value) *fault {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if name := field.Tag.Get("toml"); name != "" {
			fields[name] = field.Index
		}
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if fields[name] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
			return &fault{key + "." + name, fmt.Errorf("unknown key %q; the keys here are %s", name, known)}
		}
		if f := decode(key+"."+name, table[name], target.FieldByIndex(fields[name])); f != nil {
			return f
		}
	}
	return nil
}

// lineOf returns the line of a key path in a well-formed document, or of the nearest key that holds it.
func lineOf(data []byte, key string) int {
	var p unstable.Parser
	lines, tables := map[string]int{}, map[string]int{}
	note := func(path string, n *unstable.Node) {
		if n.Raw.Length > 0 && lines[path] == 0 && strings.HasPrefix(key+".", path+".") {
			lines[path] = p.Shape(n.Raw).Start.Line
		}
	}
	table := ""
	for p.Reset(data); p.NextExpression(); {
		e, path := p.Expression(), ""
		if e.Kind == unstable.KeyValue {
			path = table
		}
		for parts := e.Key(); parts.Next(); {
			path += "." + string(parts.Node().Data)
			note(path, parts.Node())
			if e.Kind == unstable.ArrayTable && parts.IsLast() {
				tables[path]++
			}
			if n := tables[path]; n > 0 {
				path = fmt.Sprint(path, ".", n-1)
				note(path, parts.Node())
			}
		}
		if e.Kind != unstable.KeyValue {
			table = path
		} else if e.Value().Kind == unstable.Array {
			for i, items := 0, e.Value().Children(); items.Next(); i++ {
				note(fmt.Sprint(path, ".", i), items.Node())
			}
		}
	}
	for key != "" && lines[key] == 0 {
		key = key[:strings.LastIndex(key, ".")]
	}
	return lines[key]
}
