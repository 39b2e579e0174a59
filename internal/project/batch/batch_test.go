package batch

import (
	"database/sql"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// These test the engine's rules by themselves. The tests of pipeline and eval run it whole.

var parcels = &Kind{Name: "load", Items: "parcels", Unit: "parcel", DefaultConcurrency: 64, MaxConcurrency: 2000}

func completed(usd float64, tokens int64) engine.Result {
	return engine.Result{Status: run.Completed, Outcome: run.Outcome{CostUSD: &usd, Usage: llm.Usage{Input: tokens}}}
}

func TestABudgetIsSpentAndNeverDoubled(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		budget := []float64{0.05, 1, 5, 50}[r.IntN(4)]
		b := &Batch{Kind: parcels, State: State{Settings: Settings{BudgetUSD: budget, Concurrency: 1 + r.IntN(200)}}}
		// The runs are cheap at first, and then cost as much as the manual allows for.
		cheapRuns := r.IntN(300)
		costly := min(worstTurnUSD, budget/4)

		var atWork []float64 // what each will cost
		for started := 0; ; {
			for ; len(atWork) < b.capacity(); started++ {
				cost := costly
				if started < cheapRuns {
					cost *= r.Float64() / 1000
				}
				atWork = append(atWork, cost)
			}
			if len(atWork) > b.Settings.Concurrency {
				t.Fatalf("with the seed %d, %d runs are at work, and %d are allowed", seed, len(atWork), b.Settings.Concurrency)
			}
			if len(atWork) == 0 {
				break
			}
			i := r.IntN(len(atWork))
			b.charge(&trackedRun{}, completed(atWork[i], 100))
			atWork = slices.Delete(atWork, i, i+1)
		}
		if b.Spent.USD < budget || b.Spent.USD >= 2*budget {
			t.Fatalf("with the seed %d, the batch has stopped at $%g of its $%g", seed, b.Spent.USD, budget)
		}
	}
}

func TestARunIsChargedOnlyForWhatIsNew(t *testing.T) {
	b, tracked := &Batch{}, &trackedRun{}
	b.charge(tracked, completed(0.25, 100))
	report := b.charge(tracked, completed(1, 300))
	if want := (Spend{USD: 0.75, Tokens: 200}); report.Added != want {
		t.Errorf("the second charge is %+v, want %+v", report.Added, want)
	}

	unpriced := completed(0, 400)
	unpriced.CostUSD = nil
	b.charge(tracked, unpriced)
	if want := (Spend{Runs: 1, USD: 1, Tokens: 400, Unpriced: true}); b.Spent != want {
		t.Errorf("the batch has spent %+v, want %+v", b.Spent, want)
	}
}

func TestWhereABatchStands(t *testing.T) {
	open := Counts{Pending: 1, InProgress: 1}
	trial, spent := Settings{Try: 1, Concurrency: 1}, Settings{BudgetTokens: 10, Concurrency: 1}
	for name, c := range map[string]struct {
		state    State
		activity Activity
		status   Status
		pause    Pause
		busy     bool
	}{
		"a trial with a run at work":  {State{Counts: open, Settings: trial}, Activity{active: 1, firstDue: 2}, Running, "", true},
		"a trial that is over":        {State{Counts: open, Settings: trial}, Activity{firstDue: 2}, Paused, AfterTrial, false},
		"a pause with a ready run":    {State{Counts: open, Settings: trial, Held: ByOwner}, Activity{ready: 1}, Paused, ByOwner, true},
		"a restore":                   {State{Counts: open, Settings: trial, Held: ByRestore}, Activity{firstDue: 1}, Paused, ByOwner, false},
		"a spent budget, ready run":   {State{Counts: open, Settings: spent, Spent: Spend{Tokens: 10}}, Activity{ready: 1}, Paused, OverBudget, false},
		"a spent budget, only people": {State{Counts: open, Settings: spent, Spent: Spend{Tokens: 10}}, Activity{waiting: 1}, Running, "", false},
		"a pause that came too late":  {State{Counts: Counts{Finished: 2}, Held: ByOwner}, Activity{}, Finished, "", false},
		"a cancellation under way":    {State{Counts: open, Cancelled: true}, Activity{active: 1, firstDue: 2}, Cancelled, "", true},
	} {
		status, p := (&Batch{Kind: parcels, State: c.state}).Progress(c.activity)
		if status != c.status || p.Pause != c.pause || p.Busy != c.busy {
			t.Errorf("%s is %s, paused by %q, busy: %v; want %s, %q, %v", name, status, p.Pause, p.Busy, c.status, c.pause, c.busy)
		}
	}
}

func TestOnlyAnUnbrokenStreakOfFailuresPauses(t *testing.T) {
	b := &Batch{Kind: parcels, State: State{Settings: Settings{MaxFailures: 2}}}
	b.RecordFailure("lost")
	b.RecordSuccess()
	b.RecordFailure("torn")
	if b.Held != "" {
		t.Errorf("a broken streak has paused the batch by %q", b.Held)
	}
	b.RecordFailure("wet")
	if _, message := b.whyPaused(Activity{}); message != "2 parcels in a row have failed, the last with: wet" {
		t.Errorf("the pause says %q", message)
	}
	b.Restart()
	if b.Held != "" || b.Streak != 0 {
		t.Errorf("after a restart the pause is %q, and the streak %d", b.Held, b.Streak)
	}
}

// A storedState is a row of Columns that has only its last.
type storedState string

func (s storedState) Scan(dest ...any) error { return dest[len(dest)-1].(sql.Scanner).Scan(string(s)) }

func TestLoadingABatchAgainKeepsNothingOfTheLastTime(t *testing.T) {
	var details struct {
		Note string `json:"note"`
	}
	b := &Batch{Details: &details}
	if err := b.Scan(storedState(`{"held": "owner", "note": "fragile"}`)); err != nil || b.Held != ByOwner || details.Note != "fragile" {
		t.Fatalf("the pause is %q and the note %q: %v", b.Held, details.Note, err)
	}
	if err := b.Scan(storedState(`{}`)); err != nil || b.Held != "" || details.Note != "" {
		t.Errorf("the pause is still %q or the note %q: %v", b.Held, details.Note, err)
	}
}

func TestTheTimeLeftIsThatOfTheTrial(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ try, itemsPerUnit, beyondTrial, minutesLeft int }{
		{try: 0, itemsPerUnit: 2, beyondTrial: 0, minutesLeft: 99},
		{try: 50, itemsPerUnit: 0, beyondTrial: 950, minutesLeft: 4},
		{try: 50, itemsPerUnit: 2, beyondTrial: 900, minutesLeft: 9},
		{try: 600, itemsPerUnit: 2, beyondTrial: 0, minutesLeft: 99},
		{try: 5, itemsPerUnit: 1, beyondTrial: 980, minutesLeft: 1}, // lowered, once more had begun
	} {
		synctest.Test(t, func(t *testing.T) {
			b := Batch{Kind: parcels, ItemsPerUnit: c.itemsPerUnit, State: State{
				Settings: Settings{Try: c.try, Concurrency: 10},
				Counts:   Counts{Finished: 10, InProgress: 10, Pending: 980},
				Since:    time.Now().Add(-time.Minute),
			}}
			_, p := b.Progress(Activity{active: 10, firstDue: 21})
			if p.BeyondTrial != c.beyondTrial || *p.SecondsLeft != 60*c.minutesLeft {
				t.Errorf("%+v: %d are beyond the trial, and %d s are left", c, p.BeyondTrial, *p.SecondsLeft)
			}
		})
	}
}
