package textfile

import (
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/edit"
)

const stateEncoding = "State the file's encoding, such as latin1, shift_jis or gbk."

// noiseShare is the share of control bytes above which content that is not UTF-8
// is binary. Compressed data has about one in ten; text has next to none.
const noiseShare = 0.04

func mostlyNoise(raw string) bool {
	controls := 0
	for i := range len(raw) {
		if raw[i] < ' ' && strings.IndexByte("\t\n\v\f\r\b\x1a\x1b", raw[i]) < 0 {
			controls++
		}
	}
	return float64(controls) > noiseShare*float64(len(raw))
}

// checkLegacy refuses the splices that are only right in some encodings.
func checkLegacy(raw string, splices []edit.Splice) error {
	var line doubleByteLine
	for _, s := range splices {
		if err := checkNoNUL(s.Text); err != nil {
			return err
		}
		if run := foreignRun(s.Text, raw[s.Start:s.End]); run != "" {
			refusal := edit.Refuse(edit.BadEncoding, "the file is not UTF-8, so there is no telling how to write %.20q in it", run)
			refusal.Next = stateEncoding
			return refusal
		}
		if line.cuts(raw, s.Start) || line.cuts(raw, s.End) {
			refusal := edit.Refuse(edit.BadEncoding, "the file is not UTF-8, and the change may cut a double-byte character")
			refusal.Next = stateEncoding
			return refusal
		}
	}
	return nil
}

// foreignRun returns the first run of non-ASCII bytes in text that is Unicode,
// unless it was there before. A run that is not UTF-8 is the file's own kind of bytes.
func foreignRun(text, replaced string) string {
	kept := map[string]bool{}
	for _, run := range nonASCIIRuns(replaced) {
		kept[run] = true
	}
	for _, run := range nonASCIIRuns(text) {
		if utf8.ValidString(run) && !kept[run] {
			return run
		}
	}
	return ""
}

func nonASCIIRuns(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf })
}

// A doubleByteLine remembers the second bytes of one line, so that many splices
// in a long line cost one scan. In Shift-JIS, GBK and Big5 such a byte may look like ASCII.
type doubleByteLine struct {
	start  int
	second []bool
}

// cuts reports whether at is inside a character under some encoding in which its line is valid.
func (l *doubleByteLine) cuts(raw string, at int) bool {
	if at == 0 || at == len(raw) || raw[at-1] < utf8.RuneSelf || !isSecondByte(raw[at]) {
		return false
	}
	if at < l.start || at >= l.start+len(l.second) {
		l.start = strings.LastIndexAny(raw[:at], "\r\n") + 1
		line, _ := cutLine(raw[l.start:])
		l.second = make([]bool, len(line))
		l.mark(line, func(b byte) bool { return b > 0x80 })
		l.mark(line, func(b byte) bool { return b > 0x80 && (b < 0xa0 || b >= 0xe0) }) // Shift-JIS has single-byte kana
	}
	return l.second[at-l.start]
}

func (l *doubleByteLine) mark(line string, leads func(byte) bool) {
	var seconds []int
	for i := 0; i < len(line); i++ {
		if !leads(line[i]) {
			continue
		}
		if i++; i == len(line) || !isSecondByte(line[i]) {
			return
		}
		seconds = append(seconds, i)
	}
	for _, i := range seconds {
		l.second[i] = true
	}
}

// isSecondByte includes the digits, which GB18030 uses in its four-byte characters.
func isSecondByte(b byte) bool {
	return (b >= 0x40 && b != 0x7f && b != 0xff) || (b >= '0' && b <= '9')
}
