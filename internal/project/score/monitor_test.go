package score_test

import (
	"fmt"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/project/score"
)

func TestAMonitorSamplesItsShareOfSimilarIDs(t *testing.T) {
	t.Parallel()
	few, more, all := &score.Monitor{Sample: 0.05}, &score.Monitor{Sample: 0.5}, &score.Monitor{Sample: 1}
	sampled := 0
	for i := range 20_000 {
		id := fmt.Sprintf("run_%032x", i)
		if few.Samples(id) {
			sampled++
		}
		if !all.Samples(id) || few.Samples(id) && !more.Samples(id) {
			t.Fatalf("a larger sample lacks %s", id)
		}
	}
	if sampled < 900 || sampled > 1100 { // three standard deviations are 92
		t.Errorf("5%% of 20,000 runs are %d", sampled)
	}
}
