package api_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

const streaming = `"stream": true`

// A chatStream is a streamed reply, read as far as a test has asked.
type chatStream struct {
	*http.Response
	lines  *bufio.Scanner
	events []string
}

func openStream(c Client, body string, headers ...string) *chatStream {
	return openStreamAt(c, completions, body, headers...)
}

func openStreamAt(c Client, request, body string, headers ...string) *chatStream {
	resp := c.Open(request, body, headers...)
	c.TB.Cleanup(func() { resp.Body.Close() })
	return &chatStream{Response: resp, lines: bufio.NewScanner(resp.Body)}
}

func readStream(c Client, body string, headers ...string) *chatStream {
	return openStream(c, body, headers...).rest()
}

// next reads one event, and reports whether there was one.
func (s *chatStream) next() bool {
	for s.lines.Scan() {
		if data, ok := strings.CutPrefix(s.lines.Text(), "data: "); ok {
			s.events = append(s.events, data)
			return true
		}
	}
	return false
}

// until reads on until the text so far is that, or the stream ends.
func (s *chatStream) until(text string) *chatStream {
	for s.next() {
		if s.text() == text {
			break
		}
	}
	return s
}

func (s *chatStream) rest() *chatStream { return s.until("\x00") }

// all returns the values at a path of the events so far, joined.
func (s *chatStream) all(path string) (joined string) {
	for _, event := range s.events {
		joined += gjson.Get(event, path).String()
	}
	return joined
}

// asReply returns the events so far as a list, for the assertions of a Reply.
func (s *chatStream) asReply(c Client) Reply {
	reply := c.Get("//v1/models") // only a Client can make one
	reply.Body = list(s.events...)
	return reply
}

func (s *chatStream) text() string { return s.all("choices.0.delta.content") }

func (s *chatStream) runPath() string { return "/runs/" + s.Header.Get("X-Request-Id") }

func TestAStreamHasTheTextOfEveryTurnAndThenTheCallersCalls(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	model := in.Model(llmtest.Turn{Text: "Let me look.", Calls: Calls(`find {}`).Calls}, llmtest.Turn{Text: "Which?", Calls: Calls(`ask {}`).Calls}, Says("Fine."))
	saveAgent(in.Client, Tools(HTTPTool("find", "get", backend.URL+"/held")))
	s := openStream(in.Client, greeting(askTool, streaming, `"stream_options": {"include_usage": true, "include_obfuscation": false}`))
	s.until("Let me look.")
	backend.Release()
	s.rest()
	for path, want := range map[string]string{
		"choices.0.delta.role":                       "assistant",
		"choices.0.delta.content":                    "Let me look.\n\nWhich?",
		"choices.0.delta.tool_calls.0.function.name": "ask",
		"choices.0.finish_reason":                    "tool_calls",
		"usage.total_tokens":                         "240",
	} {
		if got := s.all(path); got != want {
			t.Errorf("%s adds up to %q, want %q", path, got, want)
		}
	}
	if end := s.events[len(s.events)-2:]; gjson.Get(end[0], "choices").Raw != "[]" || end[1] != "[DONE]" {
		t.Errorf("the stream ends with %q", end)
	}

	id := s.all("choices.0.delta.tool_calls.0.id")
	in.Do(completions, chat([]string{hello,
		fmt.Sprintf(`{"role": "assistant", "content": %q, "tool_calls": [{"id": %q, "function": {"name": "ask", "arguments": "{ }"}}]}`, s.text(), id),
		fmt.Sprintf(`{"role": "tool", "tool_call_id": %q, "content": "That"}`, id),
	}, askTool))
	wantScript(t, model, "system: Help.", "user: Hello", "assistant: Let me look. find{}", "tool: GET /held", "assistant: Which? ask{}", "tool: That")
}

// pacedModel adds a provider that streams the texts that it is sent, each as a chunk.
// An empty one breaks the connection, and a full stop is the last.
func pacedModel(t *testing.T, in *Install) chan<- string {
	texts := make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for text := ""; text != "."; {
			select {
			case text = <-texts:
			case <-t.Context().Done():
				return
			}
			if text == "" {
				panic(http.ErrAbortHandler)
			}
			fmt.Fprintf(w, `data: {"choices": [{"delta": {"content": %q}}]}`+"\n\n", text)
			w.(http.Flusher).Flush()
		}
		fmt.Fprint(w, `data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	t.Cleanup(server.Close)
	in.Do("POST /providers", `{"name": "fake", "kind": "openai-chat", "base_url": %q}`, server.URL)
	return texts
}

func TestEachChunkIsPassedOnAndNoneTwice(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		again                   []string
		text, errorCode, status string
	}{
		"the retry says the same": {[]string{"One", " two three", "."}, "One two three.", "", "completed"},
		"it says something else":  {[]string{"Once"}, "One two", "stream_interrupted", "cancelled"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := Start(t)
			texts := pacedModel(t, in)
			saveAgent(in.Client)
			texts <- "One "
			s := openStream(in.Client, greeting(streaming))
			s.until("One ")
			texts <- "two"
			s.until("One two")
			for _, text := range append([]string{""}, tt.again...) {
				texts <- text
			}
			if s.rest(); s.text() != tt.text || s.all("error.code") != tt.errorCode {
				t.Errorf("the stream is %q", s.events)
			}
			in.Get(s.runPath()).Has("status", tt.status)
		})
	}
}

func TestAFailureAfterAWriteIsTheStreamsLastEvent(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`book {}`), llmtest.Turn{Status: http.StatusBadRequest, Error: "out of credit"})
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/held")))
	s := openStream(in.Client, greeting(streaming))
	backend.Release()
	s.rest()
	last := s.events[len(s.events)-1]
	if s.Header.Get("X-Should-Retry") != "false" || !strings.Contains(gjson.Get(last, "error.message").Str, "out of credit") {
		t.Errorf("the stream is %v %q", s.Header, s.events)
	}
}

func TestARunWhoseCallerLeavesIsCancelledUnlessItHasAKey(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		switch {
		case req.Last().Role == "user":
			return Calls(`book {}`)
		case req.Messages[1].Text == "Hello":
			return Says("Booked.")
		default:
			return llmtest.Turn{Text: "Never", Hang: true}
		}
	})
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/held")))
	keyed := openStream(in.Client, greeting(streaming), "Idempotency-Key: k")
	plain := openStream(in.Client, chat([]string{`{"role": "user", "content": "Hi"}`}, streaming))
	<-backend.Held
	<-backend.Held
	keyed.Body.Close()
	plain.Body.Close()
	backend.Release()
	in.Await(plain.runPath(), "status", "cancelled").Has("tool_calls.0.status", "ok")
	if s := readStream(in.Client, greeting(streaming), "Idempotency-Key: k"); s.text() != "Booked." || s.runPath() != keyed.runPath() {
		t.Errorf("the repeat streams %q", s.events)
	}
}
