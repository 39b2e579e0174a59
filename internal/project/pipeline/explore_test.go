package pipeline_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// everythingFor returns a person's replies from every GET of the API, with each
// id and name that a form's task has.
func everythingFor(t *testing.T, in *Install, person Client, form Reply) (replies []Reply) {
	history := in.Get("/tasks/" + form.Field("task_id"))
	refs := []string{"p", form.Field("id"), form.Field("task_id"), history.Field("batch_id"), history.Field("runs.0.run.id"), history.Field("runs.1.run.id")}
	for path, item := range gjson.Get(in.Get("//openapi.json").Body, "paths").Map() {
		for _, ref := range refs {
			if item.Get("get").Exists() {
				reply := person.Send("GET /"+regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, ref), "")
				reply.Body = strings.ReplaceAll(reply.Body, ref, "") // a refusal may repeat what was asked for
				replies = append(replies, reply)
			}
		}
	}
	if len(replies) < 200 {
		t.Fatalf("only %d requests were made", len(replies))
	}
	return replies
}

func TestFiltersAndSearch(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	in.Do("POST "+tasks+"?wait=1m&try=3", `[{"q": "50% \"off\""}, {"q": "Ærø", "id": "a_1"}, {"q": "500 off", "id": "ab1"}, {"q": "later"}]`)
	for query, rows := range map[string]string{
		"status=pending":                       "[4]",
		"search=" + url.QueryEscape(`% "OFF"`): "[1]",
		"search=" + url.QueryEscape("ærØ"):     "[2]",
		"search=a_1":                           "[2]",
		"search=answer":                        "[]",
		"search=off&status=finished&version=1": "[1,3]",
		"batch=none":                           "[]",
	} {
		in.Get(tasks+"?"+query).Has("items.#.row", rows)
	}
	in.Get(tasks+"?cursor="+in.Get(tasks+"?limit=3").Field("next_cursor")).Has("items.#.row", "[4]", "next_cursor", "null")
}

func lookUpThenAnswer(req llmtest.Request) llmtest.Turn {
	switch last := req.Last(); {
	case last.Role == "tool":
		return Says("Seven")
	case strings.HasPrefix(last.Text, "That answer"):
		return Says("7")
	default:
		return Calls(`notes.find {"q":1}`, "unknown {}")
	}
}

func TestCallsAcrossRuns(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, lookUpThenAnswer)
	in.MCP("notes", mcptest.Tool{Name: "notes.find"})
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}", Bind("notes"))))))
	in.Upload("", "a", "b")
	run := in.Run(Tools(Tool("unknown"))).Has("status", "waiting")
	for query, count := range map[string]string{
		"": "6", "pipeline=p": "4", "run=" + run.Field("id"): "2", "endpoint=notes": "2", "tool=unknown": "3",
		"status=needs_response": "1", "status=ok": "2", "until=2020-01-01T00:00:00Z": "0", "since=2020-01-01T00:00:00Z": "6",
	} {
		in.Get("/tool-calls?"+query).Has("items.#", count)
	}
	in.Get("/tool-calls?status=ok&limit=1").Has("items.0.[name,endpoint,arguments,result]", `["notes.find","notes",{"q":1},"{\"q\":1}"]`, "items.0.task_id", "~task_")
	in.Get("/endpoints/notes/uses").Has("pipeline_fields", `[{"project":"default","pipeline":"p","field":"answer","by_name":true}]`)
	in.Do("POST "+run.Path()+"/cancel", "")
	in.Get("/tool-calls?status=needs_response").Has("items.#", "0")
	in.Get("/pipelines/p/stats").Has("tools.#.[tool,calls,errors]", `[["unknown",2,2],["notes.find",2,0]]`, "tokens", "480", "counts.finished", "2")
}

func TestExports(t *testing.T) {
	in, _ := start(t, lookUpThenAnswer, Pipeline(
		Subtask("draft", "check", LLMField("count", "number", Asks("{{q}}", Tools(HTTPTool("unknown", "get", StartBackend(t).URL))), `"editable": true`)), Review("check")))
	in.Send("POST "+tasks+"?wait=1m&try=1", "status,q\n007,=1+1\n008,later\n", "Content-Type: text/csv").Has("total", "2")
	in.Work(`{"pass": true, "fields": {"count": -8}}`)
	id := in.Get(tasks).Field("items.0.id")

	csv := in.Get("/pipelines/p/export?status=finished")
	want := "\ufeffq,status,count,count_original,task_id,status_,version,error,flags,review,review_reason,cost_usd,count_version\r\n'=1+1,007,-8,7," + id + ",finished,1,,tool_error,passed,,,1\r\n"
	if csv.Body != want || csv.Header.Get("Content-Disposition") != "attachment; filename=p.csv" {
		t.Errorf("%v\n%q", csv.Header, csv.Body)
	}
	in.Get("/pipelines/p/export?format=jsonl").Has("..#.[q,count]", `[["=1+1",-8],["later",null]]`)
	workbook := in.Get("/pipelines/p/export?format=xlsx")
	in.Send("POST /pipelines/p/preview", workbook.Body, "Content-Type: "+workbook.Header.Get("Content-Type")).Has("rows.#.inputs.q", `["=1+1","later"]`, "rows.0.extra.status", "007")

	in.Get("/pipelines/p/export?format=openai").Lacks("Seven").Has("..#", "1",
		"messages.#.role", `["system","user","assistant","tool","tool","assistant"]`, "messages.5.content", "-8",
		"messages.2.tool_calls.1.function", `{"name":"unknown","arguments":"{}"}`, "tools.#.function.name", `["unknown"]`)
	in.Send("GET /pipelines/p/export?format=openai&field=q", "").Refused(422, "no LLM field")
}
