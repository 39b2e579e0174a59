package endpoint_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func TestTwoPeopleRunOnePromptUnderTheirOwnLogins(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		m := startTeam(t, in, start)
		ann, bob := m.join("ann", "runner of default"), m.join("bob", "runner of default")
		ann.Get("/connections").Has("items.#.[endpoint,type,status]", `[["e","oauth","not_connected"]]`)
		anns, bobs := order(ann.Client), order(bob.Client)
		m.wasCalledBy()

		isPage(t, ann.comeBack(m.authorize(ann, "ann", linkOf(anns))), http.StatusOK, "Connected")
		ann.Await(anns.Path(), "status", "completed").Has("tool_calls.0.status", "ok", "tool_calls.0.login_url", Absent)
		m.wasCalledBy("ann")
		later := bob.Get(bobs.Path()).Has("updated_at", bobs.Field("updated_at")) // her login has not stirred his run
		isPage(t, bob.comeBack(m.authorize(bob, "bob", linkOf(later))), http.StatusOK, "Connected")
		bob.Await(bobs.Path(), "status", "completed")
		m.wasCalledBy("bob")

		m.issuer.ExpireAccessTokens()
		var runs sync.WaitGroup
		for _, c := range []Client{ann.Client, bob.Client, ann.WithToken("hers", "runner of default"), bob.Client} {
			runs.Go(func() { order(c).Has("tool_calls.0.status", "ok") })
		}
		runs.Wait()
		m.wasCalledBy("ann", "ann", "bob", "bob")
		if m.issuer.Refreshes() != 2 || m.issuer.Registrations() != 1 {
			t.Errorf("%d refreshes and %d registrations, want one for each and one for all", m.issuer.Refreshes(), m.issuer.Registrations())
		}

		m.issuer.RevokeLoginsOf("ann")
		linkOf(order(ann.Client))
		order(bob.Client).Has("tool_calls.0.status", "ok")
		m.wasCalledBy("bob")
		ann.Get("/connections").Has("items.0.status", "refused", "items.0.error", "~invalid_grant")
		in.Get("/endpoints/e").Has("auth.needs_login", "false", "auth.connections", "3", "error", Empty)
		in.Get("/endpoints/e/connections").Has(`items.#(status=="refused")#.member.email`, `["ann@example.com"]`)
		in.Get("/audit?action=connect").Has("items.#.actor.name", `["bob@example.com","ann@example.com","admin@example.com"]`)
	})
}

func TestAMembersLinkAttachesNobodyElsesAccount(t *testing.T) {
	t.Parallel()
	m := startTeam(t, Start(t), mcpKind)
	ann, bob := m.join("ann", "owner of default"), m.join("bob", "owner of default")
	path := order(ann.Client).Path()
	link := func() string { return linkOf(ann.Get(path)) }

	// Only she is shown one, wherever the call is.
	item := "/inbox/" + ann.Get("/inbox").Has("items.0.call.login_url", "~/connect#").Field("items.0.id")
	for _, place := range []string{path, path + "/events", "/inbox", item} {
		isPage(t, ann.Get(place), http.StatusOK, `"login_url"`)
		for _, other := range []Client{bob.Client, m.admin.Client, m.Client, m.application("owner of default")} {
			other.Get(place).Lacks("login_url")
		}
	}

	first := link()
	bob.use(first).Refused(http.StatusForbidden, "for another person")
	m.stranger().use(first).Refused(http.StatusUnauthorized, "sign in")
	(&browser{ann.WithToken("hers", "owner of default")}).use(first).Refused(http.StatusUnauthorized, "sign in")
	ann.use(first[:len(first)-4]+"AAAA").Refused(http.StatusNotFound, "incomplete")
	ann.use(oldLink(t, m, ann)).Refused(http.StatusNotFound, "has expired")

	callback := m.authorize(ann, "bob", first)
	ann.use(first).Refused(http.StatusNotFound, "has been used")
	isPage(t, bob.comeBack(callback), http.StatusForbidden, "another browser")
	isPage(t, ann.comeBack(callback), http.StatusBadRequest, "unknown, finished or too old")

	elsewhere := &browser{m.SignIn("ann@example.com", Password)}
	isPage(t, elsewhere.comeBack(m.authorize(ann, "bob", link())), http.StatusForbidden, "another browser")

	_, mark, _ := strings.Cut(ann.Cookie, "; ")
	for _, next := range []Client{bob.Client, m.Anonymous()} { // who has her browser after she has signed out
		next.Cookie = strings.TrimPrefix(strings.Split(next.Cookie, "; ")[0]+"; "+mark, "; ")
		isPage(t, (&browser{next}).comeBack(m.authorize(ann, "bob", link())), http.StatusForbidden, "no longer signed in")
	}

	address := ann.use(link()).Field("redirect_url")
	isPage(t, ann.comeBack(m.issuer.Deny(t, address)), http.StatusUnprocessableEntity, "access_denied")
	m.Get("/endpoints/e").Has("auth.connections", "1", "error", Empty)
	m.wasCalledBy()
}

