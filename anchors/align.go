package anchors

import "math"

// An ordinary diff returns one cheapest account of a change and hides its
// ties, which is how a deleted block comes to be paired with its twin. This
// alignment prices every account, and says which pairs all the cheap ones share.

// A step is what an account does next with a line.
type step int

const (
	keep step = iota
	reindent
	remove
	insert
	steps
)

type cost int32

const (
	// editCost is the price of starting a run of removed, inserted or
	// reindented lines, and lineCost that of each line removed or inserted.
	// People edit in runs, so how many there are says more than their length.
	editCost cost = 4
	lineCost cost = 1
	// margin is how much dearer every other account must be. It is more than a
	// reindent costs, which may be all that tells a block from a copy beside it.
	margin = editCost + 1
	// never is the price of the impossible. Several can be added without overflow.
	never cost = math.MaxInt32 / 8

	// maxCells bounds the tables of one alignment to 32 MB. A stretch of some 1,000
	// lines without one unique line is beyond it, and nothing in it is sure.
	maxCells = 2 << 20
)

// A cell holds a price for each step that an account may have taken last.
type cell [steps]cost

// then returns the least price of going on with next.
func (c cell) then(next step) cost {
	least := min(c[keep], c[reindent], c[remove], c[insert])
	if next == keep {
		return least
	}
	return min(c[next], least+editCost)
}

// An alignment compares the lines between two landmarks.
type alignment struct {
	was, now   version
	rows, cols run
}

// pairing returns the step that pairs row i with column j, or false if their text differs.
func (a alignment) pairing(i, j int) (step, bool) {
	i, j = a.rows.start+i, a.cols.start+j
	if a.was.keys[i] != a.now.keys[j] {
		return 0, false
	}
	if a.was.keys[i] == blank || a.was.lines[i] == a.now.lines[j] {
		return keep, true
	}
	return reindent, true
}

// price returns the table whose cell (i, j) prices turning the first i rows into
// the first j columns, or the last i into the last j if backward.
func (a alignment) price(backward bool) [][]cell {
	n, m := a.rows.len(), a.cols.len()
	table := make([][]cell, n+1)
	for i := range table {
		table[i] = make([]cell, m+1)
		for j := range table[i] {
			c := cell{never, never, never, never}
			if i > 0 {
				c[remove] = table[i-1][j].then(remove) + lineCost
			}
			if j > 0 {
				c[insert] = table[i][j-1].then(insert) + lineCost
			}
			row, col := i-1, j-1
			if backward {
				row, col = n-i, m-j
			}
			if i == 0 && j == 0 {
				c[keep] = 0
			} else if i > 0 && j > 0 {
				a.pairInto(&c, table[i-1][j-1], row, col)
			}
			table[i][j] = c
		}
	}
	return table
}

// pairInto prices pairing row i with column j after previous.
func (a alignment) pairInto(c *cell, previous cell, i, j int) {
	if s, same := a.pairing(i, j); same {
		c[s] = previous.then(s)
		if a.was.keys[a.rows.start+i] == blank {
			c[reindent] = previous[reindent] // a blank line does not end a reindented run
		}
	}
}

// sure returns the pairs that every account within margin of the cheapest has.
func (a alignment) sure() []pair {
	n, m := a.rows.len(), a.cols.len()
	if n == 0 || m == 0 || 2*(n+1)*(m+1) > maxCells {
		return nil
	}
	before, after := a.price(false), a.price(true)
	var pairs []pair
	for i := range n {
		best, rival, removed, column := never, never, never, -1
		for j := 0; j <= m; j++ {
			// Both tables have priced the row's own step, so it is taken off once.
			removed = min(removed, before[i+1][j][remove]+after[n-i][m-j][remove]-editCost-lineCost)
			if j == m {
				break
			}
			ahead, behind := before[i+1][j+1], after[n-i][m-j]
			paired := min(ahead[keep]+behind[keep], ahead[reindent]+behind[reindent]-editCost)
			if rival = min(rival, max(best, paired)); paired < best {
				best, column = paired, j
			}
		}
		if best+margin > rival {
			continue
		}
		// A reindent has already paid for an edit, and removing the line instead need only cost one more.
		if s, _ := a.pairing(i, column); best+margin <= removed || s == reindent && best+editCost <= removed {
			pairs = append(pairs, pair{a.rows.start + i, a.cols.start + column})
		}
	}
	return pairs
}
