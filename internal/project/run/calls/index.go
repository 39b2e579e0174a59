// Package calls owns the record of a project's tool calls: listing, searching and
// summing them up across runs.
//
// The table tool_calls is only an index. It has what filters and statistics need, and
// each call's position in its run. Arguments and results are read from the journal, so
// that none is stored twice. A call enters the index when its run next stops.
package calls

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// position returns the key of a run's n-th call, which is stored in the column "place".
// Positions sort by run, and then in the order of the calls. A call keeps its position, as new
// ones, a program's too, are only ever added at the end.
func position(runID string, n int) string { return fmt.Sprintf("%s.%06d", runID, n) }

// Bounds returns the two values of tool_calls.place between which a run's calls lie.
func Bounds(runID string) (after, before string) { return runID + ".", runID + ".a" }

// Index brings the index up to date with a run's calls. The engine calls it in each
// write that leaves a run inactive, which costs less than a write for each state of a call.
func Index(tx *db.Tx, state *journal.State) error {
	var pipelineID string
	if state.TaskID != "" { // or else its task has been deleted
		pipelineID = state.PipelineID
	}
	calls := state.Calls()
	indexed, err := indexedStatuses(tx.Reader, state, len(calls))
	if err != nil {
		return err
	}
	for i, call := range calls {
		if indexed[position(state.ID, i)] == call.Status {
			continue
		}
		name, _ := state.Plan.Source(call.Name)
		at := call.StartedAt
		if at.IsZero() {
			at = state.UpdatedAt
		}
		_, err := tx.Exec(`
			INSERT INTO tool_calls (org_id, project_id, place, pipeline_id, endpoint, name, status, latency_ms, created_at, sent)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
			ON CONFLICT (project_id, place) DO UPDATE SET status = excluded.status, latency_ms = excluded.latency_ms, sent = excluded.sent
			WHERE tool_calls.status <> excluded.status`,
			state.Scope.OrgID, state.Scope.ProjectID, position(state.ID, i), pipelineID,
			call.Endpoint, name, call.Status, call.LatencyMS, db.Time(&at), call.Attempts > 0)
		if err != nil {
			return err
		}
	}
	return nil
}

// fewCalls are sooner written again than looked up.
const fewCalls = 16

// indexedStatuses returns what the index has of a run with n calls, by position. It spares a
// long run that stops often, as for approvals, a statement for each of its calls at each stop.
func indexedStatuses(r db.Reader, state *journal.State, n int) (map[string]loop.Status, error) {
	statuses := map[string]loop.Status{}
	if n <= fewCalls {
		return statuses, nil
	}
	type indexedCall struct {
		position string
		status   loop.Status
	}
	scan := func(row db.Row) (c indexedCall, err error) {
		err = row.Scan(&c.position, &c.status)
		return c, err
	}
	after, before := Bounds(state.ID)
	indexed, err := db.All(r, scan, `SELECT place, status FROM tool_calls WHERE project_id = $1 AND place > $2 AND place < $3`,
		state.Scope.ProjectID, after, before)
	for _, c := range indexed {
		statuses[c.position] = c.status
	}
	return statuses, err
}

// Remove takes the calls of a run that is being removed out of the index.
func Remove(tx *db.Tx, projectID, runID string) error {
	after, before := Bounds(runID)
	_, err := tx.Exec(`DELETE FROM tool_calls WHERE project_id = $1 AND place > $2 AND place < $3`, projectID, after, before)
	return err
}

// A found call is one of the index, as its journal has it.
type found struct {
	position string
	state    *journal.State
	call     loop.Call
}

// visit passes f the call at each of some positions, which must be sorted so that each
// run is read once. It passes over those of a run that retention has just removed.
func visit(r db.Reader, scope auth.Scope, positions []string, f func(found) error) error {
	state := &journal.State{}
	var calls []loop.Call
	for _, position := range positions {
		runID, number, _ := strings.Cut(position, ".")
		if runID != state.ID {
			next, err := journal.Load(r, scope, runID)
			if fault.Is(err, fault.KindNotFound) {
				continue
			}
			if err != nil {
				return err
			}
			state, calls = next, next.Calls()
		}
		n, err := strconv.Atoi(number)
		if err != nil {
			return err
		}
		if err := f(found{position, state, calls[n]}); err != nil {
			return err
		}
	}
	return nil
}
