package llmtest_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// An expectation is what a recorded reply must give.
type expectation struct {
	Status int    `json:"status"`
	Error  string `json:"error"`
	Text   string `json:"text"`
	Calls  []struct {
		ID        string         `json:"id"`
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"tool_calls"`
	Opaque []string `json:"opaque"`
	Finish string   `json:"finish"`
	Usage  *struct {
		Input  int64 `json:"input"`
		Output int64 `json:"output"`
	} `json:"usage"`

	kind llm.ErrorKind // of the error, if there is one
}

// recordedKinds has the kind of each recorded error.
var recordedKinds = map[string]llm.ErrorKind{
	"anthropic/error-400-effort":                         llm.BadRequest,
	"anthropic/error-404-model":                          llm.Refused,
	"gemini/error-404-model":                             llm.Refused,
	"gemini/error-429-retry-info":                        llm.Outage,
	"openai-chat/error-400-groq-tool-use-failed":         llm.Outage,
	"openai-chat/error-404-model":                        llm.Refused,
	"openai-chat/error-groq-tool-use-failed-stream":      llm.Outage,
	"openai-chat/error-openrouter-midstream":             llm.BadRequest,
	"openai-responses/error-400-deepseek-no-tool-output": llm.BadRequest,
	"openai-responses/error-400-orphan-reasoning":        llm.BadRequest,
	"openai-responses/error-quota-midstream":             llm.Quota,
}

func TestRecordings(t *testing.T) {
	kinds := map[string]llmtest.Kind{
		"openai-responses": llmtest.OpenAI,
		"openai-chat":      llmtest.OpenAIChat,
		"anthropic":        llmtest.Anthropic,
		"gemini":           llmtest.Gemini,
	}
	paths, err := filepath.Glob(filepath.Join(testenv.SharedData(t, "recordings"), "*", "*.expect.json"))
	if err != nil || len(paths) < 59 {
		t.Fatalf("found %d recordings, want 59 or more (%v)", len(paths), err)
	}
	for _, path := range paths {
		api, stem := filepath.Base(filepath.Dir(path)), strings.TrimSuffix(path, ".expect.json")
		t.Run(api+"/"+filepath.Base(stem), func(t *testing.T) {
			var want expectation
			if err := json.Unmarshal(readFile(t, path), &want); err != nil {
				t.Fatal(err)
			}
			stream, extension := strings.HasSuffix(stem, "stream"), ".json"
			if stream {
				extension = ".sse"
			}
			recorded := llmtest.Turn{Raw: string(readFile(t, stem+extension))}
			if want.Status != http.StatusOK {
				recorded.Status = want.Status
			}
			want.kind = recordedKinds[api+"/"+filepath.Base(stem)]
			want.verify(t, newSetup(kinds[api], stream).start(t, recorded, says("Done.")))
		})
	}
}

func (want expectation) verify(t *testing.T, c *chat) {
	if want.Error != "" {
		failure := c.failure()
		expect.DeepEqual(t, "error", failure.Message, want.Error)
		expect.DeepEqual(t, "status", max(failure.Status, http.StatusOK), want.Status)
		expect.DeepEqual(t, "kind", failure.Kind, want.kind)
		return
	}
	reply := c.turn()
	expect.DeepEqual(t, "text", reply.Message.Text(), want.Text)
	expect.DeepEqual(t, "truncated", reply.Truncated, want.Finish == "MAX_TOKENS")
	var got, wanted []llm.ToolCall
	for _, call := range reply.Message.ToolCalls {
		call.Arguments = canonical(t, jsontext.Value(call.Arguments))
		got = append(got, call)
	}
	for _, call := range want.Calls {
		wanted = append(wanted, llm.ToolCall{ProviderID: call.ID, Name: call.Name, Arguments: canonical(t, call.Arguments)})
	}
	expect.DeepEqual(t, "calls", got, wanted)
	// A provider's own figures may leave out the cache and the reasoning.
	if u := reply.Usage; want.Usage != nil &&
		(u.Input != want.Usage.Input && u.Input-u.Cached != want.Usage.Input ||
			u.Output != want.Usage.Output && u.Output-u.Reasoning != want.Usage.Output) {
		t.Errorf("usage = %+v, want %+v", u, *want.Usage)
	}

	if len(got) == 0 {
		c.add(user("Go on."))
	}
	c.turn()
	expect.DeepEqual(t, "results in the next request", len(c.sent().Results()), len(got))
	for _, opaque := range want.Opaque {
		quoted, _ := jsontext.AppendQuote(nil, opaque)
		expect.Contains(t, c.sent().Body, string(quoted))
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func canonical(t *testing.T, value jsontext.Value) string {
	t.Helper()
	if err := value.Canonicalize(); err != nil {
		t.Errorf("%s: %v", value, err)
	}
	return string(value)
}
