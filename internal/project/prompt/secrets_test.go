package prompt_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestLiteralCredentialsBecomeSecrets(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Model(Calls(`find {}`), Says("Done."), Calls(`find {}`), Says("Done."))
	find := Tool("find", fmt.Sprintf(`"request": {"type": "http", "method": "get", "url": "%s/find?units=si&api_key=hush%%2Bin-url",
		"headers": {"Content-Type": "application/json", "Authorization": "Bearer hush-in-header"}, "query": {"token": "hush-in-query"},
		"retry": {"maxAttempts": 3, "initialDelay": 1000, "exponentialFactor": 2}}`, backend.URL))

	in.Do("POST /tools", find).Lacks("hush").Has("request.headers.Authorization", "~Bearer {{secrets.FIND_AUTHORIZATION_",
		"request.headers.Content-Type", "application/json", "request.url", "~?units=si&api_key={{secrets.")
	saved := in.Do("POST /prompts", Prompt(`"name": "p"`, Tools(find))).Lacks("hush")
	for _, prompt := range []string{Prompt(Tools(find)), saved.Field("document")} {
		run := in.Send("POST /runs?wait=1m", `{"prompt": `+prompt+`}`, "Idempotency-Key: "+fmt.Sprint(len(prompt))).
			Lacks("hush").Has("tool_calls.0.result", "~GET /find?units=si&api_key=")
		in.Get(run.Path() + "/origin").Lacks("hush")
		in.Get(run.Path() + "/events").Lacks("hush")
	}
	in.Get("/secrets").Has("items.#", "3", "items.0.origins.0", backend.URL).Lacks("hush-in")

	if calls, turns := len(backend.Requests("/find")), len(fake.Requests()); calls != 2 || turns != 4 {
		t.Fatalf("the two runs made %d calls and %d turns, want 2 and 4", calls, turns)
	}
	for _, header := range backend.Requests("/find") {
		if got := header.Get("Authorization"); got != "Bearer hush-in-header" {
			t.Errorf("the backend got %q", got)
		}
	}
	for _, req := range fake.Requests() {
		if strings.Contains(req.Body, "hush") {
			t.Errorf("the model got %s", req.Body)
		}
	}
	in.MustNotHold("hush")
}

func TestSecretGoesOnlyToItsOriginsAndIsReadAtEachCall(t *testing.T) {
	t.Parallel()
	in, own, other := Start(t), StartBackend(t), StartBackend(t)
	in.Model(Calls(`pay {}`, `pay {}`, `pay {}`))
	pay := func(url string) string {
		return Tools(Tool("pay", fmt.Sprintf(`"approval": true, "request": {"method": "post", "url": %q, "headers": {"Authorization": "{{secrets.KEY}}"}}`, url)))
	}
	in.Do("POST /secrets", `{"name": "KEY", "value": "first-value", "origins": [%q]}`, own.URL)
	in.Send("POST /runs", `{"prompt": `+Prompt(pay(other.URL))+`}`).Refused(http.StatusUnprocessableEntity, "not among its origins")

	run := in.Run(pay(own.URL + "/pay"))
	approve := func(call int) Reply {
		return in.Send("POST "+run.Path()+"/decisions?wait=1m", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(call)))
	}
	in.Do("PATCH /secrets/KEY", `{"value": "second-value"}`)
	approve(0).Has("tool_calls.0.status", "ok").Lacks("second-value")
	in.Do("DELETE /secrets/KEY", "")
	approve(1).Refused(http.StatusConflict, "no secret")
	if got := own.Requests("/pay"); len(got) != 1 || got[0].Get("Authorization") != "second-value" {
		t.Errorf("the backend got %v", got)
	}
}
