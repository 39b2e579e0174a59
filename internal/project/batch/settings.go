package batch

import (
	"cmp"
	"context"
	"math"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Settings are the bounds that a person sets on a batch. Their JSON form is stored.
type Settings struct {
	Name         string  `json:"name"          query:"name"          doc:"For people, such as the file's."`
	Try          int     `json:"try"           query:"try"           doc:"Begin only this many rows, until the batch is resumed. 0 is all."`
	BudgetUSD    float64 `json:"budget_usd"    query:"budget_usd"    doc:"The batch pauses once it has spent this. 0 is no limit."`
	BudgetTokens int64   `json:"budget_tokens" query:"budget_tokens" doc:"The same, in input and output tokens."`
	Concurrency  int     `json:"concurrency"   query:"concurrency"   doc:"Runs at once; 64 by default."`
	MaxFailures  int     `json:"max_failures"  query:"max_failures"  doc:"The batch pauses after this many failed tasks in a row; 10 by default."`
}

// Normalize fills in the kind's defaults, and returns a fault for a setting that is out of range.
func (k *Kind) Normalize(s *Settings) error {
	s.Concurrency = cmp.Or(s.Concurrency, k.DefaultConcurrency)
	s.MaxFailures = cmp.Or(s.MaxFailures, k.DefaultMaxFailures)
	if len(s.Name) > 256 {
		return fault.Invalid("name", "is longer than 256 bytes")
	}
	fewestFailures := min(1, k.DefaultMaxFailures) // 0 is no limit, where that is the default
	return cmp.Or(
		fault.Between("try", s.Try, 0, math.MaxInt32),
		fault.Between("budget_usd", s.BudgetUSD, 0, 1e9),
		fault.Between("budget_tokens", float64(s.BudgetTokens), 0, 1e15),
		fault.Between("concurrency", s.Concurrency, 1, k.MaxConcurrency),
		fault.Between("max_failures", s.MaxFailures, fewestFailures, math.MaxInt32),
	)
}

// Admits reports whether the batch may begin the items at a position, counted from 1.
// During a trial, which is what the setting Try asks for, only the first few may begin.
func (b *Batch) Admits(position int) bool { return b.Settings.Try == 0 || position <= b.Settings.Try }

// A SettingsPatch changes the settings that it has, and leaves the others.
type SettingsPatch struct {
	Name         *string  `json:"name,omitzero"`
	Try          *int     `json:"try,omitzero"`
	BudgetUSD    *float64 `json:"budget_usd,omitzero"    doc:"0 is no limit."`
	BudgetTokens *int64   `json:"budget_tokens,omitzero" doc:"0 is no limit."`
	Concurrency  *int     `json:"concurrency,omitzero"`
	MaxFailures  *int     `json:"max_failures,omitzero"`
}

// ApplyTo changes the settings of b, which it does not save. It returns a fault for one that is out of range.
func (p SettingsPatch) ApplyTo(b *Batch) error {
	wasStopped := b.capacity() == 0
	document.Patch(&b.Settings.Name, p.Name)
	document.Patch(&b.Settings.Try, p.Try)
	document.Patch(&b.Settings.BudgetUSD, p.BudgetUSD)
	document.Patch(&b.Settings.BudgetTokens, p.BudgetTokens)
	document.Patch(&b.Settings.Concurrency, p.Concurrency)
	document.Patch(&b.Settings.MaxFailures, p.MaxFailures)
	if err := b.Kind.Normalize(&b.Settings); err != nil {
		return err
	}
	if wasStopped && b.capacity() > 0 {
		b.Restart()
	}
	return nil
}

// Configure changes a batch's settings. A larger budget or trial lets it go on.
func (e *Engine) Configure(ctx context.Context, o Owner, patch SettingsPatch) error {
	b := o.Batch()
	if err := b.Load(e.DB.Read(ctx)); err != nil {
		return err
	}
	pricings, err := e.reprice(ctx, o, patch)
	if err != nil {
		return err
	}
	return e.control(ctx, b, audit.Update, patch, func(tx *db.Tx) error {
		if err := e.chargeLate(tx, o, pricings); err != nil {
			return err
		}
		return patch.ApplyTo(b)
	})
}