// oldLink returns a link for a member that was made long ago.
func oldLink(t *testing.T, m *team, member *browser) string {
	scope := m.Auth.Home()
	scope.Person = auth.Principal{MemberID: member.Get("/session").Field("person.id")}
	r, err := m.Logins.Records.LookUp(t.Context(), scope.OrgID, "e")
	var link login.Link
	if err == nil {
		synctest.Test(t, func(*testing.T) { link, err = m.Logins.NewLink(scope, r) }) // whose clock starts in 2000
	}
	if err != nil {
		t.Fatal(err)
	}
	return link.URL
}

func TestAnApplicationsUserCountsOnceConfirmed(t *testing.T) {
	t.Parallel()
	m := startTeam(t, Start(t), mcpKind)
	m.Do("POST /projects", `{"name": "other"}`)
	shop, other := m.application("runner of default"), m.application("runner of other")
	path := order(shop, "ann").Has("on_behalf_of", "ann", "member_id", Absent).Path()
	link := func() string { return linkOf(shop.Get(path)) }
	m.admin.Get(path).Lacks("login_url")

	_, text, _ := strings.Cut(link(), "#")
	m.Anonymous().Do("POST /login-links/preview", `{"link": %q}`, text).Has("[endpoint,type,application,on_behalf_of]", `["e","oauth","app","ann"]`)
	isPage(t, m.stranger().comeBack(m.authorize(m.stranger(), "eve", link())), http.StatusForbidden, "another browser")

	// Her link has reached someone else, who is signed in to the application as eve.
	code := m.fetchCode("eve", link())
	confirm(shop, "", code, "eve").Refused(http.StatusForbidden, "another user")
	confirm(shop, "", code, "ann").Refused(http.StatusUnprocessableEntity, "unknown, used or too old")

	code = m.fetchCode("ann", link())
	m.Exec(`UPDATE endpoint_sign_ins SET expires_at = $1`, db.Time(new(db.Now().AddDate(0, 0, -1))))
	confirm(shop, "", code, "ann").Refused(http.StatusUnprocessableEntity, "unknown, used or too old")

	code = m.fetchCode("ann", link())
	linkOf(order(shop, "ann")) // an unconfirmed login is none
	confirm(other, "?project=other", code, "ann").Refused(http.StatusUnprocessableEntity, "unknown, used or too old")
	confirm(m.admin.Client, "", code, "ann").Refused(http.StatusForbidden, "delegate")
	confirm(shop, "", code, "").Refused(http.StatusUnprocessableEntity, "on_behalf_of")
	m.wasCalledBy()

	confirm(shop, "", code, "ann").Has("status", "connected")
	confirm(shop, "", code, "ann").Refused(http.StatusUnprocessableEntity, "unknown, used or too old")
	shop.Await(path, "status", "completed")
	m.Await("/runs", `items.#(status=="completed")#|#`, "2")
	m.wasCalledBy("ann", "ann")
	shop.Get("/user-connections?on_behalf_of=ann").Has("items.0.status", "connected")
	other.Get("/user-connections?on_behalf_of=ann&project=other").Has("items.0.status", "not_connected")
	m.Get("/endpoints/e/connections").Has(`items.#(on_behalf_of=="ann").project`, "default")

	shop.Do("DELETE /user-connections/e?on_behalf_of=ann", "")
	unused := linkOf(order(shop, "ann"))
	m.Do("DELETE /tokens/"+shop.Get("/session").Field("token.id"), "")
	m.stranger().use(unused).Refused(http.StatusNotFound, "no longer valid")
}

