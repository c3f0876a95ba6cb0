package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/darn/darn/workspace"
)

// Preview shows a plan with its hashes and diffs. The token comes first, where clipping cannot lose it.
func Preview(res *workspace.PreviewResult) string {
	text := result(&res.Result, func(f workspace.FileResult) string {
		hashes := ""
		if f.BaseSHA256 != "" {
			hashes += "  base sha256 " + string(f.BaseSHA256) + "\n"
		}
		if f.SHA256 != "" {
			hashes += "  new sha256 " + string(f.SHA256) + "\n"
		}
		return fileLine(f) + hashes + f.Diff
	})
	if res.Plan == "" {
		return text
	}
	status, rest, _ := strings.Cut(text, "\n")
	head := status + "\nplan: " + res.Plan + "\n"
	if res.Intent != "" {
		head += "intent, in the caller's words: " + quotedIntent(res.Intent) + "\n"
	}
	if res.Token != "" {
		head += fmt.Sprintf("token: %s (good for one commit, until %s)\n", res.Token, res.ExpiresAt.Format(time.RFC3339))
	}
	if !res.NeedsApproval {
		head += "no approval needed\n"
	}
	return head + rest
}

// Plans shows one stored plan on each line.
func Plans(res *workspace.PlansResult) string {
	if len(res.Plans) == 0 {
		return "no plans\n"
	}
	const maxPaths = 3
	var out strings.Builder
	for _, p := range res.Plans {
		fmt.Fprintf(&out, "%s  %s  %s", p.Plan, p.Time.Format(time.RFC3339), words(p.Paths[:min(len(p.Paths), maxPaths)]))
		if len(p.Paths) > maxPaths {
			fmt.Fprintf(&out, " and %d more", len(p.Paths)-maxPaths)
		}
		if p.Stale {
			out.WriteString("  (stale)")
		}
		if p.Intent != "" {
			out.WriteString("  " + quotedIntent(p.Intent))
		}
		out.WriteString("\n")
	}
	return out.String()
}

// DroppedPlans shows which plans were dropped.
func DroppedPlans(res *workspace.PlansResult) string {
	return "dropped " + counted(len(res.Plans), "plan") + "\n"
}
