// Package textfile turns a file's bytes into text and back. A change is made in
// the original bytes, so nothing outside it moves: not the byte order mark, not
// a line ending, not a byte that the encoding has no character for.
package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/darn/darn/edit"
)

// Names that [File.Encoding] takes when none was stated.
const (
	UTF8    = "utf-8"
	UTF16LE = "utf-16le"
	UTF16BE = "utf-16be"
	// Legacy is any encoding that agrees with ASCII and was not named.
	Legacy = "legacy"
)

const (
	bomUTF8    = "\xef\xbb\xbf"
	bomUTF16LE = "\xff\xfe"
	bomUTF16BE = "\xfe\xff"
)

// A File is decoded content. Its fields are not to be changed.
type File struct {
	// Text has no byte order mark and keeps its line endings. For a [Legacy]
	// file it is the raw bytes.
	Text string
	// Encoding is one of the names above, or the one that was stated.
	Encoding string

	bom, body string
	codec     codec // nil where Text is the body itself
}

// Decode reads data in the named encoding, or detects one if the name is empty.
// A byte order mark outranks the name. The File shares data's memory, so the
// caller must not change data afterwards. No data gives the File of a new file.
func Decode(data []byte, encoding string) (*File, error) {
	if len(data) > edit.MaxFileBytes {
		return nil, edit.Refuse(edit.TooLarge, "the file is %d bytes; the limit is %d MiB", len(data), edit.MaxFileBytes>>20)
	}
	f, err := identify(unsafe.String(unsafe.SliceData(data), len(data)), encoding)
	if err != nil {
		return nil, err
	}
	f.Text = f.body
	if f.codec != nil {
		if f.Text, err = f.codec.decode(f.body); err != nil {
			return nil, err
		}
	}
	if f.Encoding == UTF8 && !utf8.ValidString(f.Text) {
		if encoding != "" {
			return nil, edit.Refuse(edit.BadEncoding, "the file is not valid UTF-8")
		}
		f.Encoding = Legacy
	}
	if at := strings.IndexByte(f.Text, 0); at >= 0 {
		refusal := edit.Refuse(edit.Binary, "not a text file: line %d holds a NUL", LineAt(f.Text, at))
		if at < 2 && f.bom == "" && len(data)%2 == 0 {
			refusal.Next = "If it is UTF-16 without a byte order mark, state the encoding utf-16le or utf-16be."
		}
		return nil, refusal
	}
	if f.Encoding == Legacy && mostlyNoise(f.Text) {
		return nil, edit.Refuse(edit.Binary, "not a text file: it is not UTF-8, and is full of control bytes")
	}
	return f, nil
}

func identify(raw, stated string) (*File, error) {
	f := &File{Encoding: UTF8}
	var err error
	if stated != "" {
		if f.Encoding, f.codec, err = lookup(stated); err != nil {
			return nil, err
		}
	}
	switch {
	case strings.HasPrefix(raw, bomUTF8):
		f.Encoding, f.bom, f.codec = UTF8, bomUTF8, nil
	case strings.HasPrefix(raw, bomUTF16LE):
		f.Encoding, f.bom, f.codec = UTF16LE, bomUTF16LE, utf16Codec{}
	case strings.HasPrefix(raw, bomUTF16BE):
		f.Encoding, f.bom, f.codec = UTF16BE, bomUTF16BE, utf16Codec{bigEndian: true}
	}
	f.body = raw[len(f.bom):]
	// New UTF-16 files get a mark, without which they could not be read again.
	if raw == "" {
		switch f.Encoding {
		case UTF16LE:
			f.bom = bomUTF16LE
		case UTF16BE:
			f.bom = bomUTF16BE
		}
	}
	return f, nil
}

// Apply returns the file's bytes with the splices made. The splices are spans
// of Text, in order and not overlapping.
func (f *File) Apply(splices []edit.Splice) ([]byte, error) {
	last := 0
	for _, s := range splices {
		if s.Start < last || s.End < s.Start || s.End > len(f.Text) {
			return nil, fmt.Errorf("splice [%d, %d) is out of order or outside a text of %d bytes", s.Start, s.End, len(f.Text))
		}
		last = s.End
	}
	inBody, err := f.translate(splices)
	if err != nil {
		return nil, err
	}
	size := len(f.bom) + len(f.body)
	for _, s := range inBody {
		size += len(s.Text) - (s.End - s.Start)
	}
	if size > edit.MaxFileBytes {
		return nil, edit.Refuse(edit.TooLarge, "the result would be %d bytes; the limit is %d MiB", size, edit.MaxFileBytes>>20)
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	out.WriteString(f.bom)
	last = 0
	for _, s := range inBody {
		out.WriteString(f.body[last:s.Start])
		out.WriteString(s.Text)
		last = s.End
	}
	out.WriteString(f.body[last:])
	return out.Bytes(), nil
}

// Encode returns text as the whole content of the file, in its encoding and
// after its byte order mark. Line endings are written as given.
func (f *File) Encode(text string) ([]byte, error) {
	if f.bom != "" {
		text = strings.TrimPrefix(text, bomUTF8)
	}
	return f.Apply([]edit.Splice{{End: len(f.Text), Text: text}})
}

// translate turns splices of the text into splices of the body.
func (f *File) translate(splices []edit.Splice) ([]edit.Splice, error) {
	if f.Encoding == Legacy {
		return splices, checkLegacy(f.Text, splices)
	}
	if err := f.checkUnicode(splices); err != nil || f.codec == nil {
		return splices, err
	}
	inBody := make([]edit.Splice, len(splices))
	textAt, bodyAt := 0, 0
	for i, s := range splices {
		skipped, startsWhole := f.codec.width(f.body[bodyAt:], f.Text[textAt:s.Start])
		start := bodyAt + skipped
		removed, endsWhole := f.codec.width(f.body[start:], f.Text[s.Start:s.End])
		if !startsWhole || !endsWhole {
			return nil, cutsCharacter()
		}
		encoded, err := f.codec.encode(s.Text)
		if err != nil {
			return nil, err
		}
		textAt, bodyAt = s.End, start+removed
		inBody[i] = edit.Splice{Start: start, End: bodyAt, Text: encoded}
	}
	return inBody, nil
}

func (f *File) checkUnicode(splices []edit.Splice) error {
	whole := func(at int) bool { return at == len(f.Text) || utf8.RuneStart(f.Text[at]) }
	rawBytes := false
	for _, s := range splices {
		if !whole(s.Start) || !whole(s.End) {
			return cutsCharacter()
		}
		if err := checkNoNUL(s.Text); err != nil {
			return err
		}
		rawBytes = rawBytes || !utf8.ValidString(s.Text)
	}
	// Plain ASCII is valid in every legacy encoding, so raw bytes may join it.
	if rawBytes && (f.codec != nil || f.bom != "" || !isASCII(f.Text)) {
		return edit.Refuse(edit.BadEncoding, "the new text is not valid UTF-8, and the file is %s", f.Encoding)
	}
	return nil
}

func checkNoNUL(text string) error {
	if strings.IndexByte(text, 0) >= 0 {
		return edit.Refuse(edit.Binary, "the new text holds a NUL byte, which would make the file binary")
	}
	return nil
}

func cutsCharacter() *edit.Refusal {
	return edit.Refuse(edit.BadEncoding, "the change would start or end in the middle of a character")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
