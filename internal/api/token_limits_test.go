package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

func expiresIn(d time.Duration) string {
	return fmt.Sprintf(`"expires_at": %q`, time.Now().Add(d).UTC().Format(time.RFC3339))
}

func addToolsets(in *Install, names ...string) {
	for _, name := range names {
		in.Do("POST /toolsets", `{"name": %q, %s}`, name, Tools(HTTPTool("look", "GET", "http://127.0.0.1:1/")))
	}
}

// eachLimit returns a member of a token for each limit, by its field. It needs the toolset shop.
func eachLimit() map[string]string {
	return map[string]string{
		"variables":  `"variables": {"tenant": "a"}`,
		"toolsets":   `"toolsets": ["shop"]`,
		"budget":     `"budget": {"usd": 5, "per": "day"}`,
		"expires_at": expiresIn(time.Hour),
	}
}

func callerOf(t *testing.T, in *Install, c Client) auth.Caller {
	t.Helper()
	caller, err := in.Auth.ByToken(t.Context(), c.Token)
	if err != nil {
		t.Fatal(err)
	}
	return caller
}

func TestOnlyOwnersLimitTokensAndOnlyAdminsDelegate(t *testing.T) {
	t.Parallel()
	in := Start(t)
	addToolsets(in, "shop")
	in.Do("POST /projects", `{"name": "other"}`)
	person := in.Join("person@example.com", "owner", "runner of other")
	person.Do("POST /tokens", `{"name": "both"}`)
	for field, limit := range eachLimit() {
		person.Send("POST /tokens", `{"name": "x", `+limit+`}`).Refused(http.StatusForbidden, field+": only an admin, or an owner")
		person.Send("PATCH /tokens/both", `{`+limit+`}`).Refused(http.StatusForbidden, field+": only an admin, or an owner")
		in.Do("PATCH /tokens/both", `{`+limit+`}`)
		person.Send("PATCH /tokens/both", `{"`+field+`": null}`).Refused(http.StatusForbidden, field+": only an admin, or an owner")

		person.Limited(field, "runner", limit)
		in.Get("/audit?limit=1").Has("items.0.fields", `["`+field+`"]`).Lacks("tenant")
		person.Do("PATCH /tokens/"+field, `{%q: null}`, field).Has(field, Absent)
	}
	person.Send("POST /tokens", `{"name": "x", "delegate": true}`).Refused(http.StatusForbidden, "delegate: only an admin")
	in.Do("PATCH /tokens/budget", `{"delegate": true}`).Has("delegate", "true")
	person.Send("PATCH /tokens/budget", `{"delegate": false}`).Refused(http.StatusForbidden, "delegate: only an admin")
	person.Send("PATCH /tokens/budget", `{"return_url": "https://example.com/"}`).Refused(http.StatusForbidden, "return_url: only an admin")
}

func TestBadLimitsAreRefusedByName(t *testing.T) {
	t.Parallel()
	in := Start(t)
	addToolsets(in, "shop")
	in.Do("POST /projects", `{"name": "other"}`)
	in.Do("POST /tokens", `{"name": "t"}`)
	for limit, want := range map[string]string{
		`"toolsets": []`:                 "toolsets: must hold from 1",
		`"toolsets": ["shop", "nope"]`:   `toolsets[1]: no project of the token has a toolset "nope"`,
		`"toolsets": ["shop@"]`:          "toolsets[0]: must have a label",
		`"toolsets": ["shop@03"]`:        "toolsets[0]: must have a label",
		`"toolsets": [""]`:               "toolsets[0]: must begin with a toolset's name",
		`"variables": {"a.b": 1}`:        "variables.a.b: the name must",
		`"variables": {"a": null}`:       "variables.a: must not be null",
		`"budget": {"usd": 1}`:           "budget.per: must be day or month",
		`"budget": {"per": "day"}`:       "budget.usd: must be from",
		`"budget": {"dollars": 1}`:       "budget.dollars: unknown field",
		`"expires_at": "tomorrow"`:       "expires_at: ",
		expiresIn(-time.Minute):          "expires_at: must be in the future",
		`"return_url": "https://a.test"`: "return_url: is only for a token that has delegate",

		`"variables": {"a": "` + strings.Repeat("x", 4096) + `"}`: "variables: a token's are at most 4096 bytes",
		`"delegate": true, "return_url": "http://a.test/"`:        "return_url: must use https",
		`"delegate": true, "return_url": "https://u@a.test/"`:     "return_url: must be an absolute URL",
		`"delegate": true, "return_url": "javascript:x"`:          "return_url: must be an absolute URL",
	} {
		in.Send("POST /tokens", `{"name": "x", `+limit+`}`).Refused(http.StatusUnprocessableEntity, want)
		in.Send("PATCH /tokens/t", `{`+limit+`}`).Refused(http.StatusUnprocessableEntity, want)
	}
	in.Send("POST /tokens", `{"name": "x", "toolsets": ["shop"], "roles": `+Roles("runner of other")+`}`).
		Refused(http.StatusUnprocessableEntity, "no project of the token")
	in.Get("/tokens").Has("items.#.name", `["t"]`, "items.0.delegate", "false")
}

