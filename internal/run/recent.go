package run

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/fault"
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
		If(!want.Before.IsZero(), "place < ?", fmt.Sprintf("run_%012x", want.Before.UnixMilli()+1)) // an id starts with its time
	places, err := db.Fetch(r, db.Column[string], query.Descending("place", db.Page{Limit: want.Limit}))
	if err != nil {
		return nil, err
	}
	for _, place := range places[:min(len(places), want.Limit)] {
		runID, number, _ := strings.Cut(place, ".")
		run, err := load(r, scope, runID)
		if fault.Is(err, fault.KindNotFound) { // retention has just taken it
			continue
		}
		if err != nil {
			return nil, err
		}
		n, _ := strconv.Atoi(number)
		call := run.calls()[n]
		arguments := jsontext.Value(call.Arguments)
		if _, endpointID := run.plan.Source(call.Name); endpointID == want.EndpointID && arguments.IsValid() {
			past = append(past, PastCall{RunID: runID, CallID: call.ID, Arguments: run.plan.Sent(call.Name, arguments), CreatedAt: run.CreatedAt})
		}
	}
	return past, nil
}
