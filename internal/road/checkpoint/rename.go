package checkpoint

import (
	"bytes"
	"path"

	"github.com/darn/darn/internal/road/tree"
)

// maxCompared bounds the pairs of files whose lines are compared, times their size.
const maxCompared = 64 << 20

// pairMoves gives a new file the deleted one that it was, where only one can be meant:
// by its content and name, else by its content, else by most of its lines.
func pairMoves(changes []tree.Change) {
	pairBy(changes, func(c tree.Change, image tree.Image) string { return string(image.SHA256) + path.Base(c.Path) })
	pairBy(changes, func(_ tree.Change, image tree.Image) string { return string(image.SHA256) })

	deleted, created := unpaired(changes)
	cost := 0
	for _, c := range deleted {
		cost += len(c.Before.Data) * len(created)
	}
	for _, c := range created {
		cost += len(c.After.Data) * len(deleted)
	}
	if cost > maxCompared {
		return
	}
	likes := map[*tree.Change][]*tree.Change{}
	for _, from := range deleted {
		for _, to := range created {
			if alike(from.Before.Data, to.After.Data) {
				likes[from], likes[to] = append(likes[from], to), append(likes[to], from)
			}
		}
	}
	for _, to := range created {
		if from := likes[to]; len(from) == 1 && len(likes[from[0]]) == 1 {
			to.From = from[0].Path
		}
	}
}

// unpaired leaves out an empty file, which is like any other.
func unpaired(changes []tree.Change) (deleted, created []*tree.Change) {
	taken := map[string]bool{}
	for _, c := range changes {
		taken[c.From] = true
	}
	for i, c := range changes {
		if !c.After.Exists() && !taken[c.Path] && len(c.Before.Data) > 0 {
			deleted = append(deleted, &changes[i])
		} else if !c.Before.Exists() && c.From == "" && len(c.After.Data) > 0 {
			created = append(created, &changes[i])
		}
	}
	return deleted, created
}

func pairBy(changes []tree.Change, key func(tree.Change, tree.Image) string) {
	deleted, created := unpaired(changes)
	from, to := map[string][]*tree.Change{}, map[string][]*tree.Change{}
	for _, c := range deleted {
		from[key(*c, c.Before)] = append(from[key(*c, c.Before)], c)
	}
	for _, c := range created {
		to[key(*c, c.After)] = append(to[key(*c, c.After)], c)
	}
	for same, sources := range from {
		if len(sources) == 1 && len(to[same]) == 1 && (sources[0].Before.Mode == tree.LinkMode) == (to[same][0].After.Mode == tree.LinkMode) {
			to[same][0].From = sources[0].Path
		}
	}
}

// alike reports whether two thirds of each text are lines of the other. Git asks for half, which a licence header can be.
func alike(a, b []byte) bool {
	enough := max(len(a), len(b)) * 2 / 3
	if min(len(a), len(b)) <= enough || bytes.Equal(a, b) {
		return false
	}
	lines, shared := map[string]int{}, 0
	for line := range bytes.Lines(a) {
		lines[string(line)]++
	}
	for line := range bytes.Lines(b) {
		if lines[string(line)] > 0 {
			lines[string(line)]--
			shared += len(line)
		}
	}
	return shared > enough
}
