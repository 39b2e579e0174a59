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
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	messagesRoute = "POST //v1/messages"
	askCustom     = `"tools": [{"name": "ask", "input_schema": {"type": "object"}}]`
	asAnthropic   = "Anthropic-Version: 2023-06-01"
)

func blocks(role string, content ...string) string {
	return fmt.Sprintf(`{"role": %q, "content": %s}`, role, list(content...))
}

// turnOf returns a reply of the Messages API as its client sends it back.
func turnOf(reply Reply) string {
	return `{"role": "assistant", "content": ` + reply.Field("content") + `}`
}

// toolResultFor answers the first call of such a reply, with more JSON members.
func toolResultFor(reply Reply, members string) string {
	return fmt.Sprintf(`{"type": "tool_result", "tool_use_id": %q, %s}`, reply.Field(`content.#(type=="tool_use").id`), members)
}

func TestAMessageTakesBlocksAndSettings(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Provider("fake", llmtest.Anthropic, llmtest.Turns(Calls(`ask {"n":1}`), llmtest.Turn{Raw: `{"type": "message", "role": "assistant",
		"content": [{"type": "text", "text": "Done"}], "stop_reason": "stop_sequence", "stop_sequence": "END",
		"usage": {"input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 4, "output_tokens": 8}}`}))
	saveAgent(in.Client, `"settings": {"stream": false}`)
	const cached = `"cache_control": {"type": "ephemeral"}`
	asked := blocks("user", `{"type": "text", "text": "See", `+cached+`}`,
		`{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "`+tinyPNG+`"}}`,
		`{"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "`+tinyPDF+`"}}`,
		`{"type": "document", "title": "Note", "source": {"type": "text", "media_type": "text/plain", "data": "Buy milk."}}`)
	first := in.Do(messagesRoute+"?beta=true", chat([]string{asked},
		`"system": [{"type": "text", "text": "Be brief."}, {"type": "text", "text": "Be kind.", `+cached+`}]`,
		`"tools": [{"name": "ask", "description": "Asks.", "input_schema": {"type": "object"}, "input_examples": [{"n": 1}], `+cached+`}]`,
		`"tool_choice": {"type": "tool", "name": "ask", "disable_parallel_tool_use": true}`,
		`"max_tokens": 50, "temperature": 0.5, "top_k": 3, "stop_sequences": ["END"], "metadata": {"user_id": "ann"}, "context_management": {"edits": []}`,
	)).Has("type", "message", "model", "agent@1", "stop_reason", "tool_use", "content.#.input", `[{"n":1}]`, "stop_sequence", "null")
	first.Has("id", first.Header.Get("Request-Id"))
	wantSent(t, model, "[max_tokens,temperature,top_k,stop_sequences,tool_choice.disable_parallel_tool_use,tools.0.description]",
		`[50,0.5,3,["END"],true,"Asks.\nExample input: {\"n\":1}"]`)
	in.Get(first.Path()).Has("metadata.user_id", "ann", "messages.1.content", "Be brief.", "messages.2.content", "Be kind.",
		"messages.3.content.#.type", `["text","image","pdf","text","text"]`, "messages.3.content.4.text", "Buy milk.\n\n")

	withThinking := strings.Replace(turnOf(first), `[`, `[{"type": "thinking", "thinking": "Hmm.", "signature": "another's"}, `, 1)
	results := blocks("user", toolResultFor(first, `"is_error": true, "content": [{"type": "text", "text": "Out"}]`), `{"type": "text", "text": "Go on"}`)
	second := in.Do(messagesRoute, chat([]string{asked, withThinking, results}, askCustom)).
		Has("content", `[{"type":"text","text":"Done"}]`, "stop_reason", "stop_sequence", "stop_sequence", "END",
			"usage.[input_tokens,cache_creation_input_tokens,cache_read_input_tokens,output_tokens]", "[1,2,4,8]")
	wantSent(t, model, "messages.2.content.[0.is_error,1.text]", `[true,"Go on"]`)
	in.Get("//v1/messages/"+second.Field("id")).Has("@this", second.Body)
}

func TestADeferredToolIsOfferedOnceTheConversationBringsItIn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Model(Calls(`search {}`), Says("OK"))
	saveAgent(in.Client)
	const tools = `"tools": [{"name": "search"}, {"name": "found", "defer_loading": true},
		{"name": "added", "defer_loading": true}, {"name": "never", "defer_loading": true}]`
	first := in.Do(messagesRoute, greeting(tools))
	wantSent(t, model, "tools.#.function.name", `["search"]`)

	in.Do(messagesRoute, chat([]string{
		hello, turnOf(first), blocks("user", toolResultFor(first, `"content": [{"type": "tool_reference", "tool_name": "found"}]`)),
		blocks("system", `{"type": "tool_addition", "tool": {"type": "tool_reference", "name": "added"}}`,
			`{"type": "tool_removal", "tool": {"type": "tool_reference", "name": "search"}}`),
	}, tools))
	wantSent(t, model, "tools.#.function.name", `["found","added"]`)
	wantSent(t, model, `messages.#(role=="tool").content`, `"The tool found can now be called.\n"`)
}

