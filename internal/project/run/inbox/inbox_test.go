package inbox_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
)

func TestTheInboxHoldsACallWhileItsRoundStillRuns(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`slow {}`, `pay {"n": 1}`, `ask {}`, `pay {"n": 2}`), Says("Done"))
	path := in.Begin(Tools(HTTPTool("slow", "get", backend.URL+"/held"), HTTPTool("pay", "post", backend.URL+"/pay", runtest.NeedsApproval), Tool("ask")))
	<-backend.Held

	page := in.Get("/inbox").Has("total", "3", "items.#.call.status", `["needs_approval","needs_response","needs_approval"]`, "items.0.run_status", "running")
	in.Get("/inbox?status=needs_response").Has("total", "1", "items.#.call.name", `["ask"]`)
	in.Get("/inbox?tool=pay&limit=1").Has("total", "2", "items.#", "1", "next_cursor", "1")
	in.Get("/inbox?tool=pay&cursor=1").Has("items.#.call.arguments.n", "[2]")
	in.Get("/inbox/summary").Has("total", "3", `groups.#(tool=="pay").calls`, "2")

	owner := in.Join("owner@example.com", "owner of default")
	owner.Do("POST "+runtest.Item(page, 0)+"/answer", `{"action": "approve", "arguments": {"n": 10}}`).Has("edited", "true", "answers.0.by", "Member")
	in.Send("POST "+runtest.Item(page, 0)+"/answer", `{"action": "deny"}`).Refused(http.StatusConflict, "Member has given one")
	in.Send("POST "+runtest.Item(page, 1)+"/answer", runtest.Approval).Refused(http.StatusConflict, "give call")
	in.Do("POST "+runtest.Item(page, 1)+"/answer", `{"action": "respond", "content": {"sure": true}}`)
	in.Do("POST "+path+"/decisions", `{"decisions": [{"call_id": %q, "approve": false, "reason": "Once is enough"}]}`, page.Field("items.2.call.id"))
	in.Get("/inbox").Has("total", "0", "items", "[]", "groups", "[]")

	backend.Release()
	done := in.Wait(path).Has("status", "completed", "tool_calls.1.result", `POST /pay {"n":10}`, "messages.5.content", "~Once is enough",
		"tool_calls.#.answers.0.action", `["approve","respond","deny"]`, "tool_calls.1.answers.0.to", "needs_approval",
		"tool_calls.1.answers.0.by_id", owner.Get("/session").Field("person.id"), "tool_calls.3.answers.0.by", "TOOLROOM_ADMIN_TOKEN")
	if at, err := time.Parse(time.RFC3339, done.Field("tool_calls.1.answers.0.at")); err != nil || at.IsZero() {
		t.Errorf("the approval was given at %v: %v", at, err)
	}
}

