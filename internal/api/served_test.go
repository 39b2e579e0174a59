package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

const (
	completions = "POST //v1/chat/completions"
	hello       = `{"role": "user", "content": "Hello"}`
	askTool     = `"tools": [{"type": "function", "function": {"name": "ask"}}]`
)

// saveAgent saves the prompt agent, with more JSON members.
func saveAgent(c Client, members ...string) {
	c.Do("POST /prompts", object(append(members, `"name": "agent", "model": "fake/m", "messages": [{"role": "system", "content": "Help."}]`)...))
}

func object(members ...string) string { return "{" + strings.Join(members, ", ") + "}" }

// chat returns a request to the prompt agent, with more JSON members.
func chat(messages []string, members ...string) string {
	return object(append(members, `"model": "agent", "messages": [`+strings.Join(messages, ", ")+`]`)...)
}

func greeting(members ...string) string { return chat([]string{hello}, members...) }

// scriptOf spells a provider's request as a line for each message.
func scriptOf(req llmtest.Request) string {
	lines := make([]string, len(req.Messages))
	for i, m := range req.Messages {
		words := append([]string{m.Role + ":", m.Text}, m.Files...)
		for _, call := range m.Calls {
			words = append(words, call.Name+strings.ReplaceAll(call.Arguments, " ", ""))
		}
		lines[i] = strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	}
	return strings.Join(lines, "\n")
}

func lastRequest(model *llmtest.Server) llmtest.Request {
	requests := model.Requests()
	return requests[len(requests)-1]
}

func wantScript(t *testing.T, model *llmtest.Server, lines ...string) {
	t.Helper()
	if got, want := scriptOf(lastRequest(model)), strings.Join(lines, "\n"); got != want {
		t.Fatalf("the model was sent\n%s\nwant\n%s", got, want)
	}
}

func wantSent(t *testing.T, model *llmtest.Server, path, want string) {
	t.Helper()
	if got := gjson.Get(lastRequest(model).Body, path).Raw; got != want {
		t.Errorf("the model was sent %s as %s, want %s", got, path, want)
	}
}

func wantRetry(t *testing.T, reply Reply, header string) {
	t.Helper()
	if got := reply.Header.Get("X-Should-Retry"); got != header {
		t.Errorf("x-should-retry is %q, want %q", got, header)
	}
}

func TestServedPromptRunsItsToolsAndIsRecorded(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	model := in.Model(llmtest.Turn{Text: "Looking.", Calls: Calls(`find {"n":1}`).Calls}, Says("Found it."))
	in.Do("POST /prompts", `{"name": "agent", "model": "fake/m", "messages": [{"role": "system", "content": "Help {{who}} in {{city}}."}], %s}`,
		Tools(HTTPTool("find", "get", backend.URL)))
	const pdf, png = tinyPDF, "data:image/png;base64," + tinyPNG
	runner := in.WithToken("service", "runner")
	reply := runner.Do(completions, chat([]string{
		`{"role": "developer", "content": [{"type": "text", "text": "Be brief, {{who}}.", "cache_control": {}}]}`,
		fmt.Sprintf(`{"role": "user", "name": "guest", "content": [{"type": "text", "text": "See"},
			{"type": "image_url", "image_url": {"url": %q, "detail": "original"}}, {"type": "file", "file": {"file_data": %q}}]}`, png, pdf),
	}, `"variables": {"who": "guests"}, "metadata": {"who": "nobody", "city": "Oslo"}`,
		`"n": 1, "presence_penalty": 0.0, "logit_bias": {}, "store": false, "audio": null, "tool_choice": null, "stop": null, "user": "u"`,
	)).Has("object", "chat.completion", "model", "agent@1",
		"choices.0.message", `{"role":"assistant","content":"Found it."}`, "choices.0.finish_reason", "stop",
		"usage", `{"prompt_tokens":200,"completion_tokens":40,"total_tokens":240,`+
			`"prompt_tokens_details":{"cached_tokens":80},"completion_tokens_details":{"reasoning_tokens":10}}`)
	wantScript(t, model, "system: Help guests in Oslo. Be brief, {{who}}.", "user: See "+png+" data:application/pdf;base64,"+pdf,
		`assistant: Looking. find{"n":1}`, "tool: GET /?n=1")

	reply.Has("id", reply.Header.Get("X-Request-Id"))
	runner.Get(reply.Path()).Has("status", "completed", "served", "true", "metadata.city", "Oslo", "tool_calls.0.status", "ok")
	in.Get("/runs").Has("items.0.served", "true")
	runner.Get("//v1/chat/completions/"+reply.Field("id")).Has("@this", reply.Body)
}

