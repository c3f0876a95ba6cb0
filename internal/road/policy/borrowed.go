package policy

import (
	"errors"

	"github.com/darn/darn/edit"
)

// Borrowed are another program's rules, which darn obeys as it does its own.
type Borrowed struct {
	Name                 string
	Deny, DenyWrite, Ask []string
	Hides                func(abs string) bool
}

func (p *Policy) addBorrowed() error {
	if p.opts.Borrow == nil {
		return nil
	}
	all, err := p.opts.Borrow(p.opts.Roots[0])
	for _, b := range all {
		s := &Source{Path: b.Name, Trusted: true, roots: p.opts.Roots, borrowed: true, hides: b.Hides}
		for list, texts := range map[*Globs][]string{&s.Rules.Deny: b.Deny, &s.Rules.DenyWrite: b.DenyWrite, &s.Rules.Ask: b.Ask} {
			for _, text := range texts {
				g, bad := ParseGlob(text)
				*list, err = append(*list, g), errors.Join(err, bad)
			}
		}
		p.Sources = append(p.Sources, s)
	}
	if err == nil {
		return nil
	}
	r := edit.Refuse(edit.BadConfig, "%v", err)
	r.Next = "Ask the user to correct these settings: until then darn reads and writes nothing."
	return r
}
