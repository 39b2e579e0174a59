package mcptool

import (
	stdjson "encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A question is something that a server asks of its client: in a request of its
// own, or, from 2026-07-28, in its reply to a call.
type question struct {
	Method string         `json:"method"`
	Params jsontext.Value `json:"params"`
}

// answer returns Toolroom's answer to a question, or nil if it has none, as for sampling. A
// form is always declined, as nobody is there to fill it in, and note then tells the model so.
func (q question) answer() (answer mcp.InputResponse, note string) {
	switch q.Method {
	case "roots/list":
		return &mcp.ListRootsResult{Roots: []*mcp.Root{}}, "" //nolint:staticcheck // deprecated, but servers still ask
	case "elicitation/create":
		var form struct {
			Message string `json:"message"`
		}
		_ = decode(q.Params, &form) // a malformed form is declined too
		note = fmt.Sprintf("[The server asked the user %q. Nobody is there to answer, so that was declined.]", form.Message)
		return &mcp.ElicitResult{Action: "decline"}, note
	default:
		return nil, ""
	}
}

// responseTo answers a request of the server's own.
func responseTo(incoming *jsonrpc.Request) *jsonrpc.Response {
	response := &jsonrpc.Response{ID: incoming.ID}
	answer, _ := question{incoming.Method, jsontext.Value(incoming.Params)}.answer()
	switch {
	case incoming.Method == "ping":
		response.Result = []byte("{}")
	case answer == nil:
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Toolroom does not offer " + incoming.Method}
	default:
		response.Result, response.Error = stdjson.Marshal(answer)
	}
	return response
}

// prepareAnswers answers the questions in a reply, for the attempt's next round. It fails if
// Toolroom has no answer to one.
func (a *attempt) prepareAnswers(r reply) *tool.Failure {
	if len(r.Questions) == 0 && r.State == "" {
		return &tool.Failure{Kind: tool.Faulted, Message: "the server put the call off, and gave nothing to go on with"}
	}
	a.answers = mcp.InputResponseMap{}
	a.state = r.State
	for _, key := range slices.Sorted(maps.Keys(r.Questions)) {
		q := r.Questions[key]
		answer, note := q.answer()
		if answer == nil {
			return &tool.Failure{Message: fmt.Sprintf("the tool needs %q of its client, which Toolroom does not offer", q.Method)}
		}
		a.answers[key] = answer
		if note != "" {
			a.notes = append(a.notes, note)
		}
	}
	return nil
}
