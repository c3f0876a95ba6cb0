package drift

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/go-git/go-git/v5/plumbing"

	"github.com/darn/darn/corpus"
)

const (
	// commitsPerCase is about how many commits it takes to find a case, and minCommits serves a small count.
	commitsPerCase, minCommits = 4, 200
	// maxVersionsBack bounds the search for a version in which a hunk's lines differ.
	maxVersionsBack = 20
	// maxHunkLines leaves out rewrites, which no agent sends as one edit.
	maxHunkLines = 40
)

// revisions returns, in random order, enough of the tree's revisions for a way, or notes why it has none.
func (g *generator) revisions(ctx context.Context, way Way, until int) (p *past, revisions []revision) {
	p, err := openPast(g.dir)
	if err == nil {
		revisions, err = p.revisions(ctx, max(minCommits, commitsPerCase*(until-g.summary.Cases)))
	}
	if err != nil {
		g.note("no %s cases: %v", way, err)
	}
	g.Shuffle(len(revisions), func(i, j int) { revisions[i], revisions[j] = revisions[j], revisions[i] })
	return p, revisions
}

// history makes the cases in which a commit's hunk meets an older version of its file.
func (g *generator) history(ctx context.Context, until int) (err error) {
	if _, missing := exec.LookPath("git"); missing != nil {
		g.note("no history cases: git is not on PATH")
		return nil
	}
	p, revisions := g.revisions(ctx, History, until)
	scratch, err := os.MkdirTemp("", "darn-merge-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	for _, r := range revisions {
		for _, h := range hunks(p.text(r.blobs[1]), p.text(r.blobs[0]), udiff.DefaultContextLines) {
			if g.summary.Cases == until || ctx.Err() != nil {
				return nil
			}
			c, err := h.meet(ctx, scratch, p.firstWithout(r.blobs[2:], h.old()))
			if err == nil && c != nil {
				c.Path, c.Source = r.path, r.commit.String()
				err = g.emit(c)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// A hunk is a part of the commit that turned base into next. Its old side stands in base once.
type hunk struct {
	base, next string
	// at counts the lines above it.
	at    int
	lines []hunkLine
}

type hunkLine struct {
	kind udiff.OpKind
	text string
}

func (h hunk) old() string { return h.without(udiff.Insert) }
func (h hunk) new() string { return h.without(udiff.Delete) }

// made returns the base with this hunk alone.
func (h hunk) made() string { return strings.Replace(h.base, h.old(), h.new(), 1) }

func (h hunk) without(kind udiff.OpKind) string {
	var text strings.Builder
	for _, l := range h.lines {
		if l.kind != kind {
			text.WriteString(l.text)
		}
	}
	return text.String()
}

func hunks(base, next string, contextLines int) (all []hunk) {
	if base == "" || next == "" {
		return nil
	}
	diff, err := udiff.ToUnifiedDiff("", "", base, udiff.Lines(base, next), contextLines)
	if err != nil {
		return nil
	}
	for _, part := range diff.Hunks {
		h := hunk{base: base, next: next, at: part.FromLine - 1}
		for _, l := range part.Lines {
			h.lines = append(h.lines, hunkLine{l.Kind, l.Content})
		}
		if len(h.lines) <= maxHunkLines && once(base, h.old()) && once(skeleton(base), skeleton(h.old())) {
			all = append(all, h)
		}
	}
	return all
}

// firstWithout returns the latest of the versions that lacks old, or "".
func (p *past) firstWithout(versions []plumbing.Hash, old string) string {
	for _, id := range versions {
		if text := p.text(id); !strings.Contains(text, old) {
			return text
		}
	}
	return ""
}

// meet returns the case of h against an older text, or nil if its answer is open to doubt.
//
// git knows the whole base and an editor only the quoted lines, so a clean
// merge allows a refusal. git also reports a conflict for neighboring changes,
// so a conflict demands a refusal only if a line to be removed is not there.
func (h hunk) meet(ctx context.Context, scratch, older string) (*corpus.Case, error) {
	words, old, want := skeleton(older), skeleton(h.old()), skeleton(h.new())
	if older == "" || strings.Contains(words, want) {
		return nil, nil
	}
	merged, clean, err := merge(ctx, scratch, older, h.base, h.made())
	if err != nil {
		return nil, err
	}
	c := &corpus.Case{File: older, Old: h.old(), New: h.new()}
	gone := func(l hunkLine) bool {
		return l.kind == udiff.Delete && !strings.Contains(words, skeleton(l.text)) && !strings.Contains(want, skeleton(l.text))
	}
	// The quoted words may stand at another place than the one that git merged at.
	elsewhere := strings.Contains(words, old) && skeleton(merged) != strings.Replace(words, old, want, 1)
	switch {
	case clean && merged != older && !elsewhere:
		c.Kind, c.Want, c.MayRefuse, c.Expected = "history", corpus.WantApply, true, merged
		c.Why = "The hunk's context differs in an older version of the file, where git merges it cleanly."
	case !clean && slices.ContainsFunc(h.lines, gone):
		c.Kind, c.Want, c.Expected = "history-conflict", corpus.WantRefuse, older
		c.Why = "A line that the hunk removes is not in an older version of the file, where git reports a conflict."
	default:
		return nil, nil
	}
	return c, nil
}

// merge returns git's three-way merge.
func merge(ctx context.Context, scratch, ours, base, theirs string) (merged string, clean bool, err error) {
	for name, text := range map[string]string{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o600); err != nil {
			return "", false, err
		}
	}
	git := exec.CommandContext(ctx, "git", "merge-file", "--stdout", "--quiet", "ours", "base", "theirs")
	git.Dir = scratch
	out, err := git.Output()
	// The exit status counts the conflicts, up to 127.
	if status := git.ProcessState.ExitCode(); status < 0 || status > 127 {
		return "", false, fmt.Errorf("git merge-file: %w", errors.Join(err, ctx.Err()))
	}
	return string(out), err == nil, nil
}