func TestModelsAreThePromptsOfTheChosenProject(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn { return Says(req.Messages[0].Text) })
	in.Do("POST /projects", `{"name": "shop"}`)
	for _, text := range []string{"One", "Two"} {
		in.Do("POST /prompts?project=shop", `{"name": "agent", "model": "fake/m", "messages": [{"role": "user", "content": %q}]}`, text)
	}
	in.Do("PUT /prompts/agent/labels/live?project=shop", `{"version": 1}`)

	single, double := in.WithToken("single", "runner of shop"), in.WithToken("double", "runner of shop", "runner of default")
	single.Get("//v1/models").Has("object", "list", "data.#.id", `["agent","agent@live"]`, "data.0.object", "model")
	single.Get("//v1/models/agent@1").Has("id", "agent@1")
	double.Get("//v1/models").Has("data.#.id", `["weather"]`)
	double.Send("GET //v1/models", "", "OpenAI-Project: sh%6Fp").Has("data.0.id", "agent")
	single.Send("GET //v1/models", "", "OpenAI-Project: default").Refused(http.StatusNotFound, `no project "default"`)
	for ref, answer := range map[string]string{"agent": "Two", "agent@1": "One", "agent@live": "One"} {
		single.Do(completions, `{"model": %q}`, ref).Has("choices.0.message.content", answer)
	}
	for _, ref := range []string{"weather", "agent@3", "agent@gone"} {
		single.Send(completions, fmt.Sprintf(`{"model": %q}`, ref)).Refused(http.StatusNotFound, ref).Has("error.code", "model_not_found", "error.param", "model")
	}
}

func TestARequestFillsInOnlyWhatThePromptLeavesOpen(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Model(llmtest.Turn{Text: "Cut", Truncated: true}, Calls(`ask {}`, `ask {"n":2}`))
	saveAgent(in.Client, `"settings": {"temperature": 0.25, "max_tokens": 100}`)
	in.Do(completions, greeting(`"temperature": 1, "top_p": 0.5, "max_completion_tokens": 500, "stop": "END", "seed": 7`,
		`"frequency_penalty": 0.5, "presence_penalty": -1, "top_k": 3, "logit_bias": {"7": 1}, "verbosity": "low"`,
		`"response_format": {"type": "json_schema", "json_schema": {"name": "a", "description": "An answer", "schema": {"type": "object"}}}`,
	)).Has("choices.0.finish_reason", "length")
	wantSent(t, model, "[temperature,top_p,max_tokens,stop.0,seed,response_format.json_schema.name]", `[0.25,0.5,100,"END",7,"a"]`)
	wantSent(t, model, "[frequency_penalty,presence_penalty,top_k,logit_bias,verbosity]", `[0.5,-1,3,{"7":1},"low"]`)

	in.Do(completions, greeting(askTool, `"max_tokens": 10, "parallel_tool_calls": false, "tool_choice": {"type": "function", "function": {"name": "ask"}}`)).
		Has("choices.0.message.tool_calls.#.function.arguments", `["{}"]`)
	wantSent(t, model, "[max_tokens,tool_choice,tools.#.function.name]", `[10,"required",["ask"]]`)
}

