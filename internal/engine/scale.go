package engine

// A sign is something that the context of a quote says for or against a site whose changed lines stand.
type sign int

const (
	uniqueLine   sign = iota // context that agrees, and stands nowhere else in the file
	lesserLine               // agrees, but is one that a twin would have too: a changed or repeated line, or an import
	framingLine              // agrees, on the side of the change that has fewer such lines
	definition               // a unique line names a function, a type or a section
	ownName                  // and that is a function or type at the margin or the title of a test, which no twin has
	laterLine                // is there with a slip, or has only gained tokens, as lines do over time
	misspelt                 // all that differs is a slip in a name, and the file has the quoted spelling nowhere
	otherCode                // more differs than comments
	otherLine                // a line of code is missing, or is another
	otherWord                // a line has the same shape with another word or string, as in a twin
	skippedCode              // the file has code between the quoted lines
	openEnd                  // an end of the quote has no counterpart
	otherCloser              // a line of brackets is not there
	otherBeside              // a line right beside a change, or between two, is another, which git calls a conflict
	otherSummary             // a docstring starts otherwise, and that line tells a function from its twin
	repeatsNear              // each tenth of the lines around the site that have copies in the file
	repeatsFile              // the same for all lines: a file that repeats itself has twins
	signs
)

// A scale gives each sign its points, and says how many name a place. The points were fitted on hunks of real commits,
// sent to other versions of their file (to be healed) and to where their target is gone (to be refused).
// With fewer for enough, more stale edits would be healed, and more twins written to.
type scale struct {
	points [signs]int
	enough int
}

var (
	// unaided must tell a place from its twins in this file, and in any other that a change may have been meant for.
	unaided = scale{[signs]int{
		uniqueLine: 4, lesserLine: 3, framingLine: 2, definition: 2, ownName: 5, laterLine: 8, misspelt: 8, otherCode: -5, otherLine: -2, otherWord: -7,
		skippedCode: -3, openEnd: -3, otherCloser: -8, otherBeside: -12, otherSummary: -10, repeatsNear: -2, repeatsFile: -2,
	}, 7}
	// supported is for a hunk whose patch shows that the file is the right one. That says nothing against a twin inside it.
	supported = scale{[signs]int{
		uniqueLine: 3, lesserLine: 4, framingLine: 5, definition: 2, ownName: 10, laterLine: 2, misspelt: 8, otherCode: -1, otherLine: -1, otherWord: -7,
		skippedCode: -4, openEnd: -3, otherCloser: -10, otherBeside: -22, otherSummary: -11, repeatsNear: -4, repeatsFile: -1,
	}, 5}
	// oftenest says how many times a sign counts, if more than once.
	oftenest = [signs]int{uniqueLine: 8, lesserLine: 5, framingLine: 3, otherLine: 3, otherWord: 2, openEnd: 2, repeatsNear: 10, repeatsFile: 10}
)

func (s *scale) accepts(seen [signs]int) bool {
	total := 0
	for sign, times := range seen {
		total += s.points[sign] * min(times, max(1, oftenest[sign]))
	}
	return total >= s.enough
}
