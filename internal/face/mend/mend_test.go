package mend

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/darn/darn/edit"
)

func TestEachAnswerComesBeforeTheNextRequest(t *testing.T) {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	served := make(chan error)
	go func() { served <- Serve(t.Context(), in, out) }()
	answers := bufio.NewReader(replies)
	for _, c := range []struct{ request, want string }{
		{"\ufeff" + `{"files": {"a": "a\n"}, "patch": "*** Begin Patch\n*** Delete File: a\n*** End Patch"}` + "\r", `"files":{"a":null}`},
		{strings.Repeat("x", edit.MaxRequestBytes+1<<20), `"code":"too_large"`},
		{`{"text": "a", "old_string": "a", "new_string": "<b>"}`, `"text":"<b>"`},
	} {
		if _, err := io.WriteString(requests, c.request+"\n"); err != nil {
			t.Fatal(err)
		}
		if answer, err := answers.ReadString('\n'); !strings.Contains(answer, c.want) {
			t.Errorf("got %.300s, %v; want %s", answer, err, c.want)
		}
	}
	_ = requests.Close()
	if err := <-served; err != nil {
		t.Error(err)
	}
}
