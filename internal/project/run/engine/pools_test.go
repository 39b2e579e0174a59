package engine_test

import (
	"slices"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestASlowToolHoldsUpNoModelCall(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxGenerations, o.Limits.MaxToolCalls = 1, 1 })
	backend := StartBackend(t)
	in.Model(Calls("call {}"), Says("Quick."), Says("Slow."))
	slow := in.Begin(Tools(HTTPTool("call", "get", backend.URL+"/held")))
	<-backend.Held

	in.Run().Has("output", "Quick.")
	backend.Release()
	in.Wait(slow).Has("output", "Slow.")
}

func TestAToolThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Results()) > 0 {
			return Says("Done.")
		}
		return Calls(slices.Repeat([]string{"call {}"}, 32)...)
	})
	for range 10 {
		in.Begin(Tools(HTTPTool("call", "get", backend.URL+"/held", `"timeout_ms": 600000`)))
	}
	const share = 192
	for range share {
		<-backend.Held
	}
	in.Run(Tools(HTTPTool("call", "get", backend.URL+"/quick"))).Has("status", "completed", "tool_calls.31.status", "ok")
	if n := len(backend.Requests("/held")); n != share {
		t.Errorf("of 320 calls, %d hold a slot, want %d", n, share)
	}
}

func TestAModelThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	in, asked := Start(t, func(o *app.Options) { o.Limits.MaxGenerations = 8 }), make(chan struct{}, 10)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		asked <- struct{}{}
		return llmtest.Turn{Hang: true}
	})
	for range 10 {
		in.Begin()
	}
	for range 7 {
		<-asked
	}
	in.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}}`).Has("status", "completed")
}
