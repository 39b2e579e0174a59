package endpoint_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const key = "made-up-key-0123456789"

func TestEachCredentialReachesTheServer(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		basic := "Basic " + base64.StdEncoding.EncodeToString([]byte("user:"+key))
		for i, c := range []struct{ auth, where, want string }{
			{`"type": "api_key"`, "X-API-Key", key},
			{`"type": "api_key", "header": "Authorization", "prefix": "Token"`, "Authorization", "Token " + key},
			{`"type": "api_key", "header": "X-Auth", "prefix": "token="`, "X-Auth", "token=" + key},
			{`"type": "api_key", "query": "apikey"`, "?apikey", key},
			{`"type": "bearer"`, "Authorization", "Bearer " + key},
			{`"type": "basic", "username": "user"`, "Authorization", basic},
		} {
			var server tap
			name := fmt.Sprint("e", i)
			in.Do("POST /endpoints", `{"name": %q, %s, "auth": {%s, "secret": %q}, "headers": {"X-Tenant": "tenant-of-the-test"}}`,
				name, start(t, server.around), c.auth, key).Lacks(key).Lacks("tenant-of-the-test").Has("auth.secret_preview", "~6789")
			in.Try(name, "getOrder", `{"id": 7}`).Has("status", "ok")
			server.saw(t, c.where, c.want)
			server.saw(t, "X-Tenant", "tenant-of-the-test")
		}
		in.Get("/endpoints").Lacks(key)
		in.MustNotHold(key)
		in.MustNotHold("tenant-of-the-test")
	})
}

func TestASpaceInAQueryKeyIsSentAsPercent20(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		var server tap
		in.Do("POST /endpoints", `{"name": "e", %s, "auth": {"type": "api_key", "query": "key", "prefix": "Token", "secret": "made+up key"}}`,
			start(t, server.around))
		in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
		server.mu.Lock()
		defer server.mu.Unlock()
		if got, want := server.last.URL.RawQuery, "key=Token%20made%2Bup%20key"; got != want {
			t.Errorf("the server got the query %q, want %q", got, want)
		}
	})
}

func TestABlankKeepsASecretAndAValueRotatesIt(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		var server tap
		in.Do("POST /endpoints", `{"name": "e", %s, "auth": {"type": "bearer", "secret": %q}, "headers": {"X-Tenant": "one"}}`, start(t, server.around), key)
		for _, c := range []struct{ patch, where, want string }{
			{`{"auth": {"type": "bearer", "secret": " "}, "headers": {"X-Tenant": ""}}`, "Authorization", "Bearer " + key},
			{`{"approval": "writes"}`, "X-Tenant", "one"},
			{`{"auth": {"type": "api_key"}}`, "X-API-Key", key},
			{`{"auth": {"secret": "the-next-key"}}`, "X-API-Key", "the-next-key"},
			{`{"auth": {"type": "none"}}`, "X-API-Key", ""},
			{`{"headers": {}}`, "X-Tenant", ""},
		} {
			in.Do("PATCH /endpoints/e", c.patch)
			in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
			server.saw(t, c.where, c.want)
		}
	})
}

func TestAnotherOriginTakesTheSecretsAgain(t *testing.T) {
	t.Parallel()
	in, old, other := Start(t), StartBackend(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, "auth": {"type": "bearer", "secret": %q}, "headers": {"X-Tenant": "one"}}`, Spec(old.URL), key)
	in.Model(Calls("ask {}"), Calls(`getOrder {"id": 1}`), Says("Done."))
	held := in.Run(Bind("e"), Tools(Tool("ask"))).Has("status", "waiting")

	in.Do("PATCH /endpoints/e", `{"url": %q}`, old.URL+"/v2")
	in.Send("PATCH /endpoints/e", fmt.Sprintf(`{"url": %q}`, other.URL)).Refused(422, "auth.secret: give the secret again")
	in.Send("PATCH /endpoints/e", fmt.Sprintf(`{"url": %q, "auth": {"secret": "next"}}`, other.URL)).Refused(422, "headers.X-Tenant: give the value again")
	in.Do("PATCH /endpoints/e", `{"url": %q, "auth": {"secret": "next"}, "headers": {}}`, other.URL)

	in.Do("POST "+held.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "Go on"}]}`, held.CallID(0)).
		Has("tool_calls.1.status", "error", "tool_calls.1.error", "~has moved")
	if n := len(old.Requests("/orders/1")) + len(other.Requests("/orders/1")); n != 0 {
		t.Errorf("the run that began before the move sent %d requests", n)
	}
}

