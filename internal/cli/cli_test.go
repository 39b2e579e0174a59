package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"github.com/toolroom-dev/toolroom/examples"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

type env map[string]string

type outcome struct {
	t              *testing.T
	code           int
	stdout, stderr string
}

func (e env) run(t *testing.T, args ...string) outcome { return e.runUntil(t.Context(), t, args...) }

func (e env) runUntil(ctx context.Context, t *testing.T, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	code := cli.Main(ctx, cli.Process{Args: args, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string { return e[name] }})
	return outcome{t, code, stdout.String(), stderr.String()}
}

func (o outcome) exits(code int, onStderr ...string) outcome {
	o.t.Helper()
	if o.code != code {
		o.t.Fatalf("exit code %d, want %d\nstdout: %s\nstderr: %s", o.code, code, o.stdout, o.stderr)
	}
	for _, text := range onStderr {
		if text == "" {
			o.t.Fatal("any output has the empty text")
		}
		if !strings.Contains(o.stderr, text) {
			o.t.Errorf("stderr lacks %q:\n%s", text, o.stderr)
		}
	}
	return o
}

func (o outcome) prints(stdout string) {
	o.t.Helper()
	if o.stdout != stdout {
		o.t.Errorf("stdout is %q, want %q", o.stdout, stdout)
	}
}

func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// fakeModel returns an environment whose config file declares the provider "fake".
func fakeModel(t *testing.T, turns ...llmtest.Turn) (env, *llmtest.Server) {
	fake := llmtest.Start(t, llmtest.OpenAIChat, llmtest.Turns(turns...))
	return env{"TOOLROOM_CONFIG": file(t, "config.yaml", fmt.Sprintf("providers: [{name: fake, kind: openai-chat, base_url: %q}]", fake.URL))}, fake
}

func TestWeatherNeedsNothing(t *testing.T) {
	t.Parallel()
	saved := env{}.run(t, "run", "weather", "--var", "city=Oslo").exits(0, "not an LLM", `→ get_weather {"location":"Oslo"}`, "← get_weather")
	if !strings.Contains(saved.stdout, "Oslo, celsius") {
		t.Fatalf("the answer is %q", saved.stdout)
	}

	windows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(examples.Weather), "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	env{}.run(t, "run", file(t, "w.YAML", windows), "--var-file", "city="+file(t, "city.txt", "\ufeffOslo")).exits(0).prints(saved.stdout)
}

func TestOnlyTheModelChangesWithARealKey(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]llmtest.Kind{"openai": llmtest.OpenAI, "anthropic": llmtest.Anthropic, "gemini": llmtest.Gemini} {
		first := Calls(`get_weather {"location":"Oslo"}`)
		first.Text = "Let me look."
		fake := llmtest.Start(t, kind, llmtest.Turns(first, Says("Cold.")))
		prefix := strings.ToUpper(name)
		env{prefix + "_API_KEY": "the-key", prefix + "_BASE_URL": fake.URL}.
			run(t, "run", "weather", "--var", "city=Oslo", "--model", name+"/m").exits(0, "200 tokens in, 40 out").prints("Cold.\n")
		if req := fake.Requests()[1]; req.APIKey != "the-key" || !strings.Contains(req.Last().Text, "celsius") {
			t.Errorf("%s got %+v", name, req)
		}
	}
}

