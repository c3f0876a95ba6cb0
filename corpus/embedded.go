package corpus

import (
	"bytes"
	"embed"
	"io/fs"
)

//go:embed cases/*.txtar
var caseFiles embed.FS

// Embedded returns the project's own cases. Their answers are model-labelled.
func Embedded() ([]Case, error) {
	names, err := fs.Glob(caseFiles, "cases/*.txtar")
	if err != nil {
		return nil, err
	}
	var all []Case
	for _, name := range names {
		data, err := caseFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		cases, err := Read(name, bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}
