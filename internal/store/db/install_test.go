package db_test

import (
	"errors"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestAnUpgradeIsAppliedUntilItSucceedsAndNeverAgain(t *testing.T) {
	d, broken, tries := dbtest.Open(t), errors.New("broken"), 0
	for _, step := range []struct{ result, want error }{{broken, broken}, {nil, nil}, {broken, nil}} {
		err := d.Upgrade(t.Context(), "example", func(*db.Tx) error {
			tries++
			return step.result
		})
		if !errors.Is(err, step.want) {
			t.Fatalf("got %v, want %v", err, step.want)
		}
	}
	if tries != 2 {
		t.Errorf("it was tried %d times, want 2", tries)
	}
}
