package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/road/refuse"
	"github.com/darn/darn/internal/road/request"
)

const (
	// maxQueuedBytes bounds the calls that wait their turn. Input is never held
	// back instead, because an answer that a running call needs may be behind it.
	maxQueuedBytes = 4 * edit.MaxRequestBytes
	// maxParallelReads bounds memory when many reads of large files are pipelined.
	maxParallelReads = 4
)

// A message is as much of a JSON-RPC message as routing it takes.
type message struct {
	JSONRPC string                    `json:"jsonrpc"`
	ID      mcp.RequestId             `json:"id"`
	Method  string                    `json:"method"`
	Result  json.RawMessage           `json:"result"`
	Error   *struct{ Message string } `json:"error"`
	Params  struct {
		Name      string          `json:"name"`
		RequestID mcp.RequestId   `json:"requestId"`
		Arguments named           `json:"arguments"`
		Meta      json.RawMessage `json:"_meta"`
	} `json:"params"`
	// badID says that an id is neither a string nor a number.
	badID bool
}

// named are the arguments by which a call names its files.
type named struct {
	file
	Files []file `json:"files"`
	Retry string `json:"retry"`
}

// A file is what a call, or one of its operations, says of the files that it concerns.
type file struct {
	FilePath string `json:"file_path"`
	Path, To string
	From     struct{ Path string }
	Edits    []struct{ From struct{ Path string } }
}

// paths is nil if no file is named, as with a glob.
func (f file) paths() []string {
	if f.FilePath+f.Path == "" {
		return nil
	}
	paths := []string{f.FilePath, f.Path, f.To, f.From.Path}
	for _, e := range f.Edits {
		paths = append(paths, e.From.Path)
	}
	return paths
}

// A transport carries one client's messages to the protocol. It stands in
// for mcp-go's, which runs calls out of order and cancels them when input ends.
type transport struct {
	protocol *protocol
	session  *session
	// classify tells what a call does, and to which files.
	classify func(tool string, arguments named) (effect, []string)

	queue       queue
	queuedBytes atomic.Int64
	readers     chan struct{}
	cancels     sync.Map // of request id to context.CancelFunc
	calls       sync.WaitGroup
}

// serve answers every call that arrives before the input ends, unless ctx ends first.
func (t *transport) serve(ctx context.Context, in io.Reader) error {
	t.readers = make(chan struct{}, maxParallelReads)
	err := t.receive(ctx, in)
	close(t.session.gone)
	t.calls.Wait()
	select {
	case <-t.session.flushed():
	case <-ctx.Done():
	}
	return err
}

func (t *transport) receive(ctx context.Context, in io.Reader) error {
	type input struct {
		line []byte
		err  error
	}
	inputs := make(chan input)
	go func() {
		lines := bufio.NewReaderSize(in, 64<<10)
		for err := error(nil); err == nil; {
			var line []byte
			line, err = readLine(lines)
			select {
			case inputs <- input{line, err}:
			case <-ctx.Done():
				return
			}
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case next := <-inputs:
			t.route(ctx, next.line)
			if errors.Is(next.err, io.EOF) {
				return nil
			} else if next.err != nil {
				return fmt.Errorf("reading from the client: %w", next.err)
			}
		}
	}
}

// readLine returns the next line. Of one beyond the limit it keeps only the start
// and the end, where the id is, and the result is still beyond the limit.
func readLine(r *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		chunk, err := r.ReadSlice('\n')
		if keep := edit.MaxRequestBytes + 1; len(line) > keep+idWindow {
			line = append(line[:keep], line[len(line)-idWindow:]...)
		}
		line = append(line, chunk...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (t *transport) route(ctx context.Context, line []byte) {
	if len(line) > edit.MaxRequestBytes {
		t.refuse(oversizedID(line), edit.Refuse(edit.TooLarge, "the request is over the limit of %d MiB", edit.MaxRequestBytes>>20))
		return
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
		return
	}
	if err := request.Bound(line); err != nil {
		t.refuse(oversizedID(line), refuse.Gravest(err))
		return
	}
	var msg message
	if err := json.Unmarshal(line, &msg); err != nil {
		_, mistyped := errors.AsType[*json.UnmarshalTypeError](err) // the rest is decoded, and the method says what is wrong
		msg.badID = !mistyped
	}
	switch {
	case msg.Method == "" && (msg.Result != nil || msg.Error != nil):
		t.session.deliver(msg)
	case msg.Method == string(mcp.MethodToolsCall) && !msg.ID.IsNil():
		t.call(ctx, msg, line)
	case msg.Method == string(mcp.MethodNotificationCancelled):
		if cancel, ok := t.cancels.Load(msg.Params.RequestID.String()); ok {
			cancel.(context.CancelFunc)()
		}
	default:
		t.session.send(t.protocol.answer(ctx, msg, line))
	}
}

// flawKey holds the error, if any, that the decoding of a call would hide, such as half of a surrogate pair.
type flawKey struct{}

func (t *transport) call(ctx context.Context, msg message, line []byte) {
	size := int64(len(line))
	if t.queuedBytes.Load()+size > maxQueuedBytes {
		t.refuse(msg.ID, edit.Refuse(edit.TooLarge, "over %d MiB of calls are waiting; send this one again later", maxQueuedBytes>>20))
		return
	}
	t.queuedBytes.Add(size)
	turn := t.queue.join(t.classify(msg.Params.Name, msg.Params.Arguments))
	ctx, cancel := context.WithCancel(context.WithValue(ctx, turnKey{}, turn))
	t.cancels.Store(msg.ID.String(), cancel)
	t.calls.Go(func() {
		defer t.queuedBytes.Add(-size)
		defer cancel()
		defer turn.end()
		stopProgress := t.session.reportProgress(ctx, msg.Params.Meta)
		turn.wait()
		if turn.effect == reads {
			t.readers <- struct{}{}
			defer func() { <-t.readers }()
		}
		ctx := context.WithValue(ctx, flawKey{}, request.Check(line))
		var response mcp.JSONRPCMessage
		if ctx.Err() == nil { // a call canceled before its turn gets no answer
			response = t.protocol.answer(ctx, msg, line)
		}
		stopProgress()
		t.cancels.Delete(msg.ID.String())
		t.session.send(response)
	})
}

func (t *transport) refuse(id mcp.RequestId, refusal *edit.Refusal) {
	t.session.send(mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, refusal.Error(), nil))
}

// idWindow is how much of each end of an oversized message is searched for its id.
const idWindow = 256

// oversizedID finds the id of a message that is too large to parse. Clients put
// it before the parameters or after them.
func oversizedID(line []byte) (id mcp.RequestId) {
	head, _, _ := bytes.Cut(line[:idWindow], []byte(`"params"`))
	_, rest, found := bytes.Cut(head, []byte(`"id":`))
	if tail := line[len(line)-idWindow:]; !found {
		if at := bytes.LastIndex(tail, []byte(`"id":`)); at >= 0 {
			rest = tail[at+len(`"id":`):]
		}
	}
	_ = json.NewDecoder(bytes.NewReader(rest)).Decode(&id) // without an id, the answer has none
	return id
}
