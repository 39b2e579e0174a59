package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

const (
	responsesRoute = "POST //v1/responses"
	askFunction    = `"tools": [{"type": "function", "name": "ask"}]`
	tinyPDF        = "JVBERi0xLjQK"
	tinyPNG        = "iVBORw0KGgo="
)

// respond returns a request to the prompt agent, with its input and more JSON members.
func respond(input string, members ...string) string {
	return object(append(members, `"model": "agent", "input": `+input)...)
}

func list(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

func after(previous Reply) string {
	return fmt.Sprintf(`"previous_response_id": %q`, previous.Field("id"))
}

// outputFor answers a response's first call with a JSON value.
func outputFor(response Reply, output string) string {
	id := response.Field(`output.#(type=="function_call").call_id`)
	return fmt.Sprintf(`{"type": "function_call_output", "call_id": %q, "output": %s}`, id, output)
}

func TestAResponseTakesItemsAndSettingsAndIsKept(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Model(Says(`{"a": 1}`))
	in.Do("POST /prompts", `{"name": "agent", "model": "fake/m", "settings": {"top_p": 0.5},
		"messages": [{"role": "system", "content": "Help {{who}} in {{city}} at {{time}}."}]}`)
	const png = "data:image/png;base64," + tinyPNG
	reply := in.Do(responsesRoute, object(
		`"prompt": {"id": "agent", "version": "1", "variables": {"who": {"type": "input_text", "text": "guests"}, "time": "six"}}`,
		`"variables": {"time": "noon"}, "metadata": {"city": "Oslo"}, "instructions": "Be brief."`,
		`"input": `+list(
			`{"role": "developer", "content": "Be kind."}`,
			`{"type": "message", "role": "user", "content": [{"type": "input_text", "text": "See"}, {"type": "input_file", "file_data": "`+tinyPDF+`"}]}`,
			`{"type": "reasoning", "id": "rs_1", "summary": [], "content": [{"type": "reasoning_text", "text": "Hmm."}]}`,
			`{"type": "function_call", "call_id": "a", "name": "ask", "arguments": "{\"n\": 1}"}`,
			`{"role": "assistant", "content": [{"type": "output_text", "text": "Asking.", "annotations": []}]}`,
			`{"type": "function_call_output", "call_id": "a", "output": [{"type": "input_image", "image_url": "`+png+`"}]}`),
		`"temperature": 0.25, "top_p": 1, "max_output_tokens": 50, "frequency_penalty": 0.5, "top_k": 3, "reasoning": {"effort": "low", "summary": "auto"}`,
		`"text": {"format": {"type": "json_schema", "name": "a", "schema": {"type": "object"}}, "verbosity": "low"}`,
		`"store": false, "include": ["reasoning.encrypted_content"], "background": false, "truncation": "auto", "conversation": null`,
	)).Has("object", "response", "status", "completed", "model", "agent@1", "instructions", "Be brief.", "metadata.city", "Oslo",
		"output.#.content", `[[{"type":"output_text","text":"{\"a\": 1}","annotations":[]}]]`, "tool_choice", "auto", "tools", "[]",
		"usage", `{"input_tokens":100,"output_tokens":20,"total_tokens":120,`+
			`"input_tokens_details":{"cached_tokens":40,"cache_write_tokens":0},"output_tokens_details":{"reasoning_tokens":5}}`)
	wantSent(t, model, "[temperature,top_p,max_tokens,frequency_penalty,top_k,verbosity,reasoning_effort,response_format.json_schema.name]",
		`[0.25,0.5,50,0.5,3,"low","low","a"]`)
	in.Get(reply.Path()).Has("warnings", `["the request's top_p is not used, as the prompt sets its own"]`,
		"messages.#.role", `["system","system","system","user","assistant","tool","assistant"]`,
		"messages.0.content", "Help guests in Oslo at noon.", "messages.1.content", "Be brief.", "messages.3.content.1.type", "pdf",
		"messages.4.content", "Asking.", "messages.4.tool_calls.0.arguments.n", "1", "messages.5.content.0.type", "image")
	in.Get("//v1/responses/"+reply.Field("id")).Has("@this", reply.Body)
}

// The fakes refuse a turn that comes back without its signature.
func TestAChainOfResponsesKeepsItsHiddenRounds(t *testing.T) {
	t.Parallel()
	for _, kind := range llmtest.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			in, backend := Start(t), StartBackend(t)
			thinks := func(turn llmtest.Turn) llmtest.Turn { turn.Reasoning = "Hmm."; return turn }
			model := in.Provider("fake", kind, llmtest.Turns(
				thinks(Calls(`book {"n":1}`)), thinks(Calls(`ask {"n":2}`, `book {"n":3}`)), Says("Done."), Says("Welcome.")))
			in.Do("POST /prompts", `{"name": "agent", "model": "fake/m", "messages": [{"role": "system", "content": "Help {{who}}."}], %s}`,
				Tools(HTTPTool("book", "post", backend.URL+"/book")))

			first := in.Do(responsesRoute, respond(`"Hello"`, askFunction, `"instructions": "Be brief.", "variables": {"who": "Ann"}`)).Lacks("book")
			in.Restart()
			in.Send(responsesRoute, respond(`"And?"`, after(first))).Refused(http.StatusBadRequest, "function_call_output").Has("error.param", "previous_response_id")
			results := respond(list(outputFor(first, `"Yes"`)), askFunction, after(first))
			second := in.Do(responsesRoute, results).Has("output.0.content.0.text", "Done.", "previous_response_id", first.Field("id"))
			script := []string{"user: Hello", `assistant: book{"n":1}`, `tool: POST /book {"n":1}`,
				`assistant: ask{"n":2} book{"n":3}`, "tool: Yes", `tool: POST /book {"n":3}`}
			wantScript(t, model, append([]string{"system: Help Ann."}, script...)...)
			in.Do(responsesRoute, results).Has("@this", second.Body)

			in.Exec(`UPDATE runs SET removing = TRUE WHERE id = $1`, first.Field("id"))
			in.Do(responsesRoute, respond(`"Thanks"`, askFunction, after(second), `"variables": {"who": "Bob"}`))
			wantScript(t, model, slices.Concat([]string{"system: Help Bob."}, script, []string{"assistant: Done.", "user: Thanks"})...)
			if writes := len(backend.Requests("/book")); writes != 2 {
				t.Errorf("there were %d writes, want 2", writes)
			}
		})
	}
}

