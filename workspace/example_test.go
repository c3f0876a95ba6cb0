package workspace_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

// exampleWorkspace opens a temporary folder that holds door.go.
func exampleWorkspace() (w *workspace.Workspace, done func()) {
	const source = `package door

func Open() error {
	unlock()
	return nil
}

func Close() error {
	return nil
}
`
	root, err := os.MkdirTemp("", "example")
	if err == nil {
		err = os.WriteFile(filepath.Join(root, "door.go"), []byte(source), 0o644)
	}
	if err == nil {
		w, err = workspace.Open(root, workspace.WithoutConfig(), workspace.WithStateDir(""))
	}
	if err != nil {
		log.Fatal(err)
	}
	return w, func() { _ = errors.Join(w.Close(), os.RemoveAll(root)) }
}

// The edit is indented with spaces, and the file with tabs.
func ExampleWorkspace_Edit() {
	w, done := exampleWorkspace()
	defer done()

	var req workspace.EditRequest
	req.Path = "door.go"
	req.Old = "    unlock()\n    return nil\n"
	req.New = "    unlock()\n    push()\n    return nil\n"
	res, err := w.Edit(context.Background(), req)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(res.Status, res.MatchQuality, res.Files[0].ChangedRanges)
	// Output: applied indent [[5 5]]
}

func ExampleWorkspace_Check() {
	w, done := exampleWorkspace()
	defer done()

	var req workspace.EditRequest
	req.Path, req.Old, req.New = "door.go", "unlock()", "unlock(key)"
	res, err := w.Check(context.Background(), req)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s +%d -%d\n", res.Status, res.Additions, res.Removals)
	// Output: would_apply +1 -1
}

// Heal's pair is for an editor that only replaces an exact, unique string.
func ExampleWorkspace_Heal() {
	w, done := exampleWorkspace()
	defer done()

	var req workspace.HealRequest
	req.Path = "door.go"
	req.Old = "func Close() error {\n  return nil\n"
	req.New = "func Close() error {\n  return lock()\n"
	res, err := w.Heal(context.Background(), req)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s\n%q\n%q\n", res.Rung, res.Old, res.New)
	// Output:
	// indent
	// "{\n\treturn nil"
	// "{\n\treturn lock()"
}

// A refusal lists the candidates, and Retry finishes the edit at one of them.
func ExampleWorkspace_Retry() {
	w, done := exampleWorkspace()
	defer done()

	var req workspace.EditRequest
	req.Path, req.Old, req.New = "door.go", "return nil", "return lock()"
	_, err := w.Edit(context.Background(), req)
	if refusal, ok := errors.AsType[*edit.Refusal](err); ok {
		for _, c := range refusal.Candidates {
			fmt.Println(refusal.Code, c.StartLine, c.Symbol)
		}
	}
	res, err := w.Retry(context.Background(), workspace.RetryRequest{EditRequest: req, Refused: err, Candidate: 2})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(res.Status, res.Files[0].ChangedRanges)
	// Output:
	// ambiguous 5 Open
	// ambiguous 9 Close
	// applied [[9 9]]
}

func ExampleWorkspace_Find() {
	w, done := exampleWorkspace()
	defer done()

	res, err := w.Find(context.Background(), workspace.FindRequest{Path: "door.go", Old: "return nil"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, m := range res.Matches {
		fmt.Println(m.StartLine, m.Symbol, m.Rung)
	}
	// Output:
	// 5 Open exact
	// 9 Close exact
}

func ExampleWorkspace_Read() {
	w, done := exampleWorkspace()
	defer done()

	res, err := w.Read(context.Background(), workspace.ReadRequest{Path: "door.go", Symbol: "Close"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("from line %d of %d:\n%s", res.Sections[0].StartLine, res.TotalLines, res.Text)
	// Output:
	// from line 8 of 10:
	// func Close() error {
	// 	return nil
	// }
}
