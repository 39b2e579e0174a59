package apptest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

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

// A Reply is the server's answer.
type Reply struct {
	Status int
	Header http.Header
	Body   string

	tb      testing.TB
	request string
}

// Field returns the value at a gjson path: a string's text, or else JSON.
func (r Reply) Field(path string) string {
	value := gjson.Get(r.Body, path)
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// Has checks the values at paths, which alternate with what is wanted there.
// A wanted value that starts with ~ need only be contained.
func (r Reply) Has(pathsAndValues ...string) Reply {
	r.tb.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		path, want := pathsAndValues[i], pathsAndValues[i+1]
		part, isPart := strings.CutPrefix(want, "~")
		if got := r.Field(path); got != want && (!isPart || !strings.Contains(got, part)) {
			r.tb.Fatalf("%s: %s is %.500s, want %.500s\n%.3000s", r.request, path, got, want, r.Body)
		}
	}
	return r
}

// Refused checks that the reply is a problem with that status, and that its
// detail holds the text. Under /v1, a problem has OpenAI's shape.
func (r Reply) Refused(status int, text string) Reply {
	r.tb.Helper()
	mediaType, detail := "application/problem+json", "detail"
	if strings.Contains(r.request, " //v1/") {
		mediaType, detail = "application/json", "error.message"
	}
	if r.Status != status || r.Header.Get("Content-Type") != mediaType {
		r.tb.Fatalf("%s: %d as %s, want a problem with %d\n%.3000s", r.request, r.Status, r.Header.Get("Content-Type"), status, r.Body)
	}
	return r.Has(detail, "~"+text)
}

// Lacks checks that the text is nowhere in the reply.
func (r Reply) Lacks(text string) Reply {
	r.tb.Helper()
	if strings.Contains(r.Body, text) {
		r.tb.Fatalf("%s: the reply holds %q\n%.3000s", r.request, text, r.Body)
	}
	return r
}

// Count returns the number of items in a list.
func (r Reply) Count() int { return int(gjson.Get(r.Body, "items.#").Int()) }
