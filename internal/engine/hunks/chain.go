package hunks

import (
	"bytes"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/patchfmt"
)

// IsResultOf reports whether data is what a chain of operations on one file
// leaves. A later step may have rewritten what an earlier one added, so the
// steps are taken back one by one, from the last: each must be applied already.
// A single step is no chain; [Apply] judges that.
func IsResultOf(data []byte, chain []patchfmt.File, opts Options) bool {
	if inSequence(opts.Format) {
		chain = inSteps(chain)
	}
	if len(chain) < 2 {
		return false
	}
	if isResult(data, chain[len(chain)-1]) {
		return true
	}
	opts.Explain = nil
	for i, step := range slices.Backward(chain) {
		if step.Action == patchfmt.Add {
			return i == 0 && bytes.Equal(data, Content(step))
		}
		if res, err := Apply(data, step, opts); err != nil || !bytes.Equal(res.Data, data) {
			return false
		}
		if i == 0 {
			break
		}
		back := opts
		back.MaxRung, back.Force = edit.Indent, true
		res, err := Apply(data, patchfmt.File{Hunks: reversed(step.Hunks), OldBlob: step.NewBlob, NewBlob: step.OldBlob}, back)
		if err != nil {
			return false
		}
		data = res.Data
	}
	return true
}

// inSteps splits lists of blocks wherever one removes a line that an earlier one added.
func inSteps(chain []patchfmt.File) []patchfmt.File {
	var steps []patchfmt.File
	for _, op := range chain {
		written, first := map[string]bool{}, 0
		for i, block := range op.Hunks {
			h := newHunk(i, block)
			if rewrites(h, written) {
				steps = append(steps, patchfmt.File{Action: op.Action, Hunks: op.Hunks[first:i]})
				written, first = map[string]bool{}, i
			}
			noteWritten(h, written)
		}
		steps = append(steps, patchfmt.File{Action: op.Action, Hunks: op.Hunks[first:]})
	}
	return steps
}

func noteWritten(h *hunk, written map[string]bool) {
	for line := range strings.Lines(h.only(patchfmt.Added)) {
		written[strings.TrimSpace(line)] = true
	}
}

func rewrites(h *hunk, written map[string]bool) bool {
	for line := range strings.Lines(h.old) {
		if line = strings.TrimSpace(line); written[line] && len(source.Words(line)) > 0 {
			return true
		}
	}
	return false
}
