package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestTheCallerPaysForSummariesAndSeesNone(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model, members := in.Pondering()
	saveAgent(in.Client, members)
	reply := in.Do(completions, greeting()).Has("choices.0.message.content", "Done.",
		"usage.completion_tokens", fmt.Sprint(len(model.Requests())*llmtest.OutputTokens))
	in.Get(reply.Path()).Has("turns.#.summary", "~"+Summary)
	if text := readStream(in.Client, greeting(streaming, `"user": "another"`)).text(); strings.Contains(text, Summary) || !strings.HasSuffix(text, "thought\n\nDone.") {
		t.Errorf("the stream has %q", text)
	}

	// All twelve rounds come back, and no summary.
	next := in.Do(completions, chat([]string{hello, messageOf(reply), `{"role": "user", "content": "Thanks"}`}))
	if messages := in.Get(next.Path()).Has("messages.26.content", "Done.", "messages.27.content", "Thanks").Field("messages"); strings.Contains(messages, Summary) {
		t.Errorf("the conversation is %s", messages)
	}
}

func TestALaterRequestDoesNotPayForASummaryAgain(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model, members := in.Pondering()
	saveAgent(in.Client, members)
	messages := []string{hello}
	var reply Reply
	for range 3 {
		reply = in.Do(completions, chat(messages))
		messages = append(messages, messageOf(reply), `{"role": "user", "content": "Thanks"}`)
	}
	run := in.Get(reply.Path()).Has("turns.#", "1", "turns.0.window.summarized.0", "2")
	sent := lastRequest(model)
	if !strings.Contains(sent.Body, Summary) || !slices.Contains(sent.ToolNames(), "read_result") {
		t.Errorf("the model was sent %s", sent.Body)
	}
	in.Do("POST "+run.Path()+"/fork?wait=1m", `{}`).Has("turns.#", "1")
	if got := scriptOf(lastRequest(model)); got != scriptOf(sent) {
		t.Errorf("the fork sent\n%s\nand its origin\n%s", got, scriptOf(sent))
	}
}

