package source

import "sort"

// A Class says what the whitespace at a place means.
type Class uint8

// The classes.
const (
	Code         Class = iota
	LineComment        // ends with its line
	BlockComment       // ends with a delimiter
	Docstring          // a comment, but for the spacing within a line
	Literal            // a string, heredoc or regular expression: all whitespace is content
	Scalar             // a YAML block scalar: all but the common indent is content
	Fenced             // code or data quoted in another language: its lines and the spacing within them are content
)

// IsComment says whether the class is a comment of any kind.
func (c Class) IsComment() bool { return c == LineComment || c == BlockComment || c == Docstring }

// A Region is a stretch of one class, delimiters included.
type Region struct {
	Start, End int32
	Class      Class
}

// OpenAt says whether the region, which holds the offset or is empty, starts before it.
func (r Region) OpenAt(offset int) bool { return r.End > 0 && int(r.Start) < offset }

// A Layout holds the regions of a text that are not code, in order.
type Layout struct {
	regions []Region
	// brackets are the outermost brackets, or the scripts of a page, kept where they decide what a line break means.
	brackets []Region
	// texts are the texts of JSX elements, each with the byte of markup on either side.
	texts []Region
	// nests are the outermost templates and JSX elements that have code or text in them.
	nests []Region
}

func regionAt(regions []Region, offset int) Region {
	i := sort.Search(len(regions), func(i int) bool { return int(regions[i].End) > offset })
	if i < len(regions) && int(regions[i].Start) <= offset {
		return regions[i]
	}
	return Region{}
}

// At returns the region that holds the byte at the offset; it is empty for code.
func (l *Layout) At(offset int) Region { return regionAt(l.regions, offset) }

// Between returns the class of the place just before the offset: code, unless
// the bytes on both sides are in one region.
func (l *Layout) Between(offset int) Class {
	if r := l.At(offset); int(r.Start) < offset {
		return r.Class
	}
	return Code
}

// Brackets returns the outermost brackets that hold the offset, in a language where they decide what a line break means.
func (l *Layout) Brackets(offset int) Region { return regionAt(l.brackets, offset) }

// InBrackets says whether the place just before the offset is inside such brackets.
func (l *Layout) InBrackets(offset int) bool { return regionAt(l.brackets, offset).OpenAt(offset) }

// InText says whether the place just before the offset is in the text of a JSX element.
func (l *Layout) InText(offset int) bool { return regionAt(l.texts, offset).OpenAt(offset) }

// Nest returns the outermost template or JSX element that holds the offset. The code in it cannot be lexed alone.
func (l *Layout) Nest(offset int) Region { return regionAt(l.nests, offset) }

// OpenedBefore returns the start of a region or bracket that is open at the offset.
func (l *Layout) OpenedBefore(offset int) (int, bool) {
	for _, r := range []Region{regionAt(l.brackets, offset), l.At(offset)} {
		if r.OpenAt(offset) {
			return int(r.Start), true
		}
	}
	return 0, false
}
