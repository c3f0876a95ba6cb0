package render

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/journal"
	"github.com/darn/darn/workspace"
)

// maxLoggedFiles is how many of an entry's files its line names.
const maxLoggedFiles = 4

// Log shows one line for each entry.
func Log(res *workspace.LogResult) string {
	var out strings.Builder
	out.WriteString(warnings(res.Warnings))
	for _, e := range res.Entries {
		out.WriteString(entryLine(e) + diffs(res.Diffs[fmt.Sprint(e.ID)]))
	}
	switch {
	case len(res.Entries) == 0:
		out.WriteString("no entries\n")
	case res.More:
		fmt.Fprintf(&out, "[there are more before %d]\n", res.Entries[len(res.Entries)-1].ID)
	}
	return out.String()
}

// entryLine quotes the intent: it is a model's text, and must not pass for darn's.
func entryLine(e *journal.Entry) string {
	parts := []string{fmt.Sprint(e.ID), e.Time.Local().Format(time.DateTime), e.Verb, string(e.Status)}
	if e.Reverts != 0 {
		parts[2] += fmt.Sprintf(" of %d", e.Reverts)
	}
	switch {
	case e.Code != "" && string(e.Code) != string(e.Status):
		parts[3] += " (" + string(e.Code) + ")"
	case e.RevertedBy != 0:
		parts[3] += fmt.Sprintf(" (reverted by %d)", e.RevertedBy)
	}
	parts[1] += "  [" + signature(e) + "]"
	var files []string
	for _, f := range e.Files[:min(len(e.Files), maxLoggedFiles)] {
		if files = append(files, f.Path); f.Rung > edit.Exact {
			files[len(files)-1] += " (" + f.Rung.String() + ")"
		}
	}
	if more := len(e.Files) - maxLoggedFiles; more > 0 {
		files = append(files, fmt.Sprintf("and %d more", more))
	}
	if len(files) > 0 {
		parts = append(parts, strings.Join(files, ", "))
	}
	if e.Verb == "checkpoint" && e.Message != "" {
		parts = append(parts, fmt.Sprintf("(%.200s)", strings.ReplaceAll(e.Message, "\n", "; ")))
	}
	if e.Intent != "" {
		parts = append(parts, fmt.Sprintf("%.200q", e.Intent))
	}
	return Inert(oneLine(strings.Join(parts, "  "))) + "\n"
}

// signature says in few words who made an entry.
func signature(e *journal.Entry) string {
	switch {
	case e.Author == "unknown":
		return "unknown author"
	case e.Session == "":
		return e.Author
	}
	return strings.TrimSpace(e.Harness + " " + e.Session)
}

// Show shows an entry with its diffs, or only the content that was asked for.
func Show(res *workspace.ShowResult) string {
	if res.Text != nil || res.Data != nil {
		return string(res.Data)
	}
	var out strings.Builder
	e := res.Entry
	out.WriteString(entryLine(e) + warnings(res.Warnings))
	if e.Message != "" {
		out.WriteString(Inert(oneLine(e.Message)) + "\n")
	}
	var reviewed workspace.Result
	if json.Unmarshal(e.Detail, &reviewed.Review) == nil {
		out.WriteString(Inert(reviewNotes(&reviewed)))
	}
	for _, f := range res.Files {
		out.WriteString(strings.TrimSuffix(fileLine(f), "\n") + hashes(f.BaseSHA256, f.SHA256) + "\n" + f.Diff)
	}
	for _, f := range e.Files {
		if len(res.Files) == 0 && f.Before+f.After != "" {
			out.WriteString(oneLine(f.Path) + hashes(f.Before, f.After) + "\n")
		}
	}
	return out.String()
}

func hashes(before, after edit.Digest) string {
	short := func(d edit.Digest) string {
		if d == "" {
			return "none"
		}
		return fmt.Sprintf("%.12s", d)
	}
	return ", sha256 " + short(before) + " -> " + short(after)
}

// Verify shows what was found sound.
func Verify(res *workspace.VerifyResult) string {
	text := fmt.Sprintf("ok: replayed %s and checked %s", counted(res.Transactions, "transaction"), counted(res.Images, "image"))
	if res.Expired > 0 {
		text += fmt.Sprintf("; %d had expired", res.Expired)
	}
	return text + "\n" + warnings(res.Warnings)
}

// Recover shows the transactions that were settled.
func Recover(res *workspace.RecoverResult) string {
	if len(res.Recovered) == 0 {
		return "ok: nothing to recover\n"
	}
	text := "ok: settled "
	if res.Status == workspace.StatusWouldApply {
		text = "would_apply: would settle "
	}
	text += counted(len(res.Recovered), "transaction") + "\n"
	for _, e := range res.Recovered {
		text += entryLine(e)
	}
	return text
}

// GC shows what a collection removed and kept.
func GC(res *workspace.GCResult) string {
	format := "ok: removed %s (%d bytes) and kept %d (%d bytes); %s expired\n"
	if res.Status == workspace.StatusWouldApply {
		format = "would_apply: would remove %s (%d bytes) and keep %d (%d bytes); %s would expire\n"
	}
	text := fmt.Sprintf(format, counted(int(res.RemovedImages), "image"), res.FreedBytes, res.KeptImages, res.KeptBytes, counted(int(res.Expired), "transaction"))
	if len(res.Forgotten) > 0 && res.Status == workspace.StatusWouldApply {
		text += "would forget " + words(res.Forgotten) + "\n"
	} else if len(res.Forgotten) > 0 {
		text += "forgot " + words(res.Forgotten) + ", and keeps no copy from now on\n"
	}
	return text + warnings(res.Warnings)
}
