package httptool_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

const (
	maxBytes = 1 << 16
	key      = `s3cr3t/+=&" é-value` // with a character that each encoding escapes
)

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// newBackend makes a tool that may send the secret KEY to the server. Its URL
// is the server's followed by target.URL.
func newBackend(t *testing.T, server *httptest.Server, target httptool.Target) *httptool.Backend {
	policy, err := egress.NewPolicy(true, nil)
	if err != nil {
		t.Fatal(err)
	}
	client := egress.NewClient(policy, nil)
	t.Cleanup(client.CloseIdleConnections)
	target.Method, target.URL = cmp.Or(target.Method, http.MethodGet), server.URL+target.URL
	return &httptool.Backend{
		Target:   target,
		ReadOnly: target.Method == http.MethodGet,
		Sender:   httptool.Sender{Client: client, MaxBytes: maxBytes},
		Secrets:  granting(key, server.URL),
	}
}

func granting(value, origin string) func(context.Context) (map[string]secret.Grant, error) {
	return func(context.Context) (map[string]secret.Grant, error) {
		return map[string]secret.Grant{"KEY": {Value: value, Origins: []string{origin}}}, nil
	}
}

func call(ctx context.Context, backend *httptool.Backend, arguments string) (string, error) {
	result, err := backend.Call(ctx, tool.Call{ID: "call_1", Arguments: jsontext.Value(arguments)})
	return result.Text, err
}

func wantResult(t *testing.T, backend *httptool.Backend, arguments, want string) {
	t.Helper()
	if got, err := call(t.Context(), backend, arguments); got != want || err != nil {
		t.Errorf("%s %s gave %q, %v\nwant %q", backend.Target.Method, arguments, got, err, want)
	}
}

func wantFailure(t *testing.T, backend *httptool.Backend, kind tool.FailureKind, text string) tool.Failure {
	t.Helper()
	_, err := call(t.Context(), backend, "{}")
	failure, ok := errors.AsType[*tool.Failure](err)
	if text == "" {
		t.Fatal("any failure has the empty text")
	}
	if !ok || failure.Kind != kind || !strings.Contains(failure.Message, text) {
		t.Fatalf("got %#v, want a failure of kind %d with %q", err, kind, text)
	}
	return *failure
}

func TestGetSendsArgumentsAsTheQuery(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s%s%s", r.URL.RawQuery, r.Header.Get("Content-Type"), body)
	})
	for _, test := range []struct{ url, arguments, want string }{
		{"", `{}`, ""},
		{"", `{"z":"a b&c=d#é","a":true}`, "z=a%20b%26c%3Dd%23%C3%A9&a=true"},
		{"", `{"$filter":"nights gt 2","sum":"1+1"}`, "%24filter=nights%20gt%202&sum=1%2B1"},
		{"", `{"id":12345678901234567890,"price":1.10}`, "id=12345678901234567890&price=1.10"},
		{"", `{"tag":["a",2,null,[3]],"none":[],"nothing":null,"blank":""}`, "tag=a&tag=2&tag=%5B3%5D&blank="},
		{"", ` { "near" : { "x": 1.0 } } `, "near=%7B%22x%22%3A1.0%7D"},
		{"", `{"a&b":"{{secrets.KEY}}"}`, "a%26b=%7B%7Bsecrets.KEY%7D%7D"},
		{"?z=%7e&flag&q=é x#part", `{"a":1}`, "z=%7e&flag&q=%C3%A9%20x&a=1"},
		{"?tenant=ours", `{"tenant":"theirs","a":1}`, "tenant=ours&a=1"},
	} {
		wantResult(t, newBackend(t, server, httptool.Target{URL: test.url}), test.arguments, test.want)
	}
	fixed := newBackend(t, server, httptool.Target{URL: "?u=1", Query: map[string]string{"b": "x y", "a": "1"}})
	wantResult(t, fixed, `{"b":["theirs"],"c":3}`, "u=1&a=1&b=x%20y&c=3")
}

