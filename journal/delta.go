package journal

import (
	"encoding/binary"
	"unsafe"

	"github.com/darn/darn/internal/text/linediff"
)

// encodeDelta spells data as changes to base: for each, the number of bytes to
// keep, to drop and to add, and then those to add. It reports false if that is
// more than half of data, which compresses at least as well.
func encodeDelta(base, data []byte) ([]byte, bool) {
	var delta []byte
	last := 0
	for _, s := range linediff.Diff(unsafe.String(unsafe.SliceData(base), len(base)), unsafe.String(unsafe.SliceData(data), len(data))) {
		if len(delta)+len(s.Text) > len(data)/2 {
			return nil, false
		}
		for _, n := range [...]int{s.Start - last, s.End - s.Start, len(s.Text)} {
			delta = binary.AppendUvarint(delta, uint64(n))
		}
		delta, last = append(delta, s.Text...), s.End
	}
	return delta, true
}

// applyDelta appends the changed base to out, and reports false if the delta is not one of base.
func applyDelta(out, base, delta []byte) ([]byte, bool) {
	if need := len(base) + len(delta); cap(out) < need {
		out = make([]byte, 0, need+need/16) // with room for the next deltas
	}
	for len(delta) > 0 {
		var counts [3]uint64
		for i := range counts {
			var width int
			if counts[i], width = binary.Uvarint(delta); width <= 0 {
				return nil, false
			}
			delta = delta[width:]
		}
		keep, drop, add := counts[0], counts[1], counts[2]
		if keep > uint64(len(base)) || drop > uint64(len(base))-keep || add > uint64(len(delta)) {
			return nil, false
		}
		out = append(append(out, base[:keep]...), delta[:add]...)
		base, delta = base[keep+drop:], delta[add:]
	}
	return append(out, base...), true
}