func TestASummaryIsNotCarriedPastAChangedMessage(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Tools) > 0 {
			return Calls("ask {}")
		}
		return Says(fmt.Sprint("Mentions Oslo: ", strings.Contains(req.Body, "Oslo")))
	})
	in.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 3000}}}`)
	saveAgent(in.Client)
	about := func(city string, more ...string) string {
		long := fmt.Sprintf(`{"role": "assistant", "content": %q}`, strings.Repeat(city+" ", 3000))
		return chat(append([]string{hello, long, hello}, more...), askTool)
	}
	first := in.Do(completions, about("Oslo"))
	for city, want := range map[string]string{"Oslo": "Mentions Oslo: true", "Rome": "Mentions Oslo: false"} {
		in.Do(completions, about(city, messageOf(first), resultFor(first, "Yes")))
		if sent := lastRequest(model).Body; !strings.Contains(sent, want) {
			t.Errorf("for %s the model was sent %s", city, sent)
		}
	}
	if len(model.Requests()) != 5 { // three turns, and a summary for each city
		t.Errorf("%d requests were sent", len(model.Requests()))
	}
}

func TestALaterRequestReadsOnInAnEarlierResult(t *testing.T) {
	t.Parallel()
	for _, kind := range llmtest.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			in, text := Start(t), Lines(500)
			model := in.Provider("fake", kind, llmtest.Turns(
				Calls("ask {}", "long {}"),
				Reads("r2", 4990), Reads("r1", 0), Calls("other {}", "ask {}"),
				Reads("r5", 4990), Reads("r2", 0), Reads("r1", 0), Says("Done."), Says("Forked.")))
			saveAgent(in.Client, Tools(LongTool(t, "long", "get", text), LongTool(t, "other", "get", strings.ToUpper(text))))

			first := in.Do(completions, greeting(askTool))
			second := in.Do(completions, chat([]string{hello, messageOf(first), resultFor(first, "Yes")}, askTool))
			in.Get(second.Path()).Has("tool_calls.0.result", "line00499\n", "tool_calls.1.result", "Yes", "tool_calls.2.handle", "r5")
			if req := model.Requests()[1]; !slices.Contains(req.ToolNames(), "read_result") || !strings.Contains(scriptOf(req), `with {"result": "r2", "offset": 1000}`) {
				t.Errorf("the model has the tools %q and the messages\n%s", req.ToolNames(), scriptOf(req))
			}

			// The caller drops the start of its conversation. What is left keeps its handles.
			third := in.Do(completions, chat([]string{hello, messageOf(second), resultFor(second, "No")}, askTool))
			run := in.Get(third.Path()).Has("tool_calls.0.result", "LINE00499\n",
				"tool_calls.1.error", `~no result "r2"`, "tool_calls.2.error", `~no result "r1"`)
			in.Do("POST "+run.Path()+"/fork?wait=1m", `{"round": 1}`).Has("output", "Forked.", "messages.7", run.Field("messages.7"))
		})
	}
}

func TestAHandleOfTwoEarlierRunsMeansNeither(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Model(Calls("long {}", "ask {}"), Calls("long {}", "ask {}"), Calls("long {}"), Reads("r1", 1000), Says("Done."))
	saveAgent(in.Client, Tools(LongTool(t, "long", "get", Lines(500))))
	one, two := in.Do(completions, greeting(askTool)), in.Do(completions, greeting(askTool))
	both := in.Do(completions, chat([]string{hello, messageOf(one), resultFor(one, "Yes"), messageOf(two), resultFor(two, "No")}, askTool))
	in.Get(both.Path()).Has("tool_calls.1.error", `~no result "r1"`)
	if script := scriptOf(model.Requests()[2]); strings.Count(script, "[truncated: the rest of this result cannot be read]") != 2 {
		t.Errorf("the model has\n%s", script)
	}
}

func TestMoreToolsThanTheProviderTakesAreFoundAndStayFound(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Model(Calls(`search_tools {"query": "refund"}`), Calls("refund {}"), Says("Done."))
	saveAgent(in.Client)
	declared := []string{`{"type": "function", "function": {"name": "refund"}}`}
	for i := range 130 {
		declared = append(declared, fmt.Sprintf(`{"type": "function", "function": {"name": "tool_%d"}}`, i))
	}
	first := in.Do(completions, greeting(Tools(declared...))).Has("choices.0.message.tool_calls.#.function.name", `["refund"]`)
	in.Do(completions, chat([]string{hello, messageOf(first), resultFor(first, "Yes")}, Tools(declared...))).Has("choices.0.message.content", "Done.")
	if offered := lastRequest(model).ToolNames(); !slices.Equal(offered, []string{"search_tools", "refund"}) {
		t.Errorf("the next request offers %q", offered)
	}
}

func TestAServedRunKeepsToItsPromptsBudgetAndSingleCalls(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Provider("fake", llmtest.Anthropic, llmtest.Turns(Calls("book {}", "book {}"), Says("So far.")))
	saveAgent(in.Client, Tools(HTTPTool("book", "post", StartBackend(t).URL)), `"budget": {"tokens": 1}, "settings": {"parallel_tool_calls": false}`)
	reply := in.Do(completions, greeting(`"parallel_tool_calls": true`)).Has("choices.0.finish_reason", "stop", "choices.0.message.content", "So far.",
		"usage.prompt_tokens_details", fmt.Sprintf(`{"cached_tokens":%d,"cache_write_tokens":%d}`, 2*llmtest.CachedTokens, 2*llmtest.CacheWriteTokens))
	in.Get(reply.Path()).Has("stop_reason", "budget", "tool_calls.#.status", `["ok","invalid"]`,
		"warnings", `["the request's parallel_tool_calls is not used, as the prompt sets its own"]`)
	if body := model.Requests()[0].Body; !gjson.Get(body, "tool_choice.disable_parallel_tool_use").Bool() {
		t.Errorf("the provider was sent %s", body)
	}
}