func TestARunActsOnlyForWhomItsCallerMay(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	shop, adminID := m.application("owner of default"), m.admin.Get("/session").Field("person.id")
	for _, c := range []Client{m.admin.Client, m.admin.WithToken("plain", "admin"), m.Client} {
		c.Send("POST /runs", `{"prompt": "orders", "on_behalf_of": "ann"}`).Refused(http.StatusForbidden, "delegate")
	}
	for _, name := range []string{adminID, "admin@example.com", "Member"} {
		linkOf(order(shop, name))
	}
	shop.Send("POST /runs", fmt.Sprintf(`{"prompt": "orders", "on_behalf_of": %q}`, strings.Repeat("x", 257))).Refused(http.StatusUnprocessableEntity, "256 bytes")
	for _, c := range []Client{shop, shop.WithToken("child", "runner of default"), m.Client} {
		order(c).Has("status", "completed", "tool_calls.0.status", "error", "tool_calls.0.error", "~acts for nobody")
		c.Get("/connections").Has("items.#", "0")
	}
	m.Try("e", "getOrder", `{}`).Has("status", "error", "error", "~each person's own login")
	m.Do("POST /endpoints/e/test", "").Has("ok", "false", "stage", "sign_in")
	m.Send("POST /endpoints/e/refresh", "").Refused(http.StatusUnprocessableEntity, "each person's own login")
	m.Get("/endpoints/e").Has("error", Empty, "tool_count", "1")
	m.wasCalledBy()

	shop.Do("PUT /user-connections/e?on_behalf_of="+adminID, `{"secret": "key-of-namesake"}`)
	m.Await("/runs", `items.#(on_behalf_of=="`+adminID+`").status`, "completed")
	m.admin.Try("e", "getOrder", `{}`).Has("status", "ok")
	m.wasCalledBy("namesake", "admin")
}

func TestAToolsetsCallActsForItsClientsPerson(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	m.Toolset("shop", Bind("e"))
	ann, shop := m.join("ann", "runner of default"), m.application("runner of default")
	ann.giveKey("ann")
	shop.Do("PUT /user-connections/e?on_behalf_of=bob", `{"secret": "key-of-bob"}`)
	hers := ann.WithToken("hers", "runner of default")

	hers.Connect("shop").Call("getOrder", `{"id": 7}`)
	shop.Connect("shop?on_behalf_of=bob").Call("getOrder", `{"id": 7}`)
	shop.Connect("shop").Call("getOrder", `{"id": 7}`).Has("isError", "true", "content.0.text", "~acts for nobody")
	hers.Send("POST //mcp/shop?on_behalf_of=bob", `{}`).Refused(http.StatusForbidden, "delegate")
	m.wasCalledBy("ann", "bob")
}

