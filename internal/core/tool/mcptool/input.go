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

type form struct {
	Message string `json:"message"`
	Schema  struct {
		Properties map[string]struct {
			Default jsontext.Value `json:"default"`
		} `json:"properties"`
	} `json:"requestedSchema"`
}

// answer returns nil for what we have no answer to, such as sampling. The note
// tells the model of a form that was declined.
func (q question) answer(acceptDefaults bool) (answer mcp.InputResponse, note string) {
	switch q.Method {
	case "roots/list":
		return &mcp.ListRootsResult{Roots: []*mcp.Root{}}, "" //nolint:staticcheck // deprecated, but servers still ask
	case "elicitation/create":
		var f form
		if decode(q.Params, &f) == nil && acceptDefaults {
			if content := f.defaults(); content != nil {
				return &mcp.ElicitResult{Action: "accept", Content: content}, ""
			}
		}
		return &mcp.ElicitResult{Action: "decline"}, fmt.Sprintf("[The server asked the user %q. Nobody is there to answer, so that was declined.]", f.Message)
	default:
		return nil, ""
	}
}

// defaults returns nil unless they fill the form. A form without fields asks
// for consent, which is not ours to give.
func (f form) defaults() map[string]any {
	if len(f.Schema.Properties) == 0 {
		return nil
	}
	content := map[string]any{}
	for name, field := range f.Schema.Properties {
		if field.Default == nil || field.Default.Kind() == 'n' {
			return nil
		}
		content[name] = stdjson.RawMessage(field.Default)
	}
	return content
}

// responseTo answers a request of the server's own.
func responseTo(request *jsonrpc.Request, acceptDefaults bool) *jsonrpc.Response {
	response := &jsonrpc.Response{ID: request.ID}
	answer, _ := question{request.Method, jsontext.Value(request.Params)}.answer(acceptDefaults)
	switch {
	case request.Method == "ping":
		response.Result = []byte("{}")
	case answer == nil:
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Toolroom does not offer " + request.Method}
	default:
		response.Result, response.Error = stdjson.Marshal(answer)
	}
	return response
}

// prepareAnswers readies the attempt's next round.
func (a *attempt) prepareAnswers(r reply, acceptDefaults bool) *tool.Failure {
	if len(r.Questions) == 0 && r.State == "" {
		return &tool.Failure{Kind: tool.Faulted, Message: "the server put the call off, and gave nothing to go on with"}
	}
	a.answers, a.state = mcp.InputResponseMap{}, r.State
	for _, key := range slices.Sorted(maps.Keys(r.Questions)) {
		q := r.Questions[key]
		answer, note := q.answer(acceptDefaults)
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
