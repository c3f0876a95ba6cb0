package patchfmt

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/edit"
)

// maxLines is 64 MiB of ordinary code. A line costs memory however short it is.
const maxLines = 2_000_000

// Parse detects the format of text and reads it. Prose, fences and a heredoc
// around the patch are skipped. The path, which may be empty, stands in where
// the patch names no file; a fenced pair needs it.
//
// The error is an [*edit.Refusal] with the line of the patch. Text that holds
// no patch, or one that was cut off, is [edit.Malformed].
func Parse(text, path string) (*Patch, error) {
	if len(text) > edit.MaxRequestBytes {
		return nil, edit.Refuse(edit.TooLarge, "the patch is %d bytes; the limit is %d MiB", len(text), edit.MaxRequestBytes>>20)
	}
	if lines := strings.Count(text, "\n"); lines > maxLines {
		return nil, edit.Refuse(edit.TooLarge, "the patch has %d lines; the limit is %d", lines, maxLines)
	}
	p := &parser{scanner: newScanner(text), path: path, hasPath: path != "", updates: map[string]int{}}
	if err := p.parse(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.Files, changes) {
		return nil, malformed(p.Files[0].Line, `the patch changes nothing; expected a line that starts with "-" or "+"`)
	}
	return &p.Patch, nil
}

func changes(f File) bool {
	return f.Action != Update || f.Mode != "" || slices.ContainsFunc(f.Hunks, func(h Hunk) bool { return h.Changes() })
}

// A parser collects the operations of one text.
type parser struct {
	scanner
	Patch
	// path is the file of a hunk or block that names none.
	path string
	// hasPath says that the caller has given one.
	hasPath bool
	// updates holds the operation that takes the blocks of each file.
	updates map[string]int
	// commit counts the commits seen, and inMessage says that the last one's diff has not begun.
	commit    int
	inMessage bool
	// fence is the line of the fence that is open, or zero.
	fence int
	// stray is the first skipped line that looks like a piece of a patch, or zero.
	stray int
	// prose are the lines that were skipped since the last part.
	prose []string
}

func (p *parser) parse() error {
	for format := p.seek(); format != ""; format = p.seek() {
		if p.Format != "" && format != p.Format {
			return p.unexpected("more of the " + string(p.Format) + " patch: formats cannot be mixed")
		}
		p.Format = format
		p.dedent()
		if err := p.parsePart(); err != nil {
			return err
		}
		if len(p.Files) > edit.MaxOperations {
			return edit.Refuse(edit.TooLarge, "the patch has more than %d operations", edit.MaxOperations)
		}
	}
	switch {
	case len(p.Files) > 0 && p.stray > 0:
		p.at = p.stray - 1
		r := p.unexpected("prose, but this looks like a piece of a patch")
		r.Next = "Put it between the markers of the patch, or leave it out."
		return r
	case len(p.Files) > 0:
		return nil
	case p.path != "":
		return p.parsePair()
	}
	r := malformed(1, `no patch found; expected "*** Begin Patch", "diff --git", "--- " above "+++ ", or "<<<<<<< SEARCH"`)
	r.Next = "Send a patch in one of these formats, or give the path of the file with a fenced old/new pair."
	return r
}

func (p *parser) parsePart() error {
	switch p.Format {
	case V4A:
		return p.parseEnvelope()
	case SearchReplace:
		return p.parseBlock()
	}
	return p.parseDiff()
}

// seek skips prose up to the next line that belongs to a patch and returns its
// format, or "" at the end of the text.
func (p *parser) seek() Format {
	p.prose = nil
	for ; !p.done(); p.at++ {
		switch line := p.line(); {
		case startsCommit(line):
			p.commit++
			p.inMessage = true
		case p.inMessage: // a message may quote anything
			if strings.HasPrefix(line, "diff --git ") || isCombinedDiff(line) {
				p.inMessage = false
				return Unified
			}
		case isFence(line) && p.fence == 0:
			if p.path != "" && p.Format == "" && strings.Trim(line, "`~ ") == "old" {
				return "" // a pair, whose text may look like anything
			}
			p.fence = p.number()
		case isFence(line):
			p.fence = 0
		default:
			if format := p.marker(); format != "" {
				return format
			}
			if p.stray == 0 && p.looksLikePatch() {
				p.stray = p.number()
			}
			p.prose = append(p.prose, line)
		}
	}
	return ""
}

// fileName matches what may be a file's name in prose.
var fileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./-]*\w\.\w+`) })

// product matches a name such as Node.js.
var product = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z][a-z]+\.js$`) })

// checkInherited refuses a part that names no file and would get the last one, if the prose above it names only others of that type.
func (p *parser) checkInherited(last string) error {
	if p.hasPath || last == "" {
		return nil
	}
	mentioned := fileName().FindAllString(strings.Join(p.prose, "\n"), -1)
	other := slices.IndexFunc(mentioned, func(name string) bool { return path.Ext(name) == path.Ext(last) && !product().MatchString(name) })
	if other < 0 || slices.ContainsFunc(mentioned, func(name string) bool { return strings.HasSuffix("/"+last, "/"+name) }) {
		return nil
	}
	r := malformed(p.number(), fmt.Sprintf("this part names no file; the last one was %.80q, and the text between them speaks of %.80q", last, mentioned[other]))
	r.Next = "Name the file right above each part."
	return r
}

// marker returns the format that the current line gives away. The inner markers
// of a format count too, so that a part whose start is missing is not skipped.
func (p *parser) marker() Format {
	line := strings.TrimSpace(p.line())
	switch _, _, isOperation := cutOperation(line); {
	case isOperation, isMarker(line, beginPatch):
		return V4A
	case searchWidth(line) > 0, isReplace(line):
		return SearchReplace
	case startsDiff(line), isFileHeader(line, strings.TrimSpace(p.peek(1))):
		return Unified
	case strings.HasPrefix(p.line(), "@@") && p.Format == Unified:
		return Unified
	case strings.HasPrefix(p.line(), "@@") && p.Format == "" && (isBodyLine(p.peek(1)) || p.peek(1) == ""):
		return Unified
	}
	return ""
}

// startsCommit recognizes the first line of a commit as format-patch, show and log print it.
func startsCommit(line string) bool {
	const shortestID = 40
	word, rest, _ := strings.Cut(line, " ")
	return (word == "From" || word == "commit") && len(rest) >= shortestID && isHex(rest[:shortestID])
}

func isHex(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdef") == "" }

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")) && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}
