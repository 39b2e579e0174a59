package retention

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// BeginRemoval does what RemoveOld does before it deletes any run's row.
func BeginRemoval(ctx context.Context, database *db.DB, cutoff time.Time) error {
	page, err := candidatesAfter(database.Read(ctx), candidate{}, cutoff)
	if err != nil {
		return err
	}
	expired, _ := takeExpired(page, cutoff)
	return removeExcessBlobs(ctx, database, expired[len(expired)-1])
}
