//go:build unix

package workspace

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/checkpoint"
	"github.com/darn/darn/internal/road/refuse"
)

// A project is a real folder in which shell commands play the owner and the agents.
type project struct {
	testing.TB
	*Workspace
	top string
}

// committed makes a repository with three files of twenty lines, and a branch "other" that changes line 18 of a and adds a file.
const committed = `git init -q -b main; for f in a b c; do seq -f "$f line %g" 20 > $f; done; git add .; git commit -qm start
git switch -qc other; sub 's/line 18/by other/' a; echo theirs > theirs; git add .; git commit -qm other; git switch -q main
`

// newProject runs setup in a new folder, and opens the folder root below it.
func newProject(t testing.TB, setup, root string) *project {
	t.Helper()
	p := &project{TB: t, top: t.TempDir()}
	p.shIn(p.top, setup)
	p.Workspace = p.as("", "", filepath.Join(p.top, root))
	return p
}

func (p *project) as(harness, session, root string) *Workspace {
	w, err := Open(root, WithStateDir(""), WithSession(func() (string, string) { return harness, session }))
	p.must(err)
	p.Cleanup(func() { _ = w.Close() })
	return w
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) shIn(dir, script string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", `umask 022; sub() { sed "$1" "$2" > "$2.tmp"; cat "$2.tmp" > "$2"; rm "$2.tmp"; }`+"\n"+script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_SYSTEM=/dev/null", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (p *project) sh(script string) string { p.Helper(); return p.shIn(p.root, script) }

// did runs script, and records it as the session's work or the owner's.
func (p *project) did(session, script string) *CheckpointResult {
	p.Helper()
	p.sh(script)
	res, err := p.Checkpoint(p.Context(), CheckpointRequest{Session: session})
	p.must(err)
	return res
}

func (p *project) turn(session string, event checkpoint.Event) {
	p.Helper()
	p.must(p.as("claude", session, p.root).Turn(p.Context(), event, ""))
}

func (p *project) edit(path, oldText, newText string) {
	p.Helper()
	_, err := p.Edit(p.Context(), EditRequest{FileEdit: FileEdit{Path: path, Edit: edit.Edit{Old: oldText, New: newText}}})
	p.must(err)
}

func (p *project) undo(session string) *Result {
	p.Helper()
	res, err := p.Undo(p.Context(), UndoRequest{Session: session})
	p.must(err)
	return res
}

// changed returns the session's net change, a word for each file.
func (p *project) changed(session string) string {
	p.Helper()
	res, err := p.Diff(p.Context(), DiffRequest{Session: session})
	if refuse.Has(err, edit.NotFound) {
		return ""
	}
	p.must(err)
	var words []string
	for _, f := range res.Files {
		words = append(words, strings.TrimPrefix(fmt.Sprintf("%s>%s+%d-%d", f.From, f.Path, f.Additions, f.Removals), ">"))
	}
	return strings.Join(words, " ")
}

// files describes all that is in the root, but for git's files and darn's.
func (p *project) files() map[string]string {
	all := map[string]string{}
	p.must(filepath.WalkDir(p.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".darn") {
			return fs.SkipDir
		}
		info, err := entry.Info()
		data, _ := os.ReadFile(path)
		if target, notLink := os.Readlink(path); notLink == nil {
			data = []byte(target)
		}
		if entry.Name() != ".git" {
			all[path[len(p.root):]] = fmt.Sprintf("%v %q", info.Mode(), data)
		}
		return err
	}))
	return all
}

func (p *project) wantFiles(want map[string]string) {
	p.Helper()
	if diff := cmp.Diff(want, p.files()); diff != "" {
		p.Fatalf("the files differ:\n%s", diff)
	}
}

func (p *project) want(got, want string) {
	p.Helper()
	if got != want {
		p.Fatalf("got %q, want %q", got, want)
	}
}

func (p *project) wantWarning(warnings []string, part string) {
	p.Helper()
	if !strings.Contains(strings.Join(warnings, "\n"), part) {
		p.Fatalf("no warning has %q: %q", part, warnings)
	}
}