func TestALimitedAdminTokenMakesNothingLessLimited(t *testing.T) {
	t.Parallel()
	in := Start(t)
	addToolsets(in, "shop", "bank")
	in.Do("POST /tokens", `{"name": "unrelated", "toolsets": ["bank"]}`)
	person := in.Join("person@example.com", "viewer")
	for field, limit := range eachLimit() {
		maker := in.Limited(field, "admin", limit)
		child := maker.WithToken("child of "+field, "admin")
		own := maker.Get("/tokens/" + field)
		child.Do("POST /tokens", `{"name": "grandchild", %q: null}`, field).Has(field, own.Field(field))

		remove := `{"` + field + `": null}`
		maker.Send("PATCH /tokens/"+field, remove).Refused(http.StatusForbidden, "cannot change its own")
		maker.Send("PATCH /tokens/child of "+field, remove).Refused(http.StatusForbidden, "comes from the token that made")
		for _, other := range []string{field, "unrelated"} {
			if reply := child.Send("PATCH /tokens/"+other, remove); field == "toolsets" {
				reply.Refused(http.StatusNotFound, "no token")
			} else {
				reply.Refused(http.StatusForbidden, "only the tokens that descend from it")
			}
		}
		child.Send("POST /tokens", `{"name": "x", "delegate": true}`).Refused(http.StatusForbidden, "cannot give what it lacks")
		child.Send("POST /invitations", `{"email": "me@example.com", "roles": `+Roles("admin")+`}`).Refused(http.StatusForbidden, "toolsets")
		child.Send("PUT /people/"+personID(person)+"/roles", `{"roles": `+Roles("admin")+`}`).Refused(http.StatusForbidden, "toolsets")
	}

	maker := in.Limited("all", "admin", `"variables": {"tenant": "a"}, "toolsets": ["shop@prod"], "budget": {"usd": 5, "per": "day"}`, expiresIn(time.Hour))
	for looser, want := range map[string]string{
		`"variables": {"tenant": "b"}`:           "variables.tenant: has another value",
		`"toolsets": ["shop"]`:                   "toolsets[0]: is more than",
		`"toolsets": ["shop@latest"]`:            "toolsets[0]: is more than",
		`"toolsets": ["shop@prod", "bank"]`:      "toolsets[1]: is more than",
		`"budget": {"usd": 6, "per": "day"}`:     `budget: is more than the $5 a day of the token "all"`,
		`"budget": {"usd": 200, "per": "month"}`: "budget: is more than",
		expiresIn(2 * time.Hour):                 "expires_at: is later than",
	} {
		maker.Send("POST /tokens", `{"name": "x", `+looser+`}`).Refused(http.StatusForbidden, want)
	}
	maker.Do("POST /tokens", `{"name": "x", "variables": {"tenant": "a", "user": 7}, "budget": {"usd": 9, "per": "month"}}`).
		Has("variables", `{"tenant":"a","user":7}`, "budget.holder.name", "x", "makers_budgets.#.holder.name", `["all"]`)
}

