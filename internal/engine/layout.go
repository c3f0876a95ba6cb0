package engine

import "sort"

// A class says what the whitespace at a place means.
type class uint8

const (
	code         class = iota
	lineComment        // ends with its line
	blockComment       // ends with a delimiter
	docstring          // a comment, but for the spacing within a line
	literal            // a string, heredoc or regular expression: all whitespace is content
	scalar             // a YAML block scalar: all but the common indent is content
	fenced             // code or data quoted in another language: its lines and the spacing within them are content
)

func (c class) isComment() bool { return c == lineComment || c == blockComment || c == docstring }

// A region is a stretch of one class, delimiters included.
type region struct {
	start, end int32
	class      class
}

// openAt says whether the region, which holds the offset or is empty, starts before it.
func (r region) openAt(offset int) bool { return r.end > 0 && int(r.start) < offset }

// A layout holds the regions of a text that are not code, in order.
type layout struct {
	regions []region
	// brackets are the outermost brackets, or the scripts of a page, kept where they decide what a line break means.
	brackets []region
	// texts are the texts of JSX elements, each with the byte of markup on either side.
	texts []region
}

func regionAt(regions []region, offset int) region {
	i := sort.Search(len(regions), func(i int) bool { return int(regions[i].end) > offset })
	if i < len(regions) && int(regions[i].start) <= offset {
		return regions[i]
	}
	return region{}
}

// at returns the region that holds the byte at the offset; it is empty for code.
func (l *layout) at(offset int) region { return regionAt(l.regions, offset) }

// between returns the class of the place just before the offset: code, unless
// the bytes on both sides are in one region.
func (l *layout) between(offset int) class {
	if r := l.at(offset); int(r.start) < offset {
		return r.class
	}
	return code
}

func (l *layout) inBrackets(offset int) bool { return regionAt(l.brackets, offset).openAt(offset) }

// inText says whether the place just before the offset is in the text of a JSX element.
func (l *layout) inText(offset int) bool { return regionAt(l.texts, offset).openAt(offset) }

// openedBefore returns the start of a region or bracket that is open at the offset.
func (l *layout) openedBefore(offset int) (int, bool) {
	for _, r := range []region{regionAt(l.brackets, offset), l.at(offset)} {
		if r.openAt(offset) {
			return int(r.start), true
		}
	}
	return 0, false
}
