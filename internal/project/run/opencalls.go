package run

import (
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// trackOpenCalls is part of each entry's write, and makes the inbox agree with it.
// A worker never touches a call that is open, so its entries can only add to the
// inbox, and one that opens no call costs nothing.
func trackOpenCalls(tx *db.Tx, run *state, e entry) error {
	for _, call := range e.Calls {
		if byWorker := e.Epoch != 0; !byWorker {
			if err := removeOpenCall(tx, run, call.ID); err != nil {
				return err
			}
		}
		if call.Status.Open() {
			if err := addOpenCall(tx, run, call, e); err != nil {
				return err
			}
		}
	}
	return nil
}

const (
	groupColumns = `status, endpoint, name, pipeline_id, batch_id`
	inGroup      = `WHERE project_id = $1 AND status = $2 AND endpoint = $3 AND name = $4 AND pipeline_id = $5 AND batch_id = $6`
)

// columns returns where groupColumns are scanned to.
func (g *InboxGroup) columns() []any {
	return []any{&g.Status, &g.Endpoint, &g.Tool, &g.PipelineID, &g.BatchID}
}

func (g InboxGroup) key(projectID string) []any {
	return []any{projectID, g.Status, g.Endpoint, g.Tool, g.PipelineID, g.BatchID}
}

func addOpenCall(tx *db.Tx, run *state, call loop.Call, e entry) error {
	number, err := db.Column[int64](tx.Row(`
		INSERT INTO inbox_clock (id, openings) VALUES (1, 1)
		ON CONFLICT (id) DO UPDATE SET openings = inbox_clock.openings + 1 RETURNING openings`))
	if err != nil {
		return err
	}
	name, _ := run.plan.Source(call.Name)
	key := InboxGroup{Status: call.Status, Endpoint: call.Endpoint, Tool: name, PipelineID: run.PipelineID, BatchID: run.BatchID}.key(run.scope.ProjectID)
	_, err = tx.Exec(`
		INSERT INTO open_call_groups (project_id, `+groupColumns+`, calls) VALUES ($1, $2, $3, $4, $5, $6, 1)
		ON CONFLICT (project_id, `+groupColumns+`) DO UPDATE SET calls = open_call_groups.calls + 1`, key...)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO open_calls (project_id, `+groupColumns+`, org_id, run_id, call_id, number, opened_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		append(key, run.scope.OrgID, run.ID, call.ID, number, db.Time(&e.at))...)
	return err
}

// removeOpenCall takes a call out of the inbox, if it is there.
func removeOpenCall(tx *db.Tx, run *state, callID string) error {
	var group InboxGroup
	err := tx.Row(`DELETE FROM open_calls WHERE run_id = $1 AND call_id = $2 RETURNING `+groupColumns, run.ID, callID).Scan(group.columns()...)
	if db.NoRows(err) {
		return nil
	}
	if err != nil {
		return err
	}
	key := group.key(run.scope.ProjectID)
	left, err := db.Column[int64](tx.Row(`UPDATE open_call_groups SET calls = calls - 1 `+inGroup+` RETURNING calls`, key...))
	if err == nil && left == 0 {
		_, err = tx.Exec(`DELETE FROM open_call_groups `+inGroup, key...)
	}
	return err
}
