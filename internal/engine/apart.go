package engine

import (
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
)

// apartReach is how many lines around a twin are looked at for one that the others lack.
const apartReach = 50

// TellApart gives each of the candidates that look the same the nearest line around it that its twins do not have there.
func TellApart(t *Text, candidates []edit.Candidate) {
	beside := func(c edit.Candidate, distance int) (int, string) {
		n := c.EndLine - 1 + distance
		if distance < 0 {
			n = c.StartLine - 1 + distance
		}
		if n < 0 || n >= len(t.lineStarts()) {
			return 0, ""
		}
		return n + 1, clip(t.lineText(n), 0, lineBudget)
	}
	for i, c := range candidates {
		twins := slices.DeleteFunc(slices.Clone(candidates), func(o edit.Candidate) bool {
			return o.StartLine == c.StartLine || source.Trim(o.Text) != source.Trim(c.Text)
		})
		for step := 0; step < 2*apartReach && len(twins) > 0; step++ {
			// One line above, one below, two above, and so on.
			distance := (step/2 + 1) * (step%2*2 - 1)
			line, text := beside(c, distance)
			shared := slices.ContainsFunc(twins, func(o edit.Candidate) bool { _, theirs := beside(o, distance); return theirs == text })
			if hasWords(text, 2) && !shared {
				candidates[i].NearbyLine, candidates[i].NearbyText = line, text
				break
			}
		}
	}
}
