// Package db owns the database connection, the schema and the group commit.
// Each feature keeps its own SQL, written so that SQLite and PostgreSQL can
// both run it.
package db

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
)

// A DB is an open database. It is safe for concurrent use.
type DB struct {
	writer, readers *sql.DB
	folder          *flock.Flock    // with SQLite
	postgres        *pgx.ConnConfig // with PostgreSQL

	writes, sharedWrites chan *write
	committers           sync.WaitGroup
	closing              chan struct{}
	stop                 sync.Once
}

// PostgreSQL reports whether that is the database, which other processes may then share.
func (d *DB) PostgreSQL() bool { return d.postgres != nil }

// Writer returns the write connections, for the job queue and the cluster, whose
// tables are their own. Everything else writes through Write.
func (d *DB) Writer() *sql.DB { return d.writer }

// Ping reports whether the database answers a query.
func (d *DB) Ping(ctx context.Context) error {
	var orgs int
	return d.Read(ctx).Row(`SELECT count(*) FROM orgs`).Scan(&orgs)
}

// Close finishes the writes in progress and releases the database. A second
// call does nothing.
func (d *DB) Close() error {
	d.stop.Do(func() { close(d.closing) })
	d.committers.Wait()
	err := errors.Join(d.readers.Close(), d.writer.Close())
	if d.folder != nil {
		err = errors.Join(err, d.folder.Unlock())
	}
	return err
}
