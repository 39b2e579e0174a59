package prompt_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func withMessages(messages string) string {
	return `{"model": "fake/m", "messages": [` + messages + `]}`
}

func withRequest(members string) string {
	return Prompt(Tools(Tool("t", `"request": {"method": "get", "url": "https://a.example/"`+members+`}`)))
}

func TestFaultyDocumentsAreRefusedByField(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Model()
	const asks = `{"role": "assistant", "tool_calls": [{"id": "a", "name": "t"}]}`
	for _, c := range []struct{ document, field, message string }{
		{`7`, "", "a document or a saved one's name"},
		{`{"messages": []}`, "model", "provider/model-id"},
		{`{"model": "fake/m", "messages": []}`, "messages", "at least one"},
		{`{"model": "openai/m", "messages": [{"role": "user", "content": "Go"}]}`, "model", "OPENAI_API_KEY"},
		{Prompt(`"tool": []`), "tool", "unknown field"},
		{Prompt(`"settings": {"temperature": 3}`), "settings.temperature", "from 0 to 2"},
		{Prompt(`"settings": {"max_tokens": 0}`), "settings.max_tokens", "from 1"},
		{Prompt(`"settings": {"stop": ["a", 1]}`), "settings.stop[1]", "must be text"},
		{Prompt(`"settings": {"stop": ""}`), "settings.stop[0]", "empty"},
		{Prompt(`"settings": {"reasoning": "hard"}`), "settings.reasoning.effort", "one of none"},
		{Prompt(`"settings": {"response_format": "xml"}`), "settings.response_format.type", "json_schema"},
		{Prompt(`"settings": {"response_format": {"schema": {"type": 4}}}`), "settings.response_format.schema", "not a valid JSON Schema"},
		{Prompt(`"max_tool_rounds": 0`), "max_tool_rounds", "from 1 to 500"},
		{Prompt(`"max_tool_rounds": 501`), "max_tool_rounds", "from 1 to 500"},
		{Prompt(`"tool_choice": "always"`), "tool_choice", "none, auto, required, any"},
		{Prompt(`"tool_choice": "required"`), "tool_choice", "no tools"},
		{Prompt(`"tool_choice": {"name": "u"}`, Tools(Tool("t"))), "tool_choice.name", `no tool named "u"`},

		{withMessages(`{"role": "robot", "content": "x"}`), "messages[0].role", "system, user"},
		{withMessages(`{"role": "user"}`), "messages[0].content", "required"},
		{withMessages(`{"role": "user", "content": {"city": null}}`), "messages[0].content", "put it in quotes"},
		{withMessages(`{"role": "user", "content": [{"type": "audio"}]}`), "messages[0].content[0].type", "text, image or pdf"},
		{withMessages(`{"role": "user", "content": [{"type": "image"}]}`), "messages[0].content[0]", "either url or data"},
		{withMessages(`{"role": "user", "content": [{"type": "image", "url": "file:///etc/hosts"}]}`), "messages[0].content[0].url", "http"},
		{withMessages(`{"role": "user", "content": [{"type": "image", "data": "aGk="}]}`), "messages[0].content[0].media_type", "image/png"},
		{withMessages(`{"role": "system", "content": [{"type": "pdf", "url": "https://a.example"}]}`), "messages[0].content[0].type", "only user and tool"},
		{withMessages(asks), "messages[0].tool_calls[0]", "followed by a tool message"},
		{withMessages(asks + `, {"role": "user", "content": "x"}`), "messages[0].tool_calls[0]", "followed by a tool message"},
		{withMessages(asks + `, {"role": "tool", "tool_call_id": "b"}`), "messages[1].tool_call_id", "unanswered call"},
		{withMessages(asks + strings.Repeat(`, {"role": "tool", "tool_call_id": "a"}`, 2)), "messages[2].tool_call_id", "unanswered call"},

		{Prompt(Tools(`"t"`)), "tools[0]", "must be an object"},
		{Prompt(Tools(Tool("t"), Tool("t"))), "tools[1].definition.schema.name", "another tool"},
		{Prompt(Tools(Tool(""))), "tools[0].definition.schema.name", "required"},
		{Prompt(Tools(`{"type": "web_search"}`)), "tools[0].type", "must be function"},
		{Prompt(Tools(`{"link": "gone"}`)), "tools[0].link", `no tool named "gone"`},
		{Prompt(Tools(`{"link": "t", "approval": true}`)), "tools[0].approval", "unknown field"},
		{Prompt(Tools(`{"function": {"name": "t"}}`)), "tools[0].function.description", "required"},
		{Prompt(Tools(`{"name": "t", "description": "d", "input_schema": {"type": "string"}}`)), "tools[0].input_schema.type", "must be object"},
		{Prompt(Tools(`{"name": "t", "description": "d", "inputSchema": {"$ref": "file:///etc/hosts"}}`)), "tools[0].inputSchema", "stand alone"},
		{Prompt(Tools(`{"name": "t", "description": "d", "parameters": []}`)), "tools[0].parameters", "JSON Schema"},
		{Prompt(Tools(Tool("t", `"timeout_ms": 600001`))), "tools[0].timeout_ms", "--max-tool-timeout"},
		{Prompt(Tools(HTTPTool("t", "trace", "https://a.example"))), "tools[0].request.method", "get, post"},
		{Prompt(Tools(HTTPTool("t", "get", "a.example"))), "tools[0].request.url", "http"},
		{Prompt(Tools(HTTPTool("t", "get", "https://{{secrets.HOST}}/"))), "tools[0].request.url", "scheme, host or port"},
		{Prompt(Tools(HTTPTool("t", "get", "https://a.example/orders/{{n}}"))), "tools[0].request.url", "write {n}"},
		{withRequest(`, "headers": {"X": "a\r\nY: b"}`), "tools[0].request.headers.X", "line breaks"},
		{withRequest(`, "headers": {"X Y": "a"}`), "tools[0].request.headers", "name"},
		{withRequest(`, "query": {"q": "{{city}}"}`), "tools[0].request.query.q", "no variables"},
		{withRequest(`, "headers": {"X": "{{secrets.NONE}}"}`), "tools[0].request", `no secret "NONE"`},
		{withRequest(`, "retry": {"maxAttempts": 11}`), "tools[0].request.retry.maxAttempts", "from 1 to 10"},
		{withRequest(`, "retry": {"initialDelay": -1}`), "tools[0].request.retry.initialDelay", "from 0"},
	} {
		in.Send("POST /runs", `{"prompt": `+c.document+`}`).
			Refused(http.StatusUnprocessableEntity, c.message).Has("errors.0.location", strings.TrimSuffix("prompt."+c.field, "."))
	}
	if in.Get("/runs").Has("items", "[]"); len(fake.Requests()) > 0 {
		t.Error("a faulty document reached the model")
	}
}