func TestAChangeOfLimitsHoldsForDescendantsAtOnce(t *testing.T) {
	t.Parallel()
	in := Start(t)
	addToolsets(in, "shop", "bank")
	child := in.WithToken("maker", "owner").WithToken("child", "owner")
	invitation := child.Invite("a@example.com", "viewer")
	grandchild := child.Limited("grandchild", "runner", `"variables": {"tenant": "b", "user": "u"}, "toolsets": ["shop", "bank@2"]`)
	reaches := func(want string) {
		t.Helper()
		caller := callerOf(t, in, grandchild)
		reached := slices.DeleteFunc([]string{"shop", "shop@latest", "shop@prod", "shop@2", "bank", "bank@2"}, func(ref string) bool {
			name, selector, _ := strings.Cut(ref, "@")
			return !caller.ReachesToolset(name, selector)
		})
		if got := strings.Join(reached, " "); got != want {
			t.Fatalf("it reaches %q, want %q", got, want)
		}
	}
	reaches("shop shop@latest shop@prod shop@2 bank@2")

	in.Do("PATCH /tokens/maker", `{"variables": {"tenant": "a"}, "toolsets": ["shop@prod", "bank"], "budget": {"usd": 1, "per": "day"}}`)
	reaches("shop@prod bank@2")
	grandchild.Get("/tokens/grandchild").Has("variables", `{"tenant":"a","user":"u"}`, "budget.holder.name", "maker")
	preview(in.Client, invitation).Refused(http.StatusNotFound, "withdrawn")

	in.Do("PATCH /tokens/maker", `{"toolsets": ["bank@3"]}`).Has("variables.tenant", "a")
	reaches("") // having none in common is not having no limit
	grandchild.Send("GET /projects", "").Refused(http.StatusForbidden, "limited to toolsets")

	in.Do("PATCH /tokens/maker", `{"variables": null, "toolsets": null, "budget": null}`)
	reaches("shop shop@latest shop@prod shop@2 bank@2")
	grandchild.Get("/tokens/grandchild").Has("variables.tenant", "b", "budget", Absent)
}

func TestAnExpiredTokenSaysSo(t *testing.T) {
	t.Parallel()
	in := Start(t)
	maker := in.Limited("maker", "runner", expiresIn(time.Hour))
	child := maker.WithToken("child", "runner")
	in.Exec(`UPDATE tokens SET limits = replace(limits, $1, '2020')`, maker.Get("/tokens/maker").Field("expires_at")[:4])
	for _, c := range []Client{maker, child} {
		c.Send("GET /session", "").Refused(http.StatusUnauthorized, "the token expired at 2020-")
	}
	in.Do("PATCH /tokens/maker", `{`+expiresIn(2*time.Hour)+`}`)
	child.Get("/session").Has("token.name", "child")
}

func TestADelegatesDescendantsAreDelegates(t *testing.T) {
	t.Parallel()
	in := Start(t)
	app := in.Limited("app", "admin", `"delegate": true, "return_url": "https://app.test/done"`)
	child := app.Do("POST /tokens", `{"name": "child"}`).Has("delegate", "true", "return_url", "https://app.test/done")
	app.Send("POST /tokens", `{"name": "x", "delegate": false}`).Refused(http.StatusForbidden, "comes from the token that made")
	app.Send("PATCH /tokens/child", `{"delegate": false}`).Refused(http.StatusForbidden, "comes from the token that made")
	app.Send("PATCH /tokens/child", `{"return_url": "https://b.test/"}`).Refused(http.StatusForbidden, "comes from the token that made")
	in.Limited("other", "runner", `"delegate": true`)
	app.Send("PATCH /tokens/other", `{"delegate": false}`).Refused(http.StatusForbidden, "a delegate token cannot")

	find := func() (auth.Application, error) {
		return auth.FindApplication(in.DB.Read(t.Context()), child.Field("id"), in.Auth.Home().ProjectID)
	}
	if found, err := find(); err != nil || found != (auth.Application{Name: "child", ReturnURL: "https://app.test/done"}) {
		t.Fatal(found, err)
	}
	in.Do("PATCH /tokens/app", `{"delegate": false}`)
	in.Get("/tokens/child").Has("delegate", "false", "return_url", Absent)
	if _, err := find(); !fault.Is(err, fault.KindNotFound) {
		t.Fatal(err)
	}
}

