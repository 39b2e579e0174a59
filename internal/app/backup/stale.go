package backup

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// staleFact marks a database whose work another copy may have carried on, so that what it
// has as unfinished may have been done. That is so of a backup, and of a SQLite database
// that was copied to PostgreSQL. The mark is stored in the database, under this name, so
// that it holds however the file comes back into use.
const staleFact = "overtaken"

func markStale(tx *db.Tx) error {
	_, _, err := tx.Remember(staleFact, "yes")
	return err
}

func unmarkStale(ctx context.Context, database *db.DB) error {
	return database.Write(ctx, db.KeyLock("fact", staleFact), func(tx *db.Tx) error {
		_, err := tx.Exec(`DELETE FROM install WHERE name = $1`, staleFact)
		return err
	})
}

// IfStale calls hold if the database is a restored one, or has been copied to PostgreSQL.
// hold should keep its unfinished work from being done twice. It is called at every start
// until it has once succeeded.
func IfStale(ctx context.Context, database *db.DB, hold func() error) error {
	marked, err := db.Column[bool](database.Read(ctx).Row(`SELECT EXISTS (SELECT 1 FROM install WHERE name = $1)`, staleFact))
	if err != nil || !marked {
		return err
	}
	if err := hold(); err != nil {
		return err
	}
	return unmarkStale(ctx, database)
}
