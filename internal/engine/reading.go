package engine

import "strings"

// A reading is the edit's two strings with one kind of damage undone in both.
type reading struct {
	old, updated string
	forgave      forgiven
	// opensLine demands that the old text start a line of the file.
	opensLine bool

	block   *block
	changed *change
	made    *reading
}

func (r *reading) change() *change {
	if r.changed == nil {
		r.changed = newChange(r.old, r.updated)
	}
	return r.changed
}

// result returns the reading that looks for the new text.
func (r *reading) result() *reading {
	if r.made == nil {
		r.made = &reading{old: r.updated, forgave: r.forgave}
	}
	return r.made
}

// survives says whether the new text holds all of the old one, layout aside.
func (r *reading) survives() bool {
	if r.block == nil {
		r.block = newBlock(r.old)
	}
	if r.result().block == nil {
		r.made.block = newBlock(r.updated)
	}
	return strings.Contains(r.made.block.bones, r.block.bones)
}

// given returns the edit as it was sent.
func (s *search) given() *reading { return s.readings()[0] }

// readings returns the edit as it was given, and then as it may have been meant.
func (s *search) readings() []*reading {
	if s.read != nil {
		return s.read
	}
	s.read = []*reading{{old: s.old, updated: s.updated}}
	if r := withoutGutter(s.old, s.updated); r != nil {
		s.read = append(s.read, r)
	}
	s.read = append(s.read, underEscaped(s.old, s.updated)...)
	if !strings.Contains(s.old, `\`) {
		return s.read
	}
	seen := map[string]bool{s.old: true}
	const quotes, all = "\"'`", "ntr\"'`u\\"
	for _, escapes := range []escaping{{all, true}, {all, false}, {"ntr\"\\", false}, {"ntr", true}, {quotes, true}, {"u", true}, {"`$", false}, {`\`, true}} {
		if r := unescaped(s.old, s.updated, escapes); r != nil && !seen[r.old] {
			seen[r.old] = true
			r.old, r.updated = s.t.spell(r.old), s.t.spell(r.updated)
			s.read = append(s.read, r)
		}
	}
	return s.read
}

// likeliest returns the reading to go by when none fits in layout: the one with
// its damage undone if the file has more of its lines, and else the edit as given.
func (s *search) likeliest() *reading {
	equalLines := func(r *reading) int {
		if likes := s.resemble(r.old); len(likes) > 0 {
			return len(likes[0].equal)
		}
		return 0
	}
	readings := s.readings()
	if len(readings) > 1 && equalLines(readings[1]) > equalLines(readings[0]) {
		return readings[1]
	}
	return readings[0]
}
