//go:build linux

package e2b_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/driver"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b/e2btest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

const (
	createRoute  = "POST /v2/sandboxes"
	executeRoute = "POST /execute"
	deleteRoute  = "DELETE /sandboxes/{id}"
)

func start(t *testing.T) (*e2btest.Server, e2b.Options) {
	t.Parallel()
	server := e2btest.Start(t, runcodetest.Python(t))
	return server, server.Options(runcode.DefaultLimits())
}

func open(t *testing.T, options e2b.Options) *e2b.Sandbox {
	t.Helper()
	sandbox, err := e2b.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return sandbox
}

func newRun(t *testing.T, options e2b.Options) *runcodetest.Run {
	return runcodetest.NewRun(t, runcodetest.Manager(t), open(t, options))
}

func replyWith(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func dropConnection(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestHostsFollowFromTheDomains(t *testing.T) {
	server, _ := start(t)
	environment := map[string]string{"E2B_API_KEY": e2btest.APIKey, "E2B_DOMAIN": "control.invalid"}
	options := e2b.FromEnvironment(func(name string) string { return environment[name] })
	options.Limits = runcode.DefaultLimits()
	execution := regexp.MustCompile(`^https://49999-[a-z0-9]+\.` + e2btest.Domain + `/execute$`)
	options.Client = &http.Client{Transport: roundTripper(func(req *http.Request) (_ *http.Response, err error) {
		target := server.APIURL
		if execution.MatchString(req.URL.String()) {
			target = server.SandboxURL
		} else if !strings.HasPrefix(req.URL.String(), "https://api.control.invalid/") {
			t.Errorf("a request went to %s", req.URL)
		}
		req = req.Clone(req.Context())
		if req.URL, err = url.Parse(target + req.URL.Path); err != nil {
			return nil, err
		}
		return http.DefaultTransport.RoundTrip(req)
	})}
	newRun(t, options).Want("1", "[value]\n1")
}

func TestOlderRouteIsUsedWhereV2IsMissing(t *testing.T) {
	server, options := start(t)
	server.Fault(createRoute, http.NotFound, http.NotFound)
	newRun(t, options).Want("1", "[value]\n1")
}

func TestUnavailable(t *testing.T) {
	server, options := start(t)
	wantUnavailable := func(reason, remedy string) {
		t.Helper()
		_, err := e2b.Open(t.Context(), options)
		e, ok := errors.AsType[*runcode.UnavailableError](err)
		if !ok || !strings.Contains(e.Reason, reason) || !strings.Contains(e.Remedy, remedy) || strings.Contains(e.Error(), options.APIKey) {
			t.Errorf("got %v, want %q and %q without the key", err, reason, remedy)
		}
	}
	server.Fault(createRoute, e2btest.Status(503, "no capacity"), replyWith(`{"sandboxID": "x/../y"}`))
	wantUnavailable("no capacity", "try again")
	wantUnavailable("its reply names none", "E2B key")
	server.Fault(executeRoute, e2btest.Status(502, "port is not open"))
	wantUnavailable("port is not open", "try again")
	options.APIKey = "e2b_a_wrong_key_9876543210"
	wantUnavailable("HTTP 401", "check the E2B key")
}

func TestOnlyCodeThatNeverRanMayBeSentAgain(t *testing.T) {
	server, options := start(t)
	r := newRun(t, options)
	wantFailure := func(route string, fault http.HandlerFunc, kind tool.FailureKind, phrase string) {
		t.Helper()
		server.Fault(route, fault)
		_, err := r.Call(t.Context(), "x = 2")
		if failure, ok := errors.AsType[*tool.Failure](err); !ok || failure.Kind != kind || !strings.Contains(failure.Message, phrase) {
			t.Errorf("got %#v, want kind %d with %q", err, kind, phrase)
		}
	}
	wantFailure(createRoute, e2btest.Status(429, "too many sandboxes"), tool.NotTaken, "too many sandboxes")
	wantFailure(createRoute, e2btest.Status(504, "no node"), tool.NotTaken, "no node")
	wantFailure(createRoute, dropConnection, tool.NotTaken, "started no sandbox")
	wantFailure(createRoute, e2btest.Status(400, "bad timeout"), tool.Refused, "bad timeout")

	r.OK("x = 1")
	wantFailure(executeRoute, e2btest.Status(409, "changing state"), tool.NotTaken, "changing state")
	wantFailure(executeRoute, e2btest.Status(429, "too many connections"), tool.NotTaken, "too many connections")
	r.Want("x", "[value]\n1")

	const end = `{"type":"end_of_execution"}` + "\n"
	for phrase, fault := range map[string]http.HandlerFunc{
		"E2B was lost":      dropConnection,
		"broke off":         replyWith(`{"type":"stdout","text":"so far"}` + "\n"),
		"token too long":    replyWith(strings.Repeat("x", 2*driver.MaxReplyBytes+1)),
		"ContextRestarting": replyWith(`{"type":"error","name":"ContextRestarting","value":"","traceback":""}` + "\n" + end),
		"gave no result":    replyWith(end),
		"HTTP 403 Forbidden: [": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("E2B-Traffic-Access-Token"), http.StatusForbidden)
		},
	} {
		wantFailure(executeRoute, fault, tool.Refused, phrase)
		if n := server.Live(); n != 0 {
			t.Errorf("after %q, %d sandboxes are left", phrase, n)
		}
		r.Fails("x", "are gone", "NameError")
	}

	server.ExpireAll()
	r.Fails("1", "sandbox is gone", "files are gone")
	r.Fails("x", "restarted", "NameError")
}

func TestMachineIsRenewedUntilItIsDeleted(t *testing.T) {
	server, options := start(t)
	options.Lifetime = 2 * time.Second
	r := newRun(t, options)
	r.OK("x = 1")
	server.Fault("POST /sandboxes/{id}/timeout", e2btest.Status(500, "once"))
	r.Want("import time\ntime.sleep(2.5)\nx", "[value]\n1")
}

func TestMachineIsAlwaysDeleted(t *testing.T) {
	server, options := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var onRequest sync.Map // by path
	options.Client = &http.Client{Transport: roundTripper(func(req *http.Request) (*http.Response, error) {
		if act, ok := onRequest.Load(req.URL.Path); ok {
			act.(context.CancelFunc)()
		}
		return http.DefaultTransport.RoundTrip(req)
	})}
	sandbox := open(t, options)

	interpreter, err := sandbox.Start(ctx)
	if err != nil {
		t.Fatal(err)
	}
	server.Fault(deleteRoute, e2btest.Status(500, "once"), dropConnection)
	if err := interpreter.Close(); err != nil || server.Live() != 0 {
		t.Errorf("after two faults got %v, with %d sandboxes left", err, server.Live())
	}

	onRequest.Store("/v2/sandboxes", cancel)
	_, err = sandbox.Start(ctx)
	failure, ok := errors.AsType[*tool.Failure](err)
	if !ok || failure.Kind != tool.NotTaken || !strings.Contains(failure.Message, context.Canceled.Error()) || server.Live() != 0 {
		t.Errorf("after a cancellation got %v, with %d sandboxes left", err, server.Live())
	}
}
