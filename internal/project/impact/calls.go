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

// validateCalls adds to t the project's recent calls of the tool that were valid before
// the change, and would not be after it.
func (a assessment) validateCalls(ctx context.Context, change toolchange.Change, t *ToolImpact) error {
	if !t.Narrows() {
		return nil
	}
	recent, err := a.pastCalls(ctx, change, t.Name)
	if err != nil {
		return err
	}
	validateBefore := a.validator(t.Before)
	validateAfter := a.validator(t.After)
	for _, call := range recent {
		if validateBefore(call.Arguments) != nil {
			continue // it was made before an earlier change, so this one is not to blame
		}
		t.CallsChecked++
		reason := validateAfter(call.Arguments)
		if reason == nil {
			continue
		}
		t.CallsInvalid++
		if len(t.InvalidCalls) < callsListed {
			t.InvalidCalls = append(t.InvalidCalls, InvalidCall{Project: a.project.Name, PastCall: call, Reason: reason.Error()})
		}
	}
	return nil
}

// validator returns what validates a call's arguments for the tool. A nil tool has been
// removed, and refuses every call.
func (a assessment) validator(t *toolchange.Tool) func(arguments jsontext.Value) error {
	if t == nil {
		return func(jsontext.Value) error { return errors.New("the tool has been removed") }
	}
	return a.Prompts.Schemas.Deferred(t.Parameters).Validate
}

// pastCalls returns the latest calls of runs that had the tool as it was before the change.
func (a assessment) pastCalls(ctx context.Context, change toolchange.Change, tool string) ([]calls.PastCall, error) {
	if e := a.Endpoint; e != nil {
		return calls.Recent(a.DB.Read(ctx), a.scope, calls.RecentQuery{
			Tool: tool, EndpointID: e.ID, EndpointNames: []string{e.Name, change.SourceName}, Before: change.TookEffect(), Limit: callsChecked,
		})
	}
	// Saved documents keep their old copy of a project tool, so calls after the change count
	// too. Any of them may have an inline tool of the same name, whose calls do not.
	sameName, err := calls.Recent(a.DB.Read(ctx), a.scope, calls.RecentQuery{Tool: tool, EndpointNames: []string{""}, Limit: callsChecked})
	var linked []calls.PastCall
	for _, call := range sameName {
		origin, err := journal.ReadOrigin(a.DB.Read(ctx), a.scope, call.RunID)
		if err != nil && !fault.Is(err, fault.KindNotFound) {
			return nil, err
		}
		if origin.Document.Links(tool) {
			linked = append(linked, call)
		}
	}
	return linked, err
}