func TestBadInputExitsWith2(t *testing.T) {
	t.Parallel()
	e, fake := fakeModel(t)
	const head = "model: fake/m\nmessages: [{role: user, content: Go}]\n"
	good := file(t, "good.yaml", head)
	for want, args := range map[string][]string{
		"unknown command":                {"rnu"},
		"run takes one prompt":           {"run"},
		"unknown flag: --vra":            {"run", good, "--vra"},
		"whole number from 1":            {"run", good, "--max-tool-calls", "0"},
		"--var: must be NAME=":           {"run", good, "--var", "city"},
		"--model: must be provider/":     {"run", "weather", "--var", "city=x", "--model", "gpt"},
		"--model: must be provider/mo":   {"run", good, "--model", "gpt"},
		"set OPENAI_API_KEY":             {"run", good, "--model", "openai/m"},
		"{{city}}; add --var":            {"run", "weather"},
		`no prompt "wether", and no fil`: {"run", "wether"},
		"no such file":                   {"run", "missing.yaml"},
		"--token: is required":           {"run", good, "--server", "http://127.0.0.1:1"},
		"--addr":                         {"serve", "--addr", "7420"},
		"--allow-net":                    {"serve", "--allow-net", "10.0.0.0/33"},
		"--public-url":                   {"serve", "--public-url", "example.com"},

		"p.yaml: line 3: setings: unknown field": {"run", file(t, "p.yaml", head+"setings: {}")},
		"p.yaml: line 7: tools[0].request.url":   {"run", file(t, "p.yaml", head+"tools:\n- name: t\n  description: d\n  request:\n    url: nowhere\n    method: get")},
		"p.json: line 3: tools[0].function.desc": {"run", file(t, "p.json", "{\"model\": \"fake/m\", \"messages\": [],\n\"tools\": [{\n\"function\": {\"name\": \"t\"}}]}")},
		"p.json: line 1: not valid JSON":         {"run", file(t, "p.json", "{\"model\": \"fake/m\",\n}")},
	} {
		e.run(t, args...).exits(2, want).prints("")
	}
	env{"TOOLROOM_MAX_GENERATIONS": "many"}.run(t, "run", good).exits(2, "TOOLROOM_MAX_GENERATIONS")
	if len(fake.Requests()) > 0 {
		t.Error("bad input reached the model")
	}
}

func TestARunJoinsTheSessionThatItIsGiven(t *testing.T) {
	t.Parallel()
	e, _ := fakeModel(t, Says("Hello."))
	asJSON := e.run(t, "run", file(t, "p.json", Prompt()), "--session", "trip 42", "--json").exits(0).stdout
	same(t, gjson.Get(asJSON, "session").Str, "trip 42")
}

func TestFailedAndWaitingRuns(t *testing.T) {
	t.Parallel()
	e, _ := fakeModel(t, llmtest.Turn{Status: 400, Error: "no \x1b[2Jsuch model"}, Calls(`ask {}`), Calls(`ask {}`))
	prompt := file(t, "p.json", Prompt(Tools(Tool("ask"))))
	e.run(t, "run", prompt).exits(1, "the run failed", "no \ufffd[2Jsuch model").prints("")
	e.run(t, "run", prompt).exits(3, "? ask needs_response", "use a terminal").prints("")
	asJSON := e.run(t, "run", prompt, "--json").exits(3).stdout
	if gjson.Get(asJSON, "tool_calls.0.status").Str != "needs_response" {
		t.Errorf("stdout: %s", asJSON)
	}
}

func TestSecretFlag(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	e, _ := fakeModel(t, Calls(`find {}`), Says("Found."))
	e["CRM_KEY"] = "hush-hush-hush"
	prompt := file(t, "p.json", Prompt(Tools(Tool("find",
		fmt.Sprintf(`"request": {"method": "get", "url": "%s/find", "headers": {"Authorization": "Bearer {{secrets.CRM_KEY}}"}}`, backend.URL)))))

	e.run(t, "run", prompt).exits(2, "add --secret CRM_KEY")
	e.run(t, "run", prompt, "--secret", "OTHER=x").exits(2, "--secret")
	done := e.run(t, "run", prompt, "--secret", "CRM_KEY", "--json").exits(0)
	if got := backend.Requests("/find")[0].Get("Authorization"); got != "Bearer hush-hush-hush" || strings.Contains(done.stdout+done.stderr, "hush") {
		t.Errorf("the backend got %q, and the output is\n%s%s", got, done.stdout, done.stderr)
	}
}

func TestRunOnAServer(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Says("From the server."), Calls(`slow {}`))
	in.Do("POST /projects", `{"name": "team a"}`)
	in.Do("POST /prompts?project=team+a", Prompt(`"name": "p"`, Tools(HTTPTool("slow", "get", backend.URL+"/held"))))
	e := env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": Token, "TOOLROOM_PROJECT": "team a"}

	e.run(t, "run", "p@1").exits(0).prints("From the server.\n")
	e.run(t, "run", "p", "--token", "wrong").exits(2, "not valid")

	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		<-backend.Held
		interrupt()
	}()
	e.runUntil(ctx, t, "run", "p").exits(1, "interrupted")
	in.Get("/runs?project=team+a").Has("items.#.status", `["cancelled","completed"]`)
}

func TestHelpHasExamples(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"--help"}, {"run", "--help"}, {"serve", "--help"}} {
		if help := (env{}).run(t, args...).exits(0).stdout; !strings.Contains(help, "Examples:\n  toolroom ") {
			t.Errorf("%v: %s", args, help)
		}
	}
}
