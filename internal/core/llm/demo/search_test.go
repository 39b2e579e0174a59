package demo_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

var (
	search = llm.Tool{Name: "search_tools", Parameters: jsontext.Value(`{"type":"object","properties":{"query":{"type":"string"}}}`)}
	read   = llm.Tool{Name: "read_result", Description: "Read more of a result"}
)

// answerCall has the model take a turn of one call, and adds it to req with a result.
func answerCall(t *testing.T, req *llm.Request, id, result string) llm.ToolCall {
	t.Helper()
	message, _ := generate(t, *req)
	if len(message.ToolCalls) != 1 {
		t.Fatalf("got %+v, want one call", message)
	}
	call := message.ToolCalls[0]
	message.ToolCalls[0].ID = id
	req.Messages = append(req.Messages, message, llm.Message{Role: llm.RoleTool, ToolCallID: id, Parts: llm.Text(result)})
	return call
}

func TestSearchesAndThenCallsAFoundTool(t *testing.T) {
	req := ask("How is the weather in Oslo?")
	found := req.Tools
	req.Tools = []llm.Tool{search}
	call := answerCall(t, &req, "a", `{"tools":[{"name":"get_weather"},{"name":"get_user"}]}`)
	expect.DeepEqual(t, "the search", call, llm.ToolCall{Name: "search_tools", Arguments: `{"query":"How is the weather in Oslo?"}`})

	for _, tool := range found {
		tool.AddedBy = "a"
		req.Tools = append(req.Tools, tool)
	}
	call = answerCall(t, &req, "b", "Cold")
	expect.DeepEqual(t, "the call", call, llm.ToolCall{Name: "get_weather", Arguments: `{"location":"Oslo"}`})

	req.Tools = append(req.Tools, read)
	message, _ := generate(t, req)
	expect.DeepEqual(t, "the answer", message.Text(), "get_weather returned Cold. "+notice)
}

func TestASearchThatFindsNothingEndsInAnAnswer(t *testing.T) {
	req := ask("Sing")
	req.Tools = []llm.Tool{search, read}
	answerCall(t, &req, "a", `{"tools":[]}`)
	message, _ := generate(t, req)
	expect.Contains(t, message.Text(), "search_tools returned", notice)
}

func TestNeverReadsOnByItself(t *testing.T) {
	req := ask("Read more of the result")
	req.Tools = append(req.Tools, read)
	expect.DeepEqual(t, "the tool", answerCall(t, &req, "a", "").Name, "get_user")
}

func TestARequestWithoutToolsGetsAShortText(t *testing.T) {
	req := ask("Summarise this conversation.")
	req.Tools = nil
	message, _ := generate(t, req)
	expect.Contains(t, message.Text(), notice)
}
