package hunks

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/engine"
	"github.com/darn/darn/internal/text/source"
	"github.com/darn/darn/patchfmt"
)

// A section is what a stack of headers names.
type section struct {
	// lines are the lines that the last header matches.
	lines []int
	// inside is what they open or precede, and around also admits a hunk that only touches that.
	inside, around region
}

// headersFrom returns the headers that h stands for, if it is only one line of context that starts a definition or section. Models
// also invent such a line, or mean only "below this", so it is passed over if the next hunk has context and does not fit there.
func (p *placer) headersFrom(h, next patchfmt.Hunk) []string {
	if h.Changes() {
		return nil
	}
	line := source.Trim(h.Old())
	defines := source.OpensBlock(line) && !source.IsCondition(line) && source.OneOf(kindOf(line), "function type")
	if strings.Contains(line, "\n") || !defines && p.lang.SectionLevel(line) == 0 || source.IsEmpty(next.Old()) {
		return nil
	}
	headers := append(slices.Clone(h.Headers), line)
	isContext := func(l patchfmt.Line) bool { return l.Op == patchfmt.Context && len(source.Words(l.Text)) > 0 }
	isMember := !next.Changes() && source.Depth(next.Old()) > source.Depth(h.Old())
	if isMember || !slices.ContainsFunc(next.Lines, isContext) {
		return headers
	}
	if under, _ := p.section(headers); under != nil && next.Changes() && len(p.find(next.Old(), edit.Exact, under.around)) > 0 {
		return headers
	}
	return nil
}

// searchByHeaders finds a hunk by its text, in what its headers name.
func (p *placer) searchByHeaders(h *hunk) finding {
	under, missing := p.section(h.Headers)
	switch {
	case under == nil:
		return p.withoutHeader(h, missing)
	case h.oldSize == 0:
		return p.placeAfter(h, under.lines)
	case h.AtEnd:
		return p.searchAtEnd(h)
	case len(h.Headers) == 0, len(p.find(h.old, edit.Exact, under.inside)) > 0:
		return p.searchIn(h, under.inside)
	case !h.onlyTrims() && len(p.find(h.new, edit.Exact, under.inside)) > 0 && !p.startsAtHeader(h, under):
		return p.searchIn(h, under.inside)
	}
	found := p.searchIn(h, under.around)
	if len(found.spots) == 0 || found.refusal != nil {
		if beyond := p.decide(h, p.all(), false); beyond.refusal == nil && p.isBeyond(under, beyond.spots[0].span, h.lead) {
			return beyond
		}
	}
	return found
}

// isBeyond reports whether the one place of a hunk, with so many lines of context above its change, may be meant though it lies
// below its header's block. To Codex a header only means "after this line". But in a block of the header's own kind,
// whose opener it does not quote, the hunk is a twin in the wrong function.
func (p *placer) isBeyond(under *section, place span, lead int) bool {
	header := p.line(under.lines[0])
	if place.start <= under.lines[0] || p.lang.SectionLevel(header) > 0 {
		return false
	}
	depth := len(p.raw)
	for n := min(place.start+lead, place.end-1); n > under.lines[0] && depth > 0; n-- {
		if line := p.line(n); !source.IsEmpty(line) && !engine.IsQuoted(p.engine, n) && source.Depth(line) < depth && !source.Ends(strings.TrimSpace(line)) {
			if _, opens := engine.BlockEnd(p.engine, n); opens && kindOf(line) == kindOf(header) && n < place.start {
				return false
			}
			depth = source.Depth(line)
		}
	}
	return true
}

// kindOf returns what a line that opens a block declares: a function, a type, an import, or anything else.
func kindOf(line string) string {
	head, _, called := strings.Cut(line, "(")
	for _, word := range source.Words(head) {
		switch word {
		case "class", "struct", "interface", "enum", "type", "impl", "trait":
			return "type"
		case "import", "use", "from", "require", "package":
			return "import"
		}
	}
	if called || slices.ContainsFunc(source.Words(head), isDeclaring) && !strings.Contains(head, "=") {
		return "function"
	}
	return ""
}

// startsAtHeader reports whether h repeats its header and goes on into the section.
func (p *placer) startsAtHeader(h *hunk, under *section) bool {
	return h.oldSize > 1 && len(p.find(h.old, edit.Exact, under.around)) > 0
}

