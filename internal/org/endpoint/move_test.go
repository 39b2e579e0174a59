package endpoint_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

const oldKey = `"auth": {"type": "bearer", "secret": "old-key"}`

func gotKeys(t *testing.T, backend *Backend, path, want string) {
	t.Helper()
	var keys []string
	for _, header := range backend.Requests(path) {
		keys = append(keys, header.Get("Authorization"))
	}
	if got := fmt.Sprint(keys); got != want {
		t.Errorf("%s got the keys %s, want %s", path, got, want)
	}
}

func TestClearedBaseURLIsTheDocumentsServerAndTakesTheKeyAgain(t *testing.T) {
	t.Parallel()
	in, named, override := Start(t), StartBackend(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, "url": %q, "headers": {"X-Tenant": "acme"}, %s}`, Spec(named.URL), override.URL, oldKey)

	in.Send("PATCH /endpoints/e", `{"url": ""}`).Refused(http.StatusUnprocessableEntity, "auth.secret: give the secret again")
	in.Send("PATCH /endpoints/e", `{"url": "", "auth": {"secret": "new-key"}}`).Refused(http.StatusUnprocessableEntity, "X-Tenant: give the value again")
	in.Get("/endpoints/e").Has("url", override.URL)
	in.Do("PATCH /endpoints/e", `{"url": "", "auth": {"secret": "new-key"}, "headers": {}}`).Has("url", named.URL, "url_from_spec", "true")
	in.Try("e", "getOrder", `{"id": 7}`)
	gotKeys(t, named, "/orders/7", "[Bearer new-key]")
	gotKeys(t, override, "/orders/7", "[]")

	// Within one origin, the key stays.
	in.Do("PATCH /endpoints/e", `{"url": %q}`, named.URL).Lacks("url_from_spec")
	in.Do("PATCH /endpoints/e", `{"url": %q}`, named.URL+"/v2")
	in.Do("PATCH /endpoints/e", `{"url": " "}`).Has("url", named.URL, "url_from_spec", "true", "auth.secret_preview", "••••")
}

func TestAnotherDocumentMovesAnEndpointThatFollowsIt(t *testing.T) {
	t.Parallel()
	in, first, second := Start(t), StartBackend(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, %s}`, Spec(first.URL), oldKey)

	in.Send("PATCH /endpoints/e", fmt.Sprintf(`{"spec": %q}`, Spec(second.URL))).Refused(http.StatusUnprocessableEntity, "give the secret again")
	in.Do("PATCH /endpoints/e", `{"spec": %q, "auth": {"secret": "new-key"}}`, Spec(second.URL)).Has("url", second.URL, "warnings.#", "0")
	in.Try("e", "getOrder", `{"id": 7}`)
	gotKeys(t, second, "/orders/7", "[Bearer new-key]")
}

func TestGuardedDocumentGetsNoKeyByAClearedURL(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	var seen tap
	guarded := serve(t, seen.around(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })))
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, %s}`, Spec(backend.URL), oldKey)

	in.Send("PATCH /endpoints/e", fmt.Sprintf(`{"url": "", "spec_url": %q}`, guarded)).Refused(http.StatusUnprocessableEntity, "give the secret again")
	seen.saw(t, "Authorization", "")
}

func TestWhatCannotBeClearedIsRefused(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.MCP("mcp")
	in.Do("POST /endpoints", `{"name": "pasted", "kind": "http", "spec": %q, "url": %q}`, Spec(""), backend.URL)
	in.Do("POST /endpoints", `{"name": "fetched", "kind": "http", "spec_url": %q}`,
		serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, Spec(backend.URL)) })))
	for _, c := range [][3]string{
		{"mcp", `{"url": ""}`, "url: is required"},
		{"pasted", `{"url": ""}`, "names no server"},
		{"pasted", `{"spec": ""}`, "cannot be cleared"},
		{"fetched", `{"spec_url": ""}`, "cannot be cleared"},
	} {
		in.Send("PATCH /endpoints/"+c[0], c[1]).Refused(http.StatusUnprocessableEntity, c[2])
	}
	in.Do("PATCH /endpoints/fetched", `{"spec": ""}`).Has("spec_url", "~http")
}

func TestChangeThatWouldBeOverriddenOrSendTheKeyElsewhereIsRefused(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, %s}`, Spec(backend.URL), oldKey)
	for patch, refusal := range map[string]string{
		`{"headers": {"authorization": "Bearer new-key"}}`:                                "auth would replace",
		`{"url": "` + backend.URL + `?k=new", "auth": {"type": "api_key", "query": "k"}}`: "auth would replace",
		`{"headers": {"Host": "other.example"}}`:                                          "give the secret again",
	} {
		in.Send("PATCH /endpoints/e", patch).Refused(http.StatusUnprocessableEntity, refusal)
	}
}
