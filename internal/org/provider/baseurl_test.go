package provider_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestKeyInABaseURLIsRedactedFromErrors(t *testing.T) {
	t.Parallel()
	const key = "Zq81LmW0pXc7RtY2bNv5Kd"
	in := Start(t)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, `{"error": {"message": "Cannot POST `+r.URL.Path+`"}}`, http.StatusNotFound)
	}))
	t.Cleanup(gateway.Close)
	in.Do("POST /providers", `{"name": "fake", "kind": "openai-chat", "base_url": "%s/%s/v1"}`, gateway.URL, key)
	in.Run().Has("status", "failed", "error", "~Cannot POST /[redacted]/v1").Lacks(key)
}

func TestKeyInABaseURLIsNeitherStoredInClearNorShown(t *testing.T) {
	t.Parallel()
	const key = "Zq81LmW0pXc7RtY2bNv5Kd"
	in, fake := Start(t), llmtest.Start(t, llmtest.OpenAIChat, llmtest.Turns(Says("One."), Says("Two.")))
	target, _ := url.Parse(fake.URL)
	gateway := httptest.NewServer(http.StripPrefix("/"+key, httputil.NewSingleHostReverseProxy(target)))
	t.Cleanup(gateway.Close)
	shown := gateway.URL + "/[redacted]"
	in.Do("POST /providers", `{"name": "fake", "kind": "openai-chat", "base_url": "%s/%s"}`, gateway.URL, key).Has("base_url", shown)
	in.Run().Has("status", "completed")
	in.Do("PATCH /providers/fake", `{"base_url": "%s/"}`, shown).Has("base_url", shown+"/")
	in.Run().Has("status", "completed")
	in.MustNotHold(key)

	for _, moved := range []string{fake.URL + "/[redacted]", gateway.URL + "/v1/[redacted]"} {
		in.Send("PATCH /providers/fake", fmt.Sprintf(`{"base_url": %q}`, moved)).Refused(http.StatusUnprocessableEntity, "write the key in its place")
	}
}

func TestKeyCanBeRemoved(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /providers", `{"name": "p", "kind": "openai-chat", "api_key": "hush"}`)
	in.Send("PATCH /providers/p", `{"remove_api_key": true}`).Refused(http.StatusUnprocessableEntity, "is required, unless base_url")
	in.Send("PATCH /providers/p", `{"remove_api_key": true, "api_key": "new"}`).Refused(http.StatusUnprocessableEntity, "cannot be given with")
	in.Do("PATCH /providers/p", `{"remove_api_key": true, "base_url": "http://127.0.0.1:1/v1"}`).Has("api_key_preview", Empty)
}
