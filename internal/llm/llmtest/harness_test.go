package llmtest_test

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/llm/openaichat"
)

const apiKey = "made-up-key-0123456789"

func connect(kind llmtest.Kind, conn llm.Connection) (llm.Model, error) {
	switch kind {
	default:
		return openaichat.New(conn)
	}
}

// A setup is one way to reach a model.
type setup struct {
	kind   llmtest.Kind
	model  string
	stream bool
}

func newSetup(kind llmtest.Kind, stream bool) setup {
	models := map[llmtest.Kind]string{
		llmtest.OpenAI:     "gpt-5-mini",
		llmtest.OpenAIChat: "qwen3",
		llmtest.Anthropic:  "claude-haiku-4-5",
		llmtest.Gemini:     "gemini-3-flash",
	}
	return setup{kind: kind, model: models[kind], stream: stream}
}

// everywhere runs a scenario on every adapter, streaming and not.
func everywhere(t *testing.T, scenario func(*testing.T, setup)) {
	for _, kind := range []llmtest.Kind{llmtest.OpenAIChat} {
		t.Run(string(kind), func(t *testing.T) { bothWays(t, kind, scenario) })
	}
}

func bothWays(t *testing.T, kind llmtest.Kind, scenario func(*testing.T, setup)) {
	t.Run("stream", func(t *testing.T) { scenario(t, newSetup(kind, true)) })
	t.Run("whole", func(t *testing.T) { scenario(t, newSetup(kind, false)) })
}

// A chat drives an adapter against its fake as the loop would.
type chat struct {
	llm.Request
	t       *testing.T
	adapter llm.Model
	fake    *llmtest.Server
}

// start returns a chat with one question and one tool.
func (s setup) start(t *testing.T, turns ...llmtest.Turn) *chat {
	t.Helper()
	c := &chat{t: t, fake: llmtest.Start(t, s.kind, llmtest.Turns(turns...))}
	c.Request = llm.Request{
		Model:    s.model,
		Messages: []llm.Message{user("Weather in Oslo?")},
		Tools:    []llm.Tool{tool("weather", `{"type":"object","properties":{"city":{"type":"string"}}}`)},
		Settings: llm.Settings{Stream: s.stream},
	}
	c.reconnect(s.kind, llm.Connection{BaseURL: c.fake.URL, APIKey: apiKey, Client: &http.Client{}})
	return c
}

func (c *chat) reconnect(kind llmtest.Kind, conn llm.Connection) {
	c.t.Helper()
	var err error
	if c.adapter, err = connect(kind, conn); err != nil {
		c.t.Fatal(err)
	}
}

// try makes one attempt, and holds the adapter to the contract of llm.Model.
func (c *chat) try() (llm.Reply, error) {
	c.t.Helper()
	if err := c.adapter.Check(c.Request); err != nil {
		c.t.Fatalf("Check: %v", err)
	}
	before := fmt.Sprintf("%+v", c.Request)
	var heard llm.Delta
	reply, err := c.adapter.Generate(c.t.Context(), c.Request, func(d llm.Delta) {
		heard.Text += d.Text
		heard.Reasoning += d.Reasoning
	})
	equal(c.t, "the request afterwards", fmt.Sprintf("%+v", c.Request), before)
	if !c.Settings.Stream {
		equal(c.t, "deltas without a stream", heard, llm.Delta{})
	} else if err == nil {
		equal(c.t, "the sum of the deltas", heard, llm.Delta{Text: reply.Message.Text(), Reasoning: reply.Message.Reasoning})
	}
	return reply, err
}

// turn adds the model's next turn to the conversation, by way of JSON as a
// journal does, and a result for each of its calls.
func (c *chat) turn() llm.Reply {
	c.t.Helper()
	reply, err := c.try()
	if err != nil {
		c.t.Fatalf("Generate: %v", err)
	}
	stored, err := json.Marshal(reply.Message)
	if err != nil {
		c.t.Fatalf("the message cannot be stored: %v", err)
	}
	var message llm.Message
	if err := json.Unmarshal(stored, &message); err != nil {
		c.t.Fatal(err)
	}
	c.add(message)
	for i := range message.ToolCalls {
		call := &message.ToolCalls[i]
		equal(c.t, "the id that the loop assigns", call.ID, "")
		call.ID = fmt.Sprintf("call_%026d", len(c.Messages))
		c.add(result(call.ID, "result of "+call.Name))
	}
	return reply
}

// failure makes an attempt that must fail.
func (c *chat) failure() *llm.Error {
	c.t.Helper()
	reply, err := c.try()
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		c.t.Fatalf("Generate = %+v, %v; want an *llm.Error", reply, err)
	}
	return failure
}

func (c *chat) add(messages ...llm.Message) {
	c.Messages = append(c.Messages, messages...)
}

// sent returns the latest request that the fake accepted.
func (c *chat) sent() llmtest.Request {
	requests := c.fake.Requests()
	return requests[len(requests)-1]
}

func user(text string) llm.Message {
	return llm.Message{Role: llm.RoleUser, Parts: llm.Text(text)}
}

func result(id, text string) llm.Message {
	return llm.Message{Role: llm.RoleTool, ToolCallID: id, Parts: llm.Text(text)}
}

// example returns an assistant message that a person wrote, with a call for each id.
func example(ids ...string) llm.Message {
	m := llm.Message{Role: llm.RoleAssistant}
	for _, id := range ids {
		m.ToolCalls = append(m.ToolCalls, llm.ToolCall{ID: id, Name: "weather", Arguments: `{"city":"Rome"}`})
	}
	return m
}

func tool(name, schema string) llm.Tool {
	return llm.Tool{Name: name, Description: "Made up.", Parameters: jsontext.Value(schema)}
}

func says(text string) llmtest.Turn {
	return llmtest.Turn{Text: text}
}

// asks returns a turn that calls the weather tool once with each of arguments.
func asks(arguments ...string) llmtest.Turn {
	var turn llmtest.Turn
	for _, a := range arguments {
		turn.Calls = append(turn.Calls, llmtest.Call{Name: "weather", Arguments: a})
	}
	return turn
}

// events returns a turn that streams the given made-up events.
func events(data ...string) llmtest.Turn {
	var body strings.Builder
	for _, d := range data {
		body.WriteString("data: " + d + "\n\n")
	}
	return llmtest.Turn{Raw: body.String()}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s is missing from %s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, s := range unwanted {
		if strings.Contains(text, s) {
			t.Errorf("%s should not be in %s", s, text)
		}
	}
}
