package engine_test

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func canonical(text string) string {
	value := jsontext.Value(text)
	_ = value.Canonicalize() // what is not JSON differs anyway
	return string(value)
}

func TestEachTurnsRequestIsTheOneThatWasSent(t *testing.T) {
	t.Parallel()
	for _, kind := range llmtest.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			in := Start(t)
			fake := in.Provider("fake", kind, llmtest.Turns(Calls(`t {"n":1}`), Says("One."), Says("Two.")))
			path := in.Run(Tools(HTTPTool("t", "get", StartBackend(t).URL)), `"tool_choice": "required"`).Path()
			in.Do("POST "+path+"/messages?wait=1m", `{"content": "More"}`)
			requests := fake.Requests()
			if len(requests) != 3 {
				t.Fatalf("the model had %d requests, want 3", len(requests))
			}
			for i, sent := range requests {
				shown := in.Get(fmt.Sprintf("%s/turns/%d/request", path, i+1)).Lacks(sent.APIKey).Field("body")
				if canonical(shown) != canonical(sent.Body) {
					t.Errorf("turn %d shows\n%s\nbut sent\n%s", i+1, canonical(shown), canonical(sent.Body))
				}
			}
			in.Send("GET "+path+"/turns/4/request", "").Refused(404, "turn")
		})
	}
}
