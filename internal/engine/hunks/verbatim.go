package hunks

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/patchfmt"
)

func blobID(h hash.Hash, data []byte) string {
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// BlobID returns git's usual name for data.
func BlobID(data []byte) string { return blobID(sha1.New(), data) }

// IsBlob reports whether id, which may be abbreviated, is git's name for data.
func IsBlob(data []byte, id string) bool {
	return id != "" && (strings.HasPrefix(BlobID(data), id) || strings.HasPrefix(blobID(sha256.New(), data), id))
}

// checkedIn returns data as git stores it when it converts line endings.
func checkedIn(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

// isResult reports whether the index line of op shows data to be its result.
func isResult(data []byte, op patchfmt.File) bool {
	const leastDigits = 7 // git's default; an invented id could match fewer by chance
	return len(op.NewBlob) >= leastDigits && op.NewBlob != op.OldBlob && (IsBlob(data, op.NewBlob) ||
		(bytes.Contains(data, []byte("\r\n")) && !IsBlob(data, op.OldBlob) && IsBlob(checkedIn(data), op.NewBlob)))
}

// applyVerbatim applies op as git does, byte for byte at the stated lines and
// with no guard. It does so where the index line vouches for the file, and where
// bytes or line numbers would not survive decoding.
func applyVerbatim(data []byte, op patchfmt.File) (res Result, ok bool, err error) {
	isBase := IsBlob(data, op.OldBlob)
	if !isBase && isResult(data, op) {
		return Result{Data: data, Placed: statedPlaces(op.Hunks, true)}, true, nil
	}
	if op.Hunks[0].OldLine == 0 || (!isBase && !hasLoneCR(string(data)) && !slices.ContainsFunc(op.Hunks, holdsRawBytes)) {
		return res, false, nil
	}
	after, fits := atStatedLines(data, op.Hunks)
	// Where both directions fit, one side is a part of the other, and the longer says more.
	if !isBase && slices.ContainsFunc(op.Hunks, adds) {
		if before, resent := atStatedLines(data, reversed(op.Hunks)); resent && (!fits || len(before) <= len(data)) {
			return Result{Data: data, Placed: statedPlaces(op.Hunks, true)}, true, nil
		}
	}
	if !fits {
		return res, false, nil
	}
	res = Result{Data: after, Placed: statedPlaces(op.Hunks, false)}
	if !isBase || op.NewBlob == "" || IsBlob(after, op.NewBlob) {
		return res, true, nil
	}
	if last := op.Hunks[len(op.Hunks)-1]; last.Short {
		r := edit.Refuse(edit.Malformed, "line %d of the patch: the hunk is shorter than its header says, and its result is not the blob %s; expected more lines", last.Line, op.NewBlob)
		r.Line, r.Edit = last.Line, len(op.Hunks)-1
		return Result{}, true, withNext(r, "The patch may have been cut off: send all of it.")
	}
	res.Warnings = []string{fmt.Sprintf("the result is not the blob %s that the diff names: the diff was edited, or hunks are missing", op.NewBlob)}
	return res, true, nil
}

// holdsRawBytes reports whether h has a byte order mark, a lone carriage return, or text that is not UTF-8.
func holdsRawBytes(h patchfmt.Hunk) bool {
	return slices.ContainsFunc(h.Lines, func(line patchfmt.Line) bool {
		return strings.HasPrefix(line.Text, byteOrderMark) || !utf8.ValidString(line.Text) || hasLoneCR(line.Text)
	})
}

// hasLoneCR reports whether text has a line ending that git does not count.
func hasLoneCR(text string) bool {
	returns := strings.Count(text, "\r")
	return returns > 0 && returns > strings.Count(text, "\r\n")
}

func adds(h patchfmt.Hunk) bool { return h.Count(patchfmt.Added) > 0 }

// atStatedLines applies hunks that all fit byte for byte where they say. Only "\n" ends a line here, as for git.
func atStatedLines(data []byte, hunks []patchfmt.Hunk) ([]byte, bool) {
	out := make([]byte, 0, len(data))
	rest, line := data, 1
	for _, h := range hunks {
		for ; line < h.OldLine; line++ {
			size := bytes.IndexByte(rest, '\n') + 1
			if size == 0 {
				return nil, false
			}
			out, rest = append(out, rest[:size]...), rest[size:]
		}
		before, after := h.Old(), h.New()
		var fits bool
		rest, fits = bytes.CutPrefix(rest, []byte(before))
		if !fits || line != h.OldLine || (len(rest) > 0 && (lacksEnding(before) || lacksEnding(after))) || (len(out) > 0 && out[len(out)-1] != '\n') {
			return nil, false
		}
		out, line = append(out, after...), line+len(h.Lines)-h.Count(patchfmt.Added)
	}
	return append(out, rest...), true
}

func lacksEnding(lines string) bool { return lines != "" && !strings.HasSuffix(lines, "\n") }

// statedPlaces reports each hunk at the lines that it names.
func statedPlaces(hunks []patchfmt.Hunk, skipped bool) []Placed {
	placed := make([]Placed, len(hunks))
	for i, h := range hunks {
		start, size := h.OldLine, len(h.Lines)-h.Count(patchfmt.Added)
		if skipped {
			start, size = h.NewLine, len(h.Lines)-h.Count(patchfmt.Removed)
		}
		placed[i] = Placed{engine.Match{Rung: edit.Exact, StartLine: start, EndLine: start + max(size-1, 0)}, skipped}
	}
	return placed
}

// reversed returns the hunks that undo the given ones.
func reversed(hunks []patchfmt.Hunk) []patchfmt.Hunk {
	hunks = slices.Clone(hunks)
	for i := range hunks {
		h := &hunks[i]
		h.OldLine, h.NewLine, h.Lines = h.NewLine, h.OldLine, slices.Clone(h.Lines)
		for j, line := range h.Lines {
			switch line.Op {
			case patchfmt.Added:
				h.Lines[j].Op = patchfmt.Removed
			case patchfmt.Removed:
				h.Lines[j].Op = patchfmt.Added
			}
		}
	}
	return hunks
}