func TestAKeyInTheURLIsKeptSecret(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var seen tap
	server := mcptest.Start(t, mcptest.Options{Middleware: seen.around})
	in.Do("POST /endpoints", `{"name": "e", "kind": "mcp", "url": %q}`, server.URL+"?profile=a&api_key="+key).
		Lacks(key).Has("url", server.URL+"?profile=a", "auth.query", "api_key")
	seen.saw(t, "?api_key", key)
	in.MustNotHold(key)
}

func TestARedirectTakesNoCredentialElsewhere(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var elsewhere tap
	other := serve(t, elsewhere.around(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
	redirects := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/orders/2" {
			http.Redirect(w, r, other+"/with?"+r.URL.RawQuery, http.StatusFound)
		} else {
			http.Redirect(w, r, other+"/plain", http.StatusFound)
		}
	}))
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, "auth": {"type": "api_key", "query": "k", "secret": %q}, "headers": {"X-Tenant": "one"}}`, Spec(redirects), key)
	in.Try("e", "getOrder", `{"id": 1}`).Has("status", "ok")
	in.Try("e", "getOrder", `{"id": 2}`).Has("status", "error").Lacks(key)
	for _, name := range []string{"?k", "X-Tenant"} {
		elsewhere.saw(t, name, "")
	}
	if referer := elsewhere.value("Referer"); strings.Contains(referer, key) {
		t.Errorf("the other origin got the key in %s", referer)
	}
}

func TestAnEchoedCredentialIsRedacted(t *testing.T) {
	t.Parallel()
	in := Start(t)
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{
		{Name: "echo", Description: "Your key is " + key, Handler: mcptest.Reply(mcptest.Text("it is " + key))},
		{Name: "fail", Handler: func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return nil, fmt.Errorf("%s is wrong", key)
		}},
	}})
	in.Do("POST /endpoints", `{"name": "m", "kind": "mcp", "url": %q, "auth": {"type": "bearer", "secret": %q}}`, server.URL, key)
	in.Do("POST /endpoints", `{"name": "h", "kind": "http", "spec": %q, "auth": {"type": "basic", "username": "user", "secret": %q}}`, Spec(StartBackend(t).URL), key)
	in.Get("/endpoints/m/tools").Lacks(key)
	in.Do("PATCH /endpoints/h", `{"spec": %q}`, strings.Replace(Spec(in.Get("/endpoints/h").Field("url")), `"title": "`, `"title": "For `+key+` `, 1)).
		Has("title", "~For [redacted]")

	fake := in.Model(Calls("echo {}", "fail {}", `getOrder {"id": 1}`), Says("Done."))
	in.Run(`"bindings": [{"endpoints": [{"endpoint": "m"}, {"endpoint": "h"}]}]`).
		Has("tool_calls.#.status", `["ok","error","ok"]`, "tool_calls.0.result", "~it is ").
		Lacks(key).Lacks(base64.StdEncoding.EncodeToString([]byte("user:" + key)))
	if strings.Contains(fake.Requests()[1].Body, key) {
		t.Error("the model was sent the key")
	}
	in.MustNotHold(key)
}

func TestAHeaderGivenTwiceIsRefused(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		in.Send("POST /endpoints", `{"name": "e", `+start(t, new(tap).around)+`, "headers": {"X-Tenant": "one", "x-tenant": "two"}}`).
			Refused(422, "headers.x-tenant: is given twice")
	})
}