// state returns every byte of the state's files.
func (p *project) state() (all []byte) {
	names, _ := filepath.Glob(filepath.Join(p.stateDir, "*"))
	for _, name := range names {
		// Closing a file of the database in this process would release SQLite's locks on it.
		all = append(all, p.sh("cat '"+name+"'")...)
	}
	return all
}

func TestASessionIsTakenBackByteForByte(t *testing.T) {
	const edits = `sub 's/line 2$/two/' a; rm b; mkdir -p new/deep; echo new > new/deep/file; mv c new/moved`
	for name, c := range map[string]struct{ setup, root, agent, want string }{
		"clean files":         {committed, "", edits, "a+1-1 b+0-20 new/deep/file+1-0 c>new/moved+0-0"},
		"dirty and untracked": {committed + "echo mine >> a; git add a; echo more >> a; echo u > u; rm c", "", "echo x > a; rm u; echo c > c", "a+1-22 c+1-0 u+0-1"},
		"no repository":       {committed + "rm -rf .git", "", edits, ""},
		"no commit":           {committed + "rm -rf .git; git init -q", "", edits + "; git add .; git commit -qm first", ""},
		"a root below the top": {committed + "mkdir sub; git mv a b c sub; git commit -qm down; echo '*.log' > .gitignore", "sub",
			edits + "; echo > x.log; rm x.log; echo outside > ../outside", "a+1-1 b+0-20 new/deep/file+1-0 c>new/moved+0-0"},
		"a linked work tree": {"mkdir main; cd main;" + committed + "git worktree add -q ../side other; git gc -q", "side", edits, ""},
		"a shared clone":     {"mkdir main; cd main;" + committed + "git gc -q; git clone -q --shared . ../side", "side", edits + "; git commit -qam work", ""},
		"a commit":           {committed, "", edits + "; git add .; git commit -qm work; sub s/two/2/ a; git commit -qam again --amend", ""},
		"autocrlf":           {committed + "git config core.autocrlf true; rm a b; git checkout -q .; printf 'x\\r\\ny\\n' > m; git add m; git commit -qm mixed", "", "echo > a; rm b c m", ""},
		"a filter": {committed + "git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'; echo 'a filter=up' > .gitattributes; rm a; git checkout -q a",
			"", "echo MORE >> a", "a+1-0"},
		"modes":                  {committed + "chmod 600 a; chmod 444 c; mkdir -m 700 d; echo > d/f", "", "rm -rf a c d; chmod 555 b", ""},
		"links":                  {committed + "ln -s a l; ln -s nowhere m; git add l; git commit -qm link", "", "rm l m b; ln -s c l; echo file > m; ln -s a b", ""},
		"binary files":           {committed + "printf 'a\\0\\377' > bin; git add bin; git commit -qm bin", "", "printf '\\0' >> bin; : > empty", "bin+0-0 empty+0-0"},
		"a file for a folder":    {committed + "mkdir -p d/e; echo > d/e/f", "", "rm -r d a; echo > d; mkdir a; echo > a/g", ""},
		"a rename with an edit":  {committed, "", "mv a d; echo more >> d; rm b; echo unlike > e", "b+0-20 a>d+1-0 e+1-0"},
		"a swap":                 {committed, "", "mv a t; mv b a; mv t b", ""},
		"a renamed folder":       {committed + "mkdir d; cp a d/a; cp a d/b; echo > d/e", "", "mv d e", "d/a>e/a+0-0 d/b>e/b+0-0 d/e>e/e+0-0"},
		"size and time kept":     {committed + "touch -t 202001010000 a; git status", "", "sub s/line/LINE/ a; touch -t 202001010000 a", "a+20-20"},
		"an ignored tracked":     {committed + "mkdir out; echo > out/kept; git add .; git commit -qm out; printf 'a\\nout/\\n' > .gitignore", "", "rm a; echo x > out/kept", "a+0-20 out/kept+1-1"},
		"assume-unchanged":       {committed + "git update-index --assume-unchanged a; echo local >> a", "", "rm a", "a+0-21"},
		"discarded owner's work": {committed + "echo mine >> a; echo mine > u", "", "git reset -q --hard; git clean -qf", "a+0-1 u+0-1"},
		"odd names":              {committed + `echo > 'sp ace'; echo > "$(printf 'new\nline')"; echo > "$(printf 'cafe\314\201')"`, "", `rm sp* new* cafe*`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.setup, c.root)
			before := p.files()
			if res := p.did("", ":"); !res.Baseline || res.Txn != "" {
				t.Fatalf("the first checkpoint is %+v", res)
			}
			p.did("s", c.agent)
			after := p.files()
			if c.want != "" {
				p.want(p.changed("last"), c.want)
			}
			for range 2 {
				p.undo("last")
				p.wantFiles(before)
				p.want(p.did("", ":").Txn+p.changed("s"), "")
				p.want(string(p.undo("s").Status), "already_applied")
				_, err := p.Redo(t.Context(), UndoRequest{})
				p.must(err)
				p.wantFiles(after)
			}
			_, err := p.Verify(t.Context())
			p.must(err)
		})
	}
}

