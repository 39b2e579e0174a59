package backup

import (
	"context"
	"errors"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// CopyToPostgres copies the install in dir, which must not be running, into the
// empty database at url: all of it, or nothing. key is the one that the new servers
// will have. It reports each table as it is done, and last marks the source as stale.
func CopyToPostgres(ctx context.Context, dir, url string, key secret.Key, report func(table string, rows int64)) (err error) {
	source, err := db.OpenExisting(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	if err := requireKey(source.Read(ctx), key, "the install in "+dir); err != nil {
		return err
	}
	transfers, err := source.Transfers(ctx)
	if err != nil {
		return err
	}
	transfers = slices.DeleteFunc(transfers, func(t db.Transfer) bool { return t.Table == "processes" }) // none is alive

	target, err := db.OpenEmptyPostgres(ctx, url)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	if transfers, err = jobs.PrepareTransfer(ctx, target, transfers); err != nil {
		return err
	}
	if err := target.Fill(ctx, source, transfers, report); err != nil {
		return err
	}
	return source.Write(context.WithoutCancel(ctx), db.KeyLock("fact", staleFact), markStale)
}