func TestServedRefusalsNameTheParameter(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model()
	in.Do("POST /endpoints", endpointBody("pinger", backend.URL))
	saveAgent(in.Client, Tools(HTTPTool("find", "get", backend.URL)), `"bindings": [{"endpoints": [{"endpoint": "pinger", "tools": "all"}]}]`)
	in.Do("POST /prompts", Prompt(`"name": "set"`, `"tool_choice": "none", "settings": {"response_format": {"schema": {"type": "object"}}}`))
	tools := func(functions ...string) string {
		return greeting(`"tools": [{"type": "function", "function": ` + strings.Join(functions, `}, {"type": "function", "function": `) + `}]`)
	}
	part := func(part string) string { return chat([]string{`{"role": "user", "content": [` + part + `]}`}) }
	for body, param := range map[string]string{
		`{}`: "model",
		`{"model": "agent", "messages": "Hello"}`:              "messages",
		`{"model": "weather"}`:                                 "variables.city",
		`{"model": "set", "tool_choice": "required"}`:          "tool_choice",
		greeting(`"n": 2`):                                     "n",
		greeting(`"logprobs": true`):                           "logprobs",
		greeting(`"frequency_penalty": 2.5`):                   "frequency_penalty",
		greeting(`"functions": []`):                            "functions",
		greeting(`"temprature": 1`):                            "temprature",
		greeting(`"temperature": 3`):                           "temperature",
		greeting(`"max_completion_tokens": 0`):                 "max_completion_tokens",
		greeting(`"reasoning_effort": "some"`):                 "reasoning_effort",
		greeting(`"stream": "yes"`):                            "stream",
		greeting(`"tools": [{"type": "custom"}]`):              "tools[0].type",
		greeting(`"tool_choice": {"type": "allowed_tools"}`):   "tool_choice",
		greeting(`"response_format": {"type": "json_schema"}`): "response_format.json_schema.schema",

		`{"model": "set", "response_format": {"type": "json_schema", "json_schema": {"schema": {}}}}`: "response_format",
		greeting(`"tool_choice": {"type": "function", "function": {"name": "find"}}`):                 "tool_choice.function.name",
		greeting(`"metadata": {"a": "` + strings.Repeat("x", 1<<14) + `"}`):                           "metadata",

		tools(`{"name": "find"}`):                            "tools[0].function.name",
		tools(`{"name": "a"}`, `{"name": "ping"}`):           "tools[1].function.name",
		tools(`{"name": "b"}`, `{"name": "b"}`):              "tools[1].function.name",
		tools(`{"name": "a", "parameters": {"type": 1}}`):    "tools[0].function.parameters",
		tools(`{"name": "a"}, "request": {"method": "get"}`): "tools[0].request",

		part(`{"type": "input_audio"}`):                                "messages[0].content[0].type",
		part(`{"type": "file", "file": {"file_id": "file-1"}}`):        "messages[0].content[0].file.file_data",
		part(`{"type": "image_url", "image_url": {"url": "a.png"}}`):   "messages[0].content[0]",
		chat([]string{`{"role": "function", "content": "1"}`}):         "messages[0].role",
		chat([]string{hello, `{"role": "tool", "tool_call_id": "a"}`}): "messages[1].tool_call_id",
	} {
		in.Send(completions, body).Refused(http.StatusBadRequest, param).Has("error.param", param, "error.type", "invalid_request_error")
	}
	in.Send(completions, "{").Refused(http.StatusBadRequest, "not valid JSON").Has("error.param", "null", "error.code", "null")
	in.Send("POST //v1/embeddings", "{}").Refused(http.StatusNotFound, "there is no route POST /v1/embeddings")
	in.Anonymous().Send(completions, greeting()).Refused(http.StatusUnauthorized, "Bearer").Has("error.code", "invalid_api_key")
	if runs := in.Get("/runs").Count(); runs != 0 {
		t.Errorf("%d runs were started", runs)
	}
}