// Each turn is compared with one in which only git's part of it happens.
func TestWhatGitDidIsNotTheAgents(t *testing.T) {
	const (
		mine   = "sub 's/line 2$/two/' a;"
		save   = mine + "git commit -qam mine;"
		owners = "sub 's/line 9$/nine/' a; echo u > u;"
	)
	for name, c := range map[string]struct{ setup, agent, onlyGit, want string }{
		"switch":                    {"", "git switch -q other", "git switch -q other", ""},
		"switch, then edit":         {"", "git switch -q other;" + mine, "git switch -q other", "a+1-1"},
		"edit of a pulled line":     {"", "git pull -q . other; sub 's/by other/again/' a; echo >> theirs", "git pull -q . other", "a+1-1 theirs+1-0"},
		"edit, then switch":         {"", mine + "git switch -qm other", "git switch -q other", "a+1-1"},
		"commit, then rebase":       {"", save + "git rebase -q other", "git switch -q other", "a+1-1"},
		"commit, then merge":        {"", save + "git merge -q other", "git switch -q other", "a+1-1"},
		"merge and commit":          {"", save + "git merge -q --no-commit other; git commit -qm merged", "git switch -q other", "a+1-1"},
		"branch and back":           {"", "git switch -qc work;" + save + "git switch -q main; git merge -q work", ":", "a+1-1"},
		"commit and leave":          {"", save + "git switch -q other", "git switch -q other", ""},
		"cherry-pick":               {"", save + "git cherry-pick other", "git switch -q other", "a+1-1"},
		"hard reset":                {"git switch -q other", "git reset -q --hard main;" + mine, "git reset -q --hard main", "a+1-1"},
		"soft reset":                {"git switch -q other", "git reset -q main;" + mine, ":", "a+1-1"},
		"stash":                     {owners, "git stash -qu;" + mine, "git stash -qu", "a+1-1"},
		"stash and pop":             {owners, "git stash -qu; git pull -q . other; git stash pop -q;" + mine, "git switch -qm other", "a+1-1"},
		"stash and apply":           {owners, mine + "git stash -q; git stash apply -q", ":", "a+1-1"},
		"stash, keeping the index":  {"sub 's/line 5$/five/' a; git add a;" + owners, "git stash -qk;" + mine, "git stash -qk", "a+1-1"},
		"stash, and the same lines": {"echo owner >> a", "git stash -q; echo agent >> a", "git stash -q", "a+1-0"},
		"pop":                       {owners + "git stash -qu", "git stash pop -q;" + mine, "git stash pop -q", "a+1-1"},
		"apply":                     {owners + "git stash -qu", "git stash apply -q;" + mine, "git stash apply -q", "a+1-1"},
		"drop":                      {owners + "git stash -qu", "git stash drop -q;" + mine, ":", "a+1-1"},
		"a conflict":                {"sub 's/line 18/here/' a; git commit -qam here", "! git merge -q other; echo >> b", "! git merge -q other", "b+1-0"},
		"an abort":                  {"sub 's/line 18/here/' a; git commit -qam here; ! git merge -q other", "git merge --abort; echo >> b", "git merge --abort", "b+1-0"},
		"no reflog":                 {"git config core.logAllRefUpdates false; rm -r .git/logs", "git switch -q other; echo >> b", "git switch -q other", "b+1-0"},
		"autocrlf":                  {"git config core.autocrlf true; rm a; git checkout -q a", "git switch -q other; sub 's/line 2\\r/two\\r/' a", "git switch -q other", "a+1-1"},
		"a filter": {"git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'; echo 'theirs filter=up' > .gitattributes",
			"git switch -q other;" + mine, "git switch -q other", "a+1-1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, twin := newProject(t, committed+c.setup, ""), newProject(t, committed+c.setup+"\n"+c.onlyGit, "")
			p.did("", ":")
			p.did("s", c.agent)
			if p.want(p.changed("s"), c.want); c.want != "" {
				p.undo("s")
			}
			p.wantFiles(twin.files())
		})
	}
}

