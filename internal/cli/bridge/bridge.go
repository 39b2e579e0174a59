// Package bridge passes MCP between a client on stdio and a toolset's route over HTTP.
//
// Messages pass as they were written, so the bridge has no revision of its own. It adds what
// only HTTP has: a connection and headers for each request (request.go, headers.go), and a stream
// for notices (listen.go). It never sends a call a second time unless the first is known not
// to have been acted on: the server decides what a client's repeat is.
package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/cli/client"
)

// partingTime bounds each wait of a bridge that is ending.
const partingTime = time.Second

// A bridge serves one client. Only the goroutine of Serve reads and writes session and revision.
type bridge struct {
	gateway client.Gateway
	out     *lineWriter
	params  paramHeaders

	// session goes with every request, even in a revision that has none, as the server finds
	// a cancelled call by it. initialize replaces it, and gives the revision.
	session, revision string
	stopListening     context.CancelFunc

	mu       sync.Mutex
	inFlight map[string]*request // by id
	working  sync.WaitGroup
}

// Serve passes messages on until in ends, out is closed or ctx is done. A message may have maxBytes.
// The calls that are then in flight lose their connections, so a write among them can be joined.
func Serve(ctx context.Context, gateway client.Gateway, in io.Reader, out io.Writer, maxBytes int) error {
	ctx, stop := context.WithCancel(ctx)
	b := &bridge{
		gateway: gateway, out: &lineWriter{to: out, onFailure: stop},
		session: "stdio_" + rand.Text(), stopListening: func() {}, inFlight: map[string]*request{},
	}
	defer b.awaitWork()
	defer stop()

	lines := readLines(ctx, in, maxBytes)
	for {
		select {
		case <-ctx.Done():
			return nil
		case l := <-lines:
			switch {
			case errors.Is(l.err, errTooLong):
				b.refuse(l.id, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is larger than the limit of %d bytes (--max-request-bytes)", maxBytes))
			case errors.Is(l.err, io.EOF):
				b.finish()
				return nil
			case l.err != nil:
				return fmt.Errorf("read stdin: %w", l.err)
			default:
				b.take(ctx, l.text)
			}
		}
	}
}

// take handles one of the client's messages. It returns once the next may be handled.
func (b *bridge) take(ctx context.Context, text []byte) {
	if !gjson.ValidBytes(text) {
		b.refuse("", jsonrpc.CodeParseError, "the line is not JSON")
		return
	}
	r := b.newRequest(text)
	switch {
	case !r.fields.IsObject():
		b.refuse("", jsonrpc.CodeInvalidRequest, "a line must be one JSON-RPC message; batches are not taken")
	case r.method == "notifications/initialized":
		b.listen(ctx)
	case r.method == "notifications/cancelled":
		b.cancel(ctx, r)
	case r.id == "":
		// A server that keeps no session has no use for any other notification.
	case r.method == "initialize":
		b.initialize(ctx, r)
	default:
		b.begin(ctx, r)
	}
}

// initialize passes on a handshake, and keeps what the later requests need of its reply.
func (b *bridge) initialize(ctx context.Context, r *request) {
	r.header = http.Header{}
	if response, header := b.exchange(ctx, r); header.Get(sessionHeader) != "" {
		b.session, b.revision = header.Get(sessionHeader), gjson.Get(response, "result.protocolVersion").Str
	}
}

// begin passes on a request in the background.
func (b *bridge) begin(ctx context.Context, r *request) {
	ctx, r.hangUp = context.WithCancel(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inFlight[r.id] = r
	b.working.Go(func() {
		defer b.forget(r)
		if r.method == methodListen {
			b.subscribe(ctx, r)
		} else {
			b.exchange(ctx, r)
		}
	})
}

func (b *bridge) forget(r *request) {
	r.hangUp()
	close(r.done)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.inFlight[r.id] == r { // or else the client has used the id again
		delete(b.inFlight, r.id)
	}
}

// finish lets the requests other than calls be answered, as for a script that has piped them in.
// A call's outcome is not waited for: the server would count it as delivered to a client that has left.
func (b *bridge) finish() {
	b.stopListening()
	b.mu.Lock()
	for _, r := range b.inFlight {
		if r.method == methodCall || r.method == methodListen {
			r.hangUp()
		}
	}
	b.mu.Unlock()
	b.awaitWork()
}

// awaitWork gives up after partingTime, as a write to a client that does not read never returns.
func (b *bridge) awaitWork() {
	done := make(chan struct{})
	go func() {
		b.working.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(partingTime):
	}
}
