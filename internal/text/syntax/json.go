package syntax

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unsafe"
)

func jsonProblems(text string) ([]Problem, error) {
	// Neither call writes to data, and a copy would double the memory of a large edit.
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	if json.Valid(data) {
		return nil, nil
	}
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{}))); ok {
		return problemAt(text, int(err.Offset)-1, err.Error()), nil
	}
	return nil, nil
}

// jsoncProblems is jsonProblems with comments and trailing commas allowed.
func jsoncProblems(text string) ([]Problem, error) { return jsonProblems(plainJSON(text)) }

// plainJSON blanks comments and trailing commas, keeping offsets and lines. It copies only a text that has some.
func plainJSON(text string) string {
	var out []byte
	blank := func(start, end int) {
		if out == nil {
			out = []byte(text)
		}
		for i := start; i < end; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
	}
	comma, last := -1, byte('[') // the comma after a value, if it is the last token; the last token
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch c {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			if end := skipComment(text, i); end > i && (text[i+1] == '/' || strings.HasSuffix(text[i+2:end], "*/")) {
				blank(i, end)
				i = end - 1
				continue
			}
		case '"':
			i = skipQuoted(text, i) - 1
		case ']', '}':
			if comma >= 0 {
				blank(comma, comma+1)
			}
		}
		comma = -1
		if c == ',' && last != '[' && last != '{' {
			comma = i
		}
		last = c
	}
	if out == nil {
		return text
	}
	return unsafe.String(&out[0], len(out))
}

// jsonOutline lists the keys, and the objects and arrays inside arrays. It stops at the first error.
func jsonOutline(text string) ([]Symbol, error) {
	r := jsonReader{text: plainJSON(text)}
	r.tokens = json.NewDecoder(strings.NewReader(r.text))
	r.tokens.UseNumber()
	if err := r.value(0); errors.Is(err, errTooDeep) {
		return nil, err
	}
	return r.symbols, nil
}

type jsonReader struct {
	text    string
	tokens  *json.Decoder
	symbols []Symbol
}

// next returns the offset of the next token.
func (r *jsonReader) next() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.tokens.InputOffset():], " \t\r\n,:"))
}

func (r *jsonReader) value(depth int) error {
	if depth > maxNesting {
		return errTooDeep
	}
	open, err := r.tokens.Token()
	if _, nested := open.(json.Delim); !nested {
		return err
	}
	for i := 0; r.tokens.More(); i++ {
		s := Symbol{Kind: "item", Start: r.next(), at: r.next()}
		if open == json.Delim('{') {
			key, err := r.tokens.Token()
			if err != nil {
				return err
			}
			s.Kind = "key"
			s.Label, _ = key.(string)
		} else if rest := r.text[s.Start:]; strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "[") {
			s.Label = itemLabel(i)
		}
		if err := r.value(depth + 1); err != nil {
			return err
		}
		if s.End = int(r.tokens.InputOffset()); s.Label != "" {
			r.symbols = append(r.symbols, s)
		}
	}
	_, err = r.tokens.Token()
	return err
}

func itemLabel(index int) string { return "[" + strconv.Itoa(index) + "]" }
