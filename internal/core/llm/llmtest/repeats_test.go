package llmtest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func argumentsOf(reply llm.Reply) (all []string) {
	for _, call := range reply.Message.ToolCalls {
		all = append(all, call.Arguments)
	}
	return all
}

func TestRepeatedArgumentsAreReadOnce(t *testing.T) {
	const whole = `{"n":1}`
	for name, tt := range map[string]struct {
		pieces []string
		want   string
	}{
		"pieces, then the whole":  {[]string{`{"n"`, `:1}`, whole}, whole},
		"the whole, three times":  {[]string{whole, whole, whole}, whole},
		"the pieces again":        {[]string{`{"n"`, `:1}`, `{"n"`, `:1}`}, whole},
		"all so far each time":    {[]string{`{"n`, `{"n":`, whole}, whole},
		"unclosed, then respaced": {[]string{`{"n": 1`, whole}, whole},
		"after a placeholder":     {[]string{`{}`, whole}, whole},
		"an object within itself": {[]string{`{"n":`, whole, `}`}, `{"n":{"n":1}}`},
		"repeated digits":         {[]string{`{"n":1`, `0`, `0`, `}`}, `{"n":100}`},
	} {
		for _, later := range []string{``, `"id":"a",`} {
			for _, again := range []string{``, `"name":"weather",`} {
				fragments := []string{`{"id":"a","function":{"name":"weather"}}`}
				for _, piece := range tt.pieces {
					fragments = append(fragments, fmt.Sprintf(`{%s"function":{%s"arguments":%q}}`, later, again, piece))
				}
				reply := newSetup(llmtest.OpenAIChat, true).start(t, chatCalls(fragments...)).turn()
				expect.DeepEqual(t, name+" "+later+again, argumentsOf(reply), []string{tt.want})
			}
		}
		data := []string{`{"type":"content_block_start","content_block":` + anthropicCall + `}`}
		for _, piece := range tt.pieces {
			data = append(data, fmt.Sprintf(`{"type":"content_block_delta","delta":{"partial_json":%q}}`, piece))
		}
		reply := newSetup(llmtest.Anthropic, true).start(t, events(append(data, `{"type":"message_stop"}`)...)).turn()
		expect.DeepEqual(t, name+", from Anthropic", argumentsOf(reply), []string{tt.want})
	}
}

func TestACallThatComesAgainAtAnotherIndexIsReadOnce(t *testing.T) {
	call := func(index, n int) string {
		return fmt.Sprintf(`{"index":%d,"id":"a","function":{"name":"weather","arguments":"{\"n\":%d}"}}`, index, n)
	}
	reply := newSetup(llmtest.OpenAIChat, true).start(t, chatCalls(call(0, 1), call(1, 1), call(2, 2))).turn()
	expect.DeepEqual(t, "arguments", argumentsOf(reply), []string{`{"n":1}`, `{"n":2}`})
}

func TestOnlyARepeatIsDropped(t *testing.T) {
	everywhere(t, func(t *testing.T, s setup) {
		expect.DeepEqual(t, "equal calls", argumentsOf(s.start(t, asks(`{"n":1}`, `{"n":1}`)).turn()), []string{`{"n":1}`, `{"n":1}`})
		expect.DeepEqual(t, "two objects", argumentsOf(s.start(t, asks(`{"n":1}{"n":2}`)).turn()), []string{`{"n":1}{"n":2}`})
	})
}

func TestResponsesMatchesItemsByID(t *testing.T) {
	call := func(id string, n int) string {
		return fmt.Sprintf(`{"type":"function_call","id":%q,"call_id":"call_%d","name":"weather","arguments":"{\"n\":%[2]d}"}`, id, n)
	}
	const message = `{"type":"message","id":"msg","content":[{"type":"output_text","text":"Looking."}]}`
	first, second := call("fc_1", 1), call("fc_2", 2)
	all := []string{message, first, second}
	for name, tt := range map[string]struct{ done, listed []string }{
		"the message is never done":    {[]string{first, second}, all},
		"the first call is never done": {[]string{message, second}, all},
		"none is done":                 {nil, all},
		"one is done twice":            {[]string{message, first, first, second}, all},
		"none is listed":               {all, nil},
		"each event has new ids":       {[]string{call("other", 2)}, all},
	} {
		data := []string{`{"type":"response.output_text.delta","delta":"Looking."}`}
		for _, item := range tt.done {
			data = append(data, `{"type":"response.output_item.done","item":`+item+`}`)
		}
		data = append(data, `{"type":"response.completed","response":{"output":[`+strings.Join(tt.listed, ",")+`]}}`)
		reply := newSetup(llmtest.OpenAI, true).start(t, events(data...)).turn()
		expect.DeepEqual(t, name, append(argumentsOf(reply), reply.Message.Text()), []string{`{"n":1}`, `{"n":2}`, "Looking."})
	}
}
