package draft

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/internal/text/pattern"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/internal/text/textfile"
)

// maxMatches bounds one replace, whose result lists every match.
const maxMatches = 1_000_000

// A sweep is one replace on its way through the files.
type sweep struct {
	d       *Draft
	op      edit.Op
	pattern *pattern.Pattern

	hits     []hit
	searched int
	total    int
	// left names the files that were passed over and might matter, by the reason.
	left map[string][]string
	// denial is why the first of them that has matches may not be written.
	denial error
}

// A hit is a file with its matches.
type hit struct {
	entry   *entry
	splices []edit.Splice
	placed  []tree.Placed
	// sources has the new source of each cell, if the file is a notebook.
	sources []string
}

// replace changes every match of op's pattern in the files of its glob.
func (d *Draft) replace(op edit.Op) error {
	s, err := d.sweep(op)
	if err != nil {
		return err
	}
	miscounted := s.checkCount()
	for _, why := range slices.Sorted(maps.Keys(s.left)) {
		note := fmt.Sprintf("these files were left out, as %s: %s", why, listSome(s.left[why]))
		d.Warn("%s", note)
		if r, ok := errors.AsType[*edit.Refusal](miscounted); ok && r.Code != edit.Denied {
			r.Message += "; " + note // a refusal has no warnings
		}
	}
	if miscounted != nil {
		return miscounted
	}
	var errs []error
	for _, h := range s.hits {
		if f, _ := h.entry.text(""); !op.Force {
			for i, now := range h.sources {
				h.entry.now.watchCell(f.Notebook().Cells[i].Source, now)
			}
		}
		h.entry.now.replacements += len(h.placed)
		errs = append(errs, h.entry.splice(h.splices, h.placed, step{op: d.op, edit: -1, unquoted: true}))
	}
	return errors.Join(errs...)
}

func (d *Draft) sweep(op edit.Op) (s *sweep, err error) {
	s = &sweep{d: d, op: op, left: map[string][]string{}}
	switch {
	case (op.Glob == "") == (op.Path == ""):
		return nil, edit.Refuse(edit.Malformed, "a replace needs either a glob or a path")
	case op.Expect != nil && *op.Expect < 0:
		return nil, edit.Refuse(edit.Malformed, "expect cannot be negative")
	case op.Glob != "" && op.ExpectedSHA256 != "":
		return nil, edit.Refuse(edit.Malformed, "expected_sha256 is for one file, and does not go with a glob")
	}
	if s.pattern, err = pattern.Compile(op.Pattern, op.Replacement, op.Regex, op.Force); err != nil {
		return nil, err
	}
	if op.Path != "" {
		return s, s.searchNamed()
	}
	files, err := d.glob(op.Glob)
	for i := 0; i < len(files) && err == nil; i++ {
		err = s.search(files[i])
	}
	return s, err
}

