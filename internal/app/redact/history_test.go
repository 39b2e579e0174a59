package redact_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// finder returns a prompt's tools: one that gets a URL, with more members of its request.
func finder(url string, members ...string) string {
	return Tools(Tool("find", fmt.Sprintf(`"request": {%s}`, strings.Join(append(members, `"method": "get"`, fmt.Sprintf(`"url": %q`, url)), ", "))))
}

func demoPrompt(name string, members ...string) string {
	return strings.Replace(Prompt(append(members, fmt.Sprintf(`"name": %q`, name))...), "fake/m", "demo/scripted", 1)
}

func runOf(in *Install, prompt string) Reply {
	return in.Do("POST /runs?wait=1m", `{"prompt": %s}`, prompt)
}

func TestValueThatIsMarkedLaterLeavesEarlierVersionsAndRuns(t *testing.T) {
	t.Parallel()
	const value = "hush-hush-tenant"
	in, backend := Start(t), StartBackend(t)
	url := backend.URL + "/find?t=" + value
	in.Do("POST /prompts", "%s", demoPrompt("find", finder(url, `"marks": {"query.t": "plain"}`)))
	done := runOf(in, `"find"`).Has("output", "~"+value)
	waiting := runOf(in, demoPrompt("unsaved", strings.Replace(finder(backend.URL+"/"+value), `"request"`, `"approval": true, "request"`, 1)))
	in.Do("POST /suite-recordings", `{"name": "recorded", "runs": [%q]}`, done.Field("id"))
	in.Do("POST /pipelines", "%s", Pipeline(Subtask("write", "end", LLMField("answer", "long_text", `"find"`))))
	in.Upload("", "one")

	in.Do("POST /prompts", "%s", demoPrompt("find", finder(url, `"marks": {"query.t": "secret"}`)))
	for _, path := range []string{
		"/prompts/find/versions", done.Path(), done.Path() + "/origin", waiting.Path() + "/origin", "/runs", "/tool-calls",
		"/suites/recorded", "/pipelines/p", "/pipelines/p/tasks", "/inbox/" + in.Get("/inbox").Field("items.0.id"),
	} {
		in.Get(path).Lacks(value)
	}
	in.Get(done.Path()).Has("tool_calls.0.result", "~/find?t=[redacted: FIND_T_")

	// All of them go on, and send what they did.
	runOf(in, `"find@1"`).Has("status", "completed").Lacks(value)
	in.Do("POST /suite-checks?wait=1m", `{"suite": "recorded"}`).Has("status", "passed")
	in.Do("POST "+waiting.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true}]}`, waiting.CallID(0)).
		Has("tool_calls.0.result", "GET /[redacted]?n=1")
	if len(backend.Requests("/"+value)) != 1 {
		t.Error("the waiting call did not have the value")
	}
	in.Restart()
	in.MustNotHold(value)
}

func TestOrdinaryValueThatIsMarkedLaterStaysWhereItIsAnotherThing(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	own := runOf(in, demoPrompt("own", finder(backend.URL+"/?pin=4711")))
	other := runOf(in, demoPrompt("other", finder(backend.URL+"/?order=4711")))

	runOf(in, demoPrompt("own", finder(backend.URL+"/?pin=4711", `"marks": {"query.pin": "secret"}`)))
	in.Get(own.Path()).Has("tool_calls.0.result", "~?pin=[redacted: FIND_PIN_").Lacks("=4711")
	in.Get(own.Path() + "/origin").Lacks("=4711")
	in.Get(other.Path()).Has("tool_calls.0.result", "GET /?order=4711&n=1")
	in.Get(other.Path()+"/origin").Has("document.tools.0.request.url", backend.URL+"/?order=4711")
}

func TestEndpointsValueThatIsMarkedLaterLeavesEarlierRuns(t *testing.T) {
	t.Parallel()
	const value = "hushhushtenant"
	in, backend := Start(t), StartBackend(t)
	in.Do("POST /endpoints", `{"name": "shop", "kind": "http", "spec": %q, "url": "%s/%s"}`, Spec(""), backend.URL, value)
	in.Model(Calls(`getOrder {"id": 7}`), Says("It is at "+value))
	run := in.Run(Bind("shop")).Has("tool_calls.0.result", "~"+value)

	in.Do("PATCH /endpoints/shop", `{"marks": {"path.1": "secret"}}`)
	in.Get(run.Path()).Has("tool_calls.0.result", "GET /[redacted]/orders/7", "output", "It is at [redacted]")
	in.Restart()
	in.MustNotHold(value)
}

func TestGuessedSecretThatIsMarkedLaterLeavesTheVersionsThatHadItPlain(t *testing.T) {
	t.Parallel()
	const url = "https://shop.example/id" + "Zq81LmW0pXc7RtY2bN"
	in := Start(t)
	in.Do("POST /prompts", "%s", demoPrompt("find", finder(url, `"marks": {"path.1": "plain"}`)))
	guessed := in.Do("POST /prompts", "%s", demoPrompt("find", finder(url))).Field("document.tools.0.request.url")
	in.Get("/prompts/find@1").Has("document.tools.0.request.url", url)

	in.Do("POST /prompts", "%s", demoPrompt("find", finder(guessed, `"marks": {"path.1": "secret"}`)))
	in.Get("/prompts/find@1").Has("document.tools.0.request.url", guessed)
	in.Get("/secrets").Has("items.#.guessed", "[false]")
}
