// Package mend serves [workspace.Mend] over JSON Lines: one request a line, and one answer to each, in order.
package mend

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/internal/road/request"
	"github.com/darn/darn/workspace"
)

// Serve answers the requests until in ends. Blank lines are none.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	lines, answers := bufio.NewReader(in), json.NewEncoder(out)
	answers.SetEscapeHTML(false)
	for {
		line, err := readLine(lines)
		if len(bytes.TrimSpace(line)) > 0 {
			if err := answers.Encode(answerTo(ctx, line)); err != nil {
				return fmt.Errorf("writing an answer: %w", err)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
	}
}

// readLine returns the next line. Of one beyond the limit it keeps just enough to be refused.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var chunk []byte
		if chunk, err = r.ReadSlice('\n'); len(line) <= edit.MaxRequestBytes {
			line = append(line, chunk...)
		}
	}
	return line, err
}

// An answer is the usual result. Summary is what to tell a model.
type answer struct {
	*workspace.Result
	Summary string  `json:"summary"`
	Text    *string `json:"text,omitempty"`
}

// A patchAnswer has the new texts under "files", and what the usual result has there under "changes".
type patchAnswer struct {
	answer
	Files   map[string]*string     `json:"files"`
	Changes []workspace.FileResult `json:"changes"`
}

func answerTo(ctx context.Context, line []byte) (reply any) {
	defer func() { // one request's fault must not cost the callers behind it their answers
		if fault := recover(); fault != nil {
			reply = failure(fmt.Errorf("a bug in darn: %v", fault))
		}
	}()
	req, err := decode(line)
	if err != nil {
		return failure(err)
	}
	res, err := workspace.Mend(ctx, req)
	if err != nil {
		return failure(err)
	}
	done := answer{Result: &res.Result, Summary: summary(res.Result)}
	if req.Edits == nil {
		return patchAnswer{done, res.Texts, res.Files}
	}
	done.Text = res.Texts[req.Path]
	return done
}

func failure(err error) answer {
	res := workspace.Failure(err)
	return answer{Result: res, Summary: render.Failure(res)}
}

// summary leaves out the hashes, for which the model has no use here.
func summary(res workspace.Result) string {
	res.Files = slices.Clone(res.Files)
	for i := range res.Files {
		res.Files[i].SHA256 = ""
	}
	return render.Brief(&res)
}

func decode(line []byte) (workspace.MendRequest, error) {
	var kind struct{ Files, Patch json.RawMessage }
	if len(line) <= edit.MaxRequestBytes {
		_ = json.Unmarshal(bytes.TrimPrefix(line, []byte("\ufeff")), &kind) // Decode says what is wrong
	}
	if kind.Files != nil || kind.Patch != nil {
		return decodePatch(line)
	}
	return decodeEdit(line)
}

func decodeEdit(line []byte) (workspace.MendRequest, error) {
	var in struct {
		edit.Edit
		Path string  `json:"path"`
		Text *string `json:"text"`
		Base *string `json:"base"`
		// These hide the edit's own, to tell an empty string from none.
		Old *string `json:"old_string"`
		New *string `json:"new_string"`
	}
	if err := request.Decode(line, &in); err != nil {
		return workspace.MendRequest{}, err
	}
	needed := request.Needed(in.Edit)
	if in.Text == nil || in.Old == nil && slices.Contains(needed, "old_string") || in.New == nil && slices.Contains(needed, "new_string") {
		return workspace.MendRequest{}, edit.Refuse(edit.Malformed, `a request needs "text", "old_string" and "new_string", or "files" and "patch"`)
	}
	if in.Path == "" {
		in.Path = "text"
	}
	in.Edit.Old, in.Edit.New = *cmp.Or(in.Old, new("")), *cmp.Or(in.New, new(""))
	req := workspace.MendRequest{Files: map[string]string{in.Path: *in.Text}, Path: in.Path, Edits: []edit.Edit{in.Edit}}
	if in.Base != nil {
		req.Base = map[string]string{in.Path: *in.Base}
	}
	return req, nil
}

func decodePatch(line []byte) (workspace.MendRequest, error) {
	var in struct {
		Files texts  `json:"files"`
		Base  texts  `json:"base"`
		Patch string `json:"patch"`
		Path  string `json:"path"`
		Force bool   `json:"force"`
	}
	err := request.Decode(line, &in)
	return workspace.MendRequest{Files: in.Files, Base: in.Base, Patch: in.Patch, Path: in.Path, Force: in.Force}, err
}

// texts are files by their paths. One that is null does not exist, so an answer's files can be sent back.
type texts map[string]string

func (t *texts) UnmarshalJSON(data []byte) error {
	var given map[string]*string
	if json.Unmarshal(data, &given) != nil {
		return edit.Refuse(edit.Malformed, "expected an object that has a text for each path")
	}
	*t = texts{}
	for path, text := range given {
		if text != nil {
			(*t)[path] = *text
		}
	}
	return nil
}
