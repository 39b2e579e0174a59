package apptest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/api"
)

// A Client calls the API with JSON as text, as a user's program would.
type Client struct {
	TB     testing.TB
	URL    string
	Token  string
	Cookie string // of a session, as name=value
}

// Open sends a request such as "GET /runs", with headers such as "Accept: */*".
// The path is under the API's prefix unless it starts with two slashes.
func (c Client) Open(request, body string, headers ...string) *http.Response {
	c.TB.Helper()
	method, path, _ := strings.Cut(request, " ")
	if strings.HasPrefix(path, "//") {
		path = path[1:]
	} else {
		path = api.Prefix + path
	}
	req, err := http.NewRequestWithContext(c.TB.Context(), method, c.URL+path, strings.NewReader(body))
	must(c.TB, err)
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if c.Cookie != "" {
		req.Header.Set("Cookie", c.Cookie)
	}
	req.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	req.Host = req.Header.Get("Host") // if it is empty, the URL's is sent
	resp, err := http.DefaultTransport.RoundTrip(req)
	must(c.TB, err)
	return resp
}

// Send is Open, and reads the whole reply.
func (c Client) Send(request, body string, headers ...string) Reply {
	c.TB.Helper()
	resp := c.Open(request, body, headers...)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	must(c.TB, err)
	return Reply{tb: c.TB, request: request, Status: resp.StatusCode, Header: resp.Header, Body: string(text)}
}

// Do is Send for a request that must succeed, with a body that is formatted
// if there are arguments.
func (c Client) Do(request, body string, args ...any) Reply {
	c.TB.Helper()
	if len(args) > 0 {
		body = fmt.Sprintf(body, args...)
	}
	reply := c.Send(request, body)
	if reply.Status >= http.StatusMultipleChoices {
		c.TB.Fatalf("%s: %d %s", request, reply.Status, reply.Body)
	}
	return reply
}

// Get is Do for a GET.
func (c Client) Get(path string) Reply {
	c.TB.Helper()
	return c.Do("GET "+path, "")
}