func TestToolsOfOtherAPIsAreConverted(t *testing.T) {
	t.Parallel()
	in := Start(t)
	const schema = `{"type":"object","properties":{"b":{"type":"string"},"a":{"maximum":12345678901234567890}}}`
	for _, form := range []string{
		`{"type": "function", "definition": {"schema": {"name": "t", "description": "d", "parameters": %s}}}`,
		`{"type": "function", "function": {"name": "t", "description": "d", "parameters": %s}}`,
		`{"type": "function", "name": "t", "description": "d", "parameters": %s, "strict": null}`,
		`{"name": "t", "description": "d", "input_schema": %s, "cache_control": {"type": "ephemeral"}}`,
		`{"name": "t", "title": "d", "inputSchema": %s, "outputSchema": {}, "annotations": {"openWorldHint": true}}`,
	} {
		in.Do("POST /tools", form, schema).Has("type", "function", "definition", `{"schema":{"name":"t","description":"d","parameters":`+schema+`}}`)
	}
	in.Do("POST /tools", `{"name": "t", "description": "d", "inputSchema": {}, "annotations": {"readOnlyHint": true},
		"request": {"method": "POST", "url": "https://a.example"}}`).Has("read_only", "true", "request.method", "POST")
}

func TestWhatAnAnthropicToolTellsTheModelIsKeptOrRefused(t *testing.T) {
	t.Parallel()
	in := Start(t)
	const tool = `{"name": "t", "description": "Finds.", "input_schema": {}, %s}`
	in.Do("POST /tools", tool, `"input_examples": [{"id": 12345678901234567890}, {"q": "a b"}], "defer_loading": false`).
		Has("definition.schema.description", "Finds.\n\nExamples of arguments:\n{\"id\":12345678901234567890}\n{\"q\":\"a b\"}")
	in.Send("POST /tools", fmt.Sprintf(tool, `"defer_loading": true`)).Refused(422, "defer_loading: cannot be obeyed")
}

func TestShortFormsOfSettings(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for written, want := range map[string]string{
		`{"stop": "END", "reasoning": "low", "response_format": "json"}`:                                 `{"stop":["END"],"reasoning":{"effort":"low"},"response_format":{"type":"json_object"}}`,
		`{"response_format": {"type": "json_schema", "json_schema": {"name": "n", "schema": {"a": 1}}}}`: `{"response_format":{"type":"json_schema","name":"n","schema":{"a":1}}}`,
		`{"temperature": 0, "stream": false, "seed": null}`:                                              `{"stream":false,"temperature":0}`,
	} {
		in.Do("POST /prompts", Prompt(`"name": "p"`, `"settings": `+written))
		in.Get("/prompts/p").Has("document.settings", want)
	}
}

func TestImagesAndPDFsReachEveryProvider(t *testing.T) {
	t.Parallel()
	in := Start(t)
	const png, pdf = "iVBORw0KGgoAAAANSUhEUg==", "JVBERi0xLjQK"
	for _, kind := range llmtest.Kinds() {
		fake := in.Provider(string(kind), kind, llmtest.Turns(Says("Seen.")))
		in.Do("POST /runs?wait=1m", `{"model": "%s/m", "variables": {"photo": "data:image/png;base64,%s"}, "prompt": %s}`, kind, png,
			withMessages(`{"role": "user", "content": [{"type": "text", "text": "Look"}, {"type": "image", "url": "{{photo}}"}, {"type": "pdf", "data": "`+pdf+`"}]}`)).
			Has("output", "Seen.", "messages.0.content.#.type", `["text","image","pdf"]`)
		want := []string{"data:image/png;base64," + png, "data:application/pdf;base64," + pdf}
		if got := fake.Requests()[0].Last().Files; !slices.Equal(got, want) {
			t.Errorf("%s got %q", kind, got)
		}
	}
}