func TestABusyOrStoppingServerRefusesInOpenAIsShape(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, func(o *app.Options) { o.Limits.MaxQueuedRuns = 1 }), StartBackend(t)
	in.Model(Calls(`find {}`))
	saveAgent(in.Client, Tools(HTTPTool("find", "get", backend.URL+"/held")))
	held := inBackground(func() Reply { return in.Send(completions, greeting()) })
	<-backend.Held
	busy := in.Send(completions, greeting()).Refused(http.StatusTooManyRequests, "--max-queued-runs").Has("error.code", "rate_limit_exceeded")

	in.Runs.Drain()
	stopping := in.Send(completions, greeting()).Refused(http.StatusServiceUnavailable, "stopping").Has("error.type", "server_error")
	for _, reply := range []Reply{busy, stopping} {
		if wantRetry(t, reply, ""); reply.Header.Get("Retry-After") == "" {
			t.Errorf("%d has no Retry-After", reply.Status)
		}
	}
	cut := held().Refused(http.StatusServiceUnavailable, "will go on")
	wantRetry(t, cut, "") // as a retry joins it
	in.Get("/runs/" + cut.Field("error.run_id")).Lacks("cancelled")
}

func inBackground(send func() Reply) (wait func() Reply) {
	replies := make(chan Reply, 1)
	go func() {
		defer close(replies)
		replies <- send()
	}()
	return func() Reply { return <-replies }
}

func TestARepeatWithAKeyResumesAFailedRun(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	refusal := llmtest.Turn{Status: http.StatusBadRequest, Error: "out of credit"}
	in.Model(Calls(`find {}`), refusal, Calls(`book {}`), refusal, Says("Booked."))
	saveAgent(in.Client, Tools(HTTPTool("find", "get", backend.URL), HTTPTool("book", "post", backend.URL+"/book")))
	wantRetry(t, in.Send(completions, greeting()).Refused(http.StatusBadRequest, "out of credit").Has("error.code", "run_failed"), "false")
	failed := in.Send(completions, greeting(), "Idempotency-Key: k").Refused(http.StatusBadRequest, "out of credit")
	wantRetry(t, failed, "false")

	id := failed.Field("error.run_id")
	in.Send(completions, greeting(), "Idempotency-Key: k").Has("id", id, "choices.0.message.content", "Booked.")
	if again := readStream(in.Client, greeting(streaming), "Idempotency-Key: k"); again.text() != "Booked." {
		t.Errorf("the repeat streams %q", again.text())
	}
	in.Send(completions, greeting(`"seed": 1`), "Idempotency-Key: k").Refused(http.StatusBadRequest, id).Has("error.param", "Idempotency-Key")
	if writes := len(backend.Requests("/book")); writes != 1 {
		t.Errorf("there were %d writes", writes)
	}
}

func TestAServedRunThatNeedsAPersonAnswersAtOnce(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Calls(`slow {}`, `book {}`, `ask {}`) })
	saveAgent(in.Client, Tools(HTTPTool("slow", "get", backend.URL+"/held"), HTTPTool("book", "post", backend.URL, `"approval": true`), Tool("ask")))
	reply := in.Send(completions, greeting()).Refused(http.StatusConflict, "book (needs_approval)").
		Has("error.code", "run_waiting", "error.waiting_for.#.name", `["book"]`)
	wantRetry(t, reply, "false")
	if streamed := in.Send(completions, greeting(streaming)); !strings.Contains(streamed.Body, `"code":"run_waiting"`) {
		t.Errorf("the stream is %s", streamed.Body)
	}

	backend.Release()
	id := reply.Field("error.run_id")
	in.Do("POST /runs/"+id+"/decisions", `{"decisions": [{"call_id": %q, "approve": true}]}`, reply.Field("error.waiting_for.0.call_id"))
	in.Get("//v1/chat/completions/"+id).Has("choices.0.message.tool_calls.#.function.name", `["ask"]`)
	in.Get("/inbox").Has("items.#.call.name", `["book"]`) // the streamed one's, and neither's call of ask
}
