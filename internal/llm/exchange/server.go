// Package exchange owns what the adapters share between a finished request and
// a finished turn: the HTTP round trip, server-sent events, and the meaning of
// providers' errors.
package exchange

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/llm"
)

// minSecret is the length below which a key is taken for a placeholder, such
// as "ollama", that must not be cut out of messages.
const minSecret = 8

// A Server is one model API at one address. It is the HTTP client of the
// maker's SDK, and reads the replies in the SDK's place.
type Server struct {
	URL *url.URL

	origin string
	key    string
	client http.Client
}

// NewServer checks conn. The name of the API becomes part of each turn's origin.
func NewServer(api, defaultURL string, conn llm.Connection) (*Server, error) {
	base, err := url.Parse(cmp.Or(conn.BaseURL, defaultURL))
	switch {
	case err != nil, base.Host == "", base.Scheme != "http" && base.Scheme != "https":
		return nil, fault.Invalid("base_url", "must be an http or https URL, such as %s", defaultURL)
	case strings.ContainsFunc(conn.APIKey, unicode.IsControl):
		return nil, fault.Invalid("api_key", "must not hold a line break or another control character")
	case conn.Client == nil:
		return nil, errors.New("a model connection needs an HTTP client")
	}
	s := &Server{
		URL:    base,
		origin: api + " " + base.Host + strings.TrimRight(base.Path, "/") + " ",
		key:    conn.APIKey,
		client: *conn.Client,
	}
	// A redirect would carry the key and the conversation to another address.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s, nil
}

// Origin names a model of this server, for llm.Target.
func (s *Server) Origin(model string) string {
	return s.origin + model
}

// Do sends an SDK's request. Anything but a success is an *llm.Error, so the
// SDK never reads a body.
func (s *Server) Do(req *http.Request) (*http.Response, error) {
	resp, err := s.client.Do(req)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return nil, &llm.Error{Message: refusal.Error()}
	}
	if err != nil {
		return nil, Transient("the provider could not be reached: %v", err)
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		defer resp.Body.Close()
		return nil, statusError(resp)
	}
	return resp, nil
}

// A Reader makes a turn of one API's reply. It gets either one call of Whole
// or any number of Event, and must not keep their arguments.
type Reader interface {
	Whole(body []byte) error
	Event(data []byte) (last bool, err error)

	// Finish is called when the reply has ended without an error.
	Finish() (llm.Reply, error)
}

// Send has an SDK make one request through Server.Do, and store the response.
type Send func(**http.Response) error

func (send Send) receive(read func(io.ReadCloser) error) error {
	var resp *http.Response
	if err := send(&resp); err != nil {
		return err
	}
	defer resp.Body.Close()
	return read(resp.Body)
}

// Generate makes one attempt at the turn that wire asks for: reader gets the
// reply to send. The error is ctx's or an *llm.Error.
func (s *Server) Generate(ctx context.Context, wire *llm.Wire, reader Reader, send Send) (llm.Reply, error) {
	var reply llm.Reply
	err := send.receive(func(body io.ReadCloser) error { return read(body, reader) })
	if err == nil {
		reply, err = reader.Finish()
	}
	if err != nil {
		return llm.Reply{}, s.explain(ctx, err, wire)
	}
	return reply, nil
}

// explain makes err fit to be stored and shown. The wire may be nil.
func (s *Server) explain(ctx context.Context, err error, wire *llm.Wire) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		failure = Permanent("the request could not be made: %v", err)
	}
	message := failure.Message
	if len(s.key) >= minSecret {
		message = strings.ReplaceAll(message, s.key, "[redacted]")
	}
	failure.Message = shorten(message)
	if wire != nil {
		failure.Message += blameTool(message, wire)
	}
	return failure
}
