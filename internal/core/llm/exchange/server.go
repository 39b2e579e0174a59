// Package exchange owns what the adapters share between a finished request and
// a finished turn: the HTTP round trip, server-sent events, and the meaning of
// providers' errors.
package exchange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"unicode"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// minSecret is the length below which a key is taken for a placeholder, such
// as "ollama", that must not be cut out of messages.
const minSecret = 8

// An API is what all the servers of one kind share.
type API struct {
	Name       string // becomes part of each turn's origin
	DefaultURL string
	Sign       func(header http.Header, key string) // not called without a key
	Claude     bool                                 // its models have Claude's demands, whatever their ids
}

// OpenAI returns the API of that name among OpenAI's, which are reached alike.
func OpenAI(name string) API {
	return API{Name: name, DefaultURL: "https://api.openai.com/v1", Sign: Bearer}
}

// Bearer signs a request with a bearer token.
func Bearer(header http.Header, key string) { header.Set("Authorization", "Bearer "+key) }

// A Server is one model API at one address.
type Server struct {
	URL *url.URL

	origin string
	key    string
	header http.Header // of every request
	client http.Client
	claude bool

	refused sync.Map // has a refusedExtra for each that a model has refused
	scaler  scaler
}

// NewServer checks conn.
func NewServer(api API, conn llm.Connection) (*Server, error) {
	base, err := url.Parse(cmp.Or(conn.BaseURL, api.DefaultURL))
	switch {
	case err != nil, base.Host == "", base.Scheme != "http" && base.Scheme != "https":
		return nil, fault.Invalid("base_url", "must be an http or https URL, such as %s", api.DefaultURL)
	case strings.ContainsFunc(conn.APIKey, unicode.IsControl):
		return nil, fault.Invalid("api_key", "must not hold a line break or another control character")
	case conn.Client == nil:
		return nil, errors.New("a model connection needs an HTTP client")
	}
	base.RawQuery, base.Fragment, base.ForceQuery = "", "", false
	s := &Server{
		URL:    base,
		origin: api.Name + " " + withoutKeys(base.Host+strings.TrimRight(base.Path, "/")) + " ",
		key:    conn.APIKey,
		header: http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {about.UserAgent()}},
		client: *conn.Client,
		claude: api.Claude,
	}
	if conn.APIKey != "" {
		api.Sign(s.header, conn.APIKey)
	}
	// A redirect would carry the key and the conversation to another address.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s, nil
}

// withoutKeys is for the address in an origin, which is stored with each turn.
func withoutKeys(hostAndPath string) string {
	return strings.TrimPrefix(secret.WithoutKeys("//"+hostAndPath), "//")
}

// Origin names a model of this server, for llm.Target.
func (s *Server) Origin(model string) string {
	return s.origin + model
}

// A Request is a POST of its body as JSON or, if it has none, a GET.
type Request struct {
	Path   string // from the server's URL, and already escaped
	Query  string
	Header http.Header // beside the server's own
	Body   any
	Extras []*Extra // those that the body has
}

func (s *Server) newRequest(ctx context.Context, r Request) (req *http.Request, err error) {
	method, body := http.MethodGet, []byte(nil)
	if r.Body != nil {
		method = http.MethodPost
		if body, err = Encode(r.Body); err != nil {
			return nil, err
		}
	}
	address := strings.TrimRight(s.URL.String(), "/") + "/" + r.Path
	if req, err = http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body)); err != nil {
		return nil, err
	}
	req.URL.RawQuery = r.Query
	maps.Copy(req.Header, s.header)
	maps.Copy(req.Header, r.Header)
	return req, nil
}

// send hands the body of a success to read. Any other outcome is an *llm.Error.
func (s *Server) send(ctx context.Context, r Request, read func(io.ReadCloser) error) error {
	req, err := s.newRequest(ctx, r)
	if err != nil {
		return err
	}
	resp, err := s.client.Do(req)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return &llm.Error{Message: refusal.Error()}
	}
	if err != nil {
		return Transient("the provider could not be reached: %v", err)
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return statusError(resp)
	}
	return read(resp.Body)
}

// A Reader makes a turn of one API's reply. It gets either one call of Whole
// or any number of Event, and must not keep their arguments.
type Reader interface {
	Whole(body []byte) error
	Event(data []byte) (last bool, err error)

	// Finish is called when the reply has ended without an error.
	Finish() (llm.Reply, error)
	// Reported is called when the attempt has failed. An embedded Draft provides it.
	Reported() llm.Usage
}

// Generate makes one attempt at the turn that wire asks for: reader gets the
// reply to req. The error is ctx's or an *llm.Error.
func (s *Server) Generate(ctx context.Context, wire *llm.Wire, req Request, reader Reader) (llm.Reply, error) {
	var reply llm.Reply
	err := s.send(ctx, req, func(body io.ReadCloser) error { return read(body, reader) })
	if err == nil {
		reply, err = reader.Finish()
	}
	if err == nil {
		return reply, nil
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		s.amend(failure, wire, req)
	}
	return llm.Reply{Usage: reader.Reported()}, s.explain(ctx, err, wire)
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
