package cli_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// interruptedAtReply runs a command on a server, and interrupts it when the server has done
// what a POST to a path with the given ending asked, just before the reply reaches the command.
func interruptedAtReply(t *testing.T, serverURL, pathEnding string, args ...string) outcome {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(serverURL)))
	proxy.ModifyResponse = func(reply *http.Response) error {
		if reply.Request.Method == http.MethodPost && strings.HasSuffix(reply.Request.URL.Path, pathEnding) {
			interrupt()
		}
		return nil
	}
	server := httptest.NewServer(proxy)
	defer server.Close()
	return env{"TOOLROOM_SERVER": server.URL, "TOOLROOM_TOKEN": Token}.runUntil(ctx, t, args...)
}

func TestAnInterruptBeforeTheReplyCancelsWhatWasStarted(t *testing.T) {
	t.Parallel()
	for list, args := range map[string][]string{"/runs": {"run", "p"}, "/suite-checks": {"check", "s"}} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			in := Start(t)
			in.Model(llmtest.Turn{Hang: true})
			in.Do("POST /prompts", Prompt(`"name": "p"`))
			in.Do("POST /suites", `{"name": "s", "prompt": "p", "cases": [{"name": "c"}]}`)

			interruptedAtReply(t, in.URL, list, args...).exits(1, "interrupted")
			in.Get(list).Has("items.#.status", `["cancelled"]`)
		})
	}
}

func TestAnInterruptBeforeTheReplyLeavesABatchPaused(t *testing.T) {
	t.Parallel()
	for _, request := range []string{"/tasks", "/resume"} {
		t.Run(path.Base(request), func(t *testing.T) {
			t.Parallel()
			in, mayAnswer := Start(t), make(chan struct{})
			fake := in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
				select {
				case <-mayAnswer:
				case <-t.Context().Done():
				}
				return Says(strings.ToUpper(req.Last().Text))
			})
			pipeline := file(t, "p.json", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks("{{q}}")))))
			args := []string{"batch", pipeline, numberedRows(t, 3), "--format", "jsonl", "--concurrency", "1"}

			interruptedAtReply(t, in.URL, request, args...).exits(1, "interrupted; run the same command")
			in.Get("/pipelines/p/batches").Has("items.#.paused_by", `["owner"]`)

			close(mayAnswer)
			wantAnswers(t, env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": Token}.run(t, args...).exits(0).stdout, 3)
			if n := len(fake.Requests()); n != 3 {
				t.Errorf("the model had %d requests, want 3", n)
			}
		})
	}
}