func TestWhatOthersChangedStays(t *testing.T) {
	p, twin := newProject(t, committed, ""), newProject(t, committed, "")
	others := func(session, script string) { p.did(session, script); twin.sh(script) }
	p.did("", ":")
	p.did("s", "sub 's/line 2$/two/' a; echo scratch > scratch; mv b d")
	others("", "sub 's/line 3$/three/' a")
	p.did("", "sub 's/line 5$/five/' d")
	p.did("s", "sub 's/two/2/; s/line 12/twelve/' a; rm scratch; sub 's/line 9$/nine/' d")
	others("t", "sub 's/line 15/fifteen/' a; echo theirs > scratch")
	others("", "git switch -qm other")
	twin.sh("sub 's/line 5$/five/' b")
	p.want(p.changed("s"), "a+2-2 b>d+1-1")
	if res := p.undo("s"); len(res.Files) != 2 {
		t.Errorf("the undo changed %+v", res.Files)
	}
	p.wantFiles(twin.files())
}

func TestEveryConflictIsListedAndNothingWritten(t *testing.T) {
	p := newProject(t, committed, "")
	p.did("", ":")
	p.did("s", "sub 's/line 2$/two/' a; echo new > new")
	p.did("s", "rm b; echo >> c")
	p.did("", "sub s/two/mine/ a; echo mine >> new; echo mine > b")
	before := p.files()
	_, err := p.Undo(t.Context(), UndoRequest{Session: "s"})
	var got []string
	for _, r := range edit.Refusals(err) {
		got = append(got, fmt.Sprint(r.Path, " ", r.Code, " ", strings.Contains(r.Message, "by transaction 3")))
	}
	p.want(strings.Join(got, ", "), "a conflict true, b conflict true, new conflict true")
	p.wantFiles(before)
}

func TestDarnsOwnWritesAreRecordedOnce(t *testing.T) {
	p := newProject(t, committed, "")
	before := p.files()
	p.turn("s", checkpoint.Start)
	p.sh("sub 's/line 2$/by sed/' a; echo made > made")
	p.edit("a", "by sed", "by darn")
	p.edit("made", "made", "edited")
	p.edit("b", "line 7", "seven")
	p.edit("passing", "", "here\n")
	p.sh("sub 's/by darn/by sed again/' a; rm passing")
	p.turn("s", checkpoint.End)
	p.want(p.changed("last"), "a+1-1 b+1-1 made+1-0")
	p.undo("s")
	p.wantFiles(before)

	// Outside a turn they are nobody's session's.
	p.edit("b", "line 7", "seven")
	p.want(p.did("t", "sub 's/line 9$/nine/' b").Files[0].Path+p.changed("t"), "bb+1-1")
	p.undo("last")
	p.want(p.sh("grep -c 'seven\\|nine' b"), "1\n")
}

