package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func setRoles(by Client, id string, roles ...string) Reply {
	return by.Send("PUT /people/"+id+"/roles", `{"roles": `+Roles(roles...)+`}`)
}

// wantRoles checks the client's projects and its roles in each.
func wantRoles(t *testing.T, c Client, want string) {
	t.Helper()
	if got := c.Get("/session").Field("projects.#.[name,roles]"); got != want {
		t.Errorf("the roles are %s, want %s", got, want)
	}
}

func TestAnOrgKeepsItsLastAdmin(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.OtherOrg().Join("elsewhere@example.com", "admin")
	first := in.Join("first@example.com", "admin", "viewer")
	firstID := personID(first)
	setRoles(first, firstID, "owner").Refused(http.StatusConflict, "last admin")
	in.Send("DELETE /people/"+firstID, "").Refused(http.StatusConflict, "last admin")
	wantRoles(t, first, `[["default",["admin"]]]`)

	second := first.Join("second@example.com", "admin")
	setRoles(first, firstID, "owner").Has("roles", `[{"role":"owner","project":"default"}]`)
	setRoles(first, firstID, "admin").Refused(http.StatusForbidden, "admin")
	second.Send("DELETE /people/"+personID(second), "").Refused(http.StatusConflict, "last admin")
	second.Send("PUT /people/"+firstID+"/roles", "{}").Refused(http.StatusUnprocessableEntity, "roles: is required")
}

func TestATokenHoldsNoMoreThanItsMaker(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /projects", `{"name": "shop"}`)
	owner := in.Join("owner@example.com", "owner of shop", "viewer")
	owner.Do("POST /tokens", `{"name": "all"}`).Has("roles.#.role", `["viewer","owner"]`, "person", "owner@example.com")
	runner := owner.WithToken("service", "runner of shop")
	for maker, roles := range map[*Client][]string{&owner: {"admin", "owner", "runner"}, &runner: {"viewer of shop", "owner of shop"}} {
		for _, role := range roles {
			maker.Send("POST /tokens", `{"name": "more", "roles": `+Roles(role)+`}`).Refused(http.StatusForbidden, "more than you hold")
		}
	}
	owner.Send("POST /tokens", `{"name": "none", "roles": []}`).Refused(http.StatusUnprocessableEntity, "roles: ")
	runner.Do("POST /tokens", `{"name": "next"}`).Has("roles", `[{"role":"runner","project":"shop"}]`)

	runner.Get("/tokens").Has("items.#.name", `["service","next"]`)
	runner.Send("DELETE /tokens/all", "").Refused(http.StatusNotFound, "no token")
	in.WithToken("all", "admin")
	owner.Get("/tokens").Has("items.#.name", `["all","service","next"]`)
	in.Send("DELETE /tokens/all", "").Refused(http.StatusConflict, "give the id")
	owner.Do("DELETE /tokens/all", "")
	in.Get("/tokens").Has("items.#.name", `["service","next","all"]`)
}

func TestRevokingATokenEndsWhatItMade(t *testing.T) {
	t.Parallel()
	in := Start(t)
	person := in.Join("person@example.com", "admin")
	stolen, other := person.WithToken("stolen", "admin"), person.WithToken("other", "admin")
	child := stolen.WithToken("child", "owner")
	grandchild := child.WithToken("grandchild", "runner")
	invited, unrelated := child.Invite("a@example.com", "viewer"), other.Invite("b@example.com", "viewer")
	in.Get("/tokens").Has("items.2.made_by", stolen.Get("/session").Field("token.id"))

	person.Do("DELETE /tokens/stolen", "")
	for _, ended := range []Client{stolen, child, grandchild} {
		ended.Send("GET /session", "").Refused(http.StatusUnauthorized, "not valid")
	}
	preview(in.Client, invited).Refused(http.StatusNotFound, "withdrawn")
	preview(in.Client, unrelated).Has("email", "b@example.com")
	other.Get("/tokens").Has("items.#.name", `["other"]`)
	in.Get("/audit?action=delete").Has("items.#.target.name", `["stolen","child","a@example.com","grandchild"]`)
}

