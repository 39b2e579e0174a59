package calls_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
)

func TestRunsCallsAndTheInboxTakeTheSameFilters(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	runtest.PayThenAnswer(in)
	pay := Tools(HTTPTool("pay", "post", backend.URL+"/pay", runtest.NeedsApproval))
	in.Do("POST /prompts", Prompt(pay, `"name": "saved"`))
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("{{q}}", pay)))))
	in.Run(pay)
	batch := in.Upload("", "1", "2", "3").Field("id")
	saved := in.WithToken("service", "runner").Do("POST /runs?wait=1m", `{"prompt": "saved"}`)
	in.Upload("", "4", "5")
	task := in.Get("/pipelines/p/tasks").Field("items.1.id")

	for filter, want := range map[string]string{
		"pipeline=p": "5", "batch=" + batch: "3", "task=" + task: "1", "prompt=saved": "1",
		"batch=none": "0", "prompt=saved&batch=" + batch: "0",
	} {
		in.Get("/runs?"+filter).Has("items.#", want)
		in.Get("/tool-calls?"+filter).Has("items.#", want)
		in.Get("/inbox?"+filter).Has("items.#", want, "total", want)
		in.Get("/inbox/summary?"+filter).Has("total", want)
	}
	page := in.Get("/tool-calls?limit=2&batch="+batch).Has("items.#", "2")
	in.Get("/tool-calls?batch="+batch+"&cursor="+page.Field("next_cursor")).Has("items.#.batch_id", `["`+batch+`"]`)
	in.Get("/runs?started_by="+saved.Field("started_by")).Has("items.#.id", `["`+saved.Field("id")+`"]`)
	in.Send("GET /runs?pipeline=none", "").Refused(http.StatusNotFound, "none")

	ofRun := in.Get("/inbox?run="+saved.Field("id")).Has("total", "1", "items.0.run_id", saved.Field("id"))
	for _, filter := range []string{fmt.Sprintf(`{"run": %q}`, saved.Field("id")), fmt.Sprintf(`{"task": %q}`, task)} {
		in.Do("POST /inbox/answers", `{"action": "deny", "filter": %s, "as_of": %s}`, filter, ofRun.Field("as_of")).Has("answered", "1")
	}
	in.Get("/inbox").Has("total", "5")
}

func TestAToolsetsRunsAndCallsAreFoundByItsName(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	runtest.PayThenAnswer(in)
	pay := Tools(HTTPTool("pay", "post", backend.URL+"/pay"))
	in.Run(pay)
	for _, name := range []string{"desk", "shop"} {
		in.Toolset(name, pay)
		in.Connect(name).Call("pay", `{}`)
	}

	session := in.Get("/runs?toolset=desk").Has("items.#.toolset", `["desk"]`).Field("items.0.session")
	in.Get("/tool-calls?toolset=desk").Has("items.#.toolset", `["desk"]`, "items.0.direct", "true")
	in.Get("/run-sessions/"+session).Has("runs", "1", "cost_usd", "0")
	for _, list := range []string{"/runs", "/tool-calls", "/inbox"} {
		in.Send("GET "+list+"?toolset=desk@1", "").Refused(http.StatusUnprocessableEntity, "toolset")
	}
}
