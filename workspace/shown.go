package workspace

import (
	"context"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/draft"
	"github.com/darn/darn/internal/road/shown"
)

// Every verb that answers with line numbers notes them for its client, whose edits may then use them.

func noteRead(ctx context.Context, f *draft.File, res *ReadResult) {
	e := shown.Event{Version: res.SHA256, Quoted: true}
	for _, s := range res.Sections {
		e.Lines = append(e.Lines, [2]int{s.StartLine, s.EndLine})
	}
	if res.Diff != nil {
		e.Lines = [][2]int{{1, res.TotalLines}}
	}
	shown.From(ctx).Add(f.Path, e, f.Text)
}

func noteOutline(ctx context.Context, f *draft.File, res *OutlineResult) {
	e := shown.Event{Version: res.SHA256}
	for _, s := range res.Symbols {
		e.Lines = append(e.Lines, [2]int{s.StartLine, s.StartLine}, [2]int{s.EndLine, s.EndLine})
	}
	shown.From(ctx).Add(f.Path, e, f.Text)
}

func noteFound(ctx context.Context, f *draft.File, found []Found) {
	e := shown.Event{Version: f.SHA256()}
	for _, m := range found {
		e.Lines = append(e.Lines, [2]int{m.StartLine, m.EndLine})
	}
	shown.From(ctx).Add(f.Path, e, f.Text)
}

// noteCandidates names the version by its text, as an edit may have met one that no file ever had.
func noteCandidates(ctx context.Context, miss draft.Miss) {
	log, r := shown.From(ctx), miss.Refusal
	if log == nil || len(r.Candidates) == 0 {
		return
	}
	e := shown.Event{Version: edit.Sum([]byte(miss.File.Text)), Quoted: r.Code == edit.Stale}
	for _, c := range r.Candidates {
		e.Lines = append(e.Lines, [2]int{c.StartLine, c.EndLine})
	}
	log.Add(miss.File.Path, e, miss.File.Text)
}
