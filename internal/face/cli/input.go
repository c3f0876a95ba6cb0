package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/request"
)

// input returns the content of a verb's [FILE] argument: standard input if
// there is none, or if it is "-".
func (a *app) input(ctx context.Context, args []string) ([]byte, error) {
	type read struct {
		data []byte
		err  error
	}
	done := make(chan read, 1)
	go func() { // a pipe can block for ever, and an interrupt must still end the command
		var r read
		if len(args) == 0 || args[0] == "-" {
			r.data, r.err = readRequest("standard input", a.stdin, 0)
		} else {
			r.data, r.err = readRequestFile(args[0])
		}
		done <- r
	}()
	select {
	case r := <-done:
		return r.data, r.err
	case <-ctx.Done():
		return nil, edit.Refuse(edit.Canceled, "interrupted while waiting for input")
	}
}

// readRequestFile accepts a pipe, which is what a shell's <(command) is.
func readRequestFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &edit.Refusal{Code: edit.NotFound, Path: name, Message: "no such file"}
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, &edit.Refusal{Code: edit.NotAFile, Path: name, Message: "is a directory"}
	case info.Size() > edit.MaxRequestBytes:
		return nil, requestTooLarge(name)
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return readRequest(name, f, info.Size())
}

func readRequest(name string, r io.Reader, size int64) ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, edit.MaxRequestBytes+1)); err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if data.Len() > edit.MaxRequestBytes {
		return nil, requestTooLarge(name)
	}
	return request.Text(data.Bytes())
}

func requestTooLarge(name string) error {
	return edit.Refuse(edit.TooLarge, "%s is over the limit of %d MiB for a request", name, edit.MaxRequestBytes>>20)
}
