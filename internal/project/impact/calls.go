package impact

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// These are also in the tags of ToolImpact, for the API's document.
const (
	callsChecked = 100 // of one tool in one project
	callsListed  = 20  // of one tool
)

// An InvalidCall is a recorded call that the changed tool would refuse.
type InvalidCall struct {
	Project string `json:"project"`
	calls.PastCall
	Reason string `json:"reason" doc:"As the model would read it."`
}

func (a assessment) checkCalls(ctx context.Context, change toolchange.Change, t *ToolImpact) error {
	if !t.Narrows() {
		return nil
	}
	calls, err := a.pastCalls(ctx, change, t.Name)
	before, after := a.validator(t.Before), a.validator(t.After)
	for _, call := range calls {
		if before(call.Arguments) != nil {
			continue // it is from before an earlier change
		}
		t.CallsChecked++
		if reason := after(call.Arguments); reason != nil {
			if t.CallsInvalid++; len(t.InvalidCalls) < callsListed {
				t.InvalidCalls = append(t.InvalidCalls, InvalidCall{a.project.Name, call, reason.Error()})
			}
		}
	}
	return err
}

func (a assessment) validator(t *toolchange.Tool) func(arguments jsontext.Value) error {
	if t == nil {
		return func(jsontext.Value) error { return errors.New("the tool has been removed") }
	}
	return a.Prompts.Schemas.Deferred(t.Parameters).Validate
}

// pastCalls returns the latest calls of runs that had the tool as it was before the change.
func (a assessment) pastCalls(ctx context.Context, change toolchange.Change, tool string) ([]calls.PastCall, error) {
	if e := a.Endpoint; e != nil {
		return calls.Recent(a.Runs.DB.Read(ctx), a.scope, calls.RecentQuery{
			Tool: tool, EndpointID: e.ID, EndpointNames: []string{e.Name, change.SourceName}, Before: change.TookEffect(), Limit: callsChecked,
		})
	}
	// Saved prompts go on with the old tool, and any prompt may have its own of that name.
	namesakes, err := calls.Recent(a.Runs.DB.Read(ctx), a.scope, calls.RecentQuery{Tool: tool, EndpointNames: []string{""}, Limit: callsChecked})
	var linked []calls.PastCall
	for _, call := range namesakes {
		origin, err := journal.ReadOrigin(a.Runs.DB.Read(ctx), a.scope, call.RunID)
		if err != nil && !fault.Is(err, fault.KindNotFound) {
			return nil, err
		}
		if origin.Document.Links(tool) {
			linked = append(linked, call)
		}
	}
	return linked, err
}