func TestATokenForToolsetsReachesLittleElse(t *testing.T) {
	t.Parallel()
	in := Start(t)
	addToolsets(in, "shop")
	in.Model(Says("a"), Says("b"))
	token := in.WithToken("client", "admin")
	own, others := token.Run(), in.Run()
	in.WithToken("unrelated", "admin")
	in.Do("PATCH /tokens/client", `{"toolsets": ["shop"]}`)

	token.Get("/runs").Has("items.#.id", `["`+own.Field("id")+`"]`)
	token.Get(own.Path()).Has("output", "a")
	token.Send("GET "+others.Path(), "").Refused(http.StatusNotFound, "no run")
	token.Send("POST "+others.Path()+"/cancel", "").Refused(http.StatusNotFound, "no run")
	token.Get("/tokens").Has("items.#.name", `["client"]`)
	token.Send("DELETE /tokens/unrelated", "").Refused(http.StatusNotFound, "no token")

	// A route that is added later is refused, unless someone decides otherwise here too.
	open := []string{
		"getSession", "listTokens", "getToken", "createToken", "updateToken", "deleteToken",
		"listRuns", "getRun", "watchRun", "getCallResult", "getRunFile", "cancelRun",
	}
	isOpenPath := func(path string) bool {
		return strings.HasPrefix(path, "/mcp/") || strings.Contains(path, "connections")
	}
	for path, item := range gjson.Get(in.Get("//openapi.json").Body, "paths").Map() {
		for method, op := range item.Map() {
			if !op.Get("security").Exists() || slices.Contains(open, op.Get("operationId").Str) || isOpenPath(path) {
				continue
			}
			target := strings.NewReplacer("{", "", "}", "").Replace(path)
			token.Send(strings.ToUpper(method)+" /"+target, "").Refused(http.StatusForbidden, "limited to toolsets")
		}
	}
}

func TestATokensVariablesHoldForItsRuns(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(r llmtest.Request) llmtest.Turn { return Says(r.Messages[0].Text) })
	in.Do("POST /prompts", Asks("{{tenant.id}} asks {{q}}", `"name": "p"`))
	token := in.Limited("a", "owner", `"variables": {"tenant": {"id": "a"}, "unread": 1}`)

	own := token.Do("POST /runs?wait=30", `{"prompt": "p", "variables": {"q": "why"}}`).Has("output", "a asks why").Lacks("unread")
	in.Get(own.Path()+"/origin").Has("variables.tenant.id", "a", "variables.unread", Absent)
	token.Do("POST /runs?wait=30", `{"prompt": "p", "variables": {"q": "so", "tenant": {"id": "a"}}}`).Has("output", "a asks so")
	token.Do("POST "+own.Path()+"/fork?wait=30", `{"variables": {"q": "how"}}`).Has("output", "a asks how")
	token.Do("POST "+own.Path()+"/messages?wait=30", `{"content": "more"}`).Has("status", "completed")
	const served = `{"model": "p", "messages": [{"role": "user", "content": "hi"}], "variables": {"q": "what"%s}}`
	token.Do("POST //v1/chat/completions", served, "").Has("choices.0.message.content", "a asks what")

	const refusal = "the token sets tenant"
	for _, other := range []string{`"tenant": {"id": "b"}`, `"tenant": null`, `"tenant.id": "b"`, `" tenant.id ": "b"`, `"tenant[\"id\"]": "b"`} {
		token.Send("POST /runs", `{"prompt": "p", "variables": {"q": "x", `+other+`}}`).Refused(http.StatusForbidden, refusal)
		token.Send("POST "+own.Path()+"/fork", `{"variables": {`+other+`}}`).Refused(http.StatusForbidden, refusal)
		token.Send("POST //v1/chat/completions", fmt.Sprintf(served, ", "+other)).Refused(http.StatusForbidden, refusal)
	}
	others := in.Do("POST /runs?wait=30", `{"prompt": "p", "variables": {"q": "x", "tenant": {"id": "b"}}}`)
	token.Send("POST "+others.Path()+"/fork", `{}`).Refused(http.StatusForbidden, refusal)
	token.Send("POST "+others.Path()+"/messages", `{"content": "more"}`).Refused(http.StatusForbidden, refusal)

	const inBatches = "a token that has variables cannot"
	in.Do("POST /pipelines", Pipeline(Subtask("s", "end", LLMField("f", "short_text", Asks("{{q}}")))))
	token.Send("POST /pipelines/p/tasks", "q\n1\n", "Content-Type: text/csv").Refused(http.StatusForbidden, inBatches)
	token.Send("POST /suite-checks", `{"suite": {"name": "s", "prompt": "p", "cases": [{"name": "c"}]}}`).Refused(http.StatusForbidden, inBatches)
	token.Send("POST "+in.Upload("paused=true", "1").BatchPath()+"/resume", "").Refused(http.StatusForbidden, inBatches)
}
