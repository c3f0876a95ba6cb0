// Package mine turns the failed edits in the transcripts of Claude Code, Codex,
// Gemini CLI, opencode and pi into evaluation cases. It follows each file through a session,
// rebuilds it as it was at the failure, checks that the edit fails on it, and
// labels the case by rule from what the agent did next.
package mine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/eval"
)

// batchBytes is how much of cases is held to be scored together.
const batchBytes = 8 << 20

// errUnreadable is about one source, and does not stop the rest.
var errUnreadable = errors.New("unreadable")

// A Summary says what was found, and what darn makes of it.
type Summary struct {
	Transcripts int `json:"transcripts"`
	// OtherFiles counts the files that were no transcript, and Unreadable those that could not be opened.
	OtherFiles   int `json:"other_files"`
	Unreadable   int `json:"unreadable"`
	DamagedLines int `json:"damaged_lines"`
	// Failures is Cases and NotRebuilt together.
	Failures int                  `json:"failures"`
	Cases    int                  `json:"cases"`
	Labels   map[corpus.Label]int `json:"labels"`
	// Healed, AlreadyApplied and Wrong are darn's outcomes on the cases. It refuses the rest, or cannot be judged.
	Healed         int            `json:"healed"`
	AlreadyApplied int            `json:"already_applied"`
	Wrong          int            `json:"wrong"`
	NotRebuilt     int            `json:"not_rebuilt"`
	Reasons        map[string]int `json:"reasons"`
}

// A Source is a file that may be a transcript.
type Source struct {
	Path string
	Size int64
}

// Find returns the files among paths, and those under the folders among them that may be transcripts, each once.
func Find(paths []string) ([]Source, error) {
	var sources []Source
	seen := map[string]bool{}
	for _, top := range paths {
		root, err := filepath.EvalSymlinks(top)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, &edit.Refusal{Code: edit.NotFound, Path: top, Message: "no such file or folder"}
		} else if err != nil {
			return nil, err
		}
		err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || seen[path] || path != root && !mayBeTranscript(path) {
				return err
			}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				seen[path], sources = true, append(sources, Source{path, info.Size()})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func mayBeTranscript(path string) bool {
	ext := filepath.Ext(strings.TrimSuffix(path, ".zst"))
	return ext == ".jsonl" || ext == ".json" || isOpencodeDatabase(path)
}

// Run writes the cases of the sources to out as JSON Lines. It tells progress the size of each piece that it reads.
func Run(ctx context.Context, sources []Source, out io.Writer, progress func(bytes int)) (*Summary, error) {
	m := &miner{out: out, seen: map[edit.Digest]string{}, commits: map[string][]dated{}}
	m.summary.Labels, m.summary.Reasons = map[corpus.Label]int{}, map[string]int{}
	for _, source := range sources {
		if err := m.mine(ctx, source, progress); errors.Is(err, errUnreadable) {
			m.summary.Unreadable++
		} else if err != nil {
			return nil, err
		}
	}
	return &m.summary, m.score(ctx)
}

type meter func(bytes int)

func (m meter) Write(p []byte) (int, error) {
	m(len(p))
	return len(p), nil
}

type miner struct {
	out     io.Writer
	summary Summary
	// seen gives the transcript that first showed each failure.
	seen map[edit.Digest]string
	// commits are by work tree.
	commits   map[string][]dated
	batch     []corpus.Case
	batchSize int
}

func (m *miner) mine(ctx context.Context, source Source, progress meter) error {
	path := source.Path
	if filepath.Ext(path) == ".db" {
		defer progress(int(source.Size))
		return m.mineDatabase(ctx, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return errUnreadable
	}
	defer func() { _ = file.Close() }()
	r := io.TeeReader(file, progress)
	if strings.HasSuffix(path, ".zst") {
		unpacked, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer unpacked.Close()
		r = unpacked
	}
	return m.read(ctx, path, r)
}

func (m *miner) read(ctx context.Context, name string, r io.Reader) error {
	t := &transcript{miner: m, name: name, calls: map[string]call{}, files: map[string]*history{}, named: map[string]bool{}}
	err := t.read(ctx, r)
	if t.recognized {
		m.summary.Transcripts++
	} else {
		m.summary.OtherFiles++
	}
	return err
}

// lose counts a failure that gives no case.
func (m *miner) lose(reason string) {
	m.summary.Failures++
	m.summary.NotRebuilt++
	m.summary.Reasons[reason]++
}

// keep writes the failure's case, if it has one.
func (m *miner) keep(ctx context.Context, t *transcript, f *failure) error {
	file, reason := f.rebuild()
	if reason != "" {
		var ok bool
		if file, ok = f.fromCommits(t.committedNear(f.name, f.time)); !ok {
			m.lose(reason)
			return nil
		}
	}
	c := f.label(file)
	c.ID, c.Source = fmt.Sprint("mined-", m.summary.Cases+1), fmt.Sprintf("%s:%d", filepath.Base(t.name), f.line)
	if c.Validate() != nil {
		m.lose(badPath)
		return nil //nolint:nilerr // counted with its reason
	}
	m.summary.Failures++
	m.summary.Cases++
	m.summary.Labels[c.Label]++
	if err := corpus.Write(m.out, &c); err != nil {
		return err
	}
	if m.batch, m.batchSize = append(m.batch, c), m.batchSize+len(c.File)+len(c.Old)+len(c.New); m.batchSize < batchBytes {
		return nil
	}
	return m.score(ctx)
}

func (m *miner) score(ctx context.Context) error {
	if len(m.batch) == 0 {
		return nil
	}
	report, err := eval.Run(ctx, m.batch, eval.Options{})
	if err != nil {
		return err
	}
	m.summary.Healed += report.Total.Healed
	m.summary.AlreadyApplied += report.Total.AlreadyApplied
	m.summary.Wrong += report.Total.Wrong
	m.batch, m.batchSize = nil, 0
	return nil
}
