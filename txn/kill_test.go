//go:build unix

package txn

import (
	"bufio"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/edit"
)

var kills = flag.Int("kills", 30, "how many processes TestKills kills")

func generation(n int) string { return strings.Repeat(fmt.Sprintf("generation %d\n", n), 2000+n%7*500) }

// countForever is a child that takes the tree from one generation to the next, and prints each that is acknowledged.
func (f *fixture) countForever(args []string) error {
	n, _ := strconv.Atoi(args[0])
	for {
		fmt.Println(n)
		n++
		if _, err := f.apply(
			write("n", strconv.Itoa(n)), write("sub/big", generation(n)), write("hard", generation(n)),
			move(fmt.Sprint("moving", n-1), fmt.Sprint("moving", n)),
			edit.Op{Kind: edit.OpDelete, Path: fmt.Sprint("sub/own", n-1)}, create(fmt.Sprint("sub/own", n), "x"),
		); err != nil {
			return err
		}
	}
}

func treeOfGeneration(t *testing.T, n int) *fixture {
	return newFixture(t, fmt.Sprint("n=", n), "sub/big="+generation(n), "hard="+generation(n), "twin=>hard",
		fmt.Sprint("moving", n, "=m"), fmt.Sprint("sub/own", n, "=x"))
}

func TestKills(t *testing.T) {
	f := treeOfGeneration(t, 0)
	random := rand.New(rand.NewPCG(1, 2))
	n, unfinished, disturbed := 0, 0, 0
	for range *kills {
		child := f.child("count", strconv.Itoa(n))
		out, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		lines := bufio.NewScanner(out)
		lines.Scan()
		// The first transaction tells how long one takes on this machine just now.
		began := time.Now()
		lines.Scan()
		time.Sleep(time.Duration(random.Int64N(int64(time.Since(began)))))
		must(t, child.Process.Kill())
		acknowledged := n + 1
		for lines.Scan() {
			acknowledged, _ = strconv.Atoi(lines.Text())
		}
		if _ = child.Wait(); child.ProcessState.Exited() {
			t.Fatal("the child failed by itself")
		}

		found := f.snapshot()
		for _, r := range f.recover() {
			must(t, r.Err)
			unfinished++
		}
		if !maps.Equal(found, f.snapshot()) {
			disturbed++
		}
		// The kill may fall between the mark of success and its printing.
		if n, _ = strconv.Atoi(f.read("n")); n != acknowledged && n != acknowledged+1 {
			t.Fatalf("generation %d was acknowledged, and the tree has %d", acknowledged, n)
		}
		f.wantTree(treeOfGeneration(t, n).snapshot())
	}
	t.Logf("%d kills in %d transactions: %d left one unfinished, and %d of those had begun to change the tree", *kills, n, unfinished, disturbed)
}
