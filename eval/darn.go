package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/corpus"
	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/text/textfile"
	"github.com/darn/darn/workspace"
)

// darn is the editor that is scored by default: a fresh workspace for each case.
type darn struct{}

func (darn) stop() {}

func (f folder) open() (*workspace.Workspace, error) {
	// The files that would need a person's approval are copies in a temporary folder.
	approve := func(context.Context, workspace.Question) (bool, error) { return true, nil }
	return workspace.Open(f.root(), workspace.WithStateDir(f.state()), workspace.WithoutConfig(), workspace.WithApprover(approve))
}

func (darn) try(ctx context.Context, f folder, c *corpus.Case) (a *attempt, err error) {
	w, err := f.open()
	if err != nil {
		return nil, err
	}
	defer func() {
		// One case that crashes darn is a finding, and must not cost the other results.
		if crash := recover(); crash != nil {
			a, err = &attempt{failure: fmt.Sprint("panic: ", crash)}, nil
			return
		}
		err = errors.Join(err, w.Close())
	}()
	if c.IsPatch() {
		return answer(w.Patch(ctx, workspace.PatchRequest{PatchInput: workspace.PatchInput{Patch: c.Patch}})), nil
	}

	request := workspace.FileEdit{Path: c.Path, Edit: edit.Edit{Old: c.Old, New: c.New, ReplaceAll: c.ReplaceAll}}
	a = answer(w.Edit(ctx, workspace.EditRequest{FileEdit: request}))
	if a.Status == statusApplied {
		a.badPair, err = checkPair(ctx, w, request, c.File)
	}
	return a, err
}

func answer(result *workspace.Result, err error) *attempt {
	if err != nil {
		failure := workspace.Failure(err)
		a := &attempt{Status: statusRefused, Code: string(failure.Code), Message: render.Failure(failure), byDarn: true}
		a.Candidates = failure.Refusals[0].Candidates
		// Malformed input is turned down like any other; a failure of the system is no answer.
		if failure.Code.ExitStatus() == edit.IOFailed.ExitStatus() {
			a.failure = failure.Message
		}
		return a
	}
	a := &attempt{Status: string(result.Status), Rung: result.MatchQuality.String(), byDarn: true}
	for _, file := range result.Files {
		for _, placed := range file.Edits {
			a.forgave = append(a.forgave, placed.Forgave...)
		}
	}
	return a
}

// checkPair says what is amiss if heal's pair, put through a plain unique
// replacement, does not give the file that edit has just written. It asks heal
// about the old content, and then puts the written content back.
func checkPair(ctx context.Context, w *workspace.Workspace, request workspace.FileEdit, before string) (fault string, err error) {
	path := filepath.Join(w.Root(), filepath.FromSlash(request.Path))
	written, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(path, []byte(before), 0o644); err != nil {
		return "", err
	}
	switch healed, refusal := w.Heal(ctx, workspace.HealRequest{FileEdit: request}); {
	case refusal != nil || healed.Pair == nil:
		fault = "heal gives no pair for what edit writes"
	default:
		fault = pairFault(*healed.Pair, plainText([]byte(before)), plainText(written))
	}
	return fault, os.WriteFile(path, written, 0o644)
}

func pairFault(pair edit.Pair, before, after string) string {
	switch n := strings.Count(before, pair.Old); {
	case n != 1:
		return fmt.Sprintf("the old_string of heal is in the file %d times", n)
	case strings.Replace(before, pair.Old, pair.New, 1) != after:
		return "the pair of heal gives another file than edit writes"
	}
	return ""
}

// plainText is a file as a builtin editor sees it: decoded, and spelled with "\n".
func plainText(data []byte) string {
	file, err := textfile.Decode(data, "")
	if err != nil {
		return string(data)
	}
	return textfile.ToLF(file.Text)
}
