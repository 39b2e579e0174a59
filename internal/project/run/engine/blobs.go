package engine

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// storeBlobs gives a run the blobs that a new entry refers to. A run has its own copy of each,
// so that it outlives any other: a blob that comes without its data is copied from the run
// that it was made in, unless this run has it already.
func storeBlobs(tx *db.Tx, state *journal.State, e journal.Entry) error {
	var parent string // only the first entries of a fork have anything of its parent's
	if !e.IsWorkersStep() {
		parent = state.ForkedFrom
	}
	var err error
	store := func(blob tool.Blob, source string) {
		if err == nil && blob.Size > 0 {
			err = storeBlob(tx, state, blob, source)
		}
	}
	for _, file := range e.Files {
		store(file.Blob, parent)
	}
	for _, earlier := range e.Earlier {
		store(earlier.Whole, cmp.Or(parent, earlier.RunID))
	}
	if e.Recording != nil {
		for recorded := range e.Recording.Results {
			store(recorded.Whole, parent)
			for _, file := range recorded.Files {
				store(file.Blob, parent)
			}
		}
	}
	for _, call := range e.Calls {
		source := parent
		if e.IsWorkersStep() {
			source = call.ReusedFrom
		}
		for blob := range call.Blobs {
			store(blob, source)
		}
	}
	return err
}

func storeBlob(tx *db.Tx, state *journal.State, blob tool.Blob, source string) (err error) {
	switch {
	case blob.Data != nil:
		_, err = tx.Exec(`INSERT INTO run_blobs (org_id, project_id, run_id, id, data) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			state.Scope.OrgID, state.Scope.ProjectID, state.ID, blob.ID, blob.Data)
	case source != "":
		_, err = tx.Exec(`
			INSERT INTO run_blobs (org_id, project_id, run_id, id, data)
			SELECT org_id, project_id, $1, id, data FROM run_blobs WHERE run_id = $2 AND id = $3 AND project_id = $4
			ON CONFLICT DO NOTHING`,
			state.ID, source, blob.ID, state.Scope.ProjectID)
	}
	return err
}
