package patch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine/hunks"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/patchfmt"
)

func (p *patcher) existing(path string) (tree.Image, error) {
	image, err := p.d.Stat(path)
	if err == nil && !image.Exists() {
		err = &edit.Refusal{Code: edit.NotFound, Path: p.key(path), Message: "no such file"}
	}
	return image, err
}

// update makes the hunks and the mode of op in the file at path.
func (p *patcher) update(path string, op patchfmt.File) error {
	if len(op.Hunks) == 0 {
		return p.chmod(path, op.Mode)
	}
	f, err := p.d.Read(path, p.opts.Encoding)
	// A diff from no lines creates its file, even without /dev/null in its header.
	fromNothing := len(op.Hunks) == 1 && op.Hunks[0].OldLine <= 1 && op.Hunks[0].Old() == "" && op.OldBlob == ""
	if fromNothing && p.opts.Format == patchfmt.Unified && refuse.Has(err, edit.NotFound) {
		return p.add(op)
	}
	if err != nil {
		return err
	}
	res, err := hunks.Place(f.Data, op, p.options(f))
	if err != nil {
		return p.about(f.Path, err)
	}
	if res.Verbatim != nil && !bytes.Equal(res.Verbatim, f.Data) {
		if err := p.put(path, res.Verbatim); err != nil {
			return err
		}
	}
	if err := p.report(path, res); err != nil {
		return err
	}
	if f.Encoding == textfile.UTF8 && holdsRawBytes(op) {
		after, err := p.d.Stat(path)
		if err := cmp.Or(err, p.keepsEncoding(f.Data, after.Data, op)); err != nil {
			return err
		}
	}
	return p.chmod(path, op.Mode)
}

func holdsRawBytes(op patchfmt.File) bool {
	return slices.ContainsFunc(op.Hunks, func(h patchfmt.Hunk) bool { return !utf8.ValidString(h.New()) })
}

// keepsEncoding refuses to put the bytes of a diff in a legacy encoding among
// UTF-8, unless its index line shows that to be the very result that was meant.
func (p *patcher) keepsEncoding(before, after []byte, op patchfmt.File) error {
	if utf8.Valid(after) || !utf8.Valid(before) || p.opts.Encoding != "" || hunks.IsBlob(after, op.NewBlob) {
		return nil
	}
	return refuse.Next(refuse.File(edit.BadEncoding, p.key(op.Path), "the file is UTF-8, and the patch is not"),
		"Convert the patch to UTF-8. If the file is meant to take those bytes, state its encoding, such as latin1.")
}

func (p *patcher) put(path string, data []byte) error {
	p.changed = true
	return p.d.Put(path, data)
}

// report makes the splices, and tells the draft where the hunks went.
func (p *patcher) report(path string, res hunks.Placement) error {
	p.changed = p.changed || len(res.Splices) > 0
	placed := make([]tree.Placed, len(res.Placed))
	for i, h := range res.Placed {
		placed[i] = tree.Placed{Edit: i, Match: h.Match, AlreadyApplied: h.Skipped, Forced: p.opts.Force}
		if h.Skipped {
			p.skipped = append(p.skipped, fmt.Sprintf("hunk %d of %s", i+1, p.key(path)))
		}
	}
	for _, warning := range res.Warnings {
		p.d.Warn("%s: %s", p.key(path), warning)
	}
	return p.d.Splice(path, res.Splices, placed...)
}

// chmod makes the file executable for those who may read it, or for nobody.
func (p *patcher) chmod(path string, mode patchfmt.Mode) error {
	if mode == "" {
		return nil
	}
	image, err := p.existing(path)
	if err != nil || gitMode(image) == mode {
		return err
	}
	p.changed = true
	if mode == patchfmt.Regular {
		return p.d.Chmod(path, image.Mode&^0o111)
	}
	return p.d.Chmod(path, image.Mode|(image.Mode&0o444)>>2)
}

func gitMode(image tree.Image) patchfmt.Mode {
	switch {
	case !image.Exists():
		return ""
	case image.Mode&0o100 != 0:
		return patchfmt.Executable
	}
	return patchfmt.Regular
}

