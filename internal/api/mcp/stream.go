package mcp

import (
	"errors"
	"net/http"
	"sync"
	"time"
)

// sendTimeout is how long a client may leave a reply unread.
const sendTimeout = time.Minute

// comment is an event that says nothing.
const comment = ":\n\n"

// A stream is a reply that the SDK writes its events to, each in one piece, and that its
// handlers may add to.
type stream struct {
	http.ResponseWriter
	mu  sync.Mutex
	err error // of the first write that failed, after which nothing is written
}

var errMuted = errors.New("the reply has been taken over")

// mute drops all that is written from now on.
func (s *stream) mute() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = errMuted
}

// Write implements http.ResponseWriter.
func (s *stream) Write(event []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = http.NewResponseController(s.ResponseWriter).SetWriteDeadline(time.Now().Add(sendTimeout))
	}
	if s.err == nil {
		n, s.err = s.ResponseWriter.Write(event)
	}
	return n, s.err
}

// FlushError sends what has been written, and returns an error if any of it could not be.
// http.ResponseController looks for this name.
func (s *stream) FlushError() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = http.NewResponseController(s.ResponseWriter).Flush()
	}
	return s.err
}

// send writes an event at once. A failure closes the connection, which ends its request.
func (s *stream) send(event string) {
	_, _ = s.Write([]byte(event))
	_ = s.FlushError()
}

// keepOpen sends a comment, so that proxies do not take a quiet stream for a dead one.
func (s *stream) keepOpen() { s.send(comment) }
