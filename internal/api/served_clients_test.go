package api_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestOpenAIsPythonClient(t *testing.T) {
	t.Parallel()
	testClient(t, exec.CommandContext(t.Context(), testenv.Python(t, "openai"), "testdata/openai_client.py"))
}

func TestOpenAIsJavaScriptClient(t *testing.T) {
	t.Parallel()
	client := exec.CommandContext(t.Context(), testenv.Node(t, 22), "testdata/openai_client.cjs")
	client.Env = []string{"NODE_PATH=" + testenv.NodeModule(t, "openai", "..")}
	testClient(t, client)
}

// clientsAgent saves the prompt that the official clients call. It books on the server, has
// the client's tool ask, and answers with the result. It fails after its write if the user
// says Fail, and answers Count with how many results it can see, as JSON.
func clientsAgent(t *testing.T) (*Install, *Backend, *llmtest.Server) {
	in, backend := Start(t), StartBackend(t)
	model := in.Provider("fake", llmtest.Anthropic, func(req llmtest.Request) llmtest.Turn {
		switch results := len(req.Results()); {
		case req.Last().Text == "Count":
			return Says(fmt.Sprintf(`{"results": %d}`, results))
		case req.Last().Text == "Long":
			return llmtest.Turn{Text: "It is cut", Truncated: true}
		case results == 0:
			return llmtest.Turn{Text: "Booking it.", Reasoning: "First book.", Calls: Calls(`book {}`).Calls}
		case req.Messages[1].Text == "Fail":
			return llmtest.Turn{Status: http.StatusBadRequest, Error: "out of credit"}
		case results == 1:
			return llmtest.Turn{Reasoning: "Then ask.", Calls: Calls(`ask {"n":41}`).Calls}
		default:
			return Says("It is number " + req.Last().Text + ".")
		}
	})
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/book")))
	return in, backend, model
}

// The scripts assert what they get.
func TestThePythonSDKsOfResponsesMessagesAndAgents(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t, "openai", "anthropic", "agents")
	for script, writes := range map[string]int{"responses_client.py": 4, "anthropic_client.py": 4, "agents_client.py": 3} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			in, backend, _ := clientsAgent(t)
			token := in.WithToken("service", "runner").Token
			client := exec.CommandContext(t.Context(), python, "testdata/"+script)
			client.Env = []string{
				"OPENAI_BASE_URL=" + in.URL + "/v1", "OPENAI_API_KEY=" + token, "OPENAI_AGENTS_DISABLE_TRACING=1",
				"ANTHROPIC_BASE_URL=" + in.URL, "ANTHROPIC_API_KEY=" + token, "HOME=" + t.TempDir(),
			}
			if output, err := client.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if got := len(backend.Requests("/book")); got != writes {
				t.Errorf("there were %d writes, want %d", got, writes)
			}
		})
	}
}

// testClient runs a program that streams a conversation with one tool of the server's
// and one of its own. Then it meets a failure after a write, streamed and not.
func testClient(t *testing.T, client *exec.Cmd) {
	in, backend, model := clientsAgent(t)
	var stderr strings.Builder
	client.Env, client.Stderr = append(client.Env, "OPENAI_BASE_URL="+in.URL+"/v1", "OPENAI_API_KEY="+in.WithToken("service", "runner").Token), &stderr
	report, err := client.Output()
	const want = `{"models":["agent","weather"],"texts":["Booking it.","It is number 42."],"tokens":[240,120],` +
		`"errors":["run_failed","run_failed","model_not_found"]}`
	if err != nil || strings.TrimSpace(string(report)) != want {
		t.Fatalf("the client reports %s(%v)\nwant %s\n%s", report, err, want, &stderr)
	}
	if script := scriptOf(model.Requests()[2]); !strings.HasSuffix(script, "book{}\ntool: POST /book {}\nassistant: ask{\"n\":41}\ntool: 42") {
		t.Errorf("the conversation went on from\n%s", script)
	}
	if writes := len(backend.Requests("/book")); writes != 3 {
		t.Errorf("there were %d writes, want one for the conversation and one for each failure", writes)
	}
}
