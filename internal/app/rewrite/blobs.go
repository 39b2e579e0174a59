package rewrite

import (
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// blobKeys has the key of each blob in place of its content, which is not JSON and may be large.
var blobKeys = Column{Table: "run_blobs", Name: "id", Key: "run_id, id"}

// RewriteBlobs stores what edit returns for each of the runs' long results and files, where that
// differs. Their rows have the run's id as Holder, and the blob's as Value. It reads one blob at a
// time, and only those for which wants is true, whatever the pass is Containing.
//
// A blob keeps its id, as a run that is at work refers to it by that.
func (p Pass) RewriteBlobs(wants func(Row) bool, edit func(r Row, content string) (string, error)) error {
	p.Containing = nil
	var after []any
	for {
		rows, err := p.page(blobKeys, after)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, r := range rows {
			after = r.key
			if !wants(r) {
				continue
			}
			if err := p.updateBlob(r, edit); err != nil {
				return fmt.Errorf("the blob %v: %w", r.key, err)
			}
		}
	}
}

func (p Pass) updateBlob(r Row, edit func(Row, string) (string, error)) error {
	for range maxRereads {
		data, err := db.Column[[]byte](p.Row(`SELECT data FROM run_blobs WHERE run_id = $1 AND id = $2`, r.Holder, r.Value))
		if db.NoRows(err) { // retention has just removed it
			return nil
		}
		if err != nil {
			return err
		}
		edited, err := edit(r, string(data))
		if err != nil || edited == string(data) {
			return err
		}
		changed, err := p.Exec(`UPDATE run_blobs SET data = $3 WHERE run_id = $1 AND id = $2 AND data = $4`, r.Holder, r.Value, []byte(edited), data)
		if err != nil || changed > 0 {
			return err
		}
	}
	return fault.Conflict("it keeps changing; try again")
}
