package journal

import (
	"database/sql"
	"io/fs"
	"time"

	"github.com/darn/darn/edit"
)

// A token is kept only as its digest, so that reading the state does not give one away.
const planSchema = `
CREATE TABLE plans (id TEXT PRIMARY KEY, intent TEXT NOT NULL, time INTEGER NOT NULL, committed INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE plan_files (
	plan       TEXT NOT NULL,
	seq        INTEGER NOT NULL,
	path       TEXT NOT NULL,
	moved_from TEXT NOT NULL,
	before     TEXT NOT NULL,
	after      TEXT NOT NULL,
	after_mode INTEGER NOT NULL,
	detail     TEXT NOT NULL,
	PRIMARY KEY (plan, seq)
) WITHOUT ROWID;
CREATE TABLE tokens (digest TEXT PRIMARY KEY, plan TEXT NOT NULL, expires INTEGER NOT NULL, spent INTEGER NOT NULL) WITHOUT ROWID;`

// planPins selects the digests of the images that stored plans need, which are never collected.
const planPins = `SELECT after FROM plan_files`

// planLife is how long a plan and its tokens are remembered after its last preview: longer than any holiday.
const planLife = 30 * 24 * time.Hour

// A Plan is a change that was previewed. The content that it would write is stored as images.
type Plan struct {
	ID     string
	Intent string
	// Time is that of the last preview.
	Time  time.Time
	Files []PlanFile
}

// A PlanFile is what a plan does to one path. An empty digest is no file.
type PlanFile struct {
	Path, From    string
	Before, After edit.Digest
	AfterMode     fs.FileMode
	// Detail is the caller's own.
	Detail string
}

// A Token allows one commit of a plan.
type Token struct {
	Plan    string
	Expires time.Time
	Spent   bool
}

// PutPlan stores p in place of any plan with its id, and forgets the plans and tokens that are too old.
func (tx *Tx) PutPlan(p *Plan) error {
	old := p.Time.Add(-planLife).UnixMicro()
	if _, err := tx.exec("DELETE FROM tokens WHERE expires < ?", old); err != nil {
		return err
	}
	// A committed plan is needed only while another of its tokens may still be sent.
	if err := tx.removePlans("id = ?1 OR time < ?2 OR (committed AND id NOT IN (SELECT plan FROM tokens WHERE NOT spent AND expires > ?3))",
		p.ID, old, p.Time.UnixMicro()); err != nil {
		return err
	}
	for seq, f := range p.Files {
		if err := tx.mayKeep(f.Path); err != nil {
			return err
		}
		if _, err := tx.exec("INSERT INTO plan_files VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			p.ID, seq, f.Path, f.From, string(f.Before), string(f.After), int64(f.AfterMode), f.Detail); err != nil {
			return err
		}
	}
	_, err := tx.exec("INSERT INTO plans VALUES (?, ?, ?, 0)", p.ID, p.Intent, p.Time.UnixMicro())
	return err
}

func (tx *Tx) removePlans(where string, args ...any) error {
	if _, err := tx.exec("DELETE FROM plan_files WHERE plan IN (SELECT id FROM plans WHERE "+where+")", args...); err != nil {
		return err
	}
	_, err := tx.exec("DELETE FROM plans WHERE "+where, args...)
	return err
}

// DropPlan removes a plan and its unspent tokens.
func (tx *Tx) DropPlan(id string) error {
	if _, err := tx.exec("DELETE FROM tokens WHERE plan = ? AND NOT spent", id); err != nil {
		return err
	}
	return tx.removePlans("id = ?", id)
}

// SpendTokens spends every token of a plan.
func (tx *Tx) SpendTokens(plan string) error {
	_, err := tx.exec("UPDATE tokens SET spent = 1 WHERE plan = ?", plan)
	return err
}

// MarkCommitted takes a plan off the list of [Tx.Plans].
func (tx *Tx) MarkCommitted(id string) error {
	_, err := tx.exec("UPDATE plans SET committed = 1 WHERE id = ?", id)
	return err
}

// Plan returns the plan with the given id, or nil.
func (tx *Tx) Plan(id string) (*Plan, error) {
	plans, err := tx.plans("id = ?", id)
	if len(plans) == 0 {
		return nil, err
	}
	return plans[0], err
}

// Plans returns the plans that were not committed, newest first.
func (tx *Tx) Plans() ([]*Plan, error) { return tx.plans("NOT committed ORDER BY time DESC") }

func (tx *Tx) plans(where string, args ...any) (plans []*Plan, err error) {
	err = tx.each("SELECT id, intent, time FROM plans WHERE "+where, args, func(rows *sql.Rows) error {
		var p Plan
		var micros int64
		if err := scan(rows, &p.ID, &p.Intent, &micros); err != nil {
			return err
		}
		p.Time, plans = time.UnixMicro(micros).UTC(), append(plans, &p)
		return tx.each("SELECT path, moved_from, before, after, after_mode, detail FROM plan_files WHERE plan = ? ORDER BY seq",
			[]any{p.ID}, func(rows *sql.Rows) error {
				var f PlanFile
				err := scan(rows, &f.Path, &f.From, &f.Before, &f.After, &f.AfterMode, &f.Detail)
				p.Files = append(p.Files, f)
				return err
			})
	})
	return plans, err
}

func tokenDigest(secret string) string { return string(edit.Sum([]byte(secret))) }

// PutToken stores t under its secret.
func (tx *Tx) PutToken(secret string, t Token) error {
	_, err := tx.exec("INSERT INTO tokens VALUES (?, ?, ?, ?)", tokenDigest(secret), t.Plan, t.Expires.UnixMicro(), t.Spent)
	return err
}

// Token returns the token with the given secret, or nil.
func (tx *Tx) Token(secret string) (*Token, error) {
	var t Token
	var micros int64
	found, err := tx.one("SELECT plan, expires, spent FROM tokens WHERE digest = ?", []any{tokenDigest(secret)}, &t.Plan, &micros, &t.Spent)
	if !found || err != nil {
		return nil, err
	}
	t.Expires = time.UnixMicro(micros).UTC()
	return &t, nil
}

// SpendToken marks a token as spent. Of all the calls for one token, exactly one returns true.
func (tx *Tx) SpendToken(secret string) (bool, error) {
	changed, err := tx.exec("UPDATE tokens SET spent = 1 WHERE digest = ? AND NOT spent", tokenDigest(secret))
	return changed > 0, err
}
