// Package dbtest gives a test a database of its own: SQLite, or a schema or a database
// in the PostgreSQL that TEST_DATABASE_URL names.
package dbtest

import (
	"context"
	"net/url"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const variable = "TEST_DATABASE_URL"

// OnPostgreSQL reports whether the tests run on PostgreSQL.
func OnPostgreSQL() bool { return os.Getenv(variable) != "" }

// Open returns an empty, migrated database that is closed when the test ends.
func Open(tb testing.TB) *db.DB {
	tb.Helper()
	if OnPostgreSQL() {
		return Postgres(tb, URL(tb))
	}
	return SQLite(tb)
}

// SQLite is Open for a test of SQLite itself, or one on a fake clock, which cannot
// wait for the network.
func SQLite(tb testing.TB) *db.DB {
	tb.Helper()
	database, err := db.Open(tb.Context(), tb.TempDir())
	must(tb, err)
	tb.Cleanup(func() { must(tb, database.Close()) })
	return database
}

// Postgres opens a URL until the test ends.
func Postgres(tb testing.TB, url string) *db.DB {
	tb.Helper()
	database, err := db.OpenPostgres(tb.Context(), url)
	must(tb, err)
	tb.Cleanup(func() { must(tb, database.Close()) })
	return database
}

// URL returns the address of a new, empty schema that lasts as long as the test.
// It skips the test unless the tests run on PostgreSQL.
func URL(tb testing.TB) string {
	tb.Helper()
	address := serverURL(tb)
	schema := db.NewID("test")
	exec(tb, "CREATE SCHEMA "+schema)
	tb.Cleanup(func() { exec(tb, "DROP SCHEMA "+schema+" CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// serverURL returns the address in TEST_DATABASE_URL, and skips the test if there is none.
func serverURL(tb testing.TB) *url.URL {
	tb.Helper()
	if !OnPostgreSQL() {
		tb.Skipf("set %s to run this test, and the others, on PostgreSQL", variable)
	}
	address, err := url.Parse(os.Getenv(variable))
	must(tb, err)
	return address
}

func connect(tb testing.TB) *pgx.Conn {
	tb.Helper()
	conn, err := pgx.Connect(context.WithoutCancel(tb.Context()), os.Getenv(variable))
	must(tb, err)
	return conn
}

func exec(tb testing.TB, statement string) {
	tb.Helper()
	ctx := context.WithoutCancel(tb.Context())
	conn := connect(tb)
	defer conn.Close(ctx)
	_, err := conn.Exec(ctx, statement)
	must(tb, err)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
