package idempotency_test

import (
	"context"
	"errors"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/api/idempotency"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// A counter is an action's work: it counts the writes that have been let through.
type counter struct {
	db     *db.DB
	writes int
}

func (c *counter) write(ctx context.Context) (string, error) {
	return "done", c.db.Write(ctx, db.InstallLock(), func(*db.Tx) error {
		c.writes++
		return nil
	})
}

func TestWhatARepeatGetsAfterAFailure(t *testing.T) {
	lost, refused := errors.New("the database has gone"), fault.Invalid("name", "is taken")
	database := dbtest.Open(t)
	for name, test := range map[string]struct {
		wrote, sends bool
		failure      error
		actsAgain    bool
	}{
		"before any write":        {false, false, lost, true},
		"halfway":                 {true, false, lost, false},
		"after it may have sent":  {false, true, lost, false},
		"a refusal after a write": {true, false, refused, true},
	} {
		store, work := idempotency.NewStore(database, "proc_1"), &counter{db: database}
		req := idempotency.Request{Key: name, Digest: "d", Sends: test.sends}
		_, err := store.Do(t.Context(), req, func(ctx context.Context) (string, error) {
			if test.wrote {
				_, _ = work.write(ctx)
			}
			return "", test.failure
		})
		if !errors.Is(err, test.failure) {
			t.Errorf("%s: the first request got %v", name, err)
		}
		work.writes = 0
		_, err = store.Do(t.Context(), req, work.write)
		if acted := work.writes > 0; acted != test.actsAgain || fault.Is(err, fault.KindConflict) == acted {
			t.Errorf("%s: the repeat made %d writes, and got %v", name, work.writes, err)
		}
	}
}

// The second process stands for the one that follows a crash, too.
func TestAKeyIsTakenWithTheFirstWrite(t *testing.T) {
	database := dbtest.Open(t)
	one, other := idempotency.NewStore(database, "proc_1"), idempotency.NewStore(database, "proc_2")
	for _, known := range []string{"", "done"} {
		work, req := &counter{db: database}, idempotency.Request{Key: "k" + known, Digest: "d", Result: known}
		_, _ = one.Do(t.Context(), req, func(ctx context.Context) (string, error) {
			result, err := work.write(ctx)
			if got, err := other.Do(t.Context(), req, work.write); got != known || fault.Is(err, fault.KindConflict) != (known == "") {
				t.Errorf("between the write and the result, a repeat got %q, %v", got, err)
			}
			return result, err
		})
		if work.writes != 1 {
			t.Errorf("there were %d writes", work.writes)
		}
	}
}

func TestOfTwoProcessesThatBeginTogetherOneWrites(t *testing.T) {
	database := dbtest.Open(t)
	work, req := &counter{db: database}, idempotency.Request{Key: "k", Digest: "d"}
	result, err := idempotency.NewStore(database, "proc_1").Do(t.Context(), req, func(ctx context.Context) (string, error) {
		_, _ = idempotency.NewStore(database, "proc_2").Do(t.Context(), req, work.write)
		return work.write(ctx)
	})
	if result != "done" || err != nil || work.writes != 1 {
		t.Errorf("the loser got %q, %v, after %d writes", result, err, work.writes)
	}
}