func TestOthersCannotSteerARunUnderItsPersonsLogin(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	ann, bob, shop := m.join("ann", "owner of default"), m.join("bob", "owner of default"), m.application("owner of default")
	ann.giveKey("ann")
	bob.giveKey("bob")
	shop.Do("PUT /user-connections/e?on_behalf_of=eve", `{"secret": "key-of-eve"}`)
	anns, eves := order(ann.Client).Path(), order(shop, "eve").Path()
	m.wasCalledBy("ann", "eve")

	bob.Send("POST "+anns+"/messages", `{"content": "Again"}`).Refused(http.StatusForbidden, "another person's own login")
	shop.Send("POST "+eves+"/messages", `{"content": "Again", "on_behalf_of": "ann"}`).Refused(http.StatusForbidden, `the user "eve"`)
	shop.Send("POST "+eves+"/messages", `{"content": "Again"}`).Refused(http.StatusForbidden, `the user "eve"`)
	shop.Do("POST "+eves+"/messages?wait=1m", `{"content": "Again", "on_behalf_of": "eve"}`)
	ann.Do("POST "+anns+"/messages?wait=1m", `{"content": "Again"}`)
	m.wasCalledBy("ann", "eve")

	bob.Do("POST "+anns+"/fork?wait=1m", `{"tools": "live"}`).Has("status", "completed")
	m.wasCalledBy("bob")

	m.Provider("down", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return llmtest.Turn{Status: http.StatusBadRequest} })
	failed := ann.Do("POST /runs?wait=1m", `{"prompt": "orders", "model": "down/m"}`).Has("status", "failed").Path()
	bob.Send("POST "+failed+"/retry", `{"model": "fake/m"}`).Refused(http.StatusForbidden, "another person's own login")
	ann.Do("POST "+failed+"/retry?wait=1m", `{"model": "fake/m"}`)
	m.wasCalledBy("ann")

	m.Do("PATCH /endpoints/e", `{"approval": "all"}`)
	held := order(ann.Client).Has("tool_calls.0.status", "needs_approval")
	bob.Get("/inbox/"+bob.Get("/inbox").Field("items.0.id")).Has("member_id", held.Field("member_id"))
	item := "POST /inbox/" + bob.Get("/inbox").Field("items.0.id") + "/answer"
	bob.Send(item, `{"action": "approve", "arguments": {"id": 8}}`).Refused(http.StatusForbidden, "edit the arguments")
	bob.Do(item, `{"action": "approve", "arguments": {"id":7}}`)
	ann.Await(held.Path(), "status", "completed")
	m.wasCalledBy("ann")
}

func TestARunThatAnotherHasContinuedActsForNobody(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	ann, bob := m.join("ann", "owner of default"), m.join("bob", "owner of default")
	m.Do("PATCH /endpoints/e", `{"auth": {"per_person": false, "secret": "key-of-all"}}`)
	path := order(ann.Client).Has("member_id", "~_").Path()
	bob.Do("POST "+path+"/messages?wait=1m", `{"content": "Again"}`).Has("member_id", Absent)
	m.wasCalledBy("all", "all")

	m.Do("PATCH /endpoints/e", `{"auth": {"per_person": true}}`).Has("auth.secret_preview", Empty)
	ann.giveKey("ann")
	bob.Do("POST "+path+"/messages?wait=1m", `{"content": "Again"}`).Has("tool_calls.2.error", "~acts for nobody")
	m.wasCalledBy()
}