func (p *patcher) add(op patchfmt.File) error {
	content := hunks.Content(op)
	blank, err := textfile.Decode(nil, p.opts.Encoding)
	if err == nil {
		content, err = blank.Encode(string(content))
	}
	if err != nil {
		return err
	}
	if _, err := p.create(op.Path, content); err != nil {
		return err
	}
	return p.chmod(op.Path, op.Mode)
}

// create writes a new file, unless the same one is there, or fills an empty one. It reports whether it wrote.
func (p *patcher) create(path string, content []byte) (bool, error) {
	// A folder is in the way only if the patch has not emptied it, which Put knows.
	there, err := p.d.Stat(path)
	switch {
	case err != nil && !refuse.Has(err, edit.NotAFile):
		return false, err
	case there.Exists() && bytes.Equal(there.Data, content):
		p.skipped = append(p.skipped, "the addition of "+p.key(path))
		return false, p.d.Splice(path, nil)
	case there.Exists() && len(there.Data) > 0:
		return false, &edit.Refusal{
			Code: edit.Exists, Path: p.key(path), Message: "a different file is already there",
			Next: "Update that file, choose another name, or delete it earlier in the same patch.",
		}
	}
	return true, p.put(path, content)
}

func (p *patcher) copy(source tree.Image, op patchfmt.File) error {
	res := hunks.Result{Data: source.Data}
	if len(op.Hunks) > 0 {
		if there, err := p.d.Stat(op.To); err == nil && there.Exists() && hunks.IsBlob(there.Data, op.NewBlob) {
			source = there // the source may have changed since
		}
		opts := p.opts
		opts.Path = op.Path
		var err error
		if res, err = hunks.Apply(source.Data, op, opts); err == nil {
			err = p.keepsEncoding(source.Data, res.Data, op)
		}
		if err != nil {
			return p.about(op.Path, err)
		}
	}
	wrote, err := p.create(op.To, res.Data)
	if err != nil || !wrote {
		return err
	}
	return errors.Join(p.d.Chmod(op.To, source.Mode), p.report(op.To, hunks.Placement{Placed: res.Placed, Warnings: res.Warnings}), p.chmod(op.To, op.Mode))
}

// move changes the file before it moves it, so that a destination which already is the result is not in the way.
func (p *patcher) move(op patchfmt.File) error {
	p.changed = true
	if err := p.update(op.Path, op); err != nil {
		return err
	}
	return p.d.Move(op.Path, op.To)
}

// isMoved reports whether the file is at its destination only.
func (p *patcher) isMoved(op patchfmt.File) bool {
	if source, err := p.d.Stat(op.Path); source.Exists() || (err != nil && !p.madeWay(op.Path, err)) {
		return false
	}
	target, err := p.d.Stat(op.To)
	return err == nil && target.Exists()
}

// madeWay reports whether err says that the file has given way to a folder that the patch makes, or the reverse.
func (p *patcher) madeWay(file string, err error) bool {
	file = p.key(file) + "/"
	return refuse.Has(err, edit.NotAFile) && slices.ContainsFunc(p.ops, func(op patchfmt.File) bool {
		made := p.key(destination(op)) + "/"
		return op.Action != patchfmt.Delete && made != file && (strings.HasPrefix(made, file) || strings.HasPrefix(file, made))
	})
}

func (p *patcher) delete(op patchfmt.File) error {
	if len(op.Hunks) > 0 || op.OldBlob != "" {
		there, err := p.d.Stat(op.Path)
		if err == nil && there.Exists() {
			err = hunks.CheckDeletion(there.Data, op, p.opts)
		}
		if err != nil && !refuse.Has(err, edit.NotAFile) {
			return err
		}
	}
	err := p.d.Delete(op.Path)
	if refuse.Has(err, edit.NotFound) || p.madeWay(op.Path, err) {
		p.d.Warn("%s is not there, so there was nothing to delete", p.key(op.Path))
		return nil
	}
	p.changed = true
	return err
}
