package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/darn/darn/edit"
)

// Text returns the content of a file or a pipe as UTF-8. A byte order mark says what it is, and is dropped.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// maxValues is room for the most operations, each with every field.
const maxValues = 64 * edit.MaxOperations

// Bound refuses JSON with far more values than any request has, before any is decoded.
func Bound(data []byte) error {
	values, quoted := 0, false
	for at := 0; at < len(data); at++ {
		switch c := data[at]; {
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			if values++; values > maxValues {
				return edit.Refuse(edit.TooLarge, "the request has more than %d operations, which is the limit", edit.MaxOperations)
			}
		}
	}
	return nil
}

// Check refuses JSON that is invalid, or whose strings a decoder would silently alter.
func Check(data []byte) error {
	if !utf8.Valid(data) {
		return edit.Refuse(edit.Malformed, "the request is not UTF-8")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &struct{}{})); ok {
		return malformedAfter(data[:max(syntax.Offset-1, 0)], syntax.Error())
	}
	if at := loneSurrogate(data); at >= 0 {
		return malformedAfter(data[:at], fmt.Sprintf("%s is half of a surrogate pair, and no character", data[at:at+escapeBytes]))
	}
	return nil
}

// escapeBytes is the length of an escape such as \u00e9.
const escapeBytes = 6

// loneSurrogate returns the offset in valid JSON of the first escape that the decoder would silently turn into U+FFFD, or -1.
func loneSurrogate(data []byte) int {
	unit := func(at int) rune {
		if !bytes.HasPrefix(data[at:], []byte(`\u`)) {
			return 0
		}
		n, _ := strconv.ParseUint(string(data[at+2:at+escapeBytes]), 16, 16)
		return rune(n)
	}
	for at := 0; at < len(data); at++ {
		switch {
		case data[at] != '\\':
		case !utf16.IsSurrogate(unit(at)):
			at++
		case utf16.DecodeRune(unit(at), unit(at+escapeBytes)) == utf8.RuneError:
			return at
		default:
			at += 2*escapeBytes - 1
		}
	}
	return -1
}

// malformedAfter refuses a request at the place where read ends.
func malformedAfter(read []byte, why string) *edit.Refusal {
	line, column := 1+bytes.Count(read, []byte("\n")), 1+utf8.RuneCount(read[bytes.LastIndexByte(read, '\n')+1:])
	r := malformed(fmt.Sprintf("line %d, column %d", line, column), "%s", why)
	r.Line = line
	return r
}
