package backup

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// overtaken is a fact about a database whose work another copy may have carried on:
// what it has as still to do, may have been done. It is stored in the database, so
// that it holds however the file comes back into use.
const overtaken = "overtaken"

func markOvertaken(tx *db.Tx) error {
	_, _, err := tx.Remember(overtaken, "yes")
	return err
}

func forgetOvertaken(tx *db.Tx) error {
	_, err := tx.Exec(`DELETE FROM install WHERE name = $1`, overtaken)
	return err
}

// IfOvertaken calls hold if the database is a restored one, or has been copied to
// PostgreSQL. It does so at every start until hold has once succeeded.
func IfOvertaken(ctx context.Context, database *db.DB, hold func() error) error {
	marked, err := db.Column[bool](database.Read(ctx).Row(`SELECT EXISTS (SELECT 1 FROM install WHERE name = $1)`, overtaken))
	if err != nil || !marked {
		return err
	}
	if err := hold(); err != nil {
		return err
	}
	return database.WriteLocked(ctx, db.KeyLock("fact", overtaken), forgetOvertaken)
}
