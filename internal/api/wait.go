package api

import (
	"strconv"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const maxWait = 10 * time.Minute

// Waiting is the parameter of every route that answers with a run or a batch.
type Waiting struct {
	Wait string `query:"wait" example:"30s" doc:"Hold the reply while the run is queued or running, or the batch is busy, for this long and at most 10 minutes."`
}

// patience returns how long to wait, which is 0 by default. A bare number is in seconds.
func (w Waiting) patience() (time.Duration, error) {
	if w.Wait == "" {
		return 0, nil
	}
	text := w.Wait
	if _, err := strconv.ParseUint(text, 10, 32); err == nil {
		text += "s"
	}
	patience, err := time.ParseDuration(text)
	if err != nil || patience < 0 {
		return 0, fault.Invalid("wait", "must be a duration such as 30s")
	}
	return min(patience, maxWait), nil
}