func TestWhatDependsOnAPersonFollowsTheirLossOfRoles(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /projects", `{"name": "shop"}`)
	in.Join("admin@example.com", "admin")
	person := in.Join("person@example.com", "admin")
	id, whole := personID(person), person.WithToken("whole", "admin")
	handedOn := whole.WithToken("handed on", "runner", "runner of shop")
	asAdmin, intoShop := whole.Invite("a@example.com", "admin"), person.Invite("b@example.com", "viewer of shop")

	setRoles(in.Client, id, "owner of shop", "viewer")
	wantRoles(t, whole, `[["default",["viewer"]],["shop",["owner"]]]`)
	wantRoles(t, handedOn, `[["shop",["runner"]]]`)
	preview(in.Client, asAdmin).Refused(http.StatusNotFound, "withdrawn")
	preview(in.Client, intoShop).Has("email", "b@example.com")

	setRoles(in.Client, id, "admin")
	wantRoles(t, person, `[["default",["admin"]],["shop",["admin"]]]`)
	wantRoles(t, whole, `[["default",["viewer"]],["shop",["owner"]]]`)

	wayBack := in.Invite("person@example.com", "owner")
	in.Do("DELETE /people/"+id, "")
	person.Send("GET /session", "").Refused(http.StatusUnauthorized, "the session has ended")
	for _, gone := range []Client{whole, handedOn} {
		gone.Send("GET /session", "").Refused(http.StatusUnauthorized, "the token is not valid")
	}
	for _, gone := range []string{intoShop, wayBack} {
		preview(in.Client, gone).Refused(http.StatusNotFound, "withdrawn")
	}
}

func TestMembersSeeOnlyThePeopleOfTheirProjects(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /projects", `{"name": "shop"}`)
	in.Join("a@example.com", "owner")
	in.Join("b@example.com", "owner", "tasker of shop")
	in.Join("c@example.com", "admin")
	owner := in.Join("d@example.com", "owner of shop")

	first := owner.Get("/people?limit=1").Has("items.#.email", `["b@example.com"]`).Lacks("default")
	owner.Get("/people?limit=1&cursor="+first.Field("next_cursor")).Has("items.#.email", `["d@example.com"]`, "next_cursor", "null")
	owner.Get("/projects").Has("items.#.name", `["shop"]`)
	in.Get("/people").Has("items.#", "4").Lacks("argon2")
}

func TestARunnerRunsSavedPromptsAndReachesOnlyItsOwnRuns(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Calls(`ask {}`), Says("Done."), Says("Again."))
	in.Do("POST /prompts", Prompt(`"name": "saved"`, Tools(Tool("ask"))))
	runner, other := in.WithToken("one", "runner"), in.WithToken("two", "runner")
	runner.Send("POST /runs", `{"prompt": `+Prompt()+`}`).Refused(http.StatusForbidden, "prompt: a runner may start only saved")
	runner.Send("POST /runs", `{"prompt": "saved", "model": "fake/dear"}`).Refused(http.StatusForbidden, "model: ")

	run := runner.Send("POST /runs?wait=1m", `{"prompt": "saved"}`, "Idempotency-Key: 1").
		Has("status", "waiting", "started_by", runner.Get("/session").Field("token.id"))
	runner.Send("POST /runs", `{"prompt": "saved"}`, "Idempotency-Key: 1").Has("id", run.Field("id"))
	others := other.Send("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}}`, "Idempotency-Key: 1").Has("status", "completed")
	runner.Get("/runs").Has("items.#.id", fmt.Sprintf("[%q]", run.Field("id")))
	runner.Send("GET "+others.Path()+"?wait=1m", "").Refused(http.StatusNotFound, "no run")

	runner.Do("POST "+run.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "x"}]}`, run.CallID(0)).Has("output", "Done.")
	runner.Send("POST "+run.Path()+"/messages", `{"content": "More", "model": "fake/dear"}`).Refused(http.StatusForbidden, "model: ")
	runner.Send("POST "+run.Path()+"/retry", `{"model": "fake/dear"}`).Refused(http.StatusForbidden, "model: ")
	runner.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "More"}`).Has("output", "Again.")
	if events := runner.Get(run.Path() + "/events").Body; !strings.Contains(events, "Again.") {
		t.Errorf("its events are %s", events)
	}

	// Viewing a run gives no right to continue it.
	both := in.WithToken("both", "runner", "viewer")
	both.Get("/runs").Has("items.#", "2")
	both.Send("POST "+run.Path()+"/messages", `{"content": "More"}`).Refused(http.StatusNotFound, "no run")
}