func TestUndoSince(t *testing.T) {
	p := newProject(t, committed, "")
	p.did("", ":")
	mark := p.did("s", "echo 1 >> b").Txn
	twin := newProject(t, committed+"echo 1 >> b; git switch -q other", "")
	p.did("", "echo 2 >> b")
	p.did("s", "git switch -q other; rm c")
	p.undo("s")
	p.edit("a", "line 7", "seven")
	for _, want := range []Status{StatusApplied, StatusAlreadyApplied} {
		res, err := p.Undo(t.Context(), UndoRequest{Since: mark})
		p.must(err)
		p.want(string(res.Status), string(want))
		p.wantFiles(twin.files())
	}
}

func TestAuthorsAreNotGuessed(t *testing.T) {
	events := map[byte]checkpoint.Event{'(': checkpoint.Start, ')': checkpoint.End, '!': checkpoint.Quit}
	// A capital is a session, the sign after it its event, and a small letter a new file.
	for story, want := range map[string]string{
		"A( a A) o A( b A)":         "A:a owner:o A:b",
		"A( a B( x A) b B)":         "A:a unknown:x B:b",
		"A( B( x B) a A)":           "unknown:x A:a",
		"A( x A( a A)":              "unknown:x A:a",
		"A( x A! o B( b B)":         "unknown:x owner:o B:b",
		"A( A) x A)":                "unknown:x",
		"A( x B( y B) z A( a A) A!": "unknown:x unknown:y unknown:z A:a",
	} {
		t.Run(story, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, ":", "")
			for _, word := range strings.Fields(story) {
				if len(word) == 1 {
					p.sh("echo > " + word)
				} else {
					p.turn(word[:1], events[word[1]])
				}
			}
			log, err := p.Workspace.Log(t.Context(), LogRequest{})
			p.must(err)
			var got []string
			for _, e := range slices.Backward(log.Entries) {
				got = append(got, strings.Replace(e.Author, "agent", e.Session, 1)+":"+e.Files[0].Path)
			}
			p.want(strings.Join(got, " "), want)
		})
	}
}

func TestLastIsNeverAnEarlierSession(t *testing.T) {
	p := newProject(t, committed, "")
	p.did("", ":")
	p.did("old", "echo >> a")
	p.turn("cut", checkpoint.Start)
	p.sh("echo >> b")
	p.edit("a", "line 7", "seven")
	p.wantWarning(p.undo("last").Warnings, "darn checkpoint --session cut")
	p.did("last", ":")
	p.want(p.changed("last"), "a+1-1 b+1-0")

	p.turn("A", checkpoint.Start)
	p.turn("B", checkpoint.Start)
	p.sh("echo >> c")
	p.turn("A", checkpoint.End)
	p.turn("B", checkpoint.End)
	_, err := p.Undo(t.Context(), UndoRequest{Session: "last"})
	p.want(string(Failure(err).Code), "ambiguous")
	p.wantWarning(p.undo("B").Warnings, "is unknown")
}

