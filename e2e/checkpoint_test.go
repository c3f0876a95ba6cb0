//go:build e2e && unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var sessionKills = flag.Int("session-kills", 8, "how many rounds TestKillsInASession has")

// trackedFiles commits count files of about a kilobyte, a hundred to a folder.
func trackedFiles(tb testing.TB, count int) (dir string, run func(args ...string) string) {
	dir, home := tb.TempDir(), tb.TempDir()
	run = func(args ...string) string {
		tb.Helper()
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if err != nil {
			tb.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	rewrite(tb, dir, count, 0)
	run("git", "init", "-q")
	run("git", "add", ".")
	run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "commit", "-qm", "Start")
	return dir, run
}

func trackedFile(dir string, i, version int) (path, text string) {
	return filepath.Join(dir, fmt.Sprint("package", i/100), fmt.Sprint("file", i, ".txt")), strings.Repeat(fmt.Sprintf("file %d, version %d\n", i, version), 50)
}

func rewrite(tb testing.TB, dir string, count, version int) {
	for i := range count {
		path, text := trackedFile(dir, i, version)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}

// Each round kills a checkpoint and a session's undo, at a random part of the time that each takes when it is left to run.
func TestKillsInASession(t *testing.T) {
	const count = 150
	dir, run := trackedFiles(t, count)
	random, took, killed := rand.New(rand.NewPCG(1, 2)), map[string]time.Duration{}, map[string]int{}
	kill := func(args ...string) {
		cmd, began := exec.Command(darnBin, args...), time.Now()
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + t.TempDir()}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if whole := took[args[0]]; whole > 0 {
			time.Sleep(time.Duration(random.Int64N(int64(whole))))
			_ = cmd.Process.Kill()
		}
		if cmd.Wait() == nil {
			took[args[0]] = time.Since(began)
		} else {
			killed[args[0]]++
		}
	}
	holding := func(version int) (n int) {
		for i := range count {
			path, text := trackedFile(dir, i, version)
			if data, _ := os.ReadFile(path); string(data) == text {
				n++
			}
		}
		return n
	}
	run(darnBin, "checkpoint")
	for round := 1; round <= *sessionKills; round++ {
		session := fmt.Sprint("s", round)
		rewrite(t, dir, count, round)
		kill("checkpoint", "--session", session)
		run(darnBin, "checkpoint", "--session", session)
		kill("undo", "--session", session)
		run(darnBin, "checkpoint")
		if holding(0) != count && holding(round) != count {
			t.Fatalf("round %d: %d files are undone, and %d are not", round, holding(0), holding(round))
		}
		run(darnBin, "undo", "--session", session)
		if left := run("git", "status", "--porcelain"); left != "" || strings.Contains(run(darnBin, "log"), "[owner]") {
			t.Fatalf("round %d left:\n%s%s", round, left, run(darnBin, "log"))
		}
	}
	run(darnBin, "log", "--verify")
	t.Logf("killed before they ended: %v", killed)
}

// BenchmarkCheckpoint runs whole processes in turn, on 50,000 tracked files, and reports medians.
func BenchmarkCheckpoint(b *testing.B) {
	dir, run := trackedFiles(b, 50_000)
	run("git", "gc", "-q")
	times := map[string][]float64{}
	timed := func(name string, args ...string) {
		began := time.Now()
		run(args...)
		times[name] = append(times[name], float64(time.Since(began).Microseconds())/1000)
	}
	size := func() float64 {
		info, err := os.Stat(filepath.Join(dir, ".darn", "darn.db"))
		if err != nil {
			b.Fatal(err)
		}
		return float64(info.Size()) / 1000
	}
	timed("ms/baseline", darnBin, "checkpoint")
	baseline := size()
	for b.Loop() {
		timed("ms/git-status", "git", "status")
		timed("ms/unchanged", darnBin, "checkpoint")
	}
	b.ReportMetric(baseline, "kB/baseline")
	b.ReportMetric(size()-baseline, "kB/unchanged")
	rewrite(b, dir, 100, 1)
	timed("ms/100-changed", darnBin, "checkpoint")
	b.ReportMetric(size()-baseline, "kB/100-changed")
	for name, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2], name)
	}
}
