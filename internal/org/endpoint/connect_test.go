package endpoint_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

func TestAListingIsConnectedAsItIsByKeyOrByOAuth(t *testing.T) {
	var server tap
	issuer := oauthtest.Start(t, oauthtest.Options{})
	tools := []mcptest.Tool{{Name: "getOrder", ReadOnly: true}}
	endpoint.ListInGallery(t, fmt.Sprintf(`[
		{"id": "open", "url": %[1]q, "open": true},
		{"id": "keyed", "url": %[1]q, "key": {"type": "bearer"}, "key_name": "access token"},
		{"id": "guarded", "url": %[2]q, "oauth": true}]`,
		mcptest.Start(t, mcptest.Options{Tools: tools, Middleware: server.around}).URL,
		mcptest.Start(t, mcptest.Options{Tools: tools, Middleware: issuer.Guard}).URL))
	in := Start(t)
	in.Get("/gallery").Has("items.#.id", `["open","keyed","guarded"]`)

	in.Do("POST /gallery/open/connect", `{}`).Has("name", "open", "tool_count", "1")
	in.Try("open", "getOrder", `{"id": 7}`).Has("status", "ok")
	server.saw(t, "Authorization", "")

	in.Send("POST /gallery/keyed/connect", `{}`).Refused(http.StatusUnprocessableEntity, "give your access token")
	in.Do("POST /gallery/keyed/connect", `{"secret": %q}`, key).Lacks(key)
	in.Try("keyed", "getOrder", `{"id": 7}`).Has("status", "ok")
	server.saw(t, "Authorization", "Bearer "+key)
	in.MustNotHold(key)

	in.Do("POST /gallery/guarded/connect", `{"name": "e"}`).Has("auth.needs_login", "true")
	signIn(in, issuer)
	in.Try("e", "getOrder", `{"id": 7}`).Has("status", "ok")
}
