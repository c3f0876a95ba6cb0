package mine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5"
	gitobject "github.com/go-git/go-git/v5/plumbing/object"

	"github.com/darn/darn/internal/road/repo"
	"github.com/darn/darn/internal/text/textfile"
)

const (
	// nearCommits are searched on each side of a failure: a few days of a busy repository.
	nearCommits = 60
	// maxReplayed changes are made on a committed text, or taken back from it.
	maxReplayed = 48
)

// A dated is a commit and when its change was made, which a rebase keeps.
type dated struct {
	id   string
	when time.Time
}

// commitsOf lists, oldest first, the commits of all branches of the work tree top.
func (m *miner) commitsOf(top string) []dated {
	commits, known := m.commits[top]
	if known {
		return commits
	}
	// A repository that is gone or shallow just has fewer.
	if r, err := git.PlainOpenWithOptions(top, &git.PlainOpenOptions{EnableDotGitCommonDir: true}); err == nil {
		if all, err := r.CommitObjects(); err == nil {
			_ = all.ForEach(func(c *gitobject.Commit) error {
				commits = append(commits, dated{c.Hash.String(), c.Author.When})
				return nil
			})
		}
	}
	slices.SortFunc(commits, func(a, b dated) int { return cmp.Or(a.when.Compare(b.when), strings.Compare(a.id, b.id)) })
	m.commits[top] = commits
	return commits
}

// committedNear returns the texts that the file had in the commits around a time, the nearest first.
func (t *transcript) committedNear(name string, when time.Time) (texts []string) {
	rel, ok := t.inRepository(name)
	if !ok {
		return nil
	}
	commits := t.miner.commitsOf(t.top)
	at, _ := slices.BinarySearchFunc(commits, when, func(c dated, when time.Time) int { return c.when.Compare(when) })
	commits = slices.Clone(commits[max(0, at-nearCommits):min(len(commits), at+nearCommits)])
	slices.SortStableFunc(commits, func(a, b dated) int { return cmp.Compare(a.when.Sub(when).Abs(), b.when.Sub(when).Abs()) })
	for _, c := range commits {
		if commit, ok := repo.OpenCommit(t.top, c.id); ok {
			if text, ok := commit.Text(rel); ok && !slices.Contains(texts, textfile.ToLF(text)) {
				texts = append(texts, textfile.ToLF(text))
			}
			commit.Close()
		}
	}
	return texts
}

// fromCommits rebuilds a file that the transcript shows only in parts. A commit
// may hold it as it was, or before the session's last changes, or after its next ones.
func (f *failure) fromCommits(texts []string) (string, bool) {
	for _, committed := range texts {
		for from := range len(f.made) + 1 {
			if text, ok := replay(committed, f.made[from:]); ok && f.isBorneOut(text) {
				return text, true
			}
		}
		for n := 1; n <= min(len(f.since), maxReplayed); n++ {
			if text, ok := takeBack(committed, f.since[:n]); ok && f.isBorneOut(text) {
				return text, true
			}
		}
	}
	return "", false
}

// isBorneOut reports whether text agrees with all that the transcript shows of
// the file at the failure, and whether that takes in the place of the edit.
func (f *failure) isBorneOut(text string) bool {
	lines := append(slices.Collect(strings.Lines(text)), "")
	var shown strings.Builder
	for n, line := range f.shown {
		if n > len(lines) || lines[n-1] != line {
			return false
		}
		shown.WriteString(line)
	}
	nextFits := len(f.since) == 0 || f.since[0].locate(text) >= 0
	return len(f.shown) > 0 && share(f.old, shown.String()) >= resembles && nextFits && f.reproduces(text)
}

func replay(text string, changes []change) (_ string, ok bool) {
	for _, c := range changes {
		if text, ok = c.apply(text); !ok {
			return "", false
		}
	}
	return text, true
}

func takeBack(text string, changes []change) (_ string, ok bool) {
	for _, c := range slices.Backward(changes) {
		if text, ok = c.undo(text); !ok {
			return "", false
		}
	}
	return text, true
}
