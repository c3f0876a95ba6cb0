package cli

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"testing"

	"github.com/darn/darn/edit"
)

func readRepoFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestManualListsExactlyTheCodes(t *testing.T) {
	declared, listed := map[string]string{}, map[string]string{}
	for _, m := range regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(readRepoFile(t, "edit/code.go"), -1) {
		declared[m[1]] = fmt.Sprint(edit.Code(m[1]).ExitStatus())
	}
	for _, m := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| ([123]) \\|").FindAllStringSubmatch(readRepoFile(t, "docs/verbs.md"), -1) {
		listed[m[1]] = m[2]
	}
	if len(declared) == 0 || !maps.Equal(declared, listed) {
		t.Errorf("codes and exit statuses differ:\nedit/code.go:  %v\ndocs/verbs.md: %v", declared, listed)
	}
}

func TestManualListsEveryVerb(t *testing.T) {
	manual := readRepoFile(t, "docs/verbs.md")
	for _, cmd := range new(app).rootCommand().Commands() {
		if !regexp.MustCompile("(?m)^\\|[^|]*`" + cmd.Name() + "[ `]").MatchString(manual) {
			t.Errorf("docs/verbs.md has no row for %s", cmd.Name())
		}
	}
}