func TestWhatIsLeftOutIsNeverDeleted(t *testing.T) {
	p := newProject(t, committed+`printf '.env\nbuild/\nkey\n' > .gitignore; echo hunter1 > .env; echo k > key; mkdir build; echo o > build/o
		printf '[policy]\ndeny = ["denied"]\n' > darn.toml; echo hunter2 > denied; git init -q inner; echo > inner/f; mkfifo fifo`, "")
	huge := func(name string) { p.must(os.Truncate(filepath.Join(p.root, name), edit.MaxFileBytes+1)) }
	p.wantWarning(p.did("", ":").Warnings, "inner/ is a repository of its own")
	p.want(p.did("s", "echo hunter3 >> .env; echo hunter4 >> denied; echo > build/p; echo >> inner/f").Txn, "")
	p.wantWarning(p.did("s", "mv denied open").Warnings, "open was denied")
	if bytes.Contains(p.state(), []byte("hunter")) {
		t.Error("the state has a file that is ignored or denied")
	}
	huge("c")
	res := p.did("s", "mv key key.txt; echo u > .gitignore; echo >> darn.toml")
	p.wantWarning(res.Warnings, "c is larger than 64 MiB")
	p.want(p.changed("s"), ".gitignore+1-3 darn.toml+1-0")
	p.wantWarning(p.did("s", "rm c").Warnings, "c has changed")
	warnings := p.undo("s").Warnings
	p.wantWarning(warnings, "darn.toml was changed too")
	p.wantWarning(warnings, "c is larger than 64 MiB")
	p.sh("test -f .env -a -f build/o -a -f key.txt -a -f open; grep env .gitignore")
	p.want(p.did("", ":").Txn, "")
}

func TestACheckpointWritesOnlyWhatChanged(t *testing.T) {
	p := newProject(t, "git init -q; for i in $(seq 40); do head -c 50000 /dev/urandom > f$i; done; git add .; git commit -qm start; touch f*", "")
	const gitsFiles = "find .git -type f | sort | xargs cksum"
	files, git := p.files(), p.sh(gitsFiles)
	size := func() int { p.must(p.journal.Close()); return len(p.state()) }
	p.did("", ":")
	baseline := size()
	p.did("", ":")
	p.wantFiles(files)
	p.want(p.sh(gitsFiles), git)
	idle := size()
	p.did("s", "echo >> f1")
	if changed := size(); baseline > 150_000 || idle != baseline || changed > baseline+120_000 {
		t.Errorf("for 2 MB of files the state has %d bytes, then %d, and after one change %d", baseline, idle, changed)
	}
}

func TestALongSessionOutlivesACollection(t *testing.T) {
	p := newProject(t, committed+"echo mine > u", "")
	before := p.files()
	p.did("", ":")
	for i := range 40 {
		p.must(os.WriteFile(filepath.Join(p.root, "a"), fmt.Append(nil, i), 0o644))
		_, err := p.Checkpoint(t.Context(), CheckpointRequest{Session: "s"})
		p.must(err)
	}
	_, err := p.GC(t.Context(), GCRequest{})
	p.must(err)
	p.did("s", "rm u")
	p.undo("s")
	p.wantFiles(before)
}

func TestACheckpointsVersionIsABase(t *testing.T) {
	const seen = "def total(items):\n    net = sum(item.price for item in items)\n    return round(net*rate('vat'),2)\n"
	const formatted = "def total(items):\n    net = sum(item.price for item in items)\n    audit(net)\n    return round(\n        net * rate(\"vat\"),\n        2,\n    )\n"
	p := newProject(t, ":", "")
	path := filepath.Join(p.root, "shop.py")
	p.must(os.WriteFile(path, []byte(seen), 0o644))
	p.did("", ":")
	p.must(os.WriteFile(path, []byte(formatted), 0o644))
	p.did("", ":")
	p.edit("shop.py", seen, strings.Replace(seen, "price", "cost", 1))
	p.want(p.sh("cat shop.py"), strings.Replace(formatted, "price", "cost", 1))
}

