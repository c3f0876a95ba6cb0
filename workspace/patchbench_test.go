package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/workspace"
)

// manyHunks are kinds of patch with one hunk for each function of a file. In
// each text, N stands for the function's number and L for its first line.
var manyHunks = []struct{ name, function, start, hunk, end string }{
	{"unified", benchFunction, "--- f.go\n+++ f.go\n", "@@ -L,3 +L,3 @@\n func stepN(in int) int {\n-\tout := in + N\n+\tout := in * N\n \treturn out\n", ""},
	{"unified-wrong-lines", benchFunction, "--- f.go\n+++ f.go\n", "@@ -1,3 +1,3 @@\n func stepN(in int) int {\n-\tout := in + N\n+\tout := in * N\n \treturn out\n", ""},
	{"v4a", benchFunction, benchUpdate, "@@\n func stepN(in int) int {\n-\tout := in + N\n+\tout := in * N\n \treturn out\n", benchEnd},
	{"v4a-headers", benchFunction, benchUpdate, "@@ func stepN\n-\treturn out\n+\treturn -out\n", benchEnd},
	{"v4a-order", "// tick\n", benchUpdate, "@@\n-// tick\n+// tock N\n", benchEnd},
	{"v4a-plain-headers", "// mark N\n// tick\n", benchUpdate, "@@ // mark N\n-// tick\n+// tock\n", benchEnd},
	{"v4a-appended", "", benchUpdate, "@@\n+// line N\n", benchEnd},
	{"v4a-indent", benchFunction, benchUpdate, "@@\n func stepN(in int) int {\n-    out := in + N\n+    out := in * N\n     return out\n", benchEnd},
	{"v4a-fuzzy", "func stepN(in int) int {\n\t// Adds the step's own number.\n\tout := in + N\n\treturn clamp(out, limitN)\n}\n", benchUpdate,
		"@@\n func stepN(in int) int {\n \t// Adds its own number.\n-\tout := in + N\n+\tout := in * N\n \treturn clamp(out, limitN)\n }\n", benchEnd},
	{"v4a-resent", benchFunction, benchUpdate, "@@\n func stepN(in int) int {\n-\tout := in - N\n+\tout := in + N\n \treturn out\n", benchEnd},
	{"v4a-refused", benchFunction, benchUpdate, "@@\n func stepN(in int) int {\n-\tout := in - N\n+\tout := in * N\n \treturn out\n", benchEnd},
	{"blocks", benchFunction, "f.go\n", "<<<<<<< SEARCH\n\tout := in + N\n=======\n\tout := in * N\n>>>>>>> REPLACE\n", ""},
}

const (
	benchFunction = "func stepN(in int) int {\n\tout := in + N\n\treturn out\n}\n\n"
	benchUpdate   = "*** Begin Patch\n*** Update File: f.go\n"
	benchEnd      = "*** End Patch\n"
)

// BenchmarkPatchHunks is for comparing 10,000 hunks with 1,000. It is a dry run, so that the disk does not hide the difference.
func BenchmarkPatchHunks(b *testing.B) {
	for _, kind := range manyHunks {
		for _, count := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(kind.name, "/", count), func(b *testing.B) {
				var file, hunks strings.Builder
				file.WriteString("package steps\n")
				for n := range count {
					number := fmt.Sprint(100_000 + n)
					file.WriteString(strings.ReplaceAll(kind.function, "N", number))
					hunks.WriteString(strings.NewReplacer("REPLACE", "REPLACE", "N", number, "L", fmt.Sprint(2+5*n)).Replace(kind.hunk))
				}
				w := openForPatches(b, patchTree{"f.go": {Content: file.String()}}.write(b, b.TempDir()))
				req := patchOf(kind.start + hunks.String() + kind.end)
				req.DryRun = true
				b.ReportAllocs()
				for b.Loop() {
					res, err := w.Patch(b.Context(), req)
					if (err != nil) != (kind.name == "v4a-refused") || (err == nil && res.Status == workspace.StatusWouldApply && res.Additions != count) {
						b.Fatalf("%.500v", err)
					}
				}
			})
		}
	}
}
