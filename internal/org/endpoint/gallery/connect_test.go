package gallery_test

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/gallery"
)

const key = "made-up-key-0123456789"

func TestMain(m *testing.M) {
	local.Main()
	os.Exit(m.Run())
}

func TestAListingIsConnectedAsItIsByKeyOrByOAuth(t *testing.T) {
	var authorization atomic.Value // of the latest request that may have been a call
	noteAuthorization := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				authorization.Store(r.Header.Get("Authorization"))
			}
			next.ServeHTTP(w, r)
		})
	}
	wantAuthorization := func(want string) {
		t.Helper()
		if got := authorization.Load(); got != want {
			t.Errorf("the server got Authorization %q, want %q", got, want)
		}
	}
	issuer := oauthtest.Start(t, oauthtest.Options{})
	tools := []mcptest.Tool{{Name: "getOrder", ReadOnly: true}}
	gallery.ReplaceListings(t, fmt.Sprintf(`[
		{"id": "open", "url": %[1]q, "open": true},
		{"id": "keyed", "url": %[1]q, "key": {"type": "bearer"}, "key_name": "access token"},
		{"id": "guarded", "url": %[2]q, "oauth": true}]`,
		mcptest.Start(t, mcptest.Options{Tools: tools, Middleware: noteAuthorization}).URL,
		mcptest.Start(t, mcptest.Options{Tools: tools, Middleware: issuer.Guard}).URL))
	in := Start(t)
	in.Get("/gallery").Has("items.#.id", `["open","keyed","guarded"]`)

	in.Do("POST /gallery/open/connect", `{}`).Has("name", "open", "tool_count", "1")
	in.Try("open", "getOrder", `{"id": 7}`).Has("status", "ok")
	wantAuthorization("")

	in.Send("POST /gallery/keyed/connect", `{}`).Refused(http.StatusUnprocessableEntity, "give your access token")
	in.Do("POST /gallery/keyed/connect", `{"secret": %q}`, key).Lacks(key)
	in.Try("keyed", "getOrder", `{"id": 7}`).Has("status", "ok")
	wantAuthorization("Bearer " + key)
	in.MustNotHold(key)

	in.Do("POST /gallery/guarded/connect", `{"name": "e"}`).Has("auth.needs_login", "true")
	callback := issuer.SignIn(t, in.Do("POST /endpoints/e/oauth/start", "").Field("authorization_url"))
	if page := (Client{TB: t, URL: in.URL}).Send("GET /"+callback.RequestURI(), ""); page.Status != http.StatusOK {
		t.Fatal(page.Body)
	}
	in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
}