// glob returns the real paths of the regular files that it matches and git does not ignore, in order.
func (d *Draft) glob(glob string) (files []string, err error) {
	if !strings.Contains(glob, "/") {
		glob = filepath.ToSlash(glob) // with no slash at all, a backslash on Windows separates
	}
	base, rest := doublestar.SplitPattern(glob)
	switch {
	case !doublestar.ValidatePattern(glob):
		return nil, edit.Refuse(edit.Malformed, "the glob %.200q has an unclosed bracket or brace, or ends in a backslash", glob)
	case slices.Contains(strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/{,}", r) }), ".."):
		return nil, edit.Refuse(edit.OutsideRoot, `the glob %.200q has ".." after a wildcard, and may lead outside the root`, glob)
	}
	if base, err = d.Resolve(base); err != nil {
		return nil, err
	}
	matches := func(abs string) (match, below bool) {
		name, below := tree.Within(base, abs)
		return below && doublestar.MatchUnvalidated(norm.NFC.String(rest), norm.NFC.String(filepath.ToSlash(name))), below
	}
	root, _ := d.Find(base)
	for abs := range repo.Files(d.Roots[root], base, math.MaxInt) {
		match, below := matches(abs)
		if !below {
			break // the walk goes on outward
		}
		if match {
			files = append(files, abs)
		}
	}
	for _, e := range d.order {
		if match, _ := matches(e.abs); match && !e.Exists && !repo.Ignored(d.Roots[root], e.abs) {
			files = append(files, e.abs)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func (s *sweep) searchNamed() error {
	e, err := s.d.existing(s.op.Path, tree.Write, true)
	if err == nil {
		err = s.d.expect(s.op)
	}
	if err != nil {
		return err
	}
	s.searched++
	return s.add(e)
}

// search looks into one file of the glob. Only a file with matches is held in the draft.
func (s *sweep) search(abs string) error {
	d, path := s.d, s.d.Rel(abs)
	if d.allow(abs, tree.Read) != nil {
		return nil //nolint:nilerr // what may not be read is not even named
	}
	f, err := s.glance(abs)
	switch {
	case refuse.Has(err, edit.Binary) || err == nil && f == nil:
		return nil
	case refuse.Has(err, edit.Malformed) || refuse.Has(err, edit.Unsupported):
		return err // it is the stated encoding that is wrong
	case err != nil:
		s.leave("they are too large, or cannot be read", path)
		return nil //nolint:nilerr // a warning names it
	}
	s.searched++
	h, err := s.match(f)
	if err != nil {
		return refuse.At(path, err)
	}
	if len(h.placed) == 0 {
		if f.Encoding == textfile.Legacy && !source.IsASCII(s.op.Pattern) {
			s.leave("they are not UTF-8, and no encoding is stated", path)
		}
		return nil
	}
	e, err := d.openExactly(abs, tree.Write, true)
	switch {
	case refuse.Has(err, edit.Denied):
		s.denial = cmp.Or(s.denial, err)
		s.leave("policy does not let them be written", path)
		return nil
	case err != nil:
		return err
	case d.held > maxHeldBytes:
		return tooMuchHeld(path)
	case e.now == nil || e.Linked && slices.ContainsFunc(s.hits, func(h hit) bool { return h.entry.now == e.now }):
		return nil
	}
	return s.add(e)
}

func (s *sweep) leave(why, path string) { s.left[why] = append(s.left[why], path) }

// glance returns the file at a real path without holding it, or nil if there is none.
func (s *sweep) glance(abs string) (*File, error) {
	e := s.d.entries[abs]
	if e == nil {
		found, err := s.d.source.Look(abs)
		if e = (&entry{abs: abs, path: s.d.Rel(abs)}); err != nil || !found.Exists {
			return nil, err
		}
		e.now = &node{content: &content{data: found.Data}, mode: found.Mode}
	}
	if e.now == nil || e.now.mode == tree.LinkMode {
		return nil, nil
	}
	return s.textOf(e)
}

// textOf takes a stated encoding for that of the files of a glob which are not Unicode.
func (s *sweep) textOf(e *entry) (*File, error) {
	f, err := e.text("")
	if s.op.Encoding != "" && (s.op.Path != "" || err == nil && f.Encoding == textfile.Legacy) {
		return e.text(s.op.Encoding)
	}
	return f, err
}

func (s *sweep) add(e *entry) error {
	f, err := s.textOf(e)
	if err != nil {
		return err
	}
	h, err := s.match(f)
	if h.entry = e; err == nil && len(h.placed) > 0 {
		s.hits, s.total = append(s.hits, h), s.total+len(h.placed)
	}
	return refuse.At(e.path, err)
}

// match finds the matches in a file or, of a notebook, in the sources of its cells.
func (s *sweep) match(f *File) (h hit, err error) {
	find := func(text string, inFile func(line int) int) ([]edit.Splice, error) {
		splices, err := s.pattern.Splices(text, maxMatches-s.total-len(h.placed))
		line, at := 1, 0
		for _, splice := range splices {
			line, at = line+textfile.LineAt(text[at:], splice.Start-at)-1, splice.Start
			last := line + textfile.LineAt(text[at:], max(0, splice.End-1-at)) - 1
			h.placed = append(h.placed, tree.Placed{Match: engine.Match{Rung: edit.Exact, StartLine: inFile(line), EndLine: inFile(last)}, Forced: s.op.Force})
		}
		return splices, err
	}
	nb := f.Notebook()
	if nb == nil {
		h.splices, err = find(f.Text, func(line int) int { return line })
		return h, err
	}
	h.sources = make([]string, len(nb.Cells))
	for i, c := range nb.Cells {
		splices, err := find(c.Source, func(line int) int { return nb.LineOf(i, line) })
		if err == nil {
			h.sources[i], err = edit.Apply(c.Source, splices)
		}
		if err != nil {
			return h, err
		}
	}
	h.splices = nb.SetSources(h.sources)
	return h, nil
}

// checkCount refuses unless there are as many matches as expected, or else any.
func (s *sweep) checkCount() error {
	var counts []string
	for _, h := range s.hits {
		counts = append(counts, fmt.Sprintf("%s %d", h.entry.path, len(h.placed)))
	}
	const next = "A dry run without expect lists the matches."
	switch expect := s.op.Expect; {
	case s.total == 0 && s.denial != nil:
		return s.denial
	case expect != nil && *expect == s.total, expect == nil && s.total > 0:
		return nil
	case s.searched == 0:
		return refuse.Next(edit.Refuse(edit.NotFound, "the glob %.200q has no text file that may be read and that git does not ignore", s.op.Glob),
			"A * stays inside one folder; **/ reaches below it.")
	case s.total == 0 && !s.op.Regex && strings.ContainsAny(s.op.Pattern, `\*+^$|`):
		return refuse.Next(edit.Refuse(edit.NoMatch, "the pattern is in none of the files searched (%d)", s.searched), "If it is a regular expression, set regex.")
	case s.total == 0:
		return edit.Refuse(edit.NoMatch, "the pattern is in none of the files searched (%d)", s.searched)
	case s.total > *expect:
		return refuse.Next(edit.Refuse(edit.Ambiguous, "found %d matches and expected %d: %s", s.total, *expect, listSome(counts)), next)
	}
	return refuse.Next(edit.Refuse(edit.NoMatch, "found %d matches and expected %d: %s", s.total, *s.op.Expect, listSome(counts)), next)
}

func listSome(items []string) string {
	const most = 20
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
