//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/eval"
)

// evalDarn runs the binary with the pinned prettier on PATH, and returns what it prints.
func evalDarn(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(darnBin, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+npmBin+string(os.PathListSeparator)+os.Getenv("PATH"))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("darn %v: %v\n%s%s", args, err, out, &stderr)
	}
	return out
}

func TestEvalDriftWithRealFormatters(t *testing.T) {
	for formatter, source := range map[string]struct{ name, text string }{
		"prettier": {"order.ts", `export function place(order: Order) {
    const total = sumPrices(order.items, order.currency, {rounding: 'half-even', digits: 2});
    reserveStock(order.items, 'main-warehouse');
    const receipt = chargeCard(order.card, total, "online")
    sendReceipt(order.customer.address, receipt, ['email', 'letter']);
    return receipt;
}
`},
		"black": {"order.py", `def place(order):
    total = sum_prices(order.items, order.currency, rounding='half-even', digits=2)
    reserve_stock(order.items, 'main-warehouse')
    receipt = charge_card(order.card,
                          total, 'online')
    send_receipt(order.customer.address, receipt, ['email', 'letter'])
    return receipt
`},
	} {
		t.Run(formatter, func(t *testing.T) {
			if _, err := exec.LookPath("black"); err != nil && formatter == "black" {
				t.Skip("black is not on PATH")
			}
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, source.name), []byte(source.text), 0o600); err != nil {
				t.Fatal(err)
			}
			evalDarn(t, dir, "eval", "drift", ".", "--ways", "formatter", "--count", "12", "--out", "cases.jsonl")
			var report eval.Report
			if err := json.Unmarshal(evalDarn(t, dir, "eval", "run", "cases.jsonl", "--json"), &report); err != nil {
				t.Fatal(err)
			}
			if got := report.Kinds["formatter-"+formatter]; got.Cases != 12 || got.Healed <= got.Missed {
				t.Errorf("most of 12 cases should heal:\n%s", &report)
			}
		})
	}
}
