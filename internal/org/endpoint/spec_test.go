package endpoint_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// A document is served at every path, and can be changed.
type document struct{ atomic.Value }

func (d *document) ServeHTTP(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, d.Load()) }

func TestAFetchedDocumentNeverMovesTheCredentials(t *testing.T) {
	t.Parallel()
	in, api, other := Start(t), StartBackend(t), StartBackend(t)
	var spec document
	var host tap
	spec.Store(Spec(api.URL))
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec_url": %q, "auth": {"type": "bearer", "secret": %q}}`, serve(t, host.around(&spec)), key).
		Has("url", api.URL)

	spec.Store(Spec(api.URL + "/v2"))
	in.Do("POST /endpoints/e/refresh", "").Has("url", api.URL+"/v2", "warnings", "[]")
	spec.Store(Spec(other.URL))
	in.Do("POST /endpoints/e/refresh", "").Has("url", api.URL+"/v2", "warnings.0.message", "~"+other.URL,
		"warnings.0.message", "~still go to "+api.URL+";") // viewers read warnings, and get only an origin
	host.saw(t, "Authorization", "")

	in.Try("e", "getOrder", `{"id": 1}`).Has("result", "~GET /v2/orders/1")
	if len(api.Requests("/v2/orders/1")) != 1 {
		t.Error("the call did not go to the first origin")
	}

	spec.Store("<html>Down for repairs</html>")
	in.Do("POST /endpoints/e/test", "").Has("ok", "false", "stage", "discovery")
	in.Send("POST /endpoints/e/refresh", "").Refused(422, "spec_url")
	in.Get("/endpoints/e").Has("tool_count", "2")
}

func TestADocumentBehindTheCredentials(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var spec document
	url := serve(t, mcptest.Require("X-API-Key", key)(&spec))
	body := fmt.Sprintf(`{"name": "e", "kind": "http", "spec_url": %q, "auth": {"type": "api_key", "secret": %q}}`, url+"/openapi.json", key)

	spec.Store(Spec(StartBackend(t).URL))
	in.Send("POST /endpoints", body).Refused(422, "url: is required")
	spec.Store(Spec("/api"))
	in.Do("POST /endpoints", body).Has("url", url+"/api")
	in.Do("POST /endpoints/e/refresh", "").Has("tool_count", "2")
}

func TestAPastedDocument(t *testing.T) {
	t.Parallel()
	in, api := Start(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "url": %q, "spec": %s}`, api.URL, Spec("https://api.example.com"))
	in.Try("e", "addNote", `{"text": "hi"}`).Has("result", `POST /notes {"text":"hi"}`)

	in.Do("PATCH /endpoints/e", `{"spec": %q}`, strings.Replace(Spec("/"), "addNote", "putNote", 1)).Has("url", api.URL)
	in.Send("PATCH /endpoints/e", `{"spec": "{"}`).Has("detail", "~spec")
	in.Restart()
	in.Do("POST /endpoints/e/refresh", "")
	in.Get("/endpoints/e/tools").Has("items.#.name", `["getOrder","putNote"]`, "items.#.read_only", "[true,false]")
}

func TestTheNameOfADocumentIsNotItsText(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for _, name := range []string{"./shop api.yaml", "openapi.JSON", "https://shop.example/v3/api-docs"} {
		in.Send("POST /endpoints", fmt.Sprintf(`{"name": "e", "kind": "http", "spec": %q}`, name)).Refused(422, "give an address as spec_url")
	}
	ending := "openapi: 3.1.0\ninfo: {title: Shop, version: '1'}\nservers: [{url: 'https://shop.example'}]\npaths: {/a: {get: {}}}\nx-from: shop.yaml"
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q}`, ending).Has("tool_count", "1")
}

func TestTheWarningOfAnotherServerGoesWithTheURL(t *testing.T) {
	t.Parallel()
	in, api, other := Start(t), StartBackend(t), StartBackend(t)
	var spec document
	spec.Store(Spec(api.URL))
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec_url": %q}`, serve(t, &spec))
	spec.Store(Spec(other.URL))
	in.Do("POST /endpoints/e/refresh", "").Has("warnings.#.kind", `["other_server"]`)

	// An earlier release stored it with no kind. Another warning may quote the same words.
	in.Exec(`UPDATE endpoints SET report = REPLACE(report, '{"kind":"other_server",',
		'{"location":"/paths","message":"the document now names nothing"},{')`)
	in.Get("/endpoints/e").Has("warnings.#", "2").Lacks("other_server")
	files, _ := filepath.Glob("../../store/db/migrations/*_warning_kinds.sql")
	if len(files) != 1 {
		t.Fatalf("found the migrations %q", files)
	}
	migration, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	in.Exec(string(migration))
	in.Get("/endpoints/e").Has("warnings.1.kind", "other_server")

	in.Do("PATCH /endpoints/e", `{"url": %q}`, other.URL).Has("warnings.#.location", `["/paths"]`)
}
