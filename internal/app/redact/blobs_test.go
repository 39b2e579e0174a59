package redact_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestValueThatIsMarkedLaterLeavesLongResults(t *testing.T) {
	t.Parallel()
	const value = "hushhush-hushhush-1"
	// The model is shown 1,000 bytes at a time, so its first and second parts end within the value.
	text := Lines(99) + value + Lines(98) + value + Lines(100) + value + "."
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }))
	t.Cleanup(server.Close)
	document := func(mark string) string {
		tools := finder(server.URL+"/?t="+value, fmt.Sprintf(`"marks": {"query.t": %q}`, mark))
		return Prompt(`"name": "p"`, strings.Replace(tools, `"request"`, `"max_result_bytes": 1000, "request"`, 1))
	}
	in := Start(t)
	following := func(req llmtest.Request) llmtest.Turn {
		if req.Last().Text == "Go" {
			return Calls("find {}")
		}
		if req.Last().Text == "Wait" || req.Last().Role == "tool" && len(req.Results()) == 2 {
			return Says("Enough.")
		}
		_, next, hasMore := strings.Cut(req.Results()[len(req.Results())-1].Text, "read_result with ")
		if hasMore {
			return Calls("read_result " + next)
		}
		return Says("Done.")
	}
	fake := in.Provider("fake", llmtest.OpenAIChat, following)
	in.Do("POST /prompts", "%s", document("plain"))
	run := runOf(in, `"p"`).Has("output", "Enough.")
	forked := in.Do("POST "+run.Path()+"/fork?wait=1m", `{}`)
	in.Do("POST /suite-recordings", `{"name": "s", "runs": [%q]}`, run.Field("id"))
	in.Do("POST /suite-checks?wait=1m", `{"suite": "s"}`).Has("status", "passed")
	// The second request of a served conversation has the first one's parts in its input.
	in.Do("POST //v1/chat/completions", `{"model": "p"}`)
	served := in.Do("POST //v1/chat/completions", `{"model": "p", "messages": [{"role": "assistant", "content": "Enough."}, {"role": "user", "content": "Wait"}]}`)

	in.Do("POST /prompts", "%s", document("secret"))
	want := strings.ReplaceAll(text, value, "[redacted: "+in.Get("/secrets").Field("items.0.name")+"]")
	for _, r := range []Reply{run, forked} {
		in.Get(r.Path()).Has("tool_calls.0.result_bytes", fmt.Sprint(len(want)))
		if got := in.Get(r.Path() + "/calls/" + r.CallID(0) + "/result").Body; got != want {
			t.Errorf("the whole result is %q", got)
		}
	}
	for _, r := range []Reply{run, forked, served} {
		in.Do("POST "+r.Path()+"/messages?wait=1m", `{"content": "Read on"}`).Has("output", "Done.")
		var read strings.Builder
		for _, result := range fake.Requests()[len(fake.Requests())-1].Results() {
			part, _, _ := strings.Cut(result.Text, "\n[truncated: ")
			read.WriteString(part)
		}
		if read.String() != want {
			t.Errorf("the parts add up to %q", read.String())
		}
	}
	in.Do("POST /suite-checks?wait=1m", `{"suite": "s"}`).Has("status", "passed")
	in.Restart()
	in.MustNotHold("hushhush")
}

func TestValueThatIsMarkedLaterLeavesSummaries(t *testing.T) {
	t.Parallel()
	const value = "hush-hush-tenant"
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Tools) == 0 {
			return Says("The tenant is " + value)
		}
		return Ponders()(req)
	})
	in.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 3000}}}`)
	url := StartBackend(t).URL + "/?t=" + value
	document := func(mark string) string {
		tools := strings.Replace(finder(url, fmt.Sprintf(`"marks": {"query.t": %q}`, mark)), `"find"`, `"step"`, 1)
		return Prompt(`"name": "p", "max_tool_rounds": 20`, tools)
	}
	run := runOf(in, document("plain")).Has("turns.#.summary", "~The tenant is "+value)
	in.Do("POST /prompts", "%s", document("secret"))
	in.Get(run.Path()).Has("turns.#.summary", "~The tenant is [redacted: ").Lacks(value)
}
