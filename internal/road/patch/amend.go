package patch

import (
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/tree"
	"github.com/darn/darn/patchfmt"
)

// Amend returns a patch that was refused, with its refused hunks replaced by those of in, file by
// file and in order. An operation that was refused as a whole is replaced as a whole.
func Amend(roots tree.Roots, refused *patchfmt.Patch, refusals []*edit.Refusal, in Input) (*patchfmt.Patch, error) {
	corrections, err := patchfmt.Parse(in.Patch, in.Path)
	if err != nil {
		return nil, err
	}
	if corrections.Format != refused.Format {
		return nil, edit.Refuse(edit.Malformed, "the corrections must be in the format of the refused patch, %s", refused.Format)
	}
	key := func(path string) string { return roots.Rel(roots.Abs((&patcher{dir: in.Dir}).inDir(path))) }
	amended := *refused
	amended.Files = slices.Clone(refused.Files)
	faults := faultsOf(refused.Files, refusals, key)
	for _, c := range corrections.Files {
		i := slices.IndexFunc(faults, func(f fault) bool { return key(refused.Files[f.op].Path) == key(c.Path) })
		if i < 0 && slices.ContainsFunc(refused.Files, func(op patchfmt.File) bool {
			return key(op.Path) == key(c.Path) && slices.EqualFunc(op.Hunks, c.Hunks, sameHunk)
		}) {
			continue // it is only sent again
		}
		if i < 0 && len(faults) == 1 && faults[0].hunks == nil {
			i = 0 // it is the path that was wrong
		}
		if i < 0 {
			return nil, refuse.Next(refuse.File(edit.Malformed, c.Path, "nothing of this file was refused"), "Send only the corrections, or the whole patch without retry.")
		}
		if amended.Files[faults[i].op], err = faults[i].corrected(refused.Files[faults[i].op], c); err != nil {
			return nil, err
		}
		faults = slices.Delete(faults, i, i+1)
	}
	return &amended, nil
}

// A fault is a refused operation, with the indexes of its refused hunks. Without any, it was refused as a whole.
type fault struct {
	op    int
	hunks []int
}

func faultsOf(ops []patchfmt.File, refusals []*edit.Refusal, key func(string) string) (faults []fault) {
	byPath := map[string][]*edit.Refusal{}
	for _, r := range refusals {
		byPath[r.Path] = append(byPath[r.Path], r)
	}
	for i, op := range ops {
		f, whole := fault{op: i}, false
		for _, r := range slices.Concat(byPath[key(op.Path)], byPath[key(op.To)]) {
			ofHunk := strings.HasPrefix(r.Message, "hunk ")
			switch {
			case !ofHunk && r.Code != edit.BreaksSyntax:
				whole = true
			case r.Edit < len(op.Hunks) && (!ofHunk || op.Hunks[r.Edit].Line == r.Line):
				f.hunks = append(f.hunks, r.Edit)
			}
		}
		if slices.Sort(f.hunks); whole || f.hunks != nil {
			f.hunks = slices.Compact(f.hunks)
			faults = append(faults, f)
		}
	}
	return faults
}

func sameHunk(a, b patchfmt.Hunk) bool {
	return slices.Equal(a.Lines, b.Lines) && slices.Equal(a.Headers, b.Headers)
}

func (f fault) corrected(op, correction patchfmt.File) (patchfmt.File, error) {
	if f.hunks == nil {
		correction.Commit = op.Commit
		return correction, nil
	}
	fresh := slices.Clone(correction.Hunks)
	for i, h := range op.Hunks {
		if at := slices.IndexFunc(fresh, func(c patchfmt.Hunk) bool { return sameHunk(c, h) }); at >= 0 && !slices.Contains(f.hunks, i) {
			fresh = slices.Delete(fresh, at, at+1)
		}
	}
	op.Hunks = slices.Clone(op.Hunks)
	switch {
	case len(fresh) == len(f.hunks):
		for n, i := range f.hunks {
			op.Hunks[i] = fresh[n]
		}
	case len(f.hunks) == 1 && len(fresh) > 0:
		op.Hunks = slices.Replace(op.Hunks, f.hunks[0], f.hunks[0]+1, fresh...)
	default:
		return op, refuse.Next(refuse.File(edit.Malformed, op.Path, "%d hunks were refused, and there are %d corrections", len(f.hunks), len(fresh)),
			"Send one hunk for each that was refused, in order.")
	}
	return op, nil
}
