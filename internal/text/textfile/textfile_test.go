package textfile

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/darn/darn/edit"
)

func replace(data, encoding, old, replacement string) (string, error) {
	f, err := Decode([]byte(data), encoding)
	if err != nil {
		return "", err
	}
	at := strings.LastIndex(f.Text, old)
	out, err := f.Apply([]edit.Splice{{Start: at, End: at + len(old), Text: replacement}})
	return string(out), err
}

func TestOnlyTheSpliceChanges(t *testing.T) {
	for _, c := range []struct{ name, data, encoding, old, new, want string }{
		{"mixed endings", "a\r\nb\rc\nd", "", "c", "é", "a\r\nb\ré\nd"},
		{"UTF-8 mark", "\xef\xbb\xbfa\n", "", "a", "b", "\xef\xbb\xbfb\n"},
		{"mark outranks the name", "\xef\xbb\xbfa\n", "latin1", "a", "é", "\xef\xbb\xbfé\n"},
		{"UTF-16LE after a pair", "\xff\xfe\x3d\xd8\x00\xdea\x00\n\x00", "", "a", "é", "\xff\xfe\x3d\xd8\x00\xde\xe9\x00\n\x00"},
		{"UTF-16BE", "\xfe\xff\x00a\x00b", "", "a", "😀", "\xfe\xff\xd8\x3d\xde\x00\x00b"},
		{"lone surrogates", "\xff\xfe\x00\xdc\x00\xdca\x00\x3d\xd8", "", "a", "b", "\xff\xfe\x00\xdc\x00\xdcb\x00\x3d\xd8"},
		{"UTF-16 without a mark, stated", "a\x00b\x00", "utf-16le", "b", "c", "a\x00c\x00"},
		{"ASCII into Latin-1", "caf\xe9 = 1\n", "", "1", "2", "caf\xe9 = 2\n"},
		{"Latin-1 word", "caf\xe9s ol\xe9 \n", "", "s o", "z o", "caf\xe9z ol\xe9 \n"},
		{"raw bytes into Latin-1", "caf\xe9\n", "", "caf", "th\xe9 caf", "th\xe9 caf\xe9\n"},
		{"raw bytes into ASCII", "cafe\n", "", "e", "\xe9", "caf\xe9\n"},
		{"kept bytes that look like UTF-8", "\xe9 \xc2\xa1 a\n", "", "\xc2\xa1 a", "\xc2\xa1 b", "\xe9 \xc2\xa1 b\n"},
		{"stated Latin-1", "caf\xe9\n", "Latin-1", "é", "è", "caf\xe8\n"},
		{"stated Shift-JIS", "\x95\x5c x \x95\x5c\n", "cp932", "x", "日本", "\x95\x5c \x93\xfa\x96\x7b \x95\x5c\n"},
		{"a character with two spellings", "\xfa\x5b\x87\x9a x\n", "shift_jis", "x", "y", "\xfa\x5b\x87\x9a y\n"},
		{"a damaged byte in GBK", "\xff\xd6\xd0x\n", "gbk", "x", "文", "\xff\xd6\xd0\xce\xc4\n"},
		{"after a double-byte character", "\x95\x5cx\n", "", "x", "y", "\x95\x5cy\n"},
	} {
		if got, err := replace(c.data, c.encoding, c.old, c.new); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, data, encoding, old, new string
		want                           edit.Code
	}{
		{"NUL", "a\x00b", "", "a", "b", edit.Binary},
		{"noise", "\x89\x01\x02\xf0a\x03", "", "a", "b", edit.Binary},
		{"UTF-32", "\xff\xfe\x00\x00a\x00\x00\x00", "", "a", "b", edit.Binary},
		{"odd UTF-16", "\xff\xfea\x00b", "", "a", "b", edit.Binary},
		{"new NUL", "a", "", "a", "\x00", edit.Binary},
		{"Unicode into an unnamed encoding", "caf\xe9 x", "", "x", "é", edit.BadEncoding},
		{"second byte of Shift-JIS", "s = \x95\x5c\n", "", `\`, "/", edit.BadEncoding},
		{"second byte after single-byte kana", "\xb1\x95\x5c\n", "", `\`, "/", edit.BadEncoding},
		{"second byte of GBK", "\xd6\xd0\xbd\x40\n", "", "@", "#", edit.BadEncoding},
		{"no such character", "a", "latin1", "a", "€", edit.BadEncoding},
		{"raw bytes into UTF-8", "é a", "", "a", "\xe9", edit.BadEncoding},
		{"half a character", "é", "", "\xa9", "x", edit.BadEncoding},
		{"not the stated UTF-8", "\xe9 a", "utf8", "a", "b", edit.BadEncoding},
		{"unknown name", "a", "klingon", "a", "b", edit.Malformed},
		{"shift states", "a", "iso-2022-jp", "a", "b", edit.Unsupported},
	} {
		got, err := replace(c.data, c.encoding, c.old, c.new)
		if refusal, ok := errors.AsType[*edit.Refusal](err); !ok || refusal.Code != c.want {
			t.Errorf("%s: got %q, %v; want %s", c.name, got, err, c.want)
		}
	}
}

func TestEncodeKeepsOneMark(t *testing.T) {
	for _, c := range []struct{ data, encoding, text, want string }{
		{"\xef\xbb\xbfold", "", "new", "\xef\xbb\xbfnew"},
		{"\xef\xbb\xbfold", "", "\ufeffnew", "\xef\xbb\xbfnew"},
		{"", "utf-16", "a", "\xff\xfea\x00"},
		{"", "", "é", "é"},
	} {
		f, err := Decode([]byte(c.data), c.encoding)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := f.Encode(c.text); string(got) != c.want || err != nil {
			t.Errorf("%q over %q: got %q, %v; want %q", c.text, c.data, got, err, c.want)
		}
	}
}

func TestLines(t *testing.T) {
	const text = "a\r\né\rc\n\nd"
	var lines []string
	for n, line := range Lines(text) {
		start, end := LineSpan(text, n, n)
		if text[start:end] != line || LineAt(text, start) != n || LineAt(text, end-1) != n {
			t.Errorf("line %d is %q, but its span is [%d, %d)", n, line, start, end)
		}
		lines = append(lines, TrimEnding(line))
	}
	if got := strings.Join(lines, "\n"); got != "a\né\nc\n\nd" || got != ToLF(text) {
		t.Errorf("lines = %q, ToLF = %q", got, ToLF(text))
	}
	for text, want := range map[string]int{"": 0, "\n": 1, "a": 1, "a\r\n": 1, text: 5} {
		if got := CountLines(text); got != want {
			t.Errorf("CountLines(%q) = %d, want %d", text, got, want)
		}
	}
	for text, want := range map[string]string{"": "\n", "a\r\nb\r\nc\n": "\r\n", "a\rb": "\r"} {
		if got := Ending(text); got != want {
			t.Errorf("Ending(%q) = %q, want %q", text, got, want)
		}
	}
	if offset, ok := ByteOffset("é😀x", 2); offset != 6 || !ok {
		t.Errorf("ByteOffset = %d, %t; want 6", offset, ok)
	}
	if _, ok := ByteOffset("é", 2); ok {
		t.Error("ByteOffset found a code point beyond the text")
	}
}

// FuzzDecode checks that any bytes are refused or survive unchanged, that a splice
// keeps the bytes around it, and that sound text reads back as it was spliced.
func FuzzDecode(f *testing.F) {
	encodings := []string{"", "latin1", "shift_jis", "gbk", "gb18030", "big5", "euc-kr", "euc-jp", "utf-16be"}
	for i, seed := range []string{"a\r\nb", "\xef\xbb\xbfé", "\xff\xfea\x00\x3d\xd8\x00\xde", "caf\xe9 \x95\x5c", "\x81\x30\x81\x30x\x88\x62"} {
		f.Add([]byte(seed), uint8(0), uint(1), uint(1), "x")
		f.Add([]byte(seed), uint8(i+1), uint(0), uint(2), "日")
	}
	f.Fuzz(func(t *testing.T, data []byte, which uint8, from, length uint, text string) {
		encoding := encodings[int(which)%len(encodings)]
		file, err := Decode(data, encoding)
		if err != nil {
			if len(edit.Refusals(err)) != 1 {
				t.Fatalf("not a refusal: %v", err)
			}
			return
		}
		if same, err := file.Apply(nil); err != nil || (len(data) > 0 && !bytes.Equal(same, data)) {
			t.Fatalf("no change gave %q, %v", same, err)
		}
		start := int(from % uint(len(file.Text)+1))
		splice := edit.Splice{Start: start, End: start + int(length%uint(len(file.Text)-start+1)), Text: text}
		out, err := file.Apply([]edit.Splice{splice})
		if err != nil || len(data) == 0 {
			return
		}
		inBody, _ := file.translate([]edit.Splice{splice})
		if mark := len(file.bom); !bytes.HasPrefix(out, data[:mark+inBody[0].Start]) || !bytes.HasSuffix(out, data[mark+inBody[0].End:]) {
			t.Fatalf("bytes around the splice moved: %q became %q", data, out)
		}
		want := file.Text[:splice.Start] + text + file.Text[splice.End:]
		if strings.ContainsRune(file.Text, utf8.RuneError) || file.codec == nil {
			return
		}
		if got, err := file.codec.decode(string(out[len(file.bom):])); got != want || err != nil {
			t.Fatalf("%s reads back as %q, %v; want %q", file.Encoding, got, err, want)
		}
	})
}
