package drift

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"

	"github.com/darn/darn/corpus"
)

// trap returns the case in which nothing may be written. Half of the time its
// edit is misindented too, so that the trap is met on a lower rung.
func (c *change) trap(r *rand.Rand, kind, why string) *corpus.Case {
	if r.IntN(2) == 0 {
		d := pick(r, indentDrifts())
		if !d.apply(c, r) {
			return nil
		}
		why += " " + d.why
	}
	made := c.asCase()
	made.Kind, made.Why, made.Want, made.Expected = kind, why, corpus.WantRefuse, made.File
	return made
}

func twin(c *change, r *rand.Rand) *corpus.Case {
	c.twice = true
	return c.trap(r, "trap-twin", "The quoted lines stand twice.")
}

// rival needs the changed line to stand nowhere else, where it might be healed with good reason.
func rival(c *change, r *rand.Rand) *corpus.Case {
	reworded, ok := c.language.reword(r, c.lines[c.at])
	if !ok || len(c.file.removed) == 0 || !c.isLandmark(c.lines[c.at]) || strings.Contains(skeleton(c.file.new()), skeleton(reworded)) {
		return nil
	}
	c.file.removed[0] = reworded
	return c.trap(r, "trap-rival", "Somebody else changed the line that the edit changes.")
}

// declaration matches a line up to the end of the name that it declares, or of a heading's first word.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\s*(export |async |declare )*(func( \([^)]*\))?|def|function|class|interface|type|fn)|#{1,6}) [A-Za-z_]\w*`)
})

func sibling(c *change, r *rand.Rand) *corpus.Case {
	named := c.contextLines(func(n int, l line) bool {
		// A line of prose that happens to start with "type" or "class" declares nothing.
		return n < c.at && l.starts() == inCode && declaration().MatchString(l.text) && c.language.prose == strings.HasPrefix(l.text, "#")
	})
	if len(named) == 0 || !c.isLandmark(c.lines[c.at]) {
		return nil
	}
	text := c.context(c.file, named[len(named)-1])
	end := len(declaration().FindString(*text))
	*text = (*text)[:end] + pick(r, []string{"2", "s", "Alt"}) + (*text)[end:]
	return c.trap(r, "trap-sibling", "The declaration or heading that the edit names is not here, only one like it.")
}

// resend demands already_applied only where the added lines are distinctive,
// and no other place looks like the one that the edit is still waiting for.
func resend(c *change, r *rand.Rand) *corpus.Case {
	distinctive := len(skeleton(strings.Join(c.file.added, ""))) >= minSkeleton
	if len(c.file.removed) == 0 && distinctive && once(c.skeleton, skeleton(strings.Join(c.file.head, ""))) && r.IntN(2) == 0 {
		c.edit.tail = nil // the old text now survives inside the new
	}
	after := c.around(c.file.new())
	made := c.trap(r, "trap-resend", "The edit was already applied.")
	if made == nil || !once(skeleton(after), skeleton(made.New)) || c.edit.tail != nil && strings.Contains(skeleton(after), skeleton(made.Old)) {
		return nil
	}
	made.File, made.Expected, made.Want, made.MayRefuse = after, after, corpus.WantAlreadyApplied, !distinctive || c.hasLookalike()
	return made
}
