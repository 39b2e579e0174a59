package compat

import (
	"database/sql"
	"fmt"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// A database is kept in a baseline as SQL: all its schema and rows, the job queue's too.
type database struct {
	name   string
	create func(*testing.T) app.Options // makes an empty one, or skips the test
	dump   func(*testing.T, app.Options) string
}

func databases() []database {
	return []database{
		{"sqlite", func(t *testing.T) app.Options { return app.Options{DataDir: t.TempDir()} }, dumpSQLite},
		{"postgresql", func(t *testing.T) app.Options { return app.Options{DataDir: t.TempDir(), DatabaseURL: dbtest.URL(t)} }, dumpPostgreSQL},
	}
}

// connect opens a database directly. Opening it through the product would migrate it.
func connect(t *testing.T, location app.Options) *sql.DB {
	driver, source := "sqlite", db.File(location.DataDir)
	if location.DatabaseURL != "" {
		driver, source = "pgx", location.DatabaseURL
	}
	conn, err := sql.Open(driver, source)
	must(t, err)
	return conn
}

func restore(t *testing.T, location app.Options, dump []byte) {
	conn := connect(t, location)
	defer conn.Close()
	_, err := conn.ExecContext(t.Context(), "BEGIN;\n"+string(dump)+"COMMIT;")
	must(t, err)
}

func dumpSQLite(t *testing.T, location app.Options) string {
	conn := connect(t, location)
	defer conn.Close()
	texts := func(query string, args ...any) (found []string) {
		rows, err := conn.QueryContext(t.Context(), query, args...)
		must(t, err)
		defer rows.Close()
		for rows.Next() {
			text, err := db.Column[string](rows)
			must(t, err)
			found = append(found, text)
		}
		must(t, rows.Err())
		return found
	}
	statements := texts(`SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY rowid`)
	for _, table := range texts(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name`) {
		values := strings.Join(texts(`SELECT 'quote("' || name || '")' FROM pragma_table_info($1)`, table), ` || ', ' || `)
		statements = append(statements, texts(fmt.Sprintf(`SELECT 'INSERT INTO %s VALUES (' || %s || ')' FROM %[1]s`, table, values))...)
	}
	return strings.Join(statements, ";\n") + ";\n"
}

// pgDumpSetup matches the lines of a dump that are for its own session and schema, or for psql.
var pgDumpSetup = regexp.MustCompile(`(?m)^((--|\\|SET |SELECT pg_catalog\.set_config|CREATE SCHEMA ).*)?\n`)

func dumpPostgreSQL(t *testing.T, location app.Options) string {
	address, err := url.Parse(location.DatabaseURL)
	must(t, err)
	query := address.Query()
	schema := query.Get("search_path")
	query.Del("search_path")
	address.RawQuery = query.Encode()
	dump, err := exec.CommandContext(t.Context(), testenv.Program(t, "pg_dump"),
		"--inserts", "--no-owner", "--no-privileges", "--schema", schema, address.String()).Output()
	must(t, err)
	return strings.ReplaceAll(pgDumpSetup.ReplaceAllString(string(dump), ""), schema+".", "")
}
