package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// This file asks where a quote was taken from, if no known version has it whole.

// origin holds the place that most resembles a quote against the known versions. If another place there
// was nearly as like it, and has been changed or removed since, this may be its twin. It
// is seen if the author knows a version that has it as it is, and has no such rival.
func (s *search) origin(quote string) (isSeen bool, why objection) {
	if s.past == nil || s.edit.Force || len(s.resemble(quote)) == 0 {
		return false, ""
	}
	likes := s.resemble(quote)
	for _, v := range s.t.versions(s.past) {
		earlier, leads := likes, func(then, now likeness) bool { return then.paired == now.paired }
		if v.Text != s.t.raw {
			earlier, leads = s.in(v).resemble(quote), v.mapTo(s.t).leads
		}
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(then likeness) bool { return then.score <= likes[0].score-lead })
		for _, then := range earlier {
			i := slices.IndexFunc(likes, func(now likeness) bool { return leads(then, now) })
			isIntact := i >= 0 && likes[i].score == then.score
			// A place that is gone may have lain outside a scope.
			if i != 0 && !isIntact && s.scope.len() == len(s.t.lf) {
				return false, objection(fmt.Sprintf("the quote may mean what was at %s in %s, and that has changed", describeLines(then.paired), v.Name))
			}
			isSeen = isSeen || i == 0 && isIntact && len(earlier) == 1 && v.wasSeenAs(s.t)
		}
	}
	return isSeen, ""
}

// wasSeenAs says whether the author has seen this version, and it is clearly one of the text. Nobody need have read a sequence's own texts.
func (k *known) wasSeenAs(t *Text) bool {
	return k.Seen && k.Name != "" && k.Name != beforeRequest && (k.Text == t.raw || k.mapTo(t).kinship() >= leastKinship)
}

// weighOrigin adds the origin of a reading to the context of its likeliest place. Having seen that excuses a quote for what it
// skips, and for one misspelt name. Other lines may be from another file, and a quote may skip on to a copy of what it changes.
// In a file that does not repeat itself, a twin is so rare that skips around a changed line need no more excuse.
func (s *search) weighOrigin(c *context, r *reading, l *laying) {
	isSeen, why := s.origin(r.old)
	c.otherPlace = cmp.Or(c.otherPlace, why)
	dropped := r.change().dropped()
	changesSoleLine := slices.ContainsFunc(dropped, func(line string) bool { return s.t.copiesOf(line).count == 1 })
	onlySkips := l.agreeing() == weight(r.old)
	if isSeen && (onlySkips || c.seen[misspelt] > 0) && (changesSoleLine || len(dropped) == 0) ||
		onlySkips && c.seen[skippedCode] > 0 && changesSoleLine && c.seen[repeatsFile] == 0 {
		c.seen[excused] = 1
	}
}

// leads says whether a quoted line is carried from where a place of the earlier version has it to where one of the present text does.
func (m *lineMap) leads(then, now likeness) bool {
	return slices.ContainsFunc(then.pairs[:min(len(then.pairs), maxClues)], func(l link) bool {
		shift, ok := m.shiftOf(span{l.b, l.b + 1})
		return ok && slices.Contains(now.pairs, link{l.a, l.b + shift})
	})
}