func TestABatchActsForWhoeverAskedForItsRuns(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	ann, bob := m.join("ann", "owner of default"), m.join("bob", "owner of default")
	ann.giveKey("ann")
	bob.giveKey("bob")
	pipeline := func(text string) string {
		return Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks(text, Bind("e")))))
	}
	bob.Do("POST /pipelines", pipeline("First"))

	batch := ann.Upload("paused=true", "one").BatchPath()
	bob.Do("POST "+batch+"/resume?wait=1m", "").Has("counts.finished", "1")
	m.wasCalledBy("ann")
	bob.Do("POST /pipelines/p/tasks/regenerate", `{"field": "a", "batch": %q}`, strings.TrimPrefix(batch, "/batches/")).Has("changed", "1")
	bob.Wait(batch)
	m.wasCalledBy("bob")

	batch = ann.Upload("paused=true", "two").BatchPath()
	bob.Do("POST /pipelines", pipeline("Second"))
	bob.Do("POST /pipelines/p/tasks/move", `{"batch": %q}`, strings.TrimPrefix(batch, "/batches/")).Has("changed", "1")
	ann.Do("POST "+batch+"/resume?wait=1m", "").Has("counts.finished", "1")
	m.wasCalledBy("bob")

	// A later upload takes a row up where it was, but not under the login of whoever had moved it.
	twoSteps := func(text string) string {
		return Pipeline(Subtask("first", "n", InputField("note", "short_text")), Subtask("n", "end", LLMField("a", "long_text", Asks(text, Bind("e")))))
	}
	bob.Do("POST /pipelines", twoSteps("Third"))
	batch = ann.Upload("source=list", "three").BatchPath()
	bob.Do("POST /pipelines", twoSteps("Fourth"))
	bob.Do("POST /pipelines/p/tasks/move", `{"batch": %q}`, strings.TrimPrefix(batch, "/batches/")).Has("changed", "1")
	batch = ann.Upload("source=list&keep_finished=true", "three", "four").Has("continues", strings.TrimPrefix(batch, "/batches/")).BatchPath()
	for range 2 {
		m.admin.Work(`{"fields": {"note": "Seen"}}`)
	}
	ann.Await(batch, "counts.finished", "2")
	m.wasCalledBy("ann", "ann")

	bob.Do("POST /suites", `{"name": "s", "prompt": "orders", "cases": [{"name": "c"}]}`)
	ann.Do("POST /suite-checks?wait=1m", `{"suite": "s", "tools": "live"}`)
	m.wasCalledBy("ann")
}

func TestEachPersonGivesTheirOwnKey(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		m := startKeyTeam(t, in, start)
		ann, shop := m.join("ann", "runner of default"), m.application("runner of default")
		waiting := order(ann.Client)
		ann.use(linkOf(waiting)).Refused(http.StatusUnprocessableEntity, "secret: is required")
		ann.use(linkOf(waiting), `"secret": "key-of-revoked"`).Has("redirect_url", Absent)
		ann.Await("/connections", "items.0.status", "refused")
		ann.Await(waiting.Path(), "tool_calls.0.error", "~refused the key")
		ann.giveKey("ann")
		ann.Await(waiting.Path(), "status", "completed")
		ann.giveKey("annette") // another account, and so another session
		order(ann.Client)
		m.wasCalledBy("ann", "annette")
		ann.WithToken("hers", "runner of default").Send("PUT /connections/e", `{"secret": "key-of-eve"}`).Refused(http.StatusForbidden, "signed in")

		waiting = order(shop, "bob")
		code := codeIn(t, m.stranger().use(linkOf(waiting), `"secret": "key-of-bobby"`).Field("redirect_url"))
		shop.Get("/user-connections?on_behalf_of=bob").Has("items.0.status", "not_connected")
		confirm(shop, "", code, "bob").Has("status", "connected")
		shop.Await(waiting.Path(), "status", "completed")
		m.wasCalledBy("bobby")

		ann.Do("DELETE /connections/e", "")
		linkOf(order(ann.Client))
		in.Get("/endpoints/e").Has("error", Empty)
		in.MustNotHold("key-of-ann")
		in.MustNotHold("key-of-bobby")
	})
}

