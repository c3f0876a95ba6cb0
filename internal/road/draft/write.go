package draft

import (
	"bytes"
	"errors"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/textfile"
)

// write makes a create or a write. The text takes the encoding and byte order
// mark of the file that it replaces.
func (d *Draft) write(op edit.Op) error {
	e, err := d.open(op.Path, tree.Write, true)
	if err != nil {
		return err
	}
	if err := d.expect(op); err != nil {
		return err
	}
	data, err := e.encode(op.Content, op.Encoding)
	if e.now != nil && err == nil && bytes.Equal(data, e.now.data) {
		return nil
	}
	if e.now != nil && op.Kind == edit.OpCreate {
		return refuse.Next(refuse.File(edit.Exists, e.path, "a different file is already there"), `Edit it, or replace it with "op": "write".`)
	}
	if err != nil {
		return refuse.At(e.path, err)
	}
	if err := e.checkElision(op); err != nil {
		return err
	}
	if err := d.put(e, data); err != nil {
		return err
	}
	if op.Encoding != "" {
		e.now.encoding = op.Encoding
	}
	return nil
}

// maxTypedBytes is more than a model writes in one call. Longer content is a program's, and leaves nothing out.
const maxTypedBytes = 1 << 20

// checkElision refuses content in which a comment stands for code of the file, as it would be refused in an edit of the whole file.
func (e *entry) checkElision(op edit.Op) error {
	if e.now == nil || op.Force || len(op.Content) > maxTypedBytes {
		return nil
	}
	f, err := e.text(op.Encoding)
	if err != nil {
		return err
	}
	_, err = engine.Resolve(f.Ladder(), engine.Change{Edit: edit.Edit{Old: f.Text, New: op.Content, MaxRung: edit.Exact}}, nil)
	r, ok := errors.AsType[*edit.Refusal](err)
	if !ok || r.Code != edit.Placeholder {
		return nil
	}
	return refuse.Next(refuse.File(r.Code, e.path, "%s", strings.Replace(r.Message, "new_string", "the content", 1)),
		"Write that code out, or change only a part of the file with an edit. If the code is meant to go, use force.")
}

func (e *entry) encode(text, encoding string) ([]byte, error) {
	if e.now == nil {
		blank, err := textfile.Decode(nil, encoding)
		if err != nil {
			return nil, err
		}
		return blank.Encode(text)
	}
	f, err := e.text(encoding)
	if err != nil {
		return nil, err
	}
	return f.decoded.Encode(text)
}

// expect refuses unless the file has op's expected hash, now or when the draft first read it.
func (d *Draft) expect(op edit.Op) error {
	if op.ExpectedSHA256 == "" {
		return nil
	}
	e, err := d.open(op.Path, tree.Read, true)
	if err != nil {
		return err
	}
	if e.now == nil {
		if op.Kind != edit.OpWrite {
			return e.missing()
		}
		return refuse.Next(refuse.File(edit.Stale, e.path, "the file with the hash %.12s is gone", op.ExpectedSHA256),
			"Leave out expected_sha256 to create it anew.")
	}
	found := e.now.digest()
	if op.ExpectedSHA256.Names(found) || (e.now.home != nil && op.ExpectedSHA256.Names(e.now.home.was.digest())) {
		return nil
	}
	return refuse.Next(refuse.File(edit.Stale, e.path, "the file has changed: its hash is %s, not the expected %.12s", found, op.ExpectedSHA256),
		"See what changed (delta, or read with since), then send the request with the new hash.")
}
