package llmtest_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// toFake is a transport that gives every request to a fake, whatever its address.
type toFake struct{ *llmtest.Server }

func (f toFake) RoundTrip(r *http.Request) (*http.Response, error) {
	fake, err := url.Parse(f.URL)
	if err != nil {
		return nil, err
	}
	r = r.Clone(r.Context())
	r.URL.Scheme, r.URL.Host, r.Host = fake.Scheme, fake.Host, fake.Host
	return http.DefaultTransport.RoundTrip(r)
}

// asMaker has the adapter take the fake for the maker's own server.
func (c *chat) asMaker(kind llmtest.Kind) {
	c.reconnect(kind, llm.Connection{Client: &http.Client{Transport: toFake{c.fake}}})
}

func calls(names ...string) llmtest.Turn {
	var turn llmtest.Turn
	for _, name := range names {
		turn.Calls = append(turn.Calls, llmtest.Call{Name: name, Arguments: "{}"})
	}
	return turn
}

// offer adds tools as brought in by the last result.
func (c *chat) offer(names ...string) {
	for _, name := range names {
		added := tool(name, "")
		added.AddedBy = c.Messages[len(c.Messages)-1].ToolCallID
		c.Tools = append(c.Tools, added)
	}
}

// startSearch returns a chat with the maker's server in which a search has just found two tools.
func (s setup) startSearch(t *testing.T, turns ...llmtest.Turn) *chat {
	c := s.startCached(t, slices.Insert(turns, 0, calls("weather", "search_tools"))...)
	c.asMaker(s.kind)
	c.Tools = append(c.Tools, tool("search_tools", ""))
	c.turn()
	c.offer("get_order", "list.orders")
	return c
}

// additionWords holds a setup for each way to add a tool, and the word that shows it in a request.
var additionWords = map[setup]string{
	streaming(llmtest.Anthropic, "claude-sonnet-5"): "tool_reference",
	streaming(llmtest.Anthropic, "claude-opus-5"):   "tool_addition",
	streaming(llmtest.OpenAI, "gpt-5.5"):            "additional_tools",
}

var afterSearch = []string{"weather", "search_tools", "get_order", "list_orders"}

func TestAFoundToolIsAddedWithoutLosingTheCache(t *testing.T) {
	for s, word := range additionWords {
		c := s.startSearch(t, calls("list_orders"), calls("search_tools"), says("None."))
		for _, added := range [][]string{nil, nil, {"refund"}} {
			c.offer(added...)
			hit := c.readsAllOf(c.sent())
			expect.DeepEqual(t, s.model+": a hit", hit, s.kind == llmtest.Anthropic) // only its fake keeps a cache
			expect.DeepEqual(t, "the tools that the model can call", c.sent().ToolNames(), slices.Concat(afterSearch, added))
			expect.Contains(t, c.sent().Body, word, "result of search_tools")
		}
		expect.DeepEqual(t, "the name of the call", c.Messages[5].ToolCalls[0].Name, "list.orders")
		if s.kind == llmtest.OpenAI {
			c.wants(members{"tools.1.name": `"search_tools"`, "tools.2": ""})
		}
	}
}

func TestAToolIsAppendedWhereNoOtherWayIsKnownToWork(t *testing.T) {
	appended := func(name string, c *chat) {
		c.turn()
		expect.DeepEqual(t, c.Model+": "+name, c.sent().ToolNames(), afterSearch)
		lacks(t, c.sent().Body, "tool_reference", "tool_addition", "additional_tools", "namespace")
	}
	for _, kind := range []llmtest.Kind{llmtest.OpenAI, llmtest.OpenAIChat, llmtest.Anthropic} {
		appended("an unknown model", streaming(kind, "deployment").startSearch(t, says("None.")))
	}
	for s, word := range additionWords {
		c := s.startSearch(t, says("None."))
		c.reconnect(s.kind, llm.Connection{BaseURL: c.fake.URL, Client: &http.Client{}})
		appended("another server", c)

		c = s.startSearch(t, says("None."))
		c.Messages = append(c.Messages[:2], user("A summary."))
		appended("the call is gone", c)

		for _, message := range []string{word + ": extra inputs are not permitted", "Words that nobody foresaw."} {
			c = s.startSearch(t, refuses(message), says("None."), refuses(message))
			expect.DeepEqual(t, "amended", c.amended(), true)
			appended(message, c)
			expect.DeepEqual(t, "amended a second time", c.amended(), false)
		}
	}
}

func TestAToolMayLeaveWhileItsCallsStay(t *testing.T) {
	for s := range additionWords {
		c := s.startSearch(t, calls("get_order"), says("None."))
		c.turn()
		c.Tools = c.Tools[:2]
		c.turn()
		expect.DeepEqual(t, s.model, c.sent().ToolNames(), afterSearch[:2])
		expect.DeepEqual(t, "the search's result", c.sent().Results()[1].Text, "result of search_tools")
	}
}

func TestAToolThatWasCalledBeforeItWasFoundIsDeclaredAtTheStart(t *testing.T) {
	for s, word := range additionWords {
		c := s.startSearch(t, calls("refund"), says("Done."))
		c.turn()
		c.offer("refund")
		c.turn()
		expect.DeepEqual(t, s.model, c.sent().ToolNames(), slices.Insert(slices.Clone(afterSearch), 2, "refund"))
		expect.Contains(t, c.sent().Body, word)
	}
}

func TestAToolsOwnTextNeverLeavesItsResult(t *testing.T) {
	for s, word := range additionWords {
		for _, name := range []string{"weather", "search_tools"} { // a prompt's own tool may have either name
			c := s.startCached(t, calls(name), says("Cold."))
			c.asMaker(s.kind)
			c.Tools[0].Name = name
			c.turn()
			c.offer("read_result")
			c.turn()
			expect.DeepEqual(t, s.model, c.sent().ToolNames(), []string{name, "read_result"})
			expect.DeepEqual(t, "the last message", []string{c.sent().Last().Role, c.sent().Last().Text}, []string{"tool", "result of " + name})
			expect.DeepEqual(t, "added in place", strings.Contains(c.sent().Body, word), word != "tool_reference")
		}
	}
}
