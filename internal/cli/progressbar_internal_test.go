package cli

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
)

func TestTheBarCountsTowardsTheEndOfATrial(t *testing.T) {
	t.Parallel()
	var line strings.Builder
	progressBar{w: &line}.draw(batch.Progress{
		Busy: true, Total: 2000, BeyondTrial: 1900, Counts: batch.Counts{Finished: 70, Failed: 5, Pending: 1925},
		ItemsPerMinute: 10, SecondsLeft: new(150), Tokens: 900,
	}, []string{"5 errors"})
	if want := "[############----] 75/100, 5 errors, 10/min, 2m30s left, 900 tokens, a trial, of 2000 in all\n"; line.String() != want {
		t.Errorf("got %swant %s", &line, want)
	}
}
