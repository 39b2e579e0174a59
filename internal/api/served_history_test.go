package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func messageOf(reply Reply) string { return reply.Field("choices.0.message") }

// resultFor answers a reply's first call.
func resultFor(reply Reply, content string) string {
	return fmt.Sprintf(`{"role": "tool", "tool_call_id": %q, "content": %q}`, reply.Field("choices.0.message.tool_calls.0.id"), content)
}

// The fakes refuse a turn that comes back without its signature.
func TestTheNextRequestGoesOnFromTheHiddenRounds(t *testing.T) {
	t.Parallel()
	for _, kind := range llmtest.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			in, backend := Start(t), StartBackend(t)
			thinks := func(turn llmtest.Turn) llmtest.Turn { turn.Reasoning = "Hmm."; return turn }
			model := in.Provider("fake", kind, llmtest.Turns(
				thinks(Calls(`book {"n":1}`)), thinks(Calls(`ask {"n":2}`, `book {"n":3}`)), Calls(`book {"n":4}`), Says("Done."), Says("Welcome.")))
			saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/book")))

			first := in.Do(completions, greeting(askTool)).Lacks("book").Has("choices.0.finish_reason", "tool_calls",
				"choices.0.message.content", "null", "choices.0.message.tool_calls.#.function", `[{"name":"ask","arguments":"{\"n\":2}"}]`)
			in.Get(first.Path()).Has("status", "completed", "stop_reason", "tool_calls", "tool_calls.#.status", `["ok","handed_over","ok"]`)
			saveAgent(in.Client)
			in.Restart()

			messages := []string{hello, messageOf(first), resultFor(first, "Yes")}
			second := in.Do(completions, chat(messages, askTool)).Has("model", "agent@1", "usage.prompt_tokens", "200", "choices.0.message.content", "Done.")
			script := []string{"system: Help.", "user: Hello", `assistant: book{"n":1}`, `tool: POST /book {"n":1}`,
				`assistant: ask{"n":2} book{"n":3}`, "tool: Yes", `tool: POST /book {"n":3}`, `assistant: book{"n":4}`, `tool: POST /book {"n":4}`}
			wantScript(t, model, script...)
			in.Do(completions, chat(messages, askTool)).Has("@this", second.Body)

			messages = append(messages, messageOf(second), `{"role": "user", "content": "Thanks"}`)
			in.Do(completions, strings.Replace(chat(messages, askTool), `"agent"`, `"agent@1"`, 1)).Has("usage.prompt_tokens", "100")
			wantScript(t, model, append(script, "assistant: Done.", "user: Thanks")...)
			if writes := len(backend.Requests("/book")); writes != 3 {
				t.Errorf("there were %d writes, want 3", writes)
			}
		})
	}
}

func TestAnotherProcessGoesOn(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	peer := in.StartPeer()
	model := in.Model(Calls(`book {}`, `ask {}`), Says("All done."))
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL)))
	first := in.Do(completions, greeting(askTool))
	next := chat([]string{hello, messageOf(first), resultFor(first, "Yes")}, askTool, streaming)
	for _, c := range []Client{peer.Client, in.Client} {
		if text := readStream(c, next).text(); text != "All done." {
			t.Errorf("the answer is %q", text)
		}
	}
	wantScript(t, model, "system: Help.", "user: Hello", "assistant: book{} ask{}", "tool: POST / {}", "tool: Yes")
}

// bookingAgent saves a prompt that books and asks in its first round, and then says OK.
func bookingAgent(t *testing.T, firstRound ...string) (*Install, *llmtest.Server) {
	in, backend := Start(t), StartBackend(t)
	model := in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Last().Text == "Hello" {
			return Calls(firstRound...)
		}
		return Says("OK")
	})
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL), Tool("ask")))
	return in, model
}

func TestACallersEditsStandBesideTheServersCalls(t *testing.T) {
	t.Parallel()
	in, model := bookingAgent(t, `book {}`, `ask {"n":1}`)
	first := in.Do(completions, greeting(askTool))
	wantSent(t, model, "tools.#.function.description", `["A tool","A tool"]`)
	asked, yes := messageOf(first), resultFor(first, "Yes")

	edited := strings.NewReplacer(`:1}`, `:5}`, `"content":null`, `"content":"Asking."`).Replace(asked)
	in.Do(completions, chat([]string{`{"role": "user", "content": "Hi"}`, edited, yes}))
	wantScript(t, model, "system: Help.", "user: Hi", `assistant: Asking. book{} ask{"n":5}`, "tool: POST / {}", "tool: Yes")

	in.Do(completions, chat([]string{hello, asked, yes, asked, resultFor(first, "No")}))
	wantScript(t, model, "system: Help.", "user: Hello", `assistant: book{} ask{"n":1}`, "tool: POST / {}", "tool: Yes", `assistant: ask{"n":1}`, "tool: No")

	in.Send(completions, chat([]string{hello, asked, hello})).Refused(http.StatusBadRequest, "must be followed by a tool message")
}

func TestResultsDoNotGoToANamesakesOldVersion(t *testing.T) {
	t.Parallel()
	in, _ := bookingAgent(t, `ask {}`)
	first := in.Do(completions, greeting()).Has("model", "agent@1")
	in.Do("DELETE /prompts/agent", "")
	saveAgent(in.Client, `"description": "never meant to be served"`)
	saveAgent(in.Client, Tools(Tool("ask")))
	in.Do(completions, chat([]string{hello, messageOf(first), resultFor(first, "Yes")})).Has("model", "agent@2")
}

func TestACallerGoesOnOnlyFromRunsThatItMayRead(t *testing.T) {
	t.Parallel()
	in, model := bookingAgent(t, `book {}`, `ask {}`)
	mine, theirs := in.WithToken("mine", "runner"), in.WithToken("theirs", "runner")
	first := mine.Do(completions, greeting())
	messages := []string{hello, messageOf(first), resultFor(first, "Yes")}
	mine.Do(completions, chat(messages))

	theirs.Send(completions, chat(messages)).Refused(http.StatusNotFound, "no run").Has("error.param", "messages[1].tool_calls")
	theirs.Send("GET //v1/chat/completions/"+first.Field("id"), "").Refused(http.StatusNotFound, "no run")
	theirs.Do(completions, chat(append(messages, `{"role": "user", "content": "And?"}`)))
	wantScript(t, model, "system: Help.", "user: Hello", "assistant: ask{}", "tool: Yes", "user: And?")
}

func TestAnAnswerGetsItsRoundsBackOnlyIfTheyAreSurelyItsOwn(t *testing.T) {
	t.Parallel()
	in, model := bookingAgent(t, `book {}`)
	messages := []string{hello, messageOf(in.Do(completions, greeting(`"user": "a", "metadata": {"trace": "1"}`))), `{"role": "user", "content": "And?"}`}
	restored := []string{"system: Help.", "user: Hello", "assistant: book{}", "tool: POST / {}", "assistant: OK", "user: And?"}
	asSent := []string{"system: Help.", "user: Hello", "assistant: OK", "user: And?"}

	in.Do(completions, chat(messages, `"user": "b"`))
	wantScript(t, model, asSent...)
	in.Do(completions, chat(messages, `"user": "a", "metadata": {"trace": "2"}`))
	wantScript(t, model, restored...)
	in.Do(completions, greeting(`"user": "a"`))
	in.Do(completions, chat(messages, `"user": "a"`))
	wantScript(t, model, asSent...)
}
