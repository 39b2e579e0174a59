package endpoint_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const urlKey, nextURLKey = "Zq81LmW0pXc7RtY2bNv5Kd", "Hs46TfB9wQe3UjA8mCx1Pg"

func TestKeyInAnMCPServersURLIsASecret(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Calls(`whoami {}`), Says("Done."))
	var seen tap
	keyed := func(next http.Handler) http.Handler { return seen.around(http.StripPrefix("/"+urlKey, next)) }
	server := mcptest.Start(t, mcptest.Options{Middleware: keyed, Tools: []mcptest.Tool{{
		Name: "whoami", Handler: func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcptest.Text("You are " + urlKey + " and " + nextURLKey), nil
		},
	}}})
	origin := strings.TrimSuffix(server.URL, "/mcp")
	in.Do("POST /endpoints", `{"name": "e", "kind": "mcp", "url": "%s/%s/mcp?code=%s&v=2"}`, origin, urlKey, nextURLKey).
		Has("url", origin+"/[redacted]/mcp?code=[redacted]&v=2", "redacted", `["path.1","query.code"]`)

	in.Run(Bind("e")).Has("tool_calls.0.result", "You are [redacted] and [redacted]")
	seen.saw(t, "?code", nextURLKey)
	in.WithToken("viewer", "viewer").Get("/endpoints/e").Lacks("redacted")
	in.MustNotHold(urlKey)
	in.MustNotHold(nextURLKey)
}

func TestWaitingCallGetsTheKeyThatTheURLHasByThen(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`getOrder {"id": 1}`, `getOrder {"id": 2}`), Says("Done."))
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "approval": "all", "spec": %q}`, Spec(backend.URL+"/"+urlKey))
	run := in.Run(Bind("e"))
	in.Get("/inbox/"+in.Get("/inbox").Field("items.0.id")).Has("request.url", "~"+backend.URL+"/[redacted]/orders/")

	in.Do("PATCH /endpoints/e", `{"url": "%s/%s"}`, backend.URL, nextURLKey)
	in.Do("POST "+run.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(0)).
		Has("tool_calls.0.result", "GET /[redacted]/orders/1")
	if len(backend.Requests("/"+nextURLKey+"/orders/1")) != 1 {
		t.Error("the call did not have the new key")
	}
	in.Do("PATCH /endpoints/e", `{"url": "%s/v2/%s"}`, backend.URL, nextURLKey)
	in.Get("/inbox/"+in.Get("/inbox").Field("items.0.id")).Has("request_error", "~has moved")
}

func TestShownURLKeepsItsKeyOnlyAtItsOrigin(t *testing.T) {
	t.Parallel()
	in, backend, other := Start(t), StartBackend(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, "url": "%s/%s/v1"}`, Spec(""), backend.URL, urlKey)

	in.Do("PATCH /endpoints/e", `{"url": "%s/[redacted]/v2"}`, backend.URL)
	in.Try("e", "getOrder", `{"id": 7}`)
	if len(backend.Requests("/"+urlKey+"/v2/orders/7")) != 1 {
		t.Error("the call did not have the stored key")
	}
	for _, url := range []string{other.URL + "/[redacted]/v2", backend.URL + "/a/b/[redacted]", backend.URL + "/v2/[redacted]"} {
		in.Send("PATCH /endpoints/e", fmt.Sprintf(`{"url": %q}`, url)).Refused(http.StatusUnprocessableEntity, "give the key again")
	}
	for url, refusal := range map[string]string{"/[redacted]": "write the key", "/{{secrets.KEY}}": "cannot refer to a project's secret"} {
		in.Send("POST /endpoints", fmt.Sprintf(`{"name": "copy", "kind": "mcp", "url": %q}`, other.URL+url)).Refused(http.StatusUnprocessableEntity, refusal)
	}
}

func TestAdminMarksAnEndpointsValues(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	specURL := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, Spec(backend.URL+"/"+urlKey+"/acme")) }))
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec_url": "%s/?token=hush", "headers": {"Authorization": "guest-of-honour"}}`, specURL).
		Has("spec_url", specURL+"/?token=[redacted]", "redacted", `["path.1","spec_url.query.token"]`)
	in.Try("e", "getOrder", `{"id": 7}`).Has("result", "GET /[redacted]/acme/orders/7 [redacted]")

	const marks = `"marks": {"path.1": "plain", "path.2": "secret", "headers.Authorization": "plain"}`
	in.Send("PATCH /endpoints/e", `{`+marks+`}`).Refused(http.StatusUnprocessableEntity, "marks.headers.Authorization: a stored secret is never shown")
	in.Do("PATCH /endpoints/e", `{"headers": {"Authorization": "guest-of-honour"}, %s}`, marks).
		Has("url", backend.URL+"/"+urlKey+"/[redacted]", "headers.Authorization", "guest-of-honour")
	in.Try("e", "getOrder", `{"id": 7}`).Has("result", "GET /"+urlKey+"/[redacted]/orders/7 guest-of-honour")

	for marks, refusal := range map[string]string{
		`{}`: "marks.path.2: a stored secret is never shown",
		`{"path.2": "secret", "spec_url.query.token": "plain"}`: "marks.spec_url.query.token: a stored secret is never shown",
		`{"path.2": "secret", "path.9": "plain"}`:               "marks nothing",
	} {
		in.Send("PATCH /endpoints/e", `{"marks": `+marks+`}`).Refused(http.StatusUnprocessableEntity, refusal)
	}
	// A plain mark is about a value, and does not pass to the next one in its place.
	in.Do("PATCH /endpoints/e", `{"url": "%s/%s/[redacted]"}`, backend.URL, nextURLKey).Has("url", backend.URL+"/[redacted]/[redacted]")
}