func TestThinkingTakesTheFormThatTheModelHas(t *testing.T) {
	t.Parallel()
	in := Start(t)
	ok := func(llmtest.Request) llmtest.Turn { return Says("OK") }
	claude, other := in.Provider("claude", llmtest.Anthropic, ok), in.Provider("fake", llmtest.OpenAIChat, ok)
	saveAgent(in.Client, `"settings": {"stop": "END"}`)
	const budget = `"thinking": {"type": "enabled", "budget_tokens": 4000}, "max_tokens": 5000`
	in.Do(messagesRoute, `{"model": "claude/claude-sonnet-4-5", "messages": [%s], %s}`, hello, budget)
	wantSent(t, claude, "thinking.budget_tokens", "4000")

	in.Get(in.Do(messagesRoute, greeting(budget, `"stop_sequences": ["STOP"]`)).Path()).
		Has("warnings.0", "~stop_sequences is not used", "warnings.1", "~thinking gave way")
	wantSent(t, other, "reasoning_effort", `"medium"`)
	in.Do(messagesRoute, greeting(`"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}`))
	wantSent(t, other, "reasoning_effort", `"low"`)
	in.Get(in.Do(messagesRoute, greeting(`"thinking": {"type": "disabled"}, "output_config": {"effort": "low"}`)).Path()).
		Has("warnings.0", "~output_config.effort is not used")
}

func TestTheEventsOfAMessage(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(llmtest.Turn{Text: "Which?", Calls: Calls(`ask {"n":1}`).Calls}, llmtest.Turn{Refusal: "No."},
		Calls(`book {}`), llmtest.Turn{Status: http.StatusBadRequest, Error: "out of credit"})
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/held")))
	open := func() *chatStream { return openStreamAt(in.Client, messagesRoute, greeting(askCustom, streaming)) }

	const block = `"content_block_start","content_block_delta","content_block_stop",`
	open().rest().asReply(in.Client).Has("#.type", `["message_start",`+block+block+`"message_delta","message_stop"]`,
		"#.index", "[0,0,0,1,1,1]", "0.message.content", "[]", "2.delta.text", "Which?", "4.content_block.input", "{}",
		"5.delta.partial_json", `{"n":1}`, "7.delta.stop_reason", "tool_use", "7.usage.input_tokens", "60", "7.usage.cache_read_input_tokens", "40")
	open().rest().asReply(in.Client).Has("1.delta.stop_reason", "refusal", "1.delta.stop_details.explanation", "No.")

	failing := open()
	backend.Release()
	failing.rest().asReply(in.Client).Has("#.type", `["message_start","ping","error"]`, "2.error.code", "run_failed")
}

func TestAnthropicsClientsHaveTheirOwnHeaderErrorsAndModels(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxRequestBytes = 1 << 12 })
	in.Model(Says("OK"))
	saveAgent(in.Client)
	anonymous, key := in.Anonymous(), "X-Api-Key: "+in.WithToken("service", "runner").Token
	anonymous.Send(messagesRoute, greeting(), key, "Anthropic-Beta: any").Has("content.0.text", "OK")
	anonymous.Send("GET /runs", "", key).Refused(http.StatusUnauthorized, "Bearer")

	wantError := func(reply Reply, status int, kind string) {
		t.Helper()
		reply.Refused(status, " ").Has("type", "error", "error.type", kind)
	}
	wantError(anonymous.Send(messagesRoute, greeting(), "X-Api-Key: wrong"), http.StatusUnauthorized, "authentication_error")
	wantError(anonymous.Send("GET //v1/models", "", asAnthropic), http.StatusUnauthorized, "authentication_error")
	wantError(in.WithToken("reader", "viewer").Send(messagesRoute, greeting()), http.StatusForbidden, "permission_error")
	wantError(in.Send(messagesRoute, greeting(), "Anthropic-Workspace-Id: gone"), http.StatusNotFound, "not_found_error")
	wantError(in.Send("POST //v1/files", "{}", asAnthropic), http.StatusNotFound, "not_found_error")
	wantError(in.Send("GET //v1/messages", ""), http.StatusMethodNotAllowed, "invalid_request_error")
	wantError(in.Send(messagesRoute, greeting(`"system": "`+strings.Repeat("x", 1<<12)+`"`)), http.StatusRequestEntityTooLarge, "request_too_large")
	in.Send(completions, "{}", asAnthropic).Refused(http.StatusBadRequest, "model").Has("type", Absent)

	models := func(query string) Reply { return anonymous.Send("GET //v1/models"+query, "", key, asAnthropic) }
	models("").Has("data.#.id", `["agent","weather"]`, "data.0.type", "model", "has_more", "false", "last_id", "weather")
	models("?limit=1").Has("data.#.id", `["agent"]`, "has_more", "true")
	models("?limit=1&after_id=agent").Has("data.#.id", `["weather"]`, "has_more", "false")
	models("?before_id=weather").Has("data.#.id", `["agent"]`)
	models("/agent@1").Has("display_name", "agent@1")
	wantError(models("?after_id=gone"), http.StatusBadRequest, "invalid_request_error")
	for _, query := range []string{"?limit=0", "?limit=many", "?beta=maybe"} {
		wantError(models(query), http.StatusBadRequest, "invalid_request_error")
	}
}