func TestAnotherProcessGoesOnFromAResponse(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	peer := in.StartPeer()
	model := in.Model(Calls(`book {}`, `ask {}`), Says("Done."), Says("Welcome."))
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL)))
	first := in.Do(responsesRoute, respond(`"Hello"`, askFunction))
	second := peer.Do(responsesRoute, respond(list(outputFor(first, `"Yes"`)), askFunction, after(first)))
	third := in.Do(responsesRoute, respond(`"Thanks"`, after(second), `"instructions": "Be warm."`))
	wantScript(t, model, "system: Help. Be warm.", "user: Hello", "assistant: book{} ask{}", "tool: POST / {}", "tool: Yes", "assistant: Done.", "user: Thanks")
	peer.Get("//v1/responses/"+third.Field("id")).Has("@this", third.Body)
}

func TestAChainOfResponsesKeepsItsSummariesAndLongResults(t *testing.T) {
	t.Parallel()
	in := Start(t)
	_, members := in.Pondering()
	saveAgent(in.Client, members)
	reply := in.Do(responsesRoute, respond(`"Hello"`))
	for range 2 {
		reply = in.Do(responsesRoute, respond(`"Thanks"`, after(reply)))
	}
	in.Get(reply.Path()).Has("turns.#", "1", "turns.0.window.summarized.0", "2")

	model := in.Provider("reader", llmtest.OpenAIChat, llmtest.Turns(Calls(`long {}`), Says("Seen."), Says("Yes."), Reads("r1", 100_000), Says("Read.")))
	text := Lines(20_000)
	in.Do("POST /prompts", `{"name": "agent", "model": "reader/m", "messages": [], %s}`, Tools(LongTool(t, "long", "get", text)))
	reply = in.Do(responsesRoute, respond(`"Hello"`))
	for range 2 {
		reply = in.Do(responsesRoute, respond(`"More"`, after(reply)))
	}
	if got := lastRequest(model).Last().Text; !strings.Contains(got, text[100_000:100_100]) {
		t.Errorf("read_result gave %.200q", got)
	}
}

