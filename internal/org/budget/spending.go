package budget

import (
	"fmt"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Holders are the ids of those under whose budgets some work is. With none, no method
// touches the database.
type Holders []string

// With returns the holders of both, and changes neither.
func (h Holders) With(others Holders) Holders {
	both := slices.Clip(h)
	for _, id := range others {
		if !slices.Contains(both, id) {
			both = append(both, id)
		}
	}
	return both
}

// Include reports whether h has each of others.
func (h Holders) Include(others Holders) bool { return len(h.With(others)) == len(h) }

// A Balance is a budget, and how much of it is spent.
type Balance struct {
	Limit
	SpentUSD float64   `json:"spent_usd" doc:"In this period, since the budget was set."`
	ResetsAt time.Time `json:"resets_at"`
	Holder   Holder    `json:"holder"    doc:"Whose budget it is."`
}

// Balances returns the holders' budgets as they stand at a time, in the holders' order. It
// passes over a holder whose budget has been removed.
func (h Holders) Balances(r db.Reader, now time.Time) (balances []Balance, err error) {
	today, _ := Day.around(now)
	thisMonth, _ := Month.around(now)
	for _, id := range h {
		b := Balance{Holder: Holder{ID: id}}
		var limit, spent int64
		err := r.Row(`
			SELECT holder_kind, holder_name, per, nano_usd, (
				SELECT CAST(COALESCE(SUM(s.nano_usd), 0) AS BIGINT) FROM budget_spending s
				WHERE s.holder_id = b.holder_id AND s.day >= $2 AND (b.per = 'month' OR s.day >= $3))
			FROM budgets b WHERE holder_id = $1`,
			id, db.Time(&thisMonth), db.Time(&today)).Scan(&b.Holder.Kind, &b.Holder.Name, &b.Per, &limit, &spent)
		if db.NoRows(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		b.USD = float64(limit) / nanosPerUSD
		b.SpentUSD = float64(spent) / nanosPerUSD
		_, b.ResetsAt = b.Per.around(now)
		balances = append(balances, b)
	}
	return balances, nil
}

// Reached returns a budget that is spent, or nil. Of several, it is the last to start again.
func (h Holders) Reached(r db.Reader) (reached *Balance, err error) {
	balances, err := h.Balances(r, db.Now())
	for _, b := range balances {
		if b.SpentUSD >= b.USD && (reached == nil || b.ResetsAt.After(reached.ResetsAt)) {
			reached = &b
		}
	}
	return reached, err
}

// RefuseIfReached returns the Refusal of a budget that is spent, if there is one.
func (h Holders) RefuseIfReached(r db.Reader) error {
	reached, err := h.Reached(r)
	if reached == nil {
		return err
	}
	return reached.Refusal()
}

// Refusal returns the fault for work that a spent budget does not allow.
func (b Balance) Refusal() error {
	return &fault.Error{
		Kind: fault.KindTooMany, RetryAt: b.ResetsAt,
		Message: fmt.Sprintf("the budget of the %s %q, %s, is spent until %s", b.Holder.Kind, b.Holder.Name, b.Limit, b.ResetsAt.Format(time.RFC3339)),
	}
}

// Charge adds a cost to what each holder has spent on the day of at. The write may hold any locks.
func (h Holders) Charge(tx *db.Tx, orgID string, usd float64, at time.Time) {
	day, _ := Day.around(at)
	for _, id := range h {
		tx.BeforeCommit(db.KeyLock("spending", id), func() error {
			_, err := tx.Exec(`
				INSERT INTO budget_spending (holder_id, day, org_id, nano_usd) VALUES ($1, $2, $3, $4)
				ON CONFLICT (holder_id, day) DO UPDATE SET nano_usd = budget_spending.nano_usd + excluded.nano_usd`,
				id, db.Time(&day), orgID, toNanos(usd))
			return err
		})
	}
}
