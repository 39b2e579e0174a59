package mcptool

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxListenDelay is how long calls wait for the stream to open. Some servers
// send no headers until they have an event.
const maxListenDelay = time.Second

// A listener reads the stream on which a streamable server may send progress
// and questions that it does not tie to a call. Unlike the SDK's, it is opened
// only for calls, and its loss never ends the session.
type listener struct {
	session *session
	client  *http.Client
	url     string

	mu    sync.Mutex
	ready <-chan struct{} // nil when the stream is to be opened
}

// open returns once the stream is open, or is not worth waiting for.
func (l *listener) open(ctx context.Context) {
	if l == nil || l.session.isStatelessHTTP() || l.session.SessionID() == "" {
		return
	}
	l.mu.Lock()
	if l.ready == nil {
		opening, opened := context.WithTimeout(l.session.ctx, maxListenDelay)
		l.ready = opening.Done()
		go l.listen(opened)
	}
	ready := l.ready
	l.mu.Unlock()
	select {
	case <-ready:
	case <-ctx.Done():
	}
}

// listen reads the stream to its end, after which the next call opens it again.
// A server that refuses it is not asked a second time.
func (l *listener) listen(opened func()) {
	defer opened()
	ctx, abort := context.WithCancelCause(l.session.ctx)
	defer abort(nil)
	req, err := http.NewRequestWithContext(withExchange(ctx, &exchange{abort: abort}), http.MethodGet, l.url, nil)
	if err != nil {
		return
	}
	req.Header.Set("Accept", eventStream)
	req.Header.Set("Mcp-Session-Id", l.session.SessionID())
	resp, err := l.client.Do(req)
	if err != nil {
		return
	}
	defer resp.Body.Close()
	opened()
	l.relay(resp.Body)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.ready = nil
}

func (l *listener) relay(events io.Reader) {
	var data []byte
	for lines := bufio.NewReader(events); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		if more, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, more...)
		} else if len(bytes.TrimSpace(line)) == 0 {
			message, _ := jsonrpc.DecodeMessage(data) // events that only keep the stream alive hold none
			if request, ok := message.(*jsonrpc.Request); ok {
				l.session.receive(request)
			}
			data = nil
		}
	}
}
