package corpus

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

// readTxtar reads an archive in which each case is a "case ID" section, with
// short fields in TOML, and then a section for each of its texts.
func readTxtar(name string, r io.Reader) ([]record, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	// A carriage return that belongs to a text is escaped, so a bare one is the editor's.
	data = []byte(strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"))
	archive := txtar.Parse(data)
	var records []record
	line := 1 + strings.Count(string(archive.Comment), "\n")
	for _, section := range archive.Files {
		body := string(section.Data)
		if id, ok := strings.CutPrefix(section.Name, "case "); ok {
			records = append(records, record{Case: Case{ID: id}})
			if at, err := decodeTOML(strings.NewReader(body), &records[len(records)-1]); err != nil {
				return nil, malformed(name, line+at, err)
			}
		} else if len(records) == 0 {
			return nil, malformed(name, line, errors.New(`the first section must be "-- case ID --"`))
		} else if err := records[len(records)-1].set(section.Name, body); err != nil {
			return nil, malformed(name, line, fmt.Errorf("section %.80q: %w", section.Name, err))
		}
		line += 1 + strings.Count(body, "\n")
	}
	if len(records) == 0 {
		return nil, malformed(name, 0, errors.New(`the file has no "-- case ID --" section`))
	}
	return records, nil
}

// set fills in the field that a section names.
func (r *record) set(section, body string) error {
	section, escaped := strings.CutSuffix(section, " (escaped)")
	if section != "also_right" && r.sections[section] {
		return errors.New("the case has it twice")
	}
	r.sections = with(r.sections, section, true)
	field, path, _ := strings.Cut(section, " ")

	text := strings.TrimRight(body, "\n")
	wholeLines := field == "file" || field == "expected" || field == "also_right" || field == "patch"
	if wholeLines && text != "" {
		text += "\n"
	}
	if escaped {
		var err error
		if text, err = unescape(text); err != nil {
			return err
		}
	}

	switch {
	case field == "file" && path != "":
		r.Files = with(r.Files, path, text)
	case field == "expected" && path != "":
		r.ExpectedFiles = with(r.ExpectedFiles, path, text)
	case section == "file":
		r.File = &text
	case section == "old":
		r.Old = text
	case section == "new":
		r.New = text
	case section == "patch":
		r.Patch = text
	case section == "expected":
		r.Expected = &text
	case section == "also_right":
		r.AlsoRight = append(r.AlsoRight, text)
	case section == "meant":
		r.Meant = append([]string{text}, r.Meant...)
	case section == "becomes":
		r.Meant = append(r.Meant, text)
	default:
		return errors.New("it must be file, old, new, patch, expected, also_right, meant or becomes")
	}
	return nil
}

func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

// unescape reads the escapes of a Go string. A backslash at the end of a line
// takes the line break away.
func unescape(text string) (string, error) {
	var out strings.Builder
	for {
		plain, _, found := strings.Cut(text, `\`)
		out.WriteString(plain)
		if !found {
			return out.String(), nil
		}
		text = text[len(plain):]
		if rest, ok := strings.CutPrefix(text, "\\\n"); ok {
			text = rest
			continue
		}
		char, multibyte, rest, err := strconv.UnquoteChar(text, '"')
		switch {
		case err != nil:
			return "", fmt.Errorf(`%.6q does not start with an escape; a backslash is written \\`, text)
		case multibyte:
			out.WriteRune(char)
		default:
			out.WriteByte(byte(char))
		}
		text = rest
	}
}
