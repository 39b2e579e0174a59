package apptest

import (
	"fmt"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// Model adds a fake Chat Completions server as the provider "fake", which gives
// each turn once.
func (c Client) Model(turns ...llmtest.Turn) *llmtest.Server {
	c.TB.Helper()
	return c.Provider("fake", llmtest.OpenAIChat, llmtest.Turns(turns...))
}

// Provider adds a fake model API under a name.
func (c Client) Provider(name string, kind llmtest.Kind, script llmtest.Script) *llmtest.Server {
	c.TB.Helper()
	fake := llmtest.Start(c.TB, kind, script)
	c.Do("POST /providers", `{"name": %q, "kind": %q, "base_url": %q, "api_key": "key-of-%[1]s-0123456789"}`, name, kind, fake.URL)
	return fake
}

// Calls returns a turn of calls, each written as a name, a space and the arguments.
func Calls(calls ...string) llmtest.Turn {
	var turn llmtest.Turn
	for _, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		turn.Calls = append(turn.Calls, llmtest.Call{Name: name, Arguments: arguments})
	}
	return turn
}

// Says returns a turn of text.
func Says(text string) llmtest.Turn { return llmtest.Turn{Text: text} }

// Tool returns a tool that takes an optional number n, with more JSON members.
func Tool(name string, members ...string) string {
	return fmt.Sprintf(`{"type": "function", "definition": {"schema": {"name": %q, "description": "A tool",
		"parameters": {"type": "object", "properties": {"n": {"type": "number"}}}}}%s}`, name, more(members))
}

// HTTPTool is Tool with a request.
func HTTPTool(name, method, url string, members ...string) string {
	return Tool(name, append(members, fmt.Sprintf(`"request": {"type": "http", "method": %q, "url": %q}`, method, url))...)
}

// Tools returns the member of a prompt that lists the tools.
func Tools(tools ...string) string { return `"tools": [` + strings.Join(tools, ", ") + `]` }

// Prompt returns a document for the model fake/m, with more JSON members.
func Prompt(members ...string) string {
	return `{"model": "fake/m", "messages": [{"role": "user", "content": "Go"}]` + more(members) + `}`
}

// more returns JSON members to follow others, with a comma before each.
func more(members []string) string { return strings.Join(append([]string{""}, members...), ", ") }

// Run starts a run of Prompt(members...), and waits until it has ended or needs a person.
func (c Client) Run(members ...string) Reply {
	c.TB.Helper()
	return c.Do("POST /runs?wait=1m", `{"prompt": %s}`, Prompt(members...))
}

// Begin is Run without the wait, and returns the run's path.
func (c Client) Begin(members ...string) string {
	c.TB.Helper()
	return c.Do("POST /runs", `{"prompt": %s}`, Prompt(members...)).Path()
}

// Wait returns the run or the batch at a path once it has ended or needs a person.
func (c Client) Wait(path string) Reply {
	c.TB.Helper()
	return c.Get(path + "?wait=1m")
}

// Path returns the path of the run that the reply holds.
func (r Reply) Path() string {
	r.tb.Helper()
	return "/runs/" + r.required("id")
}

// CallID returns the id of the run's i-th call.
func (r Reply) CallID(i int) string {
	r.tb.Helper()
	return r.required(fmt.Sprintf("tool_calls.%d.id", i))
}

// Await returns what is at a path once Has would pass on a field of it. It is for a
// change that a job makes, and that no request can wait for.
func (c Client) Await(path, field, value string) Reply {
	c.TB.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		reply := c.Get(path)
		if reply.matches(field, value) || time.Now().After(deadline) {
			return reply.Has(field, value)
		}
	}
}