func TestTokensAreEstimatedWithoutARun(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Says("OK"))
	in.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 8000}}}`)
	saveAgent(in.Client, Tools(Tool("find")))
	body := greeting(askCustom, `"system": "`+strings.Repeat("Be brief. ", 100)+`"`)
	estimate := in.Do(messagesRoute+"/count_tokens?beta=true", body).Field("input_tokens")
	in.Get("/runs").Has("items", "[]")

	id := in.Do(messagesRoute, body).Field("id")
	entry, err := db.Column[string](in.DB.Read(t.Context()).Row(`SELECT entry FROM journal WHERE run_id = $1 ORDER BY seq DESC LIMIT 1`, id))
	if want := gjson.Get(entry, "turn.window.estimate").Raw; err != nil || estimate != want {
		t.Errorf("the estimate is %s, and that of the run's first turn %s (%v)", estimate, want, err)
	}
}

func TestRefusalsOfMessagesNameItsOwnFields(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model()
	saveAgent(in.Client, Tools(HTTPTool("find", "get", backend.URL)))
	second := func(role, block string) string {
		return chat([]string{hello, blocks(role, `{"type": "thinking"}`, block)}, `"system": "Be brief."`)
	}
	for body, param := range map[string]string{
		`{}`:                                    "model",
		`{"model": "fake/m"}`:                   "messages",
		greeting(`"container": "c"`):            "container",
		greeting(`"mcp_servers": [{}]`):         "mcp_servers",
		greeting(`"max_tokens": 0`):             "max_tokens",
		greeting(`"stop_sequences": ["a", ""]`): "stop_sequences[1]",
		greeting(`"metadata": {"user_id": 7}`):  "metadata.user_id",

		greeting(`"system": [{"type": "image"}]`):                                              "system[0].type",
		greeting(`"thinking": {"type": "some"}`):                                               "thinking.type",
		greeting(`"thinking": {"type": "enabled"}`):                                            "thinking.budget_tokens",
		greeting(`"output_config": {"task_budget": {}}`):                                       "output_config.task_budget",
		greeting(`"output_format": {"type": "a"}, "output_config": {"format": {"type": "b"}}`): "output_format",
		greeting(`"output_config": {"effort": "some"}`):                                        "output_config.effort",
		greeting(`"output_config": {"format": {"type": "json_schema"}}`):                       "output_config.format.schema",
		greeting(`"tools": [{"type": "web_search_20250305", "name": "a"}]`):                    "tools[0].type",
		greeting(`"tools": [{"name": "a", "defer_loading": true}, {"name": "find"}]`):          "tools[1].name",
		greeting(`"tools": [{"name": "a", "input_schema": {"type": 1}}]`):                      "tools[0].input_schema",
		greeting(`"tool_choice": {"type": "tool", "name": "find"}`):                            "tool_choice.name",
		greeting(`"tool_choice": {"type": "required"}`):                                        "tool_choice.type",

		second("tool", `{"type": "text"}`):                                         "messages[1].role",
		second("user", `{"type": "tool_use"}`):                                     "messages[1].content[1].type",
		second("user", `{"type": "tool_result", "tool_use_id": "a"}`):              "messages[1].content[1].tool_use_id",
		second("user", `{"type": "image", "source": {"type": "file"}}`):            "messages[1].content[1].source.type",
		second("user", `{"type": "image", "source": {"type": "url", "url": "a"}}`): "messages[1].content[1]",
		second("user", `{"type": "document", "citations": {"enabled": true}}`):     "messages[1].content[1].citations",
		second("system", `{"type": "tool_addition", "tool": {"type": "mcp"}}`):     "messages[1].content[1].tool.type",
		second("assistant", `{"type": "tool_use", "id": "a", "name": "a"}`):        "messages[1].content[1]",
	} {
		in.Send(messagesRoute, body).Refused(http.StatusBadRequest, param).Has("error.param", param, "error.type", "invalid_request_error")
	}
	in.Get("/runs").Has("items", "[]")
}
