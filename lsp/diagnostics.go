package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

const (
	// maxChecked files of a folder are checked; more would take minutes.
	maxChecked = 1000
	// maxRelated files are checked beside the ones that were named; more would take many seconds.
	maxRelated = 100
)

// The severities of a [Diagnostic]. A server's hints are left out.
const (
	SeverityError   = "error"
	SeverityWarning = "warning"
	SeverityInfo    = "info"
)

// A Diagnostic is a problem that a server found.
type Diagnostic struct {
	Location
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Code     string `json:"code,omitempty"`
	Server   string `json:"server"`
}

// A Check asks for diagnostics.
type Check struct {
	// Paths are files and folders. None means every root.
	Paths []string
	// Related, if set, picks further source files in the languages of Paths, by
	// absolute path and text: those that a change to Paths may have broken. The
	// first 100 are checked. A path may then name a file that is gone.
	Related func(path, text string) bool
	// Overlay holds, by path, texts that stand in for those on disk during this check.
	Overlay map[string]string
	// WarmOnly leaves out the servers that are not running.
	WarmOnly bool
}

// A Report holds diagnostics that are current: each was computed from the files
// as they were when the check began.
type Report struct {
	// Diagnostics are ordered by place.
	Diagnostics []Diagnostic
	// Checked lists the files on which a server gave its verdict.
	Checked []string
	// Unchecked says, one line each, what lacks a verdict and why.
	Unchecked []string
	// Advice names known reasons why the diagnostics may be false, and their remedies.
	Advice []string
}

// Diagnostics asks every server that serves a file. It fails if no file has one.
func (p *Pool) Diagnostics(ctx context.Context, check Check) (*Report, error) {
	r, err := p.newRequest(ctx)
	if err != nil {
		return nil, err
	}
	var overlaid []*document
	for path, text := range check.Overlay {
		if doc := (&document{path: r.absolute(path), text: text}); !p.denied(doc.path) {
			r.documents[doc.path], overlaid = doc, append(overlaid, doc)
		}
	}
	report := new(Report)
	docs, err := r.toCheck(check, report)
	if err != nil {
		return nil, err
	}
	for _, slot := range p.slots {
		served := slot.among(docs)
		if len(served) == 0 || !r.atHand(slot) || check.WarmOnly && p.running(slot) == nil {
			continue
		}
		err := r.with(ctx, slot, func(s session) error {
			// The next request finds that these differ from the disk, and puts them right.
			s.open(slot.among(overlaid)...)
			return s.check(ctx, served, report)
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(report.Diagnostics, func(a, b Diagnostic) int { return compareLocations(a.Location, b.Location) })
	slices.Sort(report.Checked)
	report.Diagnostics, report.Checked = slices.Compact(report.Diagnostics), slices.Compact(report.Checked)
	return report, nil
}

func (s *slot) among(docs []*document) []*document {
	return slices.DeleteFunc(slices.Clone(docs), func(doc *document) bool { return !s.Serves(doc.path) })
}

// toCheck returns the documents that a check is about and that have a server.
func (r *request) toCheck(check Check, report *Report) ([]*document, error) {
	paths := check.Paths
	if len(paths) == 0 {
		paths = r.pool.config.Roots
	}
	var docs []*document
	var served []string
	var lacking []error
	for _, path := range paths {
		named, err := r.named(r.absolute(path), report)
		if err != nil && (check.Related == nil || !hasCode(err, edit.NotFound)) {
			return nil, err
		}
		for _, path := range named {
			if !slices.ContainsFunc(r.pool.slots, func(s *slot) bool { return s.Serves(path) && r.atHand(s) }) {
				lacking = append(lacking, r.unavailable(path))
			} else if served = append(served, path); err == nil {
				docs = append(docs, r.documents[path])
			}
		}
	}
	switch {
	case len(served) == 0 && len(lacking) > 0:
		return nil, lacking[0]
	case len(served) == 0:
		return nil, r.noServer(r.absolute(paths[0]), nil)
	}
	for _, refusal := range edit.Refusals(errors.Join(lacking...)) {
		if note := "some files: " + refusal.Message + ". " + refusal.Next; !slices.Contains(report.Unchecked, note) {
			report.Unchecked = append(report.Unchecked, note)
		}
	}
	return append(docs, r.related(served, check.Related)...), nil
}

// named returns path if it is a file, or else the readable source files under it.
func (r *request) named(path string, report *Report) ([]string, error) {
	if !r.pool.contains(path) || !isDir(path) {
		_, err := r.document(path)
		return []string{path}, err
	}
	sources := r.sources(path)
	if len(sources) > maxChecked {
		report.Unchecked = append(report.Unchecked, fmt.Sprintf("the files after the first %d: name a smaller folder", maxChecked))
		sources = sources[:maxChecked]
	}
	return slices.DeleteFunc(sources, func(path string) bool {
		_, err := r.document(path)
		return err != nil
	}), nil
}

func (r *request) related(named []string, picks func(path, text string) bool) []*document {
	if picks == nil {
		return nil
	}
	slots := slices.DeleteFunc(slices.Clone(r.pool.slots), func(s *slot) bool { return !slices.ContainsFunc(named, s.Serves) })
	others := slices.DeleteFunc(r.sources(""), func(path string) bool {
		return !slices.ContainsFunc(slots, func(s *slot) bool { return s.Serves(path) }) || slices.Contains(named, path)
	})
	docs := r.holding(others, func(doc *document) bool { return picks(doc.path, doc.text) })
	return docs[:min(len(docs), maxRelated)]
}

func (s session) check(ctx context.Context, docs []*document, report *Report) error {
	if advice := s.advice(nil); advice != "" {
		report.Advice = append(report.Advice, advice)
	}
	for batch := range slices.Chunk(docs, keptOpen) {
		verdicts, err := s.verdicts(ctx, batch)
		if err != nil {
			return err
		}
		for i, doc := range batch {
			if missing := verdicts[i].missing; missing != "" {
				report.Unchecked = append(report.Unchecked, s.shown(doc.path)+": "+s.conceal(s.Server, missing, doc))
				continue
			}
			report.Checked = append(report.Checked, s.shown(doc.path))
			report.Diagnostics = append(report.Diagnostics, s.convert(doc, verdicts[i].diagnostics)...)
		}
	}
	return nil
}

func (s session) convert(doc *document, diagnostics []wireDiagnostic) []Diagnostic {
	severities := [...]string{SeverityError, SeverityError, SeverityWarning, SeverityInfo}
	var converted []Diagnostic
	for _, d := range diagnostics {
		if d.Severity < 0 || d.Severity >= len(severities) {
			continue
		}
		offset, _ := doc.offset(d.Range.Start, s.encoding)
		converted = append(converted, Diagnostic{
			Location: s.locationAt(doc, offset), Severity: severities[d.Severity], Server: s.Name,
			Message: s.conceal(s.Server, oneLine(string(d.Message)), doc),
			Code:    strings.Trim(strings.TrimPrefix(string(d.Code), "null"), `"`),
		})
	}
	return converted
}
