package engine

import (
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

const serverSection = `[server]
listen_address = "0.0.0.0"
listen_port = 8080
# How long a worker may idle.
idle_seconds = 30
max_connections = 512
access_log = "/var/log/access"
error_log = "/var/log/error"
`

var addsTimeout = edit.Edit{
	Old: "listen_address = \"0.0.0.0\"\nlisten_port = 8080\nidle_seconds = 30\nmax_connections = 512\n",
	New: "listen_address = \"0.0.0.0\"\ntimeout = 5\nlisten_port = 8080\nidle_seconds = 30\nmax_connections = 512\n",
}

func TestAKeyIsAddedAgainOnlyIfTheAuthorHasSeenIt(t *testing.T) {
	const key = "timeout = \"one hour, in seconds\"\n"
	base, file := strings.Replace(serverSection, "# How long a worker may idle.\n", "", 1), serverSection+key
	if got := outcomeIn(t, "a.ini", file, addsTimeout, readAs(base)); got != "no_match" {
		t.Errorf("the key has come in since the read, and the outcome is %q", got)
	}
	want := strings.Replace(file, "listen_port", "timeout = 5\nlisten_port", 1)
	if got := outcomeIn(t, "a.ini", file, addsTimeout, readAs(base+key)); got != want {
		t.Errorf("the key was read, so it is being moved, and the outcome is %q", got)
	}
}

func TestAKeyIsAddedAgainIfForcedOrAnotherHunkMayRemoveIt(t *testing.T) {
	forced := addsTimeout
	forced.Force = true
	for name, c := range map[string]Change{"alone": {Edit: addsTimeout}, "forced": {Edit: forced}, "with hunks": {Edit: addsTimeout, Support: OtherHunks}} {
		if _, err := Resolve(NewText("a.ini", serverSection+"timeout = \"one hour, in seconds\"\n"), c, nil); (err != nil) != (name == "alone") {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}
