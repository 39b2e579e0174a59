package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A process has these connections, and two more for the cluster.
const (
	readConnections = 5
	stepCommitters  = 2
	// One is left for the job queue and the quotas even when every committer is at work.
	writeConnections = maxOpenLines + stepCommitters + 1
)

const (
	connectTimeout = 5 * time.Second
	// idleTimeout is how long a process that freezes in a transaction keeps its locks.
	idleTimeout = "5s"
)

// lockSchema is held by the session of a process that is migrating.
const lockSchema = `SELECT pg_advisory_lock(hashtext(current_schema()), 2)`

// OpenPostgres opens the database at a URL, and migrates it as needed.
func OpenPostgres(ctx context.Context, url string) (*DB, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	d := &DB{postgres: config, writer: postgresPool(config, writeConnections), readers: postgresPool(config, readConnections)}
	d.startWriting(stepCommitters)
	err = d.Migrating(ctx, func() error { return migrate(ctx, d.writer, goose.DialectPostgres, postgresMigrations{migrations}) })
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open PostgreSQL: %w", err), d.Close())
	}
	return d, nil
}

// OpenExistingPostgres is OpenPostgres for a command that must not make a new install by mistake.
func OpenExistingPostgres(ctx context.Context, url string) (*DB, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	probe := postgresPool(config, 1)
	defer probe.Close()
	exists, err := hasTable(ctx, probe, "install")
	if err != nil {
		return nil, fmt.Errorf("open PostgreSQL: %w", err)
	}
	if !exists {
		return nil, fault.Invalid("--database-url", "names a database that holds no install")
	}
	return OpenPostgres(ctx, url)
}

// hasTable reports whether PostgreSQL finds a table of that name in the search path.
func hasTable(ctx context.Context, pool *sql.DB, name string) (bool, error) {
	return Column[bool](pool.QueryRowContext(ctx, `SELECT to_regclass($1) IS NOT NULL`, name))
}

// postgresConfig parses a URL, and adds the settings that every connection needs.
func postgresConfig(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // the error is dropped, as its text could show the password
		return nil, fault.Invalid("--database-url", "must be a URL such as postgres://user:password@host:5432/database?sslmode=require")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.DialFunc = (&net.Dialer{ // notices a server that has gone without a word
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: connectTimeout, Interval: time.Second, Count: 5},
	}).DialContext
	settings := config.RuntimeParams
	settings["application_name"] = cmp.Or(settings["application_name"], "toolroom")
	settings["idle_in_transaction_session_timeout"] = cmp.Or(settings["idle_in_transaction_session_timeout"], idleTimeout)
	settings["default_transaction_isolation"] = "read committed" // so that a write sees all that was committed before it got its lock
	setAfterConnecting(config)
	return config, nil
}

// setAfterConnecting has the settings applied once a connection is open. They would
// otherwise go in its first message, where PgBouncer refuses most of them.
func setAfterConnecting(config *pgx.ConnConfig) {
	later := maps.Clone(config.RuntimeParams)
	delete(later, "application_name")
	delete(later, "options") // which is no setting, but a server's command line
	for name := range later {
		delete(config.RuntimeParams, name)
	}
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		var batch pgconn.Batch
		for name, value := range later {
			batch.ExecParams(`SELECT set_config($1, $2, false)`, [][]byte{[]byte(name), []byte(value)}, nil, nil, nil)
		}
		return conn.ExecBatch(ctx, &batch).Close()
	}
}

func postgresPool(config *pgx.ConnConfig, size int) *sql.DB {
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

// Connect opens a connection to PostgreSQL outside the pools. The caller closes it.
func (d *DB) Connect(ctx context.Context) (*pgx.Conn, error) {
	return pgx.ConnectConfig(ctx, d.postgres)
}

// Migrating calls change while no other process changes the schema.
func (d *DB) Migrating(ctx context.Context, change func() error) error {
	if !d.PostgreSQL() {
		return change()
	}
	conn, err := d.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx)) // which releases the lock
	if _, err := conn.Exec(ctx, lockSchema); err != nil {
		return err
	}
	return change()
}

// storable replaces what PostgreSQL refuses in text, NUL and bytes that are not
// UTF-8, with U+FFFD. What must be kept exactly is stored as JSON.
func storable(args []any) []any {
	clean := make([]any, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			arg = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
		}
		clean[i] = arg
	}
	return clean
}
