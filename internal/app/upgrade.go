package app

import (
	"context"
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/app/stored"
	"github.com/toolroom-dev/toolroom/internal/project/run/repair"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An upgrade brings the data of an earlier release up to date, where a SQL migration cannot.
type upgrade struct {
	name  string // stored once it is applied, so never changed
	apply func(*db.Tx) error
}

// upgrades lists them in the order in which they are applied.
func (a *App) upgrades() []upgrade {
	return []upgrade{
		{"hidden_keys", a.hideKeys}, // first, so that no other step copies a key
		{"linked_copies", func(tx *db.Tx) error { return stored.AddCopies(tx, a.Prompts) }},
		{"template_escapes", stored.AddEscapes}, // after the copies, which need them too
		{"task_origins", a.Pipelines.UpgradeOrigins},
		{"batch_tallies", a.Pipelines.UpgradeTallies}, // after the origins, which change some tasks
		{"unanswered_retries", func(tx *db.Tx) error { return repair.UpgradeRetries(tx, a.Runs) }},
		{"check_batches", a.Suites.UpgradeChecks},
	}
}

// upgrade applies those that this install has not had, each all or not at all.
func (a *App) upgrade(ctx context.Context, _ Options) error {
	for _, u := range a.upgrades() {
		if err := a.DB.Upgrade(ctx, u.name, u.apply); err != nil {
			return fmt.Errorf("upgrade the stored data (%s): %w", u.name, err)
		}
	}
	if err := a.DB.ScrubIfOwed(ctx); err != nil {
		a.Log.Warn("the database's unused pages may still hold keys; the next start tries again to clear them", "error", err)
	}
	return nil
}

func (a *App) hideKeys(tx *db.Tx) error {
	if found, err := stored.HideKeys(tx, a.Vault, a.Endpoints.Records, a.Providers); err != nil || !found {
		return err
	}
	return tx.OweScrub()
}