func TestOnlyItsOwnCallerGoesOnFromAResponse(t *testing.T) {
	t.Parallel()
	in, _ := bookingAgent(t, `book {}`)
	mine, theirs := in.WithToken("mine", "runner"), in.WithToken("theirs", "runner")
	first := mine.Do(responsesRoute, respond(`"Hello"`, `"user": "ann"`))
	for _, refused := range []Reply{
		theirs.Send(responsesRoute, respond(`"And?"`, after(first))),
		mine.Send(responsesRoute, respond(`"And?"`, after(first), `"user": "bob"`)),
		in.OtherOrg().Send(responsesRoute, respond(`"And?"`, after(first))),
		in.Send(responsesRoute, respond(`"And?"`, after(in.Run()))),
	} {
		refused.Refused(http.StatusNotFound, "no run").Has("error.code", "previous_response_not_found", "error.param", "previous_response_id")
	}
	theirs.Send("GET //v1/responses/"+first.Field("id"), "").Refused(http.StatusNotFound, "no run")
	theirs.Do(responsesRoute, respond(list(hello, first.Field("output.0"), `{"role": "user", "content": "And?"}`)))
	in.Get("/runs/"+in.Get("/runs").Field("items.0.id")).Has("messages.#.role", `["system","user","assistant","user","assistant"]`)
}

func TestAMessagesIDNamesItsRunWhateverComesBefore(t *testing.T) {
	t.Parallel()
	in, model := bookingAgent(t, `book {}`)
	first := in.Do(responsesRoute, respond(`"Hello"`))
	in.Do(responsesRoute, respond(`"Hello"`)) // so that the answer alone could be either's
	in.Do(responsesRoute, respond(list(hello, first.Field("output.0"), `{"role": "user", "content": "And?"}`), `"instructions": "Now."`))
	wantScript(t, model, "system: Help. Now.", "user: Hello", "assistant: book{}", "tool: POST / {}", "assistant: OK", "user: And?")
}

func TestAConversationThatTheServerKeepsHasALimit(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	in.Model(Says("OK"))
	saveAgent(in.Client)
	first := in.Do(responsesRoute, respond(`"Hello"`))
	in.Exec(`UPDATE journal SET entry = replace(entry, 'Hello', hex(zeroblob(17 << 20))) WHERE seq = 1`)
	in.Send(responsesRoute, respond(`"And?"`, after(first))).Refused(http.StatusRequestEntityTooLarge, "33554432 bytes")
}

func TestTheEventsOfAResponseAddUpToIt(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(llmtest.Turn{Text: "Which?", Calls: Calls(`ask {"n":1}`).Calls}, llmtest.Turn{Refusal: "No."}, llmtest.Turn{Text: "Cut", Truncated: true},
		llmtest.Turn{Text: "Booking.", Calls: Calls(`book {}`).Calls}, llmtest.Turn{Status: http.StatusBadRequest, Error: "out of credit"})
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/held")))
	open := func() *chatStream {
		return openStreamAt(in.Client, responsesRoute, respond(`"Hello"`, askFunction, streaming))
	}
	wantEvents := func(s *chatStream, types string) Reply {
		t.Helper()
		events := s.rest().asReply(in.Client)
		for i := range s.events {
			events.Has(fmt.Sprint(i, ".sequence_number"), fmt.Sprint(i))
		}
		if got := strings.ReplaceAll(s.all("type"), "response.", " "); got != " created in_progress "+types {
			t.Errorf("the events are%s, want %s", got, types)
		}
		return events
	}
	const (
		startText = "output_item.added content_part.added output_text.delta"
		text      = startText + " output_text.done content_part.done output_item.done"
	)

	events := wantEvents(open(), text+" output_item.added function_call_arguments.delta function_call_arguments.done output_item.done completed").
		Has("0.response.output", "[]", "0.response.status", "in_progress", "2.item.content", "[]", "3.part.text", Empty, "4.content_index", "0",
			"8.output_index", "1", "8.item.arguments", Empty, "9.delta", `{"n":1}`)
	events.Has("12.response.output", events.Field("[7.item,11.item]"))
	id := events.Field("0.response.id")
	in.Get("//v1/responses/"+id).Has("@this", events.Field("12.response"))
	openStreamAt(in.Client, "GET //v1/responses/"+id+"?stream=true", "").rest().asReply(in.Client).Has("@this", events.Body)

	wantEvents(open(), "output_item.added content_part.added refusal.delta refusal.done content_part.done output_item.done completed").
		Has("8.response.output.0.content", `[{"type":"refusal","refusal":"No."}]`)
	wantEvents(open(), text+" incomplete").Has("8.response.incomplete_details.reason", "max_output_tokens", "8.response.output.0.status", "incomplete")

	failing := open()
	backend.Release()
	events = wantEvents(failing, startText+"error failed").
		Has("5.error.code", "run_failed", "6.response.status", "failed", "6.response.output.0.content.0.text", "Booking.")
	failed := in.Get("//v1/responses/"+events.Field("5.error.run_id")).Has("status", "failed", "error.message", "~out of credit")
	in.Send(responsesRoute, respond(`"And?"`, after(failed))).Refused(http.StatusConflict, "is failed")
}

