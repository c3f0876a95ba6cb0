package engine

// How a verdict is reached.
//
// A change is the difference between an old and a new text: lines that it
// removes, lines that it adds, and context that it keeps. A site is a place in
// the file that may be the one meant. Each site is measured once (site.go), and
// judge then reads the measures, always in the same order.
//
// Sites are looked for from the surest kind down, and the first kind that has any
// decides, so that a looser fit never breaks a tie between better ones:
//
//  1. The old text stands byte for byte. This is what every editor accepts, so it
//     is written as it is, unless it has been made already. It loses that right if
//     history had to choose it among twins, or if its request is partly applied:
//     then a version of its added lines beside it is enough to refuse. It also
//     loses it if a line number or an earlier read points to a twin (expected.go).
//  2. It stands in another layout: other indents, wrapping or quotes. Every token
//     agrees, so the doubt is only whether this is a twin of the place meant. It may
//     be, if the result stands too, or a near miss needs less forgiven (twin.go),
//     or it lies in a comment or string and there is code like it (inert.go).
//  3. Only the changed lines stand, or only the new text does. The context is then
//     evidence to weigh (evidence.go, words.go, scale.go). Lines that agree and stand
//     nowhere else speak for a site, and so do added lines whose words the file has. What
//     the quote skips or invents says little against it, another word or a file that
//     repeats itself says more, and another condition, declaration or heading around the change
//     rules it out (enclosing.go). The rest of a patch speaks only for the file.
//
// The right place is not yet the right result. Where the context differs, the file has lines
// that the author has not seen, and the merge must leave them their meaning: their block
// (edge.go, skipped.go), the names that they use (names.go) and those that they declare (duplicate.go).
//
// A quote with an ellipsis is cut there. Each part is judged alone, in the room that the others leave it (dots.go).
//
// History outranks the text. Two twins look the same now, but a version that the
// author read shows which was meant, unless the file has since become another one,
// and the ledger shows what has been made. A quote that no version has whole is held against
// its likest place in each (origin.go): one that has changed since makes the site a twin.
//
// A wrong write and a false "already applied" are both worse than a refusal,
// which costs one retry. So each needs all of its evidence, and anything in
// between is refused with the file's real text.

// A ruling is what the evidence at one site allows.
type ruling int

const (
	refuse  ruling = iota
	suggest        // the change merges, but its author must confirm the place
	write
	done
)

// Decide locates c in t, and returns the splices that make it, or says that it is made, or refuses.
func Decide(t *Text, c Change, past History) Verdict {
	s, refusal := newSearch(t, c, past)
	if refusal != nil {
		return Verdict{Refusal: refusal}
	}
	if v, settled := s.withoutSearch(); settled {
		return v
	}
	s.expand()
	if parts := s.parts(); parts != nil {
		return s.decideParts(parts)
	}
	return s.decide()
}

// decide rules on each site, and puts the rulings together.
func (s *search) decide() Verdict {
	s.listsFew = !s.edit.ReplaceAll && s.edit.Occurrence == 0 && s.edit.Near == 0
	sites, refusal := s.sites()
	if refusal != nil {
		return Verdict{Refusal: refusal}
	}
	var v Verdict
	var changed, standing []place
	for _, site := range sites {
		switch ruled, why := s.judge(site); {
		case ruled == done:
			standing, v.Warnings = append(standing, site.new.place), site.howToRepeat()
		case ruled != write:
			return Verdict{Refusal: s.refusal(site, ruled, why), MayBeDone: s.mayBeDone(site)}
		case len(site.splices) == 0:
			standing = append(standing, site.old.place)
		default:
			v.Splices, changed = append(v.Splices, site.splices...), append(changed, site.old.place)
			v.MayBeDone = s.mayBeDone(site)
		}
	}
	if len(changed) == 0 {
		return s.alreadyApplied(standing[0], v.Warnings)
	}
	return s.written(v, changed)
}

// judge rules on one site, and gives the reason unless it may be written or is done.
func (s *search) judge(site *site) (ruling, objection) {
	if past := site.history; past.objection != "" {
		// The ledger shows the change as made, or a known version shows that its place is elsewhere or gone.
		return refuse, past.objection
	}
	if site.showsResult {
		return s.judgeResult(site)
	}
	switch {
	case site.old.stands == nowhere:
		// The law: what a change removes or rewrites must be there token for token.
		return refuse, site.old.lacks
	case site.added.echoed():
		// Part of the addition is there: a resend that was touched up, or someone else's version of it.
		return refuse, site.added.objection("adds")
	case site.rival != nil:
		return refuse, site.rival.objection
	case site.old.stands >= inLayout, site.history.isThePlace:
		return s.merged(site, write, "")
	case site.context.otherPlace != "":
		// Agents resend a suggestion unread, so a site that may well be a twin gets none.
		return refuse, site.context.otherPlace
	}
	if doubt := site.context.doubt(); doubt != "" {
		return s.merged(site, suggest, doubt)
	}
	return s.merged(site, write, "")
}

// judgeResult rules on a site where the new text stands. It may stand there by
// chance: a short line stands anywhere, and the context of a removal stood there before.
func (s *search) judgeResult(site *site) (ruling, objection) {
	switch {
	case site.history.madeBy != "":
		return done, ""
	case site.removed.echoed(), site.removed.isFaint():
		return refuse, site.removed.objection("removes")
	case site.rival != nil:
		return refuse, site.rival.objection
	case site.old.stands >= inLayout, s.named, site.history.isThePlace:
		return done, ""
	case !site.resultNamesPlace:
		return refuse, site.context.against()
	}
	return done, ""
}

// merged merges the change at the site. A hazard that the merge meets overrules the ruling.
func (s *search) merged(site *site, ruled ruling, why objection) (ruling, objection) {
	var hazard objection
	if site.splices, hazard = s.merge(site); hazard != "" {
		return refuse, hazard
	}
	return ruled, why
}
