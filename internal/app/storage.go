package app

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/app/backup"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/repair"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// OpenExisting opens the database of an install, for a command that must not make
// a new one by mistake.
func OpenExisting(ctx context.Context, opts Options) (*db.DB, error) {
	if opts.DatabaseURL == "" {
		return db.OpenExisting(ctx, opts.DataDir)
	}
	return db.OpenExistingPostgres(ctx, opts.DatabaseURL)
}

func openDatabase(ctx context.Context, opts Options) (*db.DB, error) {
	switch {
	case opts.DatabaseURL == "":
		return db.Open(ctx, opts.DataDir)
	case opts.Getenv(KeyVariable) == "":
		return nil, errKeyRequired
	default:
		return db.OpenPostgres(ctx, opts.DatabaseURL)
	}
}

func (a *App) openStorage(ctx context.Context, opts Options) (err error) {
	if a.DB, err = openDatabase(ctx, opts); err != nil {
		return err
	}
	a.closers = append(a.closers, a.DB.Close)
	if a.Vault, err = openVault(ctx, a.DB, opts); err != nil {
		return err
	}
	if a.Auth, err = auth.Open(ctx, a.DB, opts.AdminToken); err != nil {
		return err
	}
	if a.cluster, err = cluster.Join(ctx, a.DB, opts.Log); err != nil {
		return err
	}
	a.closers = append(a.closers, func() error { a.cluster.Leave(); return nil })
	a.jobs, err = jobs.Open(ctx, jobs.Config{DB: a.DB, Cluster: a.cluster, Log: opts.Log, Grace: opts.Grace, Capacity: opts.Limits.MaxGenerations})
	return err
}

// admitVisitor keeps a command from taking up a server's unfinished work, for
// which it has neither the settings nor the time.
func (a *App) admitVisitor(ctx context.Context, opts Options) error {
	return a.DB.WriteLocked(ctx, db.KeyLock("fact", "served"), func(tx *db.Tx) error {
		if !opts.Visitor {
			_, _, err := tx.Remember("served", "yes")
			return err
		}
		served, err := db.Column[bool](tx.Row(`SELECT EXISTS (SELECT 1 FROM install WHERE name = 'served')`))
		if err != nil || !served {
			return err
		}
		unfinished, err := a.jobs.Unfinished(tx)
		if unfinished {
			return fault.Conflict("a server has left unfinished work in %s; start it with toolroom serve, and use --server", opts.DataDir)
		}
		return err
	})
}

// holdOvertakenWork keeps a restored install from repeating, unasked, what was
// done after its backup.
func (a *App) holdOvertakenWork(ctx context.Context, _ Options) error {
	return backup.IfOvertaken(ctx, a.DB, func() error {
		if err := a.Suites.HoldRestored(ctx); err != nil {
			return err
		}
		runs, err := repair.HoldRestored(ctx, a.Runs)
		if err != nil {
			return err
		}
		batches, err := a.Pipelines.HoldRestored(ctx)
		if err == nil && runs+batches > 0 {
			a.Log.Warn("this database is a backup or an older copy, so its unfinished runs ask before each write, and its batches are paused",
				"runs", runs, "batches", batches)
		}
		return err
	})
}