func TestRefusalsOfResponsesNameItsOwnFields(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model()
	saveAgent(in.Client, Tools(HTTPTool("find", "get", backend.URL)))
	with := func(member string) string { return respond(`"Hello"`, member) }
	items := func(items ...string) string { return respond(list(items...), `"instructions": "Be brief."`) }
	part := func(part string) string { return items(hello, `{"role": "user", "content": [`+part+`]}`) }
	const thought = `{"type": "reasoning"}`
	for body, param := range map[string]string{
		`{}`:                                    "model",
		`{"model": "fake/m"}`:                   "input",
		respond(`7`):                            "input",
		with(`"prompt": {"id": "weather"}`):     "prompt",
		with(`"background": true`):              "background",
		with(`"conversation": "conv_1"`):        "conversation",
		with(`"max_tool_calls": 1`):             "max_tool_calls",
		with(`"max_output_tokens": 0`):          "max_output_tokens",
		with(`"session": " a"`):                 "session",
		with(`"reasoning": {"effort": "some"}`): "reasoning.effort",
		with(`"reasoning": {"mode": "pro"}`):    "reasoning.mode",
		with(`"text": {"verbosity": "some"}`):   "text.verbosity",

		with(`"include": ["message.output_text.logprobs"]`):                             "include[0]",
		with(`"prompt": {"variables": {"a": {"type": "input_image"}}}`):                 "prompt.variables.a",
		with(`"text": {"format": {"type": "json_schema"}}`):                             "text.format.schema",
		with(`"text": {"format": {"type": "json_schema", "schema": {"type": 1}}}`):      "text.format.schema",
		with(`"tools": [{"type": "web_search"}]`):                                       "tools[0].type",
		with(`"tools": [{"type": "function", "name": "find"}]`):                         "tools[0].name",
		with(`"tools": [{"type": "function", "name": "a", "parameters": {"type": 1}}]`): "tools[0].parameters",
		with(`"tool_choice": {"type": "function", "name": "find"}`):                     "tool_choice.name",
		with(`"tool_choice": {"type": "mcp"}`):                                          "tool_choice",

		items(hello, `{"type": "item_reference", "id": "msg_1"}`):                       "input[1].type",
		items(`{"role": "tool", "content": "1"}`):                                       "input[0].role",
		items(hello, thought, `{"type": "function_call", "name": "a"}`):                 "input[2].call_id",
		items(hello, thought, `{"type": "function_call", "call_id": "a", "name": "a"}`): "input[2]",
		items(hello, thought, `{"type": "function_call_output", "call_id": "a"}`):       "input[2].call_id",
		part(`{"type": "input_audio"}`):                                                 "input[1].content[0].type",
		part(`{"type": "input_image", "file_id": "file-1"}`):                            "input[1].content[0].image_url",
		part(`{"type": "input_image", "image_url": "a.png"}`):                           "input[1].content[0]",
	} {
		in.Send(responsesRoute, body).Refused(http.StatusBadRequest, param).Has("error.param", param)
	}
	in.Get("/runs").Has("items", "[]")
}
