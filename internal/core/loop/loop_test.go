package loop_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestModelGetsTheMessagesAndEveryToolAsWritten(t *testing.T) {
	strict := newTool("odd name!", read, nil)
	strict.Strict = true
	r := newRig(t, tools(strict))
	r.Bindings = append(r.Bindings, loop.Binding{Tools: tools(askTool())})
	r.ModelID, r.Settings = "small", llm.Settings{MaxTokens: 7}
	r.runUntil(loop.StopAnswer)

	want := []llm.Request{{
		Model:    "small",
		Settings: llm.Settings{MaxTokens: 7},
		Messages: []llm.Message{{Role: llm.RoleUser, Parts: llm.Text("hello")}},
		Tools: []llm.Tool{
			{Name: "odd name!", Description: "About odd name!", Parameters: jsontext.Value(parameters), Strict: true},
			{Name: "ask", Parameters: jsontext.Value(parameters)},
		},
	}}
	if !reflect.DeepEqual(r.model.requests, want) {
		t.Errorf("got %+v\nwant %+v", r.model.requests, want)
	}
}

func TestCallsRunInParallelAndResultsKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		taking := func(d time.Duration) answer {
			return func(context.Context, tool.Call, int) (tool.Result, error) {
				time.Sleep(d)
				return tool.Result{Text: d.String()}, nil
			}
		}
		r := newRig(t, tools(newTool("slow", write, taking(3*time.Second)), newTool("quick", read, taking(time.Second))),
			asks("slow", "quick", "slow"))
		start := time.Now()
		r.runUntil(loop.StopAnswer)

		if took := time.Since(start); took != 3*time.Second {
			t.Errorf("the round took %v, want as long as its slowest call", took)
		}
		wantEqual(t, "results", each(r.results(), llm.Message.Text), "3s", "1s", "3s")
		wantEqual(t, "latencies", each(r.calls(), func(c loop.Call) int64 { return c.LatencyMS }), 3000, 1000, 3000)
	})
}

func TestCallsDecideWhetherTheLoopGoesOn(t *testing.T) {
	withText, truncatedCall, truncatedText := asks("get"), asks("get"), says("and so")
	withText.Message.Parts = llm.Text("That is my final answer.")
	truncatedCall.Truncated, truncatedText.Truncated = true, true

	r := newRig(t, tools(newTool("get", read, nil)), withText, truncatedCall, truncatedText)
	r.runUntil(loop.StopMaxTokens)
	r.wantStatuses(loop.OK, loop.OK)
}

func TestCallsGetOurOwnIDs(t *testing.T) {
	twins := asks("get", "get")
	twins.Message.ToolCalls[0].ProviderID, twins.Message.ToolCalls[1].ProviderID = "0", "0"
	get := newTool("get", read, nil)
	r := newRig(t, tools(get), twins, twins)
	r.runUntil(loop.StopAnswer)

	recorded := slices.Sorted(slices.Values(each(r.calls(), func(c loop.Call) string { return c.ID })))
	sent := slices.Sorted(slices.Values(each(attempts(get), func(a attempt) string { return a.ID })))
	if wantEqual(t, "ids sent", sent, recorded...); len(slices.Compact(recorded)) != 4 {
		t.Errorf("the ids %q are not distinct", sent)
	}
	wantEqual(t, "rounds", each(r.calls(), func(c loop.Call) int { return c.Round }), 1, 1, 2, 2)
}

func TestArgumentsReachTheBackendByteForByte(t *testing.T) {
	const arguments = `{"z": 1.10, "n":12345678901234567890, "a":"\u00e9"}`
	r := newRig(t, tools(newTool("echo", read, nil)), asks("echo "+arguments))
	r.runUntil(loop.StopAnswer)
	wantEqual(t, "results", each(r.results(), llm.Message.Text), arguments)
}

func TestBadCallIsAResultAndNeverReachesTheBackend(t *testing.T) {
	cutOff := asks(`get {"n":1}`)
	cutOff.Message.ToolCalls[0].CutOff = true
	for name, test := range map[string]struct {
		reply llm.Reply
		want  string
	}{
		"bad JSON":       {asks(`get {n: 1}`), "not valid JSON"},
		"hidden cut":     {asks(`get {"n":1,"tags":["a`), "ends too early"},
		"not an object":  {asks(`get [1]`), "must be a JSON object"},
		"against schema": {asks(`get {"n":"1","tags":["a",2]}`), "at /n: got string, want integer; at /tags/1: got number, want string"},
		"unknown tool":   {asks("got"), `unknown tool "got"; the tools are get`},
		"cut off":        {cutOff, "cut off at the output token limit"},
	} {
		t.Run(name, func(t *testing.T) {
			get := newTool("get", read, nil)
			r := newRig(t, tools(get), test.reply)
			r.HoldCalls = true // nobody is asked to approve what cannot run
			r.runUntil(loop.StopAnswer)

			r.wantStatuses(loop.Invalid)
			if result := r.results()[0]; !result.IsError || !strings.Contains(result.Text(), test.want) {
				t.Errorf("the model read %+v, want an error with %q", result, test.want)
			}
			if len(attempts(get)) > 0 {
				t.Error("the backend was called")
			}
		})
	}
}

func TestBackendFaultIsAResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, tools(
			newTool("missing", read, failing(&tool.Failure{Message: "HTTP 404 Not Found: no such city"})),
			newTool("stuck", read, hanging),
			newTool("odd", read, func(context.Context, tool.Call, int) (tool.Result, error) { return tool.Result{}, errors.New("odd") }),
		), asks("missing", "stuck", "odd"))
		r.runUntil(loop.StopAnswer)

		r.wantStatuses(loop.Failed, loop.Failed, loop.Failed)
		wantEqual(t, "results", each(r.results(), llm.Message.Text),
			"Error: HTTP 404 Not Found: no such city", "Error: timeout after 30s", "Error: odd")
		wantEqual(t, "attempts", each(r.calls(), func(c loop.Call) int { return c.Attempts }), 1, 3, 1)
	})
}

func TestCallsPastTheLimitOfARoundAreInvalid(t *testing.T) {
	r := newRig(t, tools(newTool("get", read, nil)), asks("get", "get", "get"))
	r.Limits.MaxCallsPerRound = 2
	r.runUntil(loop.StopAnswer)
	wantEqual(t, "results", each(r.results(), llm.Message.Text), "{}", "{}", "Error: not run: the limit is 2 calls in one round")
}

func TestLongTextIsCutOnACharacterBoundary(t *testing.T) {
	long := strings.Repeat("🌧", 50)
	for limit := 196; limit <= 200; limit++ {
		r := newRig(t, tools(
			newTool("result", read, func(context.Context, tool.Call, int) (tool.Result, error) { return tool.Result{Text: long}, nil }),
			newTool("error", read, failing(&tool.Failure{Message: long})),
		), asks("result", "error"))
		r.Limits.MaxResultBytes = limit
		r.runUntil(loop.StopAnswer)
		r.wantStatuses(loop.OK, loop.Failed)

		for _, call := range r.calls() {
			text := call.Result + call.Error
			cut := limit < len(long)
			if len(text) > limit || len(text) < limit-3 || !utf8.ValidString(text) ||
				call.Truncated != cut || strings.Contains(r.journal.replay().ShownText(&call), "the full result has 200 bytes") != cut {
				t.Errorf("limit %d left %q, truncated = %v", limit, text, call.Truncated)
			}
		}
	}
}

func TestImagesAndProgressArePassedOn(t *testing.T) {
	draw := newTool("draw", read, func(_ context.Context, call tool.Call, _ int) (tool.Result, error) {
		call.OnProgress(tool.Progress{Message: "halfway"})
		return tool.Result{Text: "a chart", Media: tool.Media{Images: []tool.Image{{MediaType: "image/png", Data: []byte{1}}}}}, nil
	})
	r := newRig(t, tools(draw), asks("draw"))
	r.runUntil(loop.StopAnswer)

	want := append(llm.Text("a chart"), llm.Part{Type: llm.PartImage, MediaType: "image/png", Data: []byte{1}})
	if got := r.results()[0].Parts; !reflect.DeepEqual(got, want) {
		t.Errorf("the model got %+v, want %+v", got, want)
	}
	wantEqual(t, "progress", r.journal.progress, r.calls()[0].ID+" halfway")
}

// picky is a model that cannot be forced to call a tool.
type picky struct{ llm.Model }

func (picky) Validate(req llm.Request) error {
	if req.ToolChoice.Mode == llm.ToolsRequired {
		return errors.ErrUnsupported
	}
	return nil
}

func TestValidateAsksAboutTheNextRequest(t *testing.T) {
	r := newRig(t, tools(askTool()))
	r.Model = picky{}
	for mode, want := range map[llm.ToolMode]error{llm.ToolsAuto: nil, llm.ToolsRequired: errors.ErrUnsupported} {
		r.ToolChoice.Mode = mode
		if err := r.Validate(r.journal.replay()); !errors.Is(err, want) {
			t.Errorf("%s gave %v, want %v", mode, err, want)
		}
	}
}
