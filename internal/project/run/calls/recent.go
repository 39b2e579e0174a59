package calls

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A RecentQuery asks for the latest calls of one tool.
type RecentQuery struct {
	Tool       string
	EndpointID string // empty for a prompt's own tool
	// EndpointNames are all the names that the endpoint has had, as the index has no ids.
	// For a prompt's own tool there is just the empty one.
	EndpointNames []string
	Before        time.Time // if it is set, only runs that had begun by then count
	Limit         int
}

// A PastCall is a call that passed its tool's schema.
type PastCall struct {
	RunID     string         `json:"run_id"`
	CallID    string         `json:"call_id"`
	Arguments jsontext.Value `json:"arguments" doc:"With the fixed ones."`
	CreatedAt time.Time      `json:"created_at"`
}

// Recent returns a project's latest calls of a tool, newest first. An impact report
// tries them against the tool's new schema.
func Recent(r db.Reader, scope auth.Scope, q RecentQuery) ([]PastCall, error) {
	query := db.Select(`SELECT place FROM tool_calls WHERE project_id = $1 AND name = $2 AND status <> 'invalid'`, scope.ProjectID, q.Tool).
		In("endpoint", q.EndpointNames).
		If(!q.Before.IsZero(), "place < ?", db.FirstID("run", q.Before.Add(time.Millisecond)))
	positions, err := db.Fetch(r, db.Column[string], query.Descending("place", db.Page{Limit: q.Limit}))
	if err != nil {
		return nil, err
	}
	var past []PastCall
	err = visit(r, scope, positions[:min(len(positions), q.Limit)], func(f found) error {
		plan := &f.state.Plan
		_, endpointID := plan.Source(f.call.Name)
		arguments := jsontext.Value(f.call.Arguments)
		if endpointID == q.EndpointID && f.call.BuiltIn == "" && arguments.IsValid() {
			past = append(past, PastCall{RunID: f.state.ID, CallID: f.call.ID, Arguments: plan.Sent(f.call.Name, arguments), CreatedAt: f.state.CreatedAt})
		}
		return nil
	})
	return past, err
}
