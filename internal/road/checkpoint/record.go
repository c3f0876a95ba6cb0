package checkpoint

import (
	"encoding/binary"
	"io/fs"
	"strings"
	"time"
)

// A kind says where the content of an item is, or why nobody has it.
type kind byte

// The kinds. They are stored, so new ones go last.
const (
	absent    kind = iota
	inGit          // it is the blob that HEAD has
	inGitCRLF      // the same, with each LF as CRLF
	copied         // the journal has a copy
	folder
	ignored
	withheld // denied or forgotten
	skipped  // beyond a limit, or unreadable
)

func (k kind) covered() bool { return k == inGit || k == inGitCRLF || k == copied }

func (k kind) leftOut() bool { return k >= ignored }

// An item is one name in a folder.
type item struct {
	name string
	kind kind
	mode fs.FileMode
	stamp
}

// A stamp tells, without reading a file, that it has not changed.
type stamp struct {
	// identity comes from the inode, size, mode and time of modification. A rename keeps it.
	identity uint32
	// change comes from the inode's time of change, which no program can set.
	// It is 0 if the file was so new that it could change again within the same tick.
	change uint32
}

// A clock that shows fractions of a second ticks at least every 16 ms. FAT's ticks every two seconds.
const (
	fineTick   = 40 * time.Millisecond
	coarseTick = 2 * time.Second
)

// stampOf takes times in nanoseconds. The scan began at began.
func stampOf(inode uint64, size int64, mode fs.FileMode, modified, changed, began int64) stamp {
	s := stamp{identity: mix(inode, uint64(size), uint64(mode), uint64(modified))}
	tick := fineTick
	if changed%int64(time.Second) == 0 {
		tick = coarseTick
	}
	if changed < began-int64(tick) {
		s.change = mix(uint64(changed)) | 1
	}
	return s
}

func mix(values ...uint64) uint32 {
	var sum uint64
	for _, v := range values {
		sum = (sum ^ v) * 0x9e3779b97f4a7c15
		sum ^= sum >> 32
	}
	return uint32(sum)
}

// A record is a folder as a checkpoint saw it.
type record struct {
	// rules is the sum of the ignore rules by which its items were judged.
	rules uint64
	// closed says that it was not looked into.
	closed bool
	items  []item // by name
}

// encode spells each name by what it shares with the one before, and each mode only if it differs.
func (r *record) encode() []byte {
	data := binary.LittleEndian.AppendUint64(nil, r.rules)
	if r.closed {
		return append(data, 1)
	}
	data = append(data, 0)
	var last item
	for _, it := range r.items {
		if it.kind == absent {
			continue
		}
		shared := 0
		for shared < min(len(it.name), len(last.name), 255) && it.name[shared] == last.name[shared] {
			shared++
		}
		if it.mode == last.mode {
			data = append(data, byte(it.kind))
		} else {
			data = binary.LittleEndian.AppendUint32(append(data, byte(it.kind)|newMode), uint32(it.mode))
		}
		data = append(append(append(data, byte(shared)), it.name[shared:]...), 0)
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, it.identity), it.change)
		last = it
	}
	return data
}

const newMode = 0x80

// decode trusts nothing: the state may be a stranger's. No data is an empty folder.
func decode(data []byte) (r record, ok bool) {
	const head = 9
	if len(data) < head {
		return r, data == nil
	}
	r.rules, r.closed = binary.LittleEndian.Uint64(data), data[8] == 1
	r.items = make([]item, 0, len(data)/12)
	var last item
	for text := string(data[head:]); text != ""; {
		it := item{kind: kind(text[0] &^ newMode), mode: last.mode}
		if text[0]&newMode != 0 && len(text) > 4 {
			it.mode, text = fs.FileMode(number(text[1:])), text[4:]
		}
		if len(text) < 2 || int(text[1]) > len(last.name) {
			return r, false
		}
		tail, rest, _ := strings.Cut(text[2:], "\x00")
		if it.name = last.name[:text[1]] + tail; len(rest) < 8 || it.name <= last.name || it.name == ".." || strings.Contains(tail, "/") {
			return r, false
		}
		it.stamp = stamp{number(rest), number(rest[4:])}
		r.items, last, text = append(r.items, it), it, rest[8:]
	}
	return r, true
}

func number(text string) uint32 { return binary.LittleEndian.Uint32([]byte(text[:4])) }
