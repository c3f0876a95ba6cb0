package drift

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
)

const (
	// maxSourceBytes keeps case files small: each case holds its file twice.
	maxSourceBytes = 32 << 10
	// maxLineBytes leaves out minified and generated files.
	maxLineBytes = 1000
)

// A source is a file to make cases from.
type source struct {
	path     string
	language *language
	text     string
	lines    []line
	skeleton string
}

// newSource returns nil unless text is UTF-8 with LF endings and its strings and comments can be told.
func newSource(path, text string) *source {
	language := languageOf(path)
	if language == nil || !usable(text) {
		return nil
	}
	lines := language.lex(text)
	if lines == nil {
		return nil
	}
	return &source{path: path, language: language, text: text, lines: lines, skeleton: skeleton(text)}
}

func usable(text string) bool {
	for line := range strings.Lines(text) {
		if len(line) > maxLineBytes {
			return false
		}
	}
	return len(text) <= maxSourceBytes && strings.HasSuffix(text, "\n") && utf8.ValidString(text) && !strings.ContainsAny(text, "\r\x00\f\uFEFF")
}

// skeleton keeps only the ASCII letters and digits. Two texts with different
// skeletons differ in more than layout, punctuation and quoting.
func skeleton(text string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && r != '_' && isWordByte(byte(r)) {
			return r
		}
		return -1
	}, text)
}

// once reports whether part is in whole exactly once, overlaps counted.
func once(whole, part string) bool {
	i := strings.Index(whole, part)
	return i >= 0 && i == strings.LastIndex(whole, part)
}

// A tree is the files of a folder that may give cases. Each is read when it is first drawn.
type tree struct {
	files fs.FS
	paths []string
	read  map[string]*source
}

// scan leaves out hidden folders, node_modules and links.
func scan(ctx context.Context, dir string) (*tree, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &edit.Refusal{Code: edit.NotFound, Path: dir, Message: "no such folder"}
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, &edit.Refusal{Code: edit.Malformed, Path: dir, Message: "is not a folder"}
	}
	t := &tree{files: os.DirFS(dir), read: map[string]*source{}}
	err := fs.WalkDir(t.files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == ".":
			return err
		case entry.IsDir() && (err != nil || entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && languageOf(path) != nil:
			if info, err := entry.Info(); err == nil && info.Size() <= maxSourceBytes {
				t.paths = append(t.paths, path)
			}
		}
		return ctx.Err()
	})
	return t, err
}

// draw returns one of the paths as a source, or nil if that one is of no use.
func (t *tree) draw(r *rand.Rand, paths []string) *source {
	path := pick(r, paths)
	s, known := t.read[path]
	if !known {
		if data, err := fs.ReadFile(t.files, path); err == nil {
			s = newSource(path, string(data))
		}
		t.read[path] = s
	}
	return s
}

// formattedBy returns the paths that the formatter is for.
func (t *tree) formattedBy(name string) []string {
	return slices.DeleteFunc(slices.Clone(t.paths), func(path string) bool { return languageOf(path).formatter != name })
}