func TestAPersonsKeyIsRedactedAndStaysAtItsOrigin(t *testing.T) {
	t.Parallel()
	var elsewhere tap
	away := serve(t, elsewhere.around(http.NotFoundHandler()))
	home := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/orders/0" {
			http.Redirect(w, r, away, http.StatusFound)
			return
		}
		name, password, _ := r.BasicAuth()
		fmt.Fprintf(w, "%s has %s", name, password)
	}))
	in := Start(t)
	in.Do("POST /endpoints", `{"name": "e", "kind": "http", "spec": %q, "auth": {"type": "basic", "per_person": true}}`, Spec(home))
	admin := in.Join("admin@example.com", "admin")
	admin.Send("PUT /connections/e", `{"username": "a:b", "secret": "s"}`).Refused(http.StatusUnprocessableEntity, "colon")
	admin.Send("PUT /connections/e", `{"secret": "two\nlines"}`).Refused(http.StatusUnprocessableEntity, "secret")
	admin.Do("PUT /connections/e", `{"username": "ann", "secret": "her password 123"}`).Has("takes_username", "true", "origin", home)
	admin.Try("e", "getOrder", `{"id": 7}`).Has("result", "ann has [redacted]")
	admin.Try("e", "getOrder", `{"id": 0}`)
	elsewhere.saw(t, "Authorization", "")
}

func TestALoginThatCannotBeUsedCanStillBeRemoved(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	ann := m.join("ann", "runner of default")
	m.Do("POST /projects", `{"name": "other"}`)
	for _, patch := range []string{`{"active": false}`, `{"projects": ["other"]}`} {
		m.Do("PATCH /endpoints/e", `{"active": true}`)
		ann.giveKey("ann")
		ann.Get("/connections").Has("items.#.unusable", "[]")
		m.Do("PATCH /endpoints/e", patch)
		ann.Get("/connections").Has("items.#.[status,unusable]", `[["connected",true]]`)
		ann.Do("DELETE /connections/e", "")
		ann.Get("/connections").Has("items.#", "0")
	}
}

func TestWhatEndsPeoplesLogins(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	ann := m.join("ann", "runner of default")
	address := m.Get("/endpoints/e").Field("url")
	for _, test := range []struct{ patch, want string }{
		{`{"name": "e", "timeout_ms": 5000, "headers": {"X-Team": "blue"}}`, "connected"},
		{fmt.Sprintf(`{"url": "%s?v=2"}`, address), "connected"}, // which is tried with the admin's own key
		{`{"auth": {"type": "api_key"}}`, "not_connected"},
		{`{"headers": {"Host": "other.example"}}`, "not_connected"},
		{fmt.Sprintf(`{"url": %q, "headers": {}}`, serve(t, http.NotFoundHandler())), "not_connected"},
	} {
		ann.giveKey("ann")
		m.admin.Do("PATCH /endpoints/e", test.patch).Has("auth.per_person", "true")
		ann.Get("/connections").Has("items.0.status", test.want)
	}
	m.Get("/endpoints/e").Has("auth.needs_login", "true")
	ann.Send("POST /runs", `{"prompt": "orders"}`).Refused(http.StatusUnprocessableEntity, "an admin has to connect")
	m.Do("PATCH /endpoints/e", `{"url": %q, "auth": {"type": "bearer"}}`, address)
	ann.giveKey("ann")
	m.Get("/endpoints/e").Has("auth.needs_login", "true") // only an admin's login lists the tools
	m.admin.giveKey("admin")
	m.Get("/endpoints/e").Has("auth.needs_login", "false", "auth.connections", "2")

	m.Do("POST /projects", `{"name": "other"}`)
	m.application("runner of other").Do("PUT /user-connections/e?project=other&on_behalf_of=bob", `{"secret": "key-of-bob"}`)
	m.Do("DELETE /projects/other", "")
	ann.giveKey("revoked")
	path := order(ann.Client).Has("status", "waiting").Path()
	m.Do("DELETE /people/"+ann.Get("/session").Field("person.id"), "")
	m.Await(path, "status", "completed").Has("tool_calls.0.error", "~has been removed")
	m.Get("/endpoints/e/connections").Has("items.#.member.email", `["admin@example.com"]`).Has("items.#", "1")

	m.Do("DELETE /endpoints/e", "")
	if left, err := db.Column[int](m.DB.Read(t.Context()).Row(`SELECT count(*) FROM person_logins`)); left != 0 || err != nil {
		t.Errorf("%d logins are left (%v)", left, err)
	}
}