func TestOtherMethodsSendTheArgumentsAsTheyAre(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %d %s", r.Method, r.URL, r.Header.Get("Content-Type"), r.ContentLength, body)
	})
	const arguments = `{"z": 1.10, "a":12345678901234567890}`
	for _, method := range []string{"POST", "PUT", "PATCH", "DELETE"} {
		backend := newBackend(t, server, httptool.Target{Method: method, URL: "/orders?v=2"})
		wantResult(t, backend, arguments, method+" /orders?v=2 application/json 37 "+arguments)
	}
}

func TestAReplyThatSaysNothingGivesItsStatusAndLocation(t *testing.T) {
	for _, test := range []struct {
		method               string
		status               int
		location, body, want string
	}{
		{http.MethodPost, http.StatusCreated, "/n/4711", "", "HTTP 201 Created\nLocation: /n/4711"},
		{http.MethodPost, http.StatusAccepted, "/jobs/7?key=" + key, "{}\n", "HTTP 202 Accepted\nLocation: /jobs/7?key=[redacted]"},
		{http.MethodPost, http.StatusCreated, "/n/4711", `{"id":4711}`, `{"id":4711}`},
		{http.MethodDelete, http.StatusNoContent, "", "", "HTTP 204 No Content"},
		{http.MethodGet, http.StatusOK, "", "", ""},
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", test.location)
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		target := httptool.Target{Method: test.method, Headers: map[string]string{"X-Key": "{{secrets.KEY}}"}}
		wantResult(t, newBackend(t, server, target), `{}`, test.want)
	}
}

func TestHeaders(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Host, r.Header["Idempotency-Key"], r.Header["Content-Type"], r.Header["User-Agent"], r.Header["X-Team"])
	})
	backend := newBackend(t, server, httptool.Target{Method: "POST", Headers: map[string]string{
		"host": "shop.example", "idempotency-key": "the same for all", "content-type": "application/vnd.api+json", "x-team": "blue",
	}})
	wantResult(t, backend, "{}", "shop.example[call_1] [application/vnd.api+json] [Toolroom/devel] [blue]")
}

func TestSecretsAreReadForEachAttempt(t *testing.T) {
	sent := make(chan string, 1)
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		sent <- strings.Join([]string{r.Header.Get("Authorization"), r.URL.Query().Get("a"), r.URL.Query().Get("b")}, "|")
	})
	backend := newBackend(t, server, httptool.Target{
		URL:     "?a={{ secrets.KEY }}",
		Query:   map[string]string{"b": "{{secrets.KEY}}"},
		Headers: map[string]string{"Authorization": "Bearer {{secrets.KEY}}"},
	})
	for _, value := range []string{key, "rotated {{secrets.KEY}}"} {
		backend.Secrets = granting(value, server.URL)
		if _, err := call(t.Context(), backend, "{}"); err != nil {
			t.Fatal(err)
		}
		if got, want := <-sent, "Bearer "+value+"|"+value+"|"+value; got != want {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
}

func TestNothingIsSentWithoutAGrant(t *testing.T) {
	server := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	for want, target := range map[string]httptool.Target{
		`there is no secret "A"`:                            {URL: "?k={{secrets.A}}"},
		`there is no secret "B"`:                            {Query: map[string]string{"k": "{{secrets.B}}"}},
		`the secret "KEY" may not be sent to ` + server.URL: {Headers: map[string]string{"K": "{{secrets.KEY}}"}},
	} {
		backend := newBackend(t, server, target)
		backend.Secrets = granting(key, strings.Replace(server.URL, "http:", "https:", 1))
		if _, err := call(t.Context(), backend, "{}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	backend := newBackend(t, server, httptool.Target{})
	backend.Secrets = func(context.Context) (map[string]secret.Grant, error) { return nil, errors.New("disk trouble") }
	wantFailure(t, backend, tool.NotTaken, "disk trouble")
}