func TestAForgottenSecretIsGoneForGood(t *testing.T) {
	secret := "TOKEN=" + rand.Text()
	p := newProject(t, committed+"seq 100 > keys; echo "+secret+" >> keys", "")
	ctx, gone := t.Context(), func() {
		t.Helper()
		if bytes.Contains(p.state(), []byte(secret[6:])) {
			t.Fatal("the state has the secret")
		}
	}
	server := p.as("mcp", "", p.root) // it keeps the database open
	p.did("", ":")
	_, err := server.Read(ctx, ReadRequest{Path: "keys"})
	p.must(err)
	p.did("s", "cp keys twin; echo >> a")
	p.did("s", "seq 100 > twin; mv keys conf")
	_, err = p.Apply(ctx, ApplyRequest{WriteOptions: WriteOptions{IdempotencyKey: "k", Intent: "set " + secret}, Files: []edit.Op{
		{Path: "conf", Edits: []edit.Edit{{Old: secret, New: secret + "2"}}}, {Path: "b", Edits: []edit.Edit{{Old: "line 7", New: "seven"}}},
	}})
	p.must(err)
	change := ApplyRequest{Files: []edit.Op{{Path: "conf", Edits: []edit.Edit{{Old: secret + "2", New: secret + "3"}}}}}
	_, err = p.Preview(ctx, PreviewRequest{ApplyRequest: change})
	p.must(err)
	_, err = p.AddAnchor(ctx, AddAnchorRequest{Path: "conf", StartLine: 101, EndLine: 101})
	p.must(err)

	_, err = p.GC(ctx, GCRequest{Forget: "conf", DryRun: true})
	if p.must(err); !bytes.Contains(p.state(), []byte(secret)) {
		t.Fatal("the secret is not there to be forgotten")
	}
	res, err := p.GC(ctx, GCRequest{Forget: "conf"})
	p.must(err)
	p.want(strings.Join(res.Forgotten, " "), "conf keys")
	p.wantWarning(res.Warnings, "twin had the same content")
	gone()

	// The rest of each transaction is whole.
	_, err = p.Verify(ctx)
	p.must(err)
	undone, err := p.Undo(ctx, UndoRequest{Path: "b"})
	p.must(err)
	p.wantWarning(undone.Warnings, "conf stays")
	p.undo("s")
	p.sh("git diff --quiet; grep TOKEN conf")

	// Nothing brings it back.
	_, err = server.Read(ctx, ReadRequest{Path: "conf"})
	p.must(err)
	_, err = p.Preview(ctx, PreviewRequest{ApplyRequest: change})
	p.want(string(Failure(err).Code), "denied")
	written, err := p.Apply(ctx, change)
	p.must(err)
	p.wantWarning(written.Warnings, "told to forget conf")
	p.did("s", "echo >> conf")
	p.did("s", "mv conf moved")
	p.did("s", "echo >> moved")
	gone()

	p.sh("echo public > moved")
	_, err = p.GC(ctx, GCRequest{Remember: "moved"})
	p.must(err)
	p.want(p.did("", ":").Txn, "")
	p.did("t", "echo >> moved")
	p.want(p.changed("t"), "moved+1-0")
}

// Sessions and the owner take random turns on a few files. Each changes only lines of its own, so any session can be undone at any time.
func TestRandomSessionsAreUndoneInAnyOrder(t *testing.T) {
	const sessions = 3
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := mathrand.New(mathrand.NewPCG(seed, 0))
			p := newProject(t, committed, "")
			p.did("", ":")
			var steps [sessions + 1][]string
			name := func(who int) string { return strings.Repeat("s", who) }
			for step := range 16 {
				who, file := random.IntN(sessions+1), string("abc"[random.IntN(3)])
				line := 1 + 4*who + random.IntN(3)
				script := []string{
					fmt.Sprintf("sub '%ds/$/ and %d/' %s", line, step, file),
					fmt.Sprintf("mkdir -p d%d; echo %d >> d%[1]d/%[3]s", who, step, file),
					fmt.Sprintf("rm -rf d%d", who),
					fmt.Sprintf("if [ -d d%d ]; then rm -rf e%[1]d; mv d%[1]d e%[1]d; fi", who),
				}[max(0, random.IntN(6)-2)]
				steps[who] = append(steps[who], script)
				if p.did(name(who), script); random.IntN(4) == 0 {
					p.did("", "git add -A; git commit -qm step --allow-empty")
				}
			}
			for _, who := range random.Perm(sessions) {
				if p.changed(name(who+1)) != "" {
					p.undo(name(who + 1))
				}
				steps[who+1] = nil
				p.wantFiles(newProject(t, committed+strings.Join(slices.Concat(steps[:]...), "\n"), "").files())
			}
		})
	}
}
