package provider_test

import (
	"net/http"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

func TestFaultyProvidersAreRefused(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for body, want := range map[string]string{
		`{"kind": "openai", "api_key": "k"}`:                                                "name: is required",
		`{"name": "a/b", "kind": "openai", "api_key": "k"}`:                                 "name: must not contain /",
		`{"name": "a", "kind": "demo", "api_key": "k"}`:                                     "kind: must be",
		`{"name": "a", "kind": "gemini"}`:                                                   "api_key: is required",
		`{"name": "a", "kind": "openai", "api_key": "k\nX: y"}`:                             "api_key: must not contain line breaks",
		`{"name": "a", "kind": "openai", "base_url": "localhost:8080"}`:                     "base_url",
		`{"name": "a", "kind": "gemini", "base_url": "https://a.example?key=k"}`:            "base_url: cannot have a query",
		`{"name": "a", "kind": "openai", "base_url": "http://a.example/v1/responses/"}`:     "must end before /responses",
		`{"name": "a", "kind": "anthropic", "base_url": "http://a.example/v1/messages"}`:    "must end before /v1/messages",
		`{"name": "a", "kind": "openai", "api_key": "k", "max_concurrency": -1}`:            "max_concurrency",
		`{"name": "a", "kind": "openai", "api_key": "k", "prices": {"m.1": {"input": -1}}}`: "prices.m.1.input",
		`{"name": "a", "kind": "openai", "api_key": "k", "prices": {"m": {"input": 1}}}`:    "prices.m.output: is required",
		`{"name": "a", "kind": "openai", "api_key": "k", "prices": {"m": {"in": 1}}}`:       "prices.m.in: unknown field",
		`{"name": "a", "kind": "openai", "api_key": "k", "prices": {"gpt-*": {}}}`:          "the exact id",

		`{"name": "a", "kind": "openai", "api_key": "k", "models": {"m": {"context_window": 32}}}`: "models.m.context_window",
		`{"name": "a", "kind": "openai", "api_key": "k", "models": {"m": {"window": 8000}}}`:       "models.m.window: unknown field",
		`{"name": "a", "kind": "openai", "api_key": "k", "models": {"*": {"images": false}}}`:      "the exact id",

		`{"name": "a", "kind": "openai", "api_key": "k", "prices": {"m": {"input": 1, "output": 1}, "a/m": {"input": 2, "output": 2}}}`: "the same model",
	} {
		in.Send("POST /providers", body).Refused(http.StatusUnprocessableEntity, want)
	}
	in.Send("POST /providers", `{"name": "demo", "kind": "openai", "api_key": "k"}`).Refused(http.StatusConflict, "exists already")
	in.Send("DELETE /providers/demo", "").Refused(http.StatusConflict, "demo")
	in.Get("/providers").Has("items.#.name", `["demo"]`, "items.0.note", "~not an LLM")
}

func TestKeyIsKeptRotatedAndNeverMoved(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Provider("fake", llmtest.Anthropic, func(llmtest.Request) llmtest.Turn { return Says("Hello.") })
	lastKey := func() string {
		in.Run().Has("status", "completed")
		requests := fake.Requests()
		return requests[len(requests)-1].APIKey
	}

	in.Do("PATCH /providers/fake", `{"api_key": "", "max_concurrency": 2}`).Has("max_concurrency", "2").Lacks("key-of-fake")
	if key := lastKey(); key != "key-of-fake-0123456789" {
		t.Errorf("after a blank, the key is %q", key)
	}
	in.Do("PATCH /providers/fake", `{"api_key": "rotated-key-0123456789"}`).Lacks("rotated-key")
	if key := lastKey(); key != "rotated-key-0123456789" {
		t.Errorf("after a rotation, the key is %q", key)
	}
	for _, move := range []string{`{"base_url": "https://elsewhere.example"}`, `{"base_url": ""}`} {
		in.Send("PATCH /providers/fake", move).Refused(http.StatusUnprocessableEntity, "give the key again")
	}
	in.Get("/providers/fake/models").Has("items", `["fake-large","fake-small"]`)
	in.MustNotHold("key-of-fake")
	in.MustNotHold("rotated-key")
}

func TestEnvironmentAndConfigDeclareProviders(t *testing.T) {
	t.Parallel()
	fake := llmtest.Start(t, llmtest.OpenAI, llmtest.Turns(Says("Hello.")))
	env := map[string]string{"OPENAI_API_KEY": "from-the-environment", "OPENAI_BASE_URL": fake.URL}
	in := Start(t, func(o *app.Options) {
		o.Getenv = func(name string) string { return env[name] }
		o.File.Providers = []provider.Params{{Name: "local", Kind: provider.OpenAIChat, BaseURL: fake.URL}}
	})
	in.Get("/providers").Has("items.#.name", `["demo","local","openai"]`, "items.#.source", `["built-in","config","environment"]`)
	in.Do("PATCH /providers/openai", `{"prices": {"m": {"input": 1, "output": 2}}}`)
	in.Send("PATCH /providers/openai", `{"api_key": "other"}`).Refused(http.StatusConflict, "environment")
	hello := `{"model": "openai/m", "prompt": ` + Prompt() + `}`

	delete(env, "OPENAI_API_KEY")
	delete(env, "OPENAI_BASE_URL")
	in.Restart()
	in.Send("POST /runs", hello).Refused(http.StatusUnprocessableEntity, "set OPENAI_API_KEY")

	env["OPENAI_BASE_URL"] = fake.URL
	in.Restart()
	in.Do("POST /runs?wait=1m", hello).Has("output", "Hello.", "cost_usd", "0.00014")
	if key := fake.Requests()[0].APIKey; key != "" {
		t.Errorf("a key that is no longer declared was sent: %q", key)
	}
}

func TestQuotaHoldsBackOnlyItsOwnProvider(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxGenerations = 2 })
	asked := make(chan struct{}, 3)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		asked <- struct{}{}
		return llmtest.Turn{Hang: true}
	})
	in.Do("PATCH /providers/fake", `{"max_concurrency": 1}`)
	for range 3 {
		in.Begin()
	}
	<-asked
	in.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}}`).Has("status", "completed")
	if len(asked) > 0 {
		t.Errorf("%d more requests went past the quota", len(asked))
	}
}
