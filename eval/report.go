package eval

import (
	"cmp"
	"path"
	"slices"
)

// A Report is the score of a run. Its JSON serves as a baseline for a later one.
type Report struct {
	// Editor is "darn", or the command of the peer.
	Editor string `json:"editor"`
	Total  Tally  `json:"total"`
	// Kinds, Rungs and FileTypes break the total down. Rungs holds only the cases that matched on one.
	Kinds     map[string]Tally `json:"kinds"`
	Rungs     map[string]Tally `json:"rungs"`
	FileTypes map[string]Tally `json:"file_types"`
	// RefusalBytes measures the refusals as the agent would read them.
	RefusalBytes Sizes `json:"refusal_bytes"`
	// PythonCheck names the parser that judged writes to Python files.
	PythonCheck string `json:"python_check,omitempty"`
	// Unfilled counts the cases that were left out because they lack their file.
	Unfilled int `json:"unfilled,omitempty"`
	// Baseline is set by [Report.Compare].
	Baseline *Comparison `json:"baseline,omitempty"`
	// Results are in the order of the cases.
	Results []Result `json:"results"`
}

// A Tally counts results. The counts from Healed to Wrong add up to Cases.
type Tally struct {
	Cases          int `json:"cases"`
	Healed         int `json:"healed"`
	AlreadyApplied int `json:"already_applied"`
	Refused        int `json:"refused"`
	Unverified     int `json:"unverified"`
	Missed         int `json:"missed"`
	Failed         int `json:"failed"`
	Wrong          int `json:"wrong"`

	// Confirmed counts the heals that equal the agent's own retry.
	Confirmed int `json:"confirmed"`
	// RefusedRetries counts the refused retry cases, and ShowTarget those that show the target.
	RefusedRetries int `json:"refused_retries"`
	ShowTarget     int `json:"show_target"`
	// BadPairs counts the writes that the pair of heal does not reproduce.
	BadPairs int `json:"bad_pairs"`
}

// Sizes describes a set of texts, in bytes.
type Sizes struct {
	Median  int `json:"median"`
	Largest int `json:"largest"`
}

// outcomes lists the outcomes in the order of a report's columns.
func outcomes() []Outcome {
	return []Outcome{Healed, AlreadyApplied, Refused, Unverified, Missed, Failed, Wrong}
}

func (t *Tally) counter(o Outcome) *int {
	counters := []*int{&t.Healed, &t.AlreadyApplied, &t.Refused, &t.Unverified, &t.Missed, &t.Failed, &t.Wrong}
	return counters[slices.Index(outcomes(), o)]
}

func (t Tally) with(r *Result) Tally {
	t.Cases++
	*t.counter(r.Outcome)++
	if r.Reason == reasonConfirmed {
		t.Confirmed++
	}
	if r.ShowsTarget != nil {
		t.RefusedRetries++
		if *r.ShowsTarget {
			t.ShowTarget++
		}
	}
	if r.BadPair != "" {
		t.BadPairs++
	}
	return t
}

func summarize(results []Result) *Report {
	report := &Report{Results: results, Kinds: map[string]Tally{}, Rungs: map[string]Tally{}, FileTypes: map[string]Tally{}}
	var sizes []int
	for i := range results {
		r := &results[i]
		report.Total = report.Total.with(r)
		report.Kinds[r.Kind] = report.Kinds[r.Kind].with(r)
		if r.Rung != "" {
			report.Rungs[r.Rung] = report.Rungs[r.Rung].with(r)
		}
		fileType := "patch"
		if r.Path != "" {
			fileType = cmp.Or(path.Ext(r.Path), path.Base(r.Path))
		}
		report.FileTypes[fileType] = report.FileTypes[fileType].with(r)
		if r.RefusalBytes > 0 {
			sizes = append(sizes, r.RefusalBytes)
		}
	}
	if slices.Sort(sizes); len(sizes) > 0 {
		report.RefusalBytes = Sizes{Median: sizes[len(sizes)/2], Largest: sizes[len(sizes)-1]}
	}
	return report
}

// A Comparison lists the cases whose outcome differs from a baseline's.
type Comparison struct {
	// Shared counts the cases that both runs have, by id.
	Shared int      `json:"shared"`
	Better []Change `json:"better"`
	Worse  []Change `json:"worse"`
}

// A Change is a case whose outcome has changed.
type Change struct {
	ID  string  `json:"id"`
	Was Outcome `json:"was"`
	Now Outcome `json:"now"`
}

// Compare sets r.Baseline to the differences from an earlier report.
func (r *Report) Compare(baseline *Report) {
	// Case files may repeat an id; the nth of one run meets the nth of the other.
	earlier := map[string][]Outcome{}
	for _, result := range baseline.Results {
		earlier[result.ID] = append(earlier[result.ID], result.Outcome)
	}
	r.Baseline = &Comparison{Better: []Change{}, Worse: []Change{}}
	for _, result := range r.Results {
		was := earlier[result.ID]
		if len(was) == 0 {
			continue
		}
		earlier[result.ID] = was[1:]
		r.Baseline.Shared++
		change := Change{ID: result.ID, Was: was[0], Now: result.Outcome}
		// The columns run from the best outcome to the worst.
		switch by := slices.Index(outcomes(), change.Now) - slices.Index(outcomes(), change.Was); {
		case by < 0:
			r.Baseline.Better = append(r.Baseline.Better, change)
		case by > 0:
			r.Baseline.Worse = append(r.Baseline.Worse, change)
		}
	}
}
