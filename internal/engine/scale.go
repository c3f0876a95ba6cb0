package engine

// A sign is something that the context of a quote says for or against a site whose changed lines stand.
type sign int

// What agrees.
const (
	uniqueLine   sign = iota // context that stands nowhere else in the file
	lesserLine               // a line that a twin would have too: a changed or repeated one, or an import
	framingLine              // a line on the side of the change that has fewer that agree
	changedLine              // a line that the change rewrites: lines that are only added have none to hold on to
	ownName                  // a unique line names a function or type at the margin, or is the title of a test
	agreeingWord             // each word of the lines that agree
	compoundWord             // and each of those that is made of several, as the names of a project are
	excused                  // the quote has only slips, and is unlikely to be of another place (origin.go)

	// What differs.
	laterLine    // a line is there with a slip, or has only gained tokens, as lines do over time
	misspelt     // all that differs is a slip in a name, and the file has the quoted spelling nowhere
	otherCode    // more differs than comments
	otherWord    // a line has the same shape with another word or string, as in a twin
	swappedWord  // the lines that differ have both lost a word and gained one
	strayWords   // each tenth of the words that they have lost which the file has elsewhere, where the quote may be from
	skippedCode  // the file has a line of code between the quoted ones
	openEnd      // an end of the quote has no counterpart
	otherCloser  // a line of brackets is not there
	otherBeside  // a line right beside a change, or between two, is another, which git calls a conflict
	otherSummary // a docstring starts otherwise, and that line tells a function from its twin

	// Whether the added code is at home in the file.
	knownWords  // each tenth of its new words that the file has
	unknownWord // it has a word that neither the quote nor the file has

	// How likely a twin is, here or in another file.
	repeatsNear // each tenth of the lines next to the site that have copies in the file
	repeatsFile // the same for all lines
	nested      // all that agrees is inside some block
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
		uniqueLine: 11, lesserLine: 7, framingLine: 11, changedLine: 5, ownName: 37, agreeingWord: 2, compoundWord: 3, excused: 35,
		laterLine: 27, misspelt: 49, otherCode: -19, otherWord: -10, swappedWord: -7, strayWords: -2, skippedCode: -8,
		openEnd: -19, otherCloser: -30, otherBeside: -71, otherSummary: -23,
		knownWords: 2, unknownWord: -19, repeatsNear: -6, repeatsFile: -5, nested: -7,
	}, 33}
	// supported is for a hunk whose patch shows that the file is the right one. That says nothing against a twin inside it.
	supported = scale{[signs]int{
		uniqueLine: 15, lesserLine: 22, framingLine: 11, ownName: 69, compoundWord: 2,
		misspelt: 43, otherWord: -10, strayWords: -6, skippedCode: -22,
		openEnd: -20, otherCloser: -43, otherBeside: -96, otherSummary: -33,
		knownWords: 3, repeatsNear: -8, repeatsFile: -10, nested: -13,
	}, 24}
	// oftenest says how many times a sign counts, if more than once.
	oftenest = [signs]int{
		uniqueLine: 8, lesserLine: 5, framingLine: 3, changedLine: 2, agreeingWord: 8, compoundWord: 5,
		otherWord: 2, strayWords: 10, skippedCode: 3, openEnd: 2, knownWords: 10, repeatsNear: 10, repeatsFile: 10,
	}
)

func (s *scale) accepts(seen [signs]int) bool { return s.total(seen) >= s.enough }

func (s *scale) total(seen [signs]int) (total int) {
	for sign, times := range seen {
		total += s.points[sign] * min(times, max(1, oftenest[sign]))
	}
	return total
}
