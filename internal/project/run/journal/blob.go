package journal

import (
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// ReadBlob returns the content of one of a run's blobs, or loop.ErrNoBlob. It takes no
// scope, so its caller must have opened the run.
func ReadBlob(r db.Reader, runID string, blob tool.Blob) ([]byte, error) {
	if blob.Size == 0 {
		return nil, nil // an empty file has no row
	}
	data, err := db.Column[[]byte](r.Row(`SELECT data FROM run_blobs WHERE run_id = $1 AND id = $2`, runID, blob.ID))
	if db.NoRows(err) {
		return nil, loop.ErrNoBlob
	}
	return data, err
}
