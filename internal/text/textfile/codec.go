package textfile

import (
	"errors"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/darn/darn/edit"
)

// A codec converts between UTF-8 and an encoding that has no shift states.
type codec interface {
	decode(body string) (string, error)
	encode(text string) (string, error)
	// width returns how many bytes at the start of body decode to text, and
	// whether a character of the encoding ends there.
	width(body, text string) (int, bool)
}

// lookup finds an encoding by its IANA, WHATWG or Python name. UTF-8 needs no codec.
func lookup(stated string) (string, codec, error) {
	name := strings.ToLower(strings.TrimSpace(stated))
	bare := strings.NewReplacer("-", "", "_", "").Replace(name)
	switch bare {
	case "utf8":
		return UTF8, nil, nil
	case "utf16", "utf16le":
		return UTF16LE, utf16Codec{}, nil
	case "utf16be":
		return UTF16BE, utf16Codec{bigEndian: true}, nil
	case "cp932":
		bare = "shift_jis"
	case "cp949":
		bare = "euc-kr"
	case "ascii":
		name = "us-ascii"
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "_", "-"), bare} {
		// IANA comes first: to browsers, Latin-1 means Windows-1252.
		enc, _ := ianaindex.IANA.Encoding(spelling)
		if enc == nil {
			enc, _ = htmlindex.Get(spelling)
		}
		switch enc {
		case nil:
			continue
		case japanese.ISO2022JP, simplifiedchinese.HZGB2312, encoding.Replacement:
			return "", nil, edit.Refuse(edit.Unsupported, "%s has shift states, so its text cannot be changed in place", name)
		}
		return name, tableCodec{name, enc}, nil
	}
	return "", nil, edit.Refuse(edit.Malformed, "unknown encoding %.40q; try latin1, windows-1252, shift_jis, gbk, big5 or euc-kr", stated)
}

type utf16Codec struct{ bigEndian bool }

func (c utf16Codec) encoding() encoding.Encoding {
	if c.bigEndian {
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
}

// decode gives each lone surrogate one replacement character, which width relies on.
func (c utf16Codec) decode(body string) (string, error) {
	if len(body)%2 != 0 {
		return "", edit.Refuse(edit.Binary, "the file starts like UTF-16 but has an odd number of bytes")
	}
	units := make([]uint16, len(body)/2)
	for i := range units {
		low, high := body[2*i], body[2*i+1]
		if c.bigEndian {
			low, high = high, low
		}
		units[i] = uint16(high)<<8 | uint16(low)
	}
	return string(utf16.Decode(units)), nil
}

func (c utf16Codec) encode(text string) (string, error) {
	return c.encoding().NewEncoder().String(text)
}

func (utf16Codec) width(_, text string) (int, bool) {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return 2 * units, true
}

type tableCodec struct {
	name string
	enc  encoding.Encoding
}

func (c tableCodec) decode(body string) (string, error) {
	text, err := c.enc.NewDecoder().String(body)
	if err != nil {
		return "", edit.Refuse(edit.BadEncoding, "the file is not valid %s", c.name)
	}
	return text, nil
}

func (c tableCodec) encode(text string) (string, error) {
	encoded, done, err := transform.String(c.enc.NewEncoder(), text)
	if err != nil {
		return "", edit.Refuse(edit.BadEncoding, "%.1q cannot be written in %s", text[done:], c.name)
	}
	return encoded, nil
}

// width decodes into a buffer that has room for text and no more, and sees how far the decoder got.
func (c tableCodec) width(body, text string) (int, bool) {
	// No character takes more than four bytes, and the decoder may look at the next one.
	const longest = 4
	window := body[:min(len(body), longest*(len(text)+1))]
	written, read, err := c.enc.NewDecoder().Transform(make([]byte, len(text)), []byte(window), true)
	return read, written == len(text) && (err == nil || errors.Is(err, transform.ErrShortDst))
}
