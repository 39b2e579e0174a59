package inbox

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// An OpenCallDetail is all that a person needs to answer a call.
type OpenCallDetail struct {
	OpenCall
	run.ActsFor
	Tool         prompt.Function  `json:"tool"                   doc:"As the model knows it. Edited arguments must pass its parameters."`
	Request      *tool.Preview    `json:"request,omitzero"       doc:"What an approval sends. Absent if a person supplies the response."`
	RequestError string           `json:"request_error,omitzero" doc:"Why nothing would be sent, in place of request."`
	Messages     []prompt.Message `json:"messages"               doc:"The conversation as the model sees it."`
}

// Get returns one call of the inbox, with the request that an approval would send. If
// there are edited arguments, it shows the call as it would be with them, and refuses
// those that an approval would refuse. It changes nothing.
func Get(ctx context.Context, prompts *prompt.Service, scope auth.Scope, itemID string, edited prompt.Arguments) (OpenCallDetail, error) {
	id, err := ParseID(itemID)
	if err != nil {
		return OpenCallDetail{}, err
	}
	r := prompts.DB.Read(ctx)
	state, err := journal.Load(r, scope, id.RunID)
	if err != nil {
		return OpenCallDetail{}, err
	}
	call, openedAt, err := Find(r, state, id)
	if err != nil {
		return OpenCallDetail{}, err
	}
	if err := state.Plan.ValidateEdit(call.Name, jsontext.Value(call.Arguments), jsontext.Value(edited)); err != nil {
		return OpenCallDetail{}, err
	}
	if err := call.Edit(jsontext.Value(edited), prompts.Schema(state.Plan, call.Name)); err != nil {
		return OpenCallDetail{}, err
	}
	detail := OpenCallDetail{
		OpenCall: item{id, openedAt}.view(state, call),
		ActsFor:  state.ActsFor,
		Tool:     state.Plan.Function(call.Name),
		Messages: state.View().Messages,
	}
	if call.Status == loop.NeedsResponse {
		return detail, nil
	}
	detail.Request, err = prompts.Preview(ctx, scope, state.Plan, call.Name, tool.Call{ID: call.IdempotencyKey(), Arguments: jsontext.Value(call.Arguments)})
	if err != nil {
		detail.RequestError = err.Error()
	}
	return detail, nil
}