func TestMembersReadConnectionsWithoutTheirSecrets(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model()
	in.Do("POST /projects", `{"name": "shop"}`)
	in.Do("POST /endpoints", endpointBody("A", backend.URL, `"projects": ["default"]`))
	in.Do("POST /endpoints", endpointBody("B", backend.URL+"/key-in-path", `"projects": ["default", "shop"]`,
		`"auth": {"type": "bearer", "secret": "a-long-token-0123456789"}`, `"headers": {"X-Tenant": "a-long-value-0123456789"}`))
	in.Do("POST /endpoints", endpointBody("C", backend.URL, `"projects": ["default"]`))
	in.Do("POST /endpoints", endpointBody("D", backend.URL))
	owner := in.Join("owner@example.com", "owner of shop", "tasker")

	in.Get("/endpoints/B").Has("auth.secret_preview", "~6789", "headers.X-Tenant", "~6789", "url", "~key-in-path")
	in.Get("/providers/fake").Has("api_key_preview", "~6789")
	for _, path := range []string{"/endpoints", "/endpoints/B", "/providers", "/providers/fake"} {
		owner.Get(path).Lacks("••••").Lacks("key-in-path").Lacks(`"default"`)
	}
	owner.Get("/endpoints?limit=1").Has("items.#.name", `["B"]`, "items.0.projects", `["shop"]`, "items.0.tool_count", "1", "next_cursor", "B")
	owner.Get("/endpoints?limit=1&cursor=B").Has("items.#.name", `["D"]`)
	owner.Send("GET /endpoints/A", "").Refused(http.StatusNotFound, `there is no endpoint "A"`)
}

func TestARenamedProjectKeepsItsRolesAndEndpoints(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Do("POST /projects", `{"name": "shop"}`)
	in.Do("POST /endpoints", endpointBody("orders", backend.URL, `"projects": ["shop"]`))
	owner := in.WithToken("owner", "owner of shop")
	in.Send("PATCH /projects/shop", `{"name": "default"}`).Refused(http.StatusConflict, "name: ")
	in.Send("PATCH /projects/default", `{"name": "other"}`).Refused(http.StatusConflict, "neither renamed nor deleted")

	in.Do("PATCH /projects/shop", `{"name": "store"}`).Has("name", "store")
	in.Do("POST /projects", `{"name": "shop"}`)
	wantRoles(t, owner, `[["store",["owner"]]]`)
	owner.Get("/endpoints/orders").Has("projects", `["store"]`)
	in.Do("PATCH /endpoints/orders", `{"approval": "all"}`).Has("projects", `["store"]`)
}

func TestOnlyAnEmptyProjectIsDeleted(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Do("POST /projects", `{"name": "shop"}`)
	owner, link := in.Join("owner@example.com", "owner of shop", "runner"), in.Invite("new@example.com", "owner of shop")
	owner.WithToken("service", "runner of shop")
	in.Send("DELETE /projects/default", "").Refused(http.StatusConflict, "neither renamed nor deleted")

	in.Do("POST /endpoints", endpointBody("orders", backend.URL, `"projects": ["shop"]`))
	in.Send("DELETE /projects/shop", "").Refused(http.StatusConflict, `the endpoint "orders"`)
	in.Do("DELETE /endpoints/orders", "")
	owner.Do("POST /tools?project=shop", Tool("t"))
	in.Send("DELETE /projects/shop", "").Refused(http.StatusConflict, "shop has tools")
	owner.Do("DELETE /tools/t?project=shop", "")

	in.Do("DELETE /projects/shop", "")
	in.Get("/people").Has("items.0.roles", `[{"role":"runner","project":"default"}]`)
	in.Get("/tokens").Has("items.0.roles", "[]")
	preview(in.Client, link).Refused(http.StatusNotFound, "withdrawn")
	owner.Send("GET /providers", "").Refused(http.StatusForbidden, "viewer")
}
