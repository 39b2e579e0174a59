// Package dbtest gives a test a database of its own.
package dbtest

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/db"
)

// Open returns an empty, migrated database that is closed when the test ends.
func Open(t testing.TB) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := database.Close(); err != nil {
			t.Error(err)
		}
	})
	return database
}
