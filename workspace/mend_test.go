package workspace_test

import (
	"context"
	"fmt"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/workspace"
)

func ExampleMend() {
	res, err := workspace.Mend(context.Background(), workspace.MendRequest{
		Files: map[string]string{"limits.py": "retries = 3\n"},
		Path:  "limits.py",
		Edits: []edit.Edit{{Old: "retries=3", New: "retries=5"}},
	})
	if err != nil {
		panic(err)
	}
	fmt.Print(*res.Texts["limits.py"])
	// Output: retries = 5
}