func TestWhatCannotBePerPerson(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for members, want := range map[string]string{
		`"per_person": true`: "must say what each person gives",
		`"per_person": true, "type": "bearer", "secret": "shared"`:                                            "each person gives their own",
		`"per_person": true, "type": "oauth", "grant": "client_credentials", "client_id": "c", "secret": "s"`: "no person takes part",
	} {
		in.Send("POST /endpoints", fmt.Sprintf(`{"name": "e", "kind": "http", "spec": %q, "auth": {%s}}`, Spec(in.URL), members)).Refused(http.StatusUnprocessableEntity, want)
	}
}

func TestEachStepOfALoginMayReachAnotherProcess(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.URL = "http://localhost:8080" }) // the balancer's, which nothing is sent to
	peer := in.StartPeer()
	m := startTeam(t, in, mcpKind)
	atPeer := func(c Client) Client { c.URL = peer.URL; return c }
	ann, shop := m.join("ann", "runner of default"), m.application("runner of default")

	waiting := order(atPeer(ann.Client))
	callback := m.authorize(ann, "ann", linkOf(waiting))
	annAtPeer := &browser{atPeer(ann.Client)}
	annAtPeer.use(linkOf(waiting)).Refused(http.StatusNotFound, "has been used")
	isPage(t, annAtPeer.comeBack(callback), http.StatusOK, "Connected")
	ann.Await(waiting.Path(), "status", "completed")

	waiting = order(shop, "bob")
	confirm(atPeer(shop), "", m.fetchCode("bob", linkOf(waiting)), "bob").Has("status", "connected")
	shop.Await(waiting.Path(), "status", "completed")
	m.wasCalledBy("ann", "bob")

	orderAtBoth := func(status string) {
		for _, c := range []Client{ann.Client, annAtPeer.Client} {
			order(c).Has("tool_calls.0.status", status)
		}
	}
	orderAtBoth("ok")
	m.connect(ann, "annette")
	orderAtBoth("ok")
	ann.Do("DELETE /connections/e", "")
	orderAtBoth("needs_login")
	m.wasCalledBy("ann", "ann", "annette", "annette")
}

func TestEqualCallsOfAToolsetForTwoUsersAreKeptApart(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	m.Toolset("shop", Bind("e"))
	application := m.application("runner of default")
	ann, bob := application.Connect("shop?on_behalf_of=ann"), application.Connect("shop?on_behalf_of=bob")
	anns := ann.Call("getOrder", `{}`).Has("isError", "true", "content.0.text", "~This call has not been sent", "_meta.toolroom/status", "needs_login")
	back := m.stranger().use(anns.Field("_meta.toolroom/login-url"), `"secret": "key-of-ann"`)
	confirm(application, "", codeIn(t, back.Field("redirect_url")), "ann").Has("status", "connected")

	bob.Call("getOrder", `{}`).Has("_meta.toolroom/status", "needs_login")
	ann.Call("getOrder", `{}`).Has("isError", Absent, "_meta.toolroom/run-id", anns.Field("_meta.toolroom/run-id"))
	application.Connect("shop").Call("getOrder", `{}`).Has("isError", "true", "content.0.text", "~acts for nobody")
	m.wasCalledBy("ann")
}

func TestAnotherSitesPageCannotUseAMembersLink(t *testing.T) {
	t.Parallel()
	m := startKeyTeam(t, Start(t), mcpKind)
	ann := m.join("ann", "runner of default")
	_, link, _ := strings.Cut(linkOf(order(ann.Client)), "#")
	ann.Send("POST /login-links/use", fmt.Sprintf(`{"link": %q, "secret": "key-of-another"}`, link), "Sec-Fetch-Site: cross-site").
		Refused(http.StatusForbidden, "another origin")
}