func TestTheInboxShowsTheRequestThatIsThenSent(t *testing.T) {
	t.Parallel()
	const key, pathKey = "key-that-is-never-shown", "a-key-in-the-path"
	in, backend := Start(t), StartBackend(t)
	in.Do("POST /secrets", `{"name": "KEY", "value": %q, "origins": [%q]}`, key, backend.URL)
	in.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q, "url": "%s/v1/%s", "approval": "all",
		"auth": {"type": "basic", "username": "me", "secret": %q}, "headers": {"X-Tenant": %[4]q}}`, Spec(backend.URL), backend.URL, pathKey, key)
	in.MCP("github", mcptest.Tool{Name: "create_issue", Schema: `{"type": "object", "properties": {"repo": {}, "title": {}}}`})
	in.Model(Calls(`pay {"n": 12345678901234567890}`, `getOrder {"id": 7}`, `create_issue {"title": "Hi", "repo": "theirs"}`), Says("Done"))
	run := in.Run(Tools(Tool("pay", runtest.NeedsApproval, fmt.Sprintf(
		`"request": {"type": "http", "method": "post", "url": "%s/pay?key={{secrets.KEY}}", "headers": {"X-Key": "Key {{secrets.KEY}}"}}`, backend.URL))),
		`"bindings": [{"endpoints": [{"endpoint": "orders", "fixed": {"fields": ["a", "b"]}},
			{"endpoint": "github", "approval": "writes", "fixed": {"repo": "ours"}}]}]`)

	page := in.Get("/inbox")
	in.Get(runtest.Item(page, 0)).Lacks(key).Has("messages.0.content", "Go", "tool.name", "pay", "request.method", "POST",
		"request.url", backend.URL+"/pay?key={{secrets.KEY}}", "request.body", `{"n": 12345678901234567890}`,
		"request.headers.X-Key", "Key {{secrets.KEY}}", "request.headers.Idempotency-Key", run.CallID(0))
	order := in.Get(runtest.Item(page, 1)).Lacks(key).Lacks(pathKey).Has("request.url", backend.URL+"/v1/[redacted]/orders/7?fields=a,b",
		"request.fixed", `{"fields":["a","b"]}`, "request.headers.Authorization", "Basic [redacted]", "request.headers.X-Tenant", "[redacted]")
	in.Get(runtest.Item(page, 2)).Has("request.tool", "create_issue", "request.arguments", `{"title":"Hi","repo":"ours"}`, "request.url", Absent)
	in.Do("POST "+runtest.Item(page, 1)+"/preview", `{"arguments": {"id": 8}}`).Has("request.url", "~/orders/8?")
	in.Send("POST "+runtest.Item(page, 1)+"/preview", `{"arguments": {"id": "x"}}`).Refused(http.StatusUnprocessableEntity, "arguments")
	in.Get("/inbox?endpoint=github").Has("items.#.call.name", `["create_issue"]`)

	in.Do("PATCH /endpoints/github", `{"active": false}`)
	in.Get(runtest.Item(page, 2)).Has("request", Absent, "request_error", "~is switched off")
	in.Do("PATCH /endpoints/github", `{"active": true}`)
	in.Do("POST /inbox/answers", `{"action": "approve", "filter": {}, "as_of": %s}`, page.Field("as_of")).Has("answered", "3")
	in.Wait(run.Path()).Has("tool_calls.1.result", "~GET /v1/"+pathKey+"/orders/7?fields=a,b")
	for name, values := range backend.Requests("/v1/" + pathKey + "/orders/7")[0] {
		if shown := order.Field("request.headers." + name); name != "Accept-Encoding" && shown != values[0] && !strings.Contains(shown, "[redacted]") {
			t.Errorf("%s was sent as %q, and shown as %q", name, values, shown)
		}
	}
}

func TestAnAnswerInBulkLeavesLaterCallsAndOutlivesARefusal(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`, `pay {}`, `ask {}`), Calls(`pay {}`))
	tools := Tools(HTTPTool("pay", "post", backend.URL, runtest.NeedsApproval), Tool("ask"))
	in.Run(tools)
	seen := in.Get("/inbox")
	late := in.Run(tools)

	in.Do("POST "+runtest.Item(seen, 0)+"/answer", `{"action": "deny"}`)
	in.Do("POST /inbox/answers", `{"action": "deny", "reason": "No", "ids": [%q, "nonsense", %q]}`, seen.Field("items.0.id"), seen.Field("items.1.id")).
		Has("answered", "1", "refused", "2", "results.#.status", "[409,404,200]", "results.0.error", "~is denied")
	in.Do("POST /inbox/answers", `{"action": "approve", "filter": {}, "as_of": %s}`, seen.Field("as_of")).Has("results.#.status", "[409]")
	in.Get("/inbox?tool=pay").Has("items.#.run_id", fmt.Sprintf("[%q]", late.Field("id")))

	for body, fault := range map[string]string{
		`{"action": "approve"}`:                                         "either ids or a filter",
		`{"action": "approve", "filter": {}}`:                           "as_of",
		`{"action": "approve", "filter": {"status": "ok"}, "as_of": 9}`: "filter.status",
		`{"action": "approve", "filter": {"name": "pay"}, "as_of": 9}`:  "filter.name",
		`{"action": "approve", "ids": ["x"], "arguments": {}}`:          "one call at a time",
		`{"action": "approve", "ids": ["x"], "reason": "Fine"}`:         "only with deny",
		`{"action": "respond", "ids": ["x"]}`:                           "content: is required",
		`{"ids": ["x"]}`:                                                "action",
	} {
		in.Send("POST /inbox/answers", body).Refused(http.StatusUnprocessableEntity, fault)
	}
	in.Send("GET /inbox?pipeline=none", "").Refused(http.StatusNotFound, "none")
	in.Do("POST /projects", `{"name": "other"}`)
	in.Get("/inbox?project=other").Has("total", "0")
	in.Send("POST "+runtest.Item(seen, 2)+"/answer?project=other", `{"action": "deny"}`).Refused(http.StatusNotFound, "there is no")
}

