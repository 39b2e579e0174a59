package answer_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
)

func TestARepeatedApprovalSendsNothing(t *testing.T) {
	t.Parallel()
	in := Start(t)
	url, writes := runtest.CountingBackend(t, runtest.Drop)
	in.Model(Calls(`pay {}`))
	run := in.Run(runtest.PayWithRetry(url, 3, runtest.NeedsApproval))
	sendsOnce := func(request, body string) {
		t.Helper()
		before := writes.Load()
		in.Do(request, body)
		in.Wait(run.Path()).Has("tool_calls.0.status", "outcome_unknown")
		again := in.Send(request, body)
		in.Wait(run.Path())
		if refused := again.Status == http.StatusConflict || again.Field("answered") == "0"; !refused || writes.Load() != before+1 {
			t.Fatalf("%s %s, twice, made %d writes: %s", request, body, writes.Load()-before, again.Body)
		}
	}
	decisions := "POST " + run.Path() + "/decisions"
	decision := func(members string) string {
		return fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true%s}]}`, run.CallID(0), members)
	}
	byStatus := func(asOf string) string {
		return `{"action": "approve", "filter": {"status": "outcome_unknown"}, "as_of": ` + asOf + `}`
	}

	sendsOnce(decisions, decision(""))
	in.Send(decisions, decision("")).Refused(http.StatusConflict, `"attempts": 1`)
	sendsOnce(decisions, decision(`, "attempts": 1`))
	in.Send("POST "+runtest.Item(in.Get("/inbox"), 0)+"/answer", `{"action": "approve", "attempts": 1}`).Refused(http.StatusConflict, "has been sent since")
	sendsOnce("POST "+runtest.Item(in.Get("/inbox"), 0)+"/answer", runtest.Approval)
	sendsOnce("POST /inbox/answers", fmt.Sprintf(`{"action": "approve", "ids": [%q]}`, in.Get("/inbox").Field("items.0.id")))
	sendsOnce("POST /inbox/answers", byStatus(in.Get("/inbox").Field("as_of")))
	in.Do("POST /inbox/answers", byStatus("1000")).Has("answered", "0", "results.0.error", "~may have taken effect")
}

func TestAnApprovalThatWouldSendNothingLeavesTheCallOpen(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	orders := in.OpenAPI("orders")
	secret := fmt.Sprintf(`{"name": "KEY", "value": "a-made-up-key-0123456789", "origins": [%q]}`, backend.URL)
	in.Do("POST /secrets", secret)
	in.Model(Calls(`addNote {}`, `addNote {}`, `pay {}`), Says("Done"))
	run := in.Run(Bind("orders", `"approval": "writes"`), Tools(HTTPTool("pay", "post", backend.URL+"/pay?key={{secrets.KEY}}", runtest.NeedsApproval)))
	page := in.Get("/inbox")
	all := `{"action": "approve", "filter": {}, "as_of": ` + page.Field("as_of") + `}`

	in.Do("PATCH /endpoints/orders", `{"active": false}`)
	in.Do("DELETE /secrets/KEY", "")
	in.Do("POST /inbox/answers", all).Has("answered", "0", "refused", "3", "results.0.error", "~switched off", "results.2.error", "~no secret")
	in.Send("POST "+runtest.Item(page, 0)+"/answer", runtest.Approval).Refused(http.StatusConflict, "switched off")
	in.Send("POST "+run.Path()+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(0))).
		Refused(http.StatusConflict, "switched off")
	in.Get("/inbox").Has("total", "3", "items.0.call.answers", Absent)

	in.Do("PATCH /endpoints/orders", `{"active": true}`)
	in.Do("POST /secrets", secret)
	in.Do("POST /inbox/answers", all).Has("answered", "3")
	in.Wait(run.Path()).Has("tool_calls.#.status", `["ok","ok","ok"]`)
	if n := len(orders.Requests("/notes")); n != 2 {
		t.Errorf("%d notes were sent, want 2", n)
	}
}

func TestAFixedArgumentCannotBeEdited(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.MCP("files", mcptest.Tool{Name: "save", Schema: `{"type": "object", "properties": {"folder": {"type": "string"}, "n": {"type": "integer"}}}`})
	in.Model(Calls(`save {"n": 1}`, `find {"n": 1}`), Says("Done"))
	run := in.Run(Bind("files", `"approval": "all"`, `"fixed": {"folder": "work"}`),
		Tools(HTTPTool("find", "get", backend.URL+"/find?folder=work", runtest.NeedsApproval)))
	page := in.Get("/inbox")
	for i := range 2 {
		const edit = `"arguments": {"n": 1, "folder": "home"}`
		in.Send("POST "+runtest.Item(page, i)+"/preview", `{`+edit+`}`).Refused(http.StatusUnprocessableEntity, `"folder" is fixed`)
		in.Send("POST "+runtest.Item(page, i)+"/answer", `{"action": "approve", `+edit+`}`).Refused(http.StatusUnprocessableEntity, `"folder" is fixed`)
		in.Send("POST "+run.Path()+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true, %s}]}`, run.CallID(i), edit)).
			Refused(http.StatusUnprocessableEntity, "decisions[0].arguments")
		in.Do("POST "+runtest.Item(page, i)+"/answer", `{"action": "approve", "arguments": {"n": 2, "folder": "work"}}`)
	}
	in.Wait(run.Path()).Has("status", "completed", "tool_calls.1.result", "GET /find?folder=work&n=2")
}