// withoutHeader refuses a hunk whose header is not in the file, unless it is the hunk that changed that line.
func (p *placer) withoutHeader(h *hunk, header string) finding {
	if h.oldSize > 0 && strings.Contains(source.Spaced(h.old), source.Spaced(header)) {
		return p.searchIn(h, p.wholeFile())
	}
	fits := p.lookup(h.old, edit.Indent, p.all())
	found := finding{refusal: withNext(p.refusalAt(fits, edit.NoMatch, "no line matches the header %.80q", "@@ "+header),
		"Copy the header from the file, or leave it out and give more context.")}
	// Another hunk of a patch that is sent again may have changed the line.
	if len(fits) == 0 || !h.onlyTrims() {
		found.spots = asResults(p.lookup(h.new, edit.Exact, p.all()))
	}
	return found
}

// section returns what the headers name, or the first header that matches no line.
func (p *placer) section(headers []string) (under *section, missing string) {
	if len(headers) == 0 {
		return &section{inside: p.wholeFile()}, ""
	}
	key, header := strings.Join(headers, "\n"), headers[len(headers)-1]
	if under := p.sections[key]; under != nil {
		return under, ""
	}
	outer, missing := p.section(headers[:len(headers)-1])
	if outer == nil {
		return nil, missing
	}
	lines := p.matchHeader(header, outer.inside)
	if declared := declaredName(header); len(lines) == 0 && declared != "" {
		lines = p.matchHeader(declared, outer.inside)
	}
	if len(lines) == 0 {
		return nil, header
	}
	name := fmt.Sprintf("under the header %.80q", "@@ "+header)
	under = &section{lines: lines, inside: region{name: name}, around: region{name: name, loose: true}}
	for _, n := range lines {
		end, opens := engine.BlockEnd(p.engine, n)
		reach := p.nextOpener(end)
		if !opens {
			i := sort.Search(len(outer.inside.spans), func(i int) bool { return outer.inside.spans[i].end > n })
			end, reach = outer.inside.spans[i].end, outer.inside.spans[i].end
		}
		under.inside.add(span{n + 1, end})
		under.around.add(span{n, reach})
	}
	p.sections[key] = under
	return under, ""
}

func (r *region) add(s span) {
	if last := len(r.spans) - 1; last >= 0 && s.start < r.spans[last].end {
		r.spans[last].end = max(r.spans[last].end, s.end)
	} else {
		r.spans = append(r.spans, s)
	}
}

// A headerFit says how well a line matches a header. Only the best lines count.
type headerFit int

const (
	noFit headerFit = iota
	cutInWord
	amongWords
	leadingWords
	wholeLine
)

// cutHeaderLength is the length from which a header may end in mid-word, as one
// that was cut to fit does. A shorter "def save" does not mean "def save_all".
const cutHeaderLength = 40

func fitHeader(line, header string) headerFit {
	at := strings.Index(line, header)
	if at < 0 {
		return noFit
	}
	end := at + len(header)
	switch {
	case line == header:
		return wholeLine
	case at == 0 && !source.SplitsWord(line, end):
		return leadingWords
	case !source.SplitsWord(line, at) && !source.SplitsWord(line, end) && !source.IsAside(line):
		return amongWords
	case at == 0 && len(header) >= cutHeaderLength:
		return cutInWord
	}
	return noFit
}

// declaredName returns a header such as "def area(w, h):" up to its parameters, which may have changed.
func declaredName(header string) string {
	for i := 1; i < len(header); i++ {
		if header[i] != '(' || !source.IsWordByte(header[i-1]) && source.IsASCII(header[i-1:i]) {
			continue
		}
		if name := source.Words(header[:i]); len(name) > 1 && slices.ContainsFunc(name[:len(name)-1], isDeclaring) {
			return header[:i]
		}
		break
	}
	return ""
}

func isDeclaring(word string) bool {
	return slices.Contains([]string{"class", "def", "fn", "fun", "func", "function"}, word)
}

// matchHeader returns the lines of r that fit the header best.
func (p *placer) matchHeader(header string, r region) []int {
	header = source.Spaced(header)
	var lines []int
	best, word := cutInWord, engine.RarestWord(p.engine, source.Words(header))
	for _, s := range r.spans {
		for n := range engine.LinesWith(p.engine, word, s.start, s.end-1) {
			if fit := fitHeader(source.Spaced(p.line(n)), header); fit > best {
				best, lines = fit, []int{n}
			} else if fit == best {
				lines = append(lines, n)
			}
		}
	}
	return lines
}

// nextOpener returns how far a hunk may start past the end of its header's
// block. Git's headers name the block before a hunk that starts between two.
func (p *placer) nextOpener(end int) int {
	for end < p.end() && source.IsEmpty(p.line(end)) {
		end++
	}
	if end+1 < p.end() && source.Depth(p.line(end+1)) > source.Depth(p.line(end)) {
		return end + 1
	}
	return end
}
