package run

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Recent asks for the latest calls of one tool.
type Recent struct {
	Tool          string
	EndpointID    string    // empty for a prompt's own tool
	EndpointNames []string  // that it has had; just the empty one for a prompt's own tool
	Before        time.Time // if set, of the runs that began by then
	Limit         int
}

// A PastCall is a call that passed its tool's schema.
type PastCall struct {
	RunID     string         `json:"run_id"`
	CallID    string         `json:"call_id"`
	Arguments jsontext.Value `json:"arguments" doc:"With the fixed ones."`
	CreatedAt time.Time      `json:"created_at"`
}

// PastCalls returns a project's recent calls of a tool, newest first.
func (s *Service) PastCalls(ctx context.Context, scope auth.Scope, want Recent) (past []PastCall, err error) {
	r := s.DB.Read(ctx)
	query := db.Select(`SELECT place FROM tool_calls WHERE project_id = $1 AND name = $2 AND status <> 'invalid'`, scope.ProjectID, want.Tool).
		In("endpoint", want.EndpointNames).
		If(!want.Before.IsZero(), "place < ?", db.FirstID("run", want.Before.Add(time.Millisecond)))
	places, err := db.Fetch(r, db.Column[string], query.Descending("place", db.Page{Limit: want.Limit}))
	if err != nil {
		return nil, err
	}
	err = visitCalls(r, scope, places[:min(len(places), want.Limit)], func(_ string, run *state, call loop.Call) {
		arguments := jsontext.Value(call.Arguments)
		if _, endpointID := run.plan.Source(call.Name); endpointID == want.EndpointID && arguments.IsValid() {
			past = append(past, PastCall{RunID: run.ID, CallID: call.ID, Arguments: run.plan.Sent(call.Name, arguments), CreatedAt: run.CreatedAt})
		}
	})
	return past, err
}
