package retention

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A storedBlob is one of a run's long results or files.
type storedBlob struct {
	id    string
	bytes int64
}

// removeExcessBlobs removes an expired run's blobs, a few in each write, until those that are
// left can go with the run. It hides the run first, so that nobody goes on from a part of it.
func removeExcessBlobs(ctx context.Context, database *db.DB, c candidate) error {
	if c.blobBytes <= bytesPerWrite {
		return nil
	}
	if hidden, err := hide(ctx, database, c); err != nil || !hidden {
		return err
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

// hide makes a run count as removed, unless it has had an entry since it was read. If the
// process stops after that, the next pass finds the run again and finishes its removal.
func hide(ctx context.Context, database *db.DB, c candidate) (hidden bool, err error) {
	err = database.Write(ctx, db.RunLock(c.id), func(tx *db.Tx) error {
		changed, err := tx.Exec(`UPDATE runs SET removing = TRUE, idempotency_key = NULL WHERE id = $1 AND last_seq = $2`, c.id, c.seq)
		hidden = changed > 0
		if err != nil || !hidden {
			return err
		}
		return calls.Remove(tx, c.projectID, c.id)
	})
	return hidden, err
}

// removeBlobs deletes some of a hidden run's blobs.
func removeBlobs(ctx context.Context, database *db.DB, c candidate, ids []string) error {
	return database.Write(ctx, db.RunLock(c.id), func(tx *db.Tx) error {
		for _, id := range ids {
			if _, err := tx.Exec(`DELETE FROM run_blobs WHERE run_id = $1 AND id = $2`, c.id, id); err != nil {
				return err
			}
		}
		return nil
	})
}
