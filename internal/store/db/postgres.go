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

const (
	readConnections  = 6
	writeConnections = 6 // those that no committer holds serve the queue and the quotas
	sharedCommitters = 2

	connectTimeout = 5 * time.Second
	// idleTimeout is how long a frozen process can keep the others from writing.
	idleTimeout = "5s"
)

// The locks are by schema, so that installs can share a database.
const (
	lockAlone  = `SELECT pg_advisory_xact_lock(hashtext(current_schema()), 1)`
	lockShared = `SELECT pg_advisory_xact_lock_shared(hashtext(current_schema()), 1)`
	lockSchema = `SELECT pg_advisory_lock(hashtext(current_schema()), 2)`
)

// OpenPostgres opens the database at a URL, and migrates it as needed.
func OpenPostgres(ctx context.Context, url string) (*DB, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	d := &DB{postgres: config, writer: postgresPool(config, writeConnections), readers: postgresPool(config, readConnections)}
	d.startCommitting(sharedCommitters)
	err = d.Migrating(ctx, func() error { return migrate(ctx, d.writer, goose.DialectPostgres, byteOrdered{migrations}) })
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
	switch exists, err := Column[bool](probe.QueryRowContext(ctx, `SELECT to_regclass('install') IS NOT NULL`)); {
	case err != nil:
		return nil, fmt.Errorf("open PostgreSQL: %w", err)
	case !exists:
		return nil, fault.Invalid("--database-url", "names a database that holds no install")
	}
	return OpenPostgres(ctx, url)
}

func postgresConfig(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // whose text could show the password
		return nil, fault.Invalid("--database-url", "must be a URL such as postgres://user:password@host:5432/database?sslmode=require")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.DialFunc = (&net.Dialer{ // notices a server that has gone without a word
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: connectTimeout, Interval: time.Second, Count: 5},
	}).DialContext
	settings := config.RuntimeParams
	settings["application_name"] = cmp.Or(settings["application_name"], "toolroom")
	settings["idle_in_transaction_session_timeout"] = cmp.Or(settings["idle_in_transaction_session_timeout"], idleTimeout)
	settings["default_transaction_isolation"] = "read committed" // so a write sees all that came before its lock
	setAfterConnecting(config)
	return config, nil
}

// setAfterConnecting takes the settings out of a connection's first message, in which
// PgBouncer refuses most, and applies them once it is open.
func setAfterConnecting(config *pgx.ConnConfig) {
	later := maps.Clone(config.RuntimeParams)
	delete(later, "application_name")
	delete(later, "options") // which is no setting, but a server's command line
	maps.DeleteFunc(config.RuntimeParams, func(name, _ string) bool { _, isLater := later[name]; return isLater })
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

// Connect opens a connection to PostgreSQL that is the caller's alone.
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