func TestOfManyDecisionsAtOnceOneWins(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`), Says("Done"))
	run := in.Run(Tools(HTTPTool("pay", "post", backend.URL+"/pay", runtest.NeedsApproval)))
	call := runtest.Item(in.Get("/inbox"), 0)
	statuses := make([]int, 8)
	var deciders sync.WaitGroup
	for i := range statuses {
		deciders.Go(func() { statuses[i] = in.Send("POST "+call+"/answer", runtest.Approval).Status })
	}
	deciders.Wait()
	in.Wait(run.Path()).Has("status", "completed", "tool_calls.0.answers.#", "1")
	if text := fmt.Sprint(statuses); strings.Count(text, "200") != 1 || strings.Count(text, "409") != 7 || len(backend.Requests("/pay")) != 1 {
		t.Errorf("the statuses are %v, and the write was sent %d times", statuses, len(backend.Requests("/pay")))
	}
}

func TestALateApprovalDoesNotRepeatAWrite(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`), Says("Done"))
	run := in.Run(Tools(HTTPTool("pay", "post", backend.URL+"/held", runtest.NeedsApproval)))
	held := runtest.Item(in.Get("/inbox"), 0)
	in.Do("POST "+held+"/answer", runtest.Approval)
	<-backend.Held
	in.Restart()
	in.Wait(run.Path()).Has("tool_calls.0.status", "outcome_unknown")
	backend.Release()

	in.Send("POST "+held+"/answer", runtest.Approval).Refused(http.StatusConflict, "is now outcome_unknown")
	asOf := in.Get("/inbox").Field("as_of")
	in.Do("POST /inbox/answers", `{"action": "approve", "filter": {}, "as_of": %s}`, asOf).Has("results.0.error", "~may have taken effect")
	in.Do("POST /inbox/answers", `{"action": "approve", "filter": {"status": "outcome_unknown"}, "as_of": %s}`, asOf).Has("answered", "1")
	in.Wait(run.Path()).Has("status", "completed", "tool_calls.0.attempts", "2", "tool_calls.0.answers.#.to", `["needs_approval","outcome_unknown"]`)
}

func TestACancelledRunKeepsItsUnknownOutcomeUntilAPersonKnowsIt(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`, `ask {}`))
	path := in.Begin(Tools(HTTPTool("pay", "post", backend.URL+"/held"), Tool("ask")))
	<-backend.Held
	in.Do("POST "+path+"/cancel", "")
	removeAll := func(want int) {
		t.Helper()
		if removed, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); removed != want || err != nil {
			t.Fatalf("retention removed %d runs, want %d: %v", removed, want, err)
		}
	}
	removeAll(0)

	call := runtest.Item(in.Get("/inbox").Has("items.#.call.status", `["outcome_unknown"]`, "items.0.run_status", "cancelled"), 0)
	in.Send("POST "+call+"/answer", runtest.Approval).Refused(http.StatusConflict, "sends nothing more")
	in.Do("POST "+call+"/answer", `{"action": "respond", "content": "It was paid"}`)
	in.Get(path).Has("status", "cancelled", "tool_calls.0.result", "It was paid")
	in.Get("/inbox").Has("total", "0")
	removeAll(1)
}

func TestABatchWaitsInTheInboxThroughARestartAndWritesOnce(t *testing.T) {
	t.Parallel()
	const rows = 200
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Messages) > 1 {
			return Says("Noted")
		}
		return Calls(`getOrder {"id": ` + req.Messages[0].Text + `}`)
	})
	in.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q, "read_only": {"getOrder": false}}`, Spec(backend.URL))
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("{{q}}", Bind("orders", `"approval": "writes"`))))))
	values := make([]string, rows)
	for i := range values {
		values[i] = strconv.Itoa(i)
	}
	wantWrites := func(want int) {
		t.Helper()
		for _, value := range values {
			if got := len(backend.Requests("/orders/" + value)); got != want {
				t.Fatalf("row %s has been written %d times, want %d", value, got, want)
			}
		}
	}
	batch := in.Upload("", values...)

	in.Restart()
	page := in.Get("/inbox?pipeline=p&batch="+batch.Field("id")).Has("total", strconv.Itoa(rows), "items.0.batch_id", batch.Field("id"))
	wantWrites(0)
	all := fmt.Sprintf(`{"action": "approve", "filter": {"pipeline": "p", "batch": %q}, "as_of": %s}`, batch.Field("id"), page.Field("as_of"))
	in.Do("POST /inbox/answers", all).Has("answered", strconv.Itoa(rows), "refused", "0")
	in.Do("POST /inbox/answers", all).Has("answered", "0")
	in.Await("/pipelines/p/tasks?status=finished&limit=1000", "items.#", strconv.Itoa(rows))
	wantWrites(1)
	in.Get("/inbox/summary").Has("total", "0")
}

func TestAFailedRunGoesOnFromItsAnswersWhenRetried(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`, `pay {}`))
	path := in.Run(Tools(HTTPTool("pay", "post", backend.URL, runtest.NeedsApproval))).Path()
	page := in.Get("/inbox")
	in.Do("DELETE /providers/fake", "")
	in.Do("POST "+runtest.Item(page, 0)+"/answer", runtest.Approval)
	in.Wait(path).Has("status", "failed")

	in.Get("/inbox").Has("items.#.run_status", `["failed"]`)
	in.Do("POST "+runtest.Item(page, 1)+"/answer", `{"action": "deny"}`)
	in.Model(Says("Done"))
	in.Do("POST "+path+"/retry?wait=1m", "").Has("status", "completed", "tool_calls.#.status", `["ok","denied"]`)
}
