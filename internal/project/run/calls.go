package run

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// place is a call's key in the index. Places sort by run, and then in call order.
func place(runID string, n int) string { return fmt.Sprintf("%s.%06d", runID, n) }

// placesOf returns the bounds between which a run's places lie.
func placesOf(runID string) (after, before string) { return runID + ".", runID + ".a" }

// rest is part of each write that leaves a run inactive. It indexes the run's
// calls, which costs less here than with each of their states.
func (s *Service) rest(tx *db.Tx, run *state) error {
	var pipelineID string
	if run.TaskID != "" { // or else it has been disowned
		pipelineID = run.PipelineID
	}
	for i, call := range run.calls() {
		name, _ := run.plan.Source(call.Name)
		at := call.StartedAt
		if at.IsZero() {
			at = run.UpdatedAt
		}
		_, err := tx.Exec(`
			INSERT INTO tool_calls (org_id, project_id, place, pipeline_id, endpoint, name, status, latency_ms, created_at, sent)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
			ON CONFLICT (project_id, place) DO UPDATE SET status = excluded.status, latency_ms = excluded.latency_ms, sent = excluded.sent
			WHERE tool_calls.status <> excluded.status`,
			run.scope.OrgID, run.scope.ProjectID, place(run.ID, i), pipelineID, call.Endpoint, name, call.Status, call.LatencyMS, db.Time(&at), call.Attempts > 0)
		if err != nil {
			return err
		}
	}
	if run.TaskID == "" {
		return nil
	}
	return s.Jobs.Add(tx, pool.Batch, Rested{OrgID: run.scope.OrgID, ProjectID: run.scope.ProjectID, RunID: run.ID, Effects: run.effects()})
}

// A CallFilter narrows a list of calls by the fields that it has.
type CallFilter struct {
	Pipeline string      `query:"pipeline" doc:"An id or a name."`
	Batch    string      `query:"batch"`
	Task     string      `query:"task"`
	Prompt   string      `query:"prompt" doc:"A prompt's name."`
	Run      string      `query:"run"`
	Endpoint string      `query:"endpoint" doc:"The name that it had when the run began."`
	Tool     string      `query:"tool"`
	Status   loop.Status `query:"status"   enum:"pending,running,needs_response,needs_approval,needs_login,outcome_unknown,ok,invalid,error,denied,handed_over"`
	Since    time.Time   `query:"since"    doc:"Calls made at or after this time."`
	Until    time.Time   `query:"until"    doc:"Calls made before this time."`
	Search   string      `query:"search" doc:"Text in the arguments, the result or the error, in any letter case."`
}

// A ListedCall is a call and where it was made.
type ListedCall struct {
	Call
	RunID string `json:"run_id"`
	Purpose

	place string
}

// query finds a page of the places that fit all of the filter but its search.
func (f CallFilter) query(scope auth.Scope, page db.Page) *db.Query {
	after, before := placesOf(f.Run)
	// A partial index serves only a query that repeats its predicate word for word.
	query := db.Select(`SELECT place FROM tool_calls WHERE project_id = $1`, scope.ProjectID).
		If(f.Run != "", "place > ?", after).
		If(f.Run != "", "place < ?", before).
		If(f.Pipeline != "", "pipeline_id <> ''").
		If(f.Pipeline != "", "pipeline_id = ?", f.Pipeline).
		If(f.Endpoint != "", "endpoint <> ''").
		If(f.Endpoint != "", "endpoint = ?", f.Endpoint).
		If(f.Tool != "", "name = ?", f.Tool).
		If(f.Status != "" && f.Status != loop.OK, "status <> 'ok'").
		If(f.Status != "", "status = ?", f.Status).
		If(!f.Since.IsZero(), "created_at >= ?", db.Time(&f.Since)).
		If(!f.Until.IsZero() && page.Cursor == "", "place < ?", db.FirstID("run", f.Until.Add(idDrift))).
		If(!f.Until.IsZero(), "created_at < ?", db.Time(&f.Until))
	return query.
		If(f.Batch != "", ofRunsWith("batch_id"), f.Batch, f.Batch, f.Batch).
		If(f.Task != "", ofRunsWith("task_id"), f.Task, f.Task, f.Task).
		If(f.Prompt != "", ofRunsWith("prompt_name"), f.Prompt, f.Prompt, f.Prompt).
		Descending("place", page)
}

// ofRunsWith returns the condition that a call's run has a value in a column, which it takes
// three times. The first and the last such run bound the places that are read.
func ofRunsWith(column string) string {
	runs := `FROM runs WHERE runs.project_id = $1 AND ` + column + ` <> '' AND ` + column + ` = ?`
	return `place > (SELECT min(id) ` + runs + `) AND place < (SELECT max(id) || '.a' ` + runs + `)
		AND EXISTS (SELECT 1 ` + runs + ` AND id = substr(place, 1, length(place) - length('.000000')))`
}

// visitCalls passes over the places of a run that retention has just taken.
func visitCalls(r db.Reader, scope auth.Scope, places []string, visit func(place string, run *state, call loop.Call)) error {
	run, calls := &state{}, []loop.Call(nil)
	for _, place := range places {
		runID, number, _ := strings.Cut(place, ".")
		if runID != run.ID {
			next, err := load(r, scope, runID)
			if fault.Is(err, fault.KindNotFound) {
				continue
			}
			if err != nil {
				return err
			}
			run, calls = next, next.calls()
		}
		n, _ := strconv.Atoi(number)
		visit(place, run, calls[n])
	}
	return nil
}
