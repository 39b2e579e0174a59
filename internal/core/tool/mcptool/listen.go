package mcptool

import (
	"context"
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
	session   *session
	transport *httpTransport
	url       string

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
		waiting, opened := context.WithTimeout(l.session.ctx, maxListenDelay)
		l.ready = waiting.Done()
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
// A server that does not offer one is not asked a second time.
func (l *listener) listen(opened func()) {
	defer opened()
	if offered := l.relay(opened); offered {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.ready = nil
	}
}

// relay opens the stream, calls opened, and hands the server's messages to the session until
// the stream ends. offered is false if the server has no such stream.
func (l *listener) relay(opened func()) (offered bool) {
	req, err := http.NewRequestWithContext(l.session.ctx, http.MethodGet, l.url, nil)
	if err != nil {
		return false
	}
	req.Header.Set("Accept", eventStream)
	req.Header.Set("Mcp-Session-Id", l.session.SessionID())
	resp, err := l.transport.send(req, nil)
	if err != nil {
		return true
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK || mediaTypeOf(resp) != eventStream {
		return isTemporary(resp.StatusCode)
	}
	opened()
	for events := l.transport.events(resp); ; {
		e, err := events.next()
		if err != nil {
			return true
		}
		if incoming, ok := e.message.(*jsonrpc.Request); ok {
			l.session.receive(incoming)
		}
	}
}

// isTemporary reports whether a server that refused the stream with that status may offer it
// later.
func isTemporary(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusConflict ||
		status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}
