package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/darn/darn/edit"
)

// A record is a case as a file spells it. Its pointers hide the fields of the
// same name in Case, to tell an empty text from a missing one.
type record struct {
	Case
	File        *string `json:"file,omitempty" toml:"file"`
	FileB64     string  `json:"file_b64,omitempty" toml:"file_b64"`
	Old         string  `json:"old" toml:"old"`
	New         string  `json:"new" toml:"new"`
	Expected    *string `json:"expected,omitempty" toml:"expected"`
	ExpectedB64 string  `json:"expected_b64,omitempty" toml:"expected_b64"`
	// Meant is short for Expected: a text that is in the file once, and what it becomes.
	Meant []string `json:"meant,omitempty" toml:"meant"`
	Blob  string   `json:"blob,omitempty" toml:"blob"`

	sections map[string]bool // those of an archive that have been read
}

// Read returns the valid cases of the file with this name: a txtar archive if
// it ends in ".txtar", TOML if in ".toml", else JSON Lines. A fault in the file
// is an [edit.Malformed] refusal.
func Read(name string, r io.Reader) ([]Case, error) {
	var records []record
	var err error
	ext := filepath.Ext(name)
	switch ext {
	case ".txtar":
		records, err = readTxtar(name, r)
	case ".toml":
		records, err = readTOML(name, r)
	default:
		return readLines(name, r)
	}
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(records))
	for i, rec := range records {
		rec.Kind = cmp.Or(rec.Kind, strings.TrimSuffix(filepath.Base(name), ext))
		if cases[i], err = rec.complete(); err != nil {
			return nil, malformed(name, 0, fmt.Errorf("case %d (%s): %w", i+1, rec.ID, err))
		}
	}
	return cases, nil
}

func readLines(name string, r io.Reader) ([]Case, error) {
	var cases []Case
	lines := bufio.NewReader(r)
	for n := 1; ; n++ {
		line, err := lines.ReadBytes('\n')
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return nil, err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			c, fault := readLine(line)
			if fault != nil {
				return nil, malformed(name, n, fault)
			}
			cases = append(cases, c)
		}
		if last {
			return cases, nil
		}
	}
}

func readLine(line []byte) (Case, error) {
	var rec record
	if err := json.Unmarshal(line, &rec); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return Case{}, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.TrimPrefix(wrong.Field, "Case."), "a case"), wrong.Value)
		}
		return Case{}, fmt.Errorf("not a case in JSON: %w", err)
	}
	return rec.complete()
}

func readTOML(name string, r io.Reader) ([]record, error) {
	var file struct {
		Records []record `toml:"case"`
	}
	if line, err := decodeTOML(r, &file); err != nil {
		return nil, malformed(name, line, err)
	}
	return file.Records, nil
}

// decodeTOML returns the line of a fault with it, or zero.
func decodeTOML(r io.Reader, into any) (line int, err error) {
	err = toml.NewDecoder(r).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ = unknown.Errors[0].Position()
		return line, fmt.Errorf("unknown field %s", strings.Join(unknown.Errors[0].Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = syntax.Position()
	}
	return line, err
}

func malformed(name string, line int, err error) error {
	message := err.Error()
	if line > 0 {
		message = fmt.Sprintf("line %d: %s", line, message)
	}
	return &edit.Refusal{Code: edit.Malformed, Path: name, Line: line, Message: message}
}

// complete works out what the record leaves implicit.
func (r *record) complete() (Case, error) {
	c := r.Case
	c.Old, c.New = r.Old, r.New
	if err := c.Validate(); err != nil {
		return c, err
	}
	if c.IsPatch() {
		if c.ExpectedFiles == nil && c.Want != WantApply && c.Label == "" {
			c.ExpectedFiles = c.Files
		}
		return c, nil
	}
	var err error
	switch {
	case r.File != nil:
		c.File = *r.File
	case r.FileB64 != "":
		c.File, err = fromBase64("file_b64", r.FileB64)
	case r.Blob != "":
		c.Unfilled = true
		return c, nil
	default:
		err = errors.New("an edit needs file or file_b64")
	}
	if err == nil {
		c.Expected, err = r.expected(c.File)
	}
	return c, err
}

func (r *record) expected(file string) (string, error) {
	switch {
	case r.Expected != nil:
		return *r.Expected, nil
	case r.ExpectedB64 != "":
		return fromBase64("expected_b64", r.ExpectedB64)
	case r.Meant != nil:
		if len(r.Meant) != 2 || strings.Count(file, r.Meant[0]) != 1 {
			return "", errors.New("meant must be a text that is in the file once, and its replacement")
		}
		return strings.Replace(file, r.Meant[0], r.Meant[1], 1), nil
	case r.RetryOld != "":
		return strings.ReplaceAll(file, r.RetryOld, r.RetryNew), nil
	case r.Want == WantApply:
		return "", errors.New("an edit that should apply needs expected, expected_b64 or meant")
	case r.Want != "":
		return file, nil
	}
	return "", nil
}

func fromBase64(field, text string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", field, err)
	}
	return string(data), nil
}

// Write writes a valid case as one line of JSON.
func Write(w io.Writer, c *Case) error {
	if err := c.Validate(); err != nil {
		return fmt.Errorf("case %s: %w", c.ID, err)
	}
	rec := record{Case: *c, Old: c.Old, New: c.New}
	if !c.IsPatch() {
		rec.File, rec.FileB64 = spell(c.File)
		if c.Want != "" || c.Expected != "" {
			rec.Expected, rec.ExpectedB64 = spell(c.Expected)
		}
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(rec)
}

// spell returns content as text if JSON can hold it, else in base64.
func spell(content string) (text *string, b64 string) {
	if utf8.ValidString(content) {
		return &content, ""
	}
	return nil, base64.StdEncoding.EncodeToString([]byte(content))
}
