package endpoint_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// An outage answers every request with its status, while it has one. -1 drops the connection.
type outage struct{ status atomic.Int64 }

func (o *outage) around(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch status := int(o.status.Load()); status {
		case 0:
			next.ServeHTTP(w, r)
		case -1:
			panic(http.ErrAbortHandler)
		default:
			w.WriteHeader(status)
		}
	})
}

func TestLastFailureShowsUntilTheEndpointWorksAgain(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		var down outage
		in.Do("POST /endpoints", `{"name": "e", %s}`, start(t, down.around))
		viewer := in.WithToken("viewer", "viewer")
		call := func() { in.Try("e", "getOrder", `{"id": 7}`) }
		test := func() { in.Do("POST /endpoints/e/test", "") }
		for _, c := range []struct {
			status          int64
			fail, repair    func()
			failedIn, error string
		}{
			{http.StatusUnauthorized, call, call, "call", "~getOrder: HTTP 401"},
			{http.StatusInternalServerError, call, test, "call", "~getOrder: HTTP 500"},
			{-1, call, call, "call", "~getOrder: the request"},
			{http.StatusBadGateway, test, call, "test", "~HTTP 502"},
			{http.StatusUnauthorized, test, test, "test", "~HTTP 401"},
		} {
			down.status.Store(c.status)
			c.fail()
			in.Get("/endpoints/e").Has("error", c.error, "failed_in", c.failedIn, "failed_at", "~T")
			viewer.Get("/endpoints/e").Has("error", "an admin can see why it failed", "failed_in", c.failedIn)
			down.status.Store(0)
			c.repair()
			in.Get("/endpoints/e").Has("error", Empty).Lacks("failed_")
		}

		in.Model(Calls(`getOrder {"id": 7}`), Says("Done."))
		down.status.Store(http.StatusForbidden)
		in.Run(Bind("e"))
		in.Get("/endpoints/e").Has("error", "~HTTP 403")
		in.Do("PATCH /endpoints/e", `{"max_concurrency": 2}`).Has("error", "~HTTP 403")
		in.Do("PATCH /endpoints/e", `{"auth": {"type": "bearer", "secret": "another"}}`).Has("error", Empty)
	})
}

func TestDocumentAndServerFailApart(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var document, server outage
	url := serve(t, server.around(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
	specURL := serve(t, document.around(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, Spec(url)) })))
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec_url": %q}`, specURL)

	server.status.Store(http.StatusNotFound) // as for an order that does not exist
	in.Try("e", "getOrder", `{"id": 7}`).Has("status", "error")
	in.Get("/endpoints/e").Has("error", Empty)

	server.status.Store(http.StatusInternalServerError)
	in.Try("e", "getOrder", `{"id": 7}`).Has("status", "error")
	in.Do("POST /endpoints/e/refresh", "").Has("failed_in", "call")

	server.status.Store(0)
	document.status.Store(http.StatusNotFound)
	in.Send("POST /endpoints/e/refresh", "").Refused(http.StatusUnprocessableEntity, "404")
	in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
	in.Get("/endpoints/e").Has("failed_in", "discovery", "error", "~for spec_url", "tool_count", "2")

	document.status.Store(0)
	in.Do("POST /endpoints/e/refresh", "").Has("error", Empty)
}
