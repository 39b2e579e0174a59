package retention

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A storedBlob is one of a run's long results or files.
type storedBlob struct {
	id    string
	bytes int64
}

// removeExcessBlobs removes an expired run's blobs, a few in each write, until those that are
// left can go with the run. It stops if the run is continued meanwhile, which then finds that
// some of its results are no longer stored.
func removeExcessBlobs(ctx context.Context, database *db.DB, c candidate) error {
	if c.blobBytes <= bytesPerWrite {
		return nil
	}
	scan := func(row db.Row) (b storedBlob, err error) {
		err = row.Scan(&b.id, &b.bytes)
		return b, err
	}
	blobs, err := db.All(database.Read(ctx), scan, `SELECT id, length(data) FROM run_blobs WHERE run_id = $1`, c.id)
	if err != nil {
		return err
	}
	var ids []string
	var bytes int64
	for _, blob := range blobs {
		ids = append(ids, blob.id)
		bytes += blob.bytes
		if bytes < bytesPerWrite {
			continue
		}
		start := time.Now()
		if err := removeBlobs(ctx, database, c, ids); err != nil {
			return err
		}
		giveWay(ctx, start)
		ids, bytes = nil, 0
	}
	return nil
}

// removeBlobs deletes some of a run's blobs, unless it has had an entry since it was read.
func removeBlobs(ctx context.Context, database *db.DB, c candidate, ids []string) error {
	return database.Write(ctx, db.RunLock(c.id), func(tx *db.Tx) error {
		for _, id := range ids {
			_, err := tx.Exec(`
				DELETE FROM run_blobs
				WHERE run_id = $1 AND id = $2 AND EXISTS (SELECT 1 FROM runs WHERE runs.id = $1 AND last_seq = $3)`, c.id, id, c.seq)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
