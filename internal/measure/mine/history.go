package mine

import (
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/text/textfile"
)

const (
	// keptVersions is how many earlier texts of a file are searched for a stale old text.
	keptVersions = 8
	// retryWindow is how many later changes of a file can be a retry: agents resend within a turn or two.
	retryWindow = 8
	// maxOpenFailures bounds the failures of one file that wait for later evidence.
	maxOpenFailures = 32
)

// A doubt says how far a text can be trusted at another moment of the transcript.
type doubt int

const (
	certain    doubt = iota // only recorded changes lie between
	commandRan              // so does a command that could have written any file
	unknown                 // so does a command that names the file, or there is no text
)

// A version is a file's whole text, as far as it is known.
type version struct {
	text  string
	doubt doubt
}

// A change is a replacement that was made, or tried. Its texts are spelled with "\n".
type change struct {
	old, new string
	all      bool
	// line is where old starts, or zero if the transcript does not say.
	line int
}

func newChange(oldText, newText string, all bool) change {
	return change{old: textfile.ToLF(oldText), new: textfile.ToLF(newText), all: all}
}

// locate returns the offset in text at which the change is made, or -1.
func (c change) locate(text string) int {
	if c.line > 0 {
		if at, _ := textfile.LineSpan(text, c.line, c.line); strings.HasPrefix(text[at:], c.old) {
			return at
		}
	}
	if c.old == "" && text != "" || !c.all && strings.Count(text, c.old) > 1 {
		return -1
	}
	return strings.Index(text, c.old)
}

func (c change) apply(text string) (string, bool) {
	at := c.locate(text)
	switch {
	case at < 0:
		return "", false
	case c.all:
		return strings.ReplaceAll(text, c.old, c.new), true
	}
	return text[:at] + c.new + text[at+len(c.old):], true
}

// undo cannot take back a change of all matches: the new text may have been there too.
func (c change) undo(text string) (string, bool) {
	return change{old: c.new, new: c.old, line: c.line}.apply(text)
}

// A history follows one file through a transcript.
type history struct {
	now     version
	earlier []string
	// shown holds, by number, the lines that partial reads showed since the last change.
	shown map[int]string
	// made holds the last changes.
	made []change
	open []*failure
}

// saw records the file's whole text.
func (h *history) saw(text string) {
	for _, f := range h.open {
		if !f.sawLater {
			var ok bool
			if f.later.text, ok = takeBack(text, f.since); !ok {
				f.later.doubt = unknown
			}
			f.sawLater = true
		}
	}
	h.become(version{text, certain})
}

// sawLines records the text from line first on. With last, the file ends there.
// Parts that add up to the file count as its whole text.
func (h *history) sawLines(first int, text string, last bool) {
	if h.now.doubt != unknown {
		at, _ := textfile.LineSpan(h.now.text, first, first)
		if rest, ok := strings.CutPrefix(h.now.text[at:], text); !ok || last && rest != "" {
			h.become(version{doubt: unknown})
		}
	}
	if h.shown == nil {
		h.shown = map[int]string{}
	}
	end := first
	for line := range strings.Lines(text) {
		h.shown[end], end = line, end+1
	}
	if last {
		h.shown[end] = ""
	}
	for _, f := range h.open {
		if len(f.since) == 0 && f.later.doubt != unknown {
			maps.Copy(f.shown, h.shown)
		}
	}
	var whole strings.Builder
	for n := 1; ; n++ {
		line, ok := h.shown[n]
		if !ok {
			return
		} else if line == "" {
			h.saw(whole.String())
			return
		}
		whole.WriteString(line)
	}
}

// changed records a change that was made.
func (h *history) changed(c change) {
	for _, f := range h.open {
		f.since = append(f.since, c)
	}
	h.made = append(h.made[max(0, len(h.made)+1-maxReplayed):], c)
	text, ok := c.apply(h.now.text)
	if !ok {
		h.now.doubt = unknown
	}
	h.become(version{text, h.now.doubt})
}

// wrote records that the whole file was replaced, so that nothing after it shows what it was.
func (h *history) wrote(text string) {
	h.suspect(unknown)
	for _, f := range h.open {
		f.since = append(f.since, change{new: text})
	}
	h.become(version{text, certain})
}

// suspect records that something unrecorded may have changed the file.
func (h *history) suspect(d doubt) {
	h.now.doubt, h.shown = max(h.now.doubt, d), nil
	for _, f := range h.open {
		if !f.sawLater {
			f.later.doubt = max(f.later.doubt, d)
		}
	}
}

func (h *history) become(v version) {
	if h.now.text != "" && h.now.text != v.text {
		h.earlier = append(h.earlier[max(0, len(h.earlier)+1-keptVersions):], h.now.text)
	}
	h.now, h.shown = v, nil
}

// failed opens a failure, which waits for what the agent does next.
func (h *history) failed(f *failure) {
	f.past, f.earlier, f.made, f.shown = h.now, slices.Clone(h.earlier), slices.Clone(h.made), map[int]string{}
	maps.Copy(f.shown, h.shown)
	h.open = append(h.open, f)
}

// settled takes out the failures for which no more evidence is awaited.
func (h *history) settled() []*failure {
	n := max(0, len(h.open)-maxOpenFailures)
	for n < len(h.open) && len(h.open[n].since) >= retryWindow && (h.open[n].sawLater || h.open[n].past.doubt == certain) {
		n++
	}
	done := slices.Clone(h.open[:n])
	h.open = slices.Delete(h.open, 0, n)
	return done
}
