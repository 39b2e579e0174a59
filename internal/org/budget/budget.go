// Package budget owns the limits on what many runs together may spend in a day or a month.
//
// A budget belongs to a [Holder], such as a token, and is known by that holder's id. Work is
// under the budgets of some [Holders]: it is charged to each, and stops when any is reached.
// What has been spent is kept by the day and apart from the runs, so that it is the same in
// every process, and stays when runs or holders are removed.
//
// The budget of one run is its prompt's, and that of one batch is package batch's.
package budget

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Period is the time after which a budget starts again.
type Period string

// The periods, which are those of the calendar in UTC.
const (
	Day   Period = "day"
	Month Period = "month"
)

// around returns the first moment of the period that t is in, and that of the next.
func (p Period) around(t time.Time) (start, end time.Time) {
	year, month, day := t.UTC().Date()
	if p == Month {
		start = time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
		return start, start.AddDate(0, 1, 0)
	}
	start = time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	return start, start.AddDate(0, 0, 1)
}

// A Limit is how much may be spent in each period.
type Limit struct {
	USD float64 `json:"usd"`
	Per Period  `json:"per" enum:"day,month" doc:"Of the calendar, in UTC."`
}

const (
	minUSD = 0.000001
	maxUSD = 1e9
)

// Validate reports the first fault of the limit.
func (l Limit) Validate() error {
	if err := fault.Between("usd", l.USD, minUSD, maxUSD); err != nil {
		return err
	}
	if l.Per != Day && l.Per != Month {
		return fault.Invalid("per", "must be day or month")
	}
	return nil
}

// Exceeds reports whether l allows more than other can in any one of l's periods.
func (l Limit) Exceeds(other Limit) bool {
	if l.Per == Month && other.Per == Day {
		return l.USD > 31*other.USD
	}
	return l.USD > other.USD
}

func (l Limit) String() string { return fmt.Sprintf("$%s a %s", dollars(l.USD), l.Per) }

func dollars(usd float64) string { return strconv.FormatFloat(usd, 'f', -1, 64) }

// Amounts are stored in billionths of a dollar, so that their sums are exact.
const nanosPerUSD = 1e9

func toNanos(usd float64) int64 { return int64(math.Round(min(usd, maxUSD) * nanosPerUSD)) }

// A Kind is a sort of holder.
type Kind string

// Token is the kind of an API token.
const Token Kind = "token"

// A Holder is what a budget is set on.
type Holder struct {
	Kind Kind   `json:"kind" enum:"token"`
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Set gives a holder a budget, or changes the one that it has. What it has spent stays.
func Set(tx *db.Tx, orgID string, holder Holder, limit Limit) error {
	_, err := tx.Exec(`
		INSERT INTO budgets (holder_id, org_id, holder_kind, holder_name, nano_usd, per) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (holder_id) DO UPDATE SET holder_name = excluded.holder_name, nano_usd = excluded.nano_usd, per = excluded.per`,
		holder.ID, orgID, holder.Kind, holder.Name, toNanos(limit.USD), limit.Per)
	return err
}

// Remove takes away a holder's budget, if it has one. Work that is under it goes on without.
func Remove(tx *db.Tx, holderID string) error {
	_, err := tx.Exec(`DELETE FROM budgets WHERE holder_id = $1`, holderID)
	return err
}
