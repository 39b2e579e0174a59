package repair_test

import (
	"fmt"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/repair"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func TestAnUnansweredWriteOfTheFirstReleaseIsNotSentAgain(t *testing.T) {
	t.Parallel()
	in := Start(t)
	runtest.PayThenAnswer(in)
	const timeout = "the request got no complete answer: timeout after 30s"
	for _, test := range []struct {
		idempotent bool
		errors     []string // of its attempts
		status     string
	}{
		{false, []string{timeout}, "outcome_unknown"},
		{false, []string{"HTTP 504 Gateway Timeout", "HTTP 503 Service Unavailable"}, "outcome_unknown"},
		{false, []string{"the request could not be sent: refused", "HTTP 503 Service Unavailable"}, "pending"},
		{true, []string{timeout}, "pending"},
	} {
		run := in.Run(runtest.PayWithRetry("http://127.0.0.1:1", 3, runtest.NeedsApproval, fmt.Sprintf(`"idempotent": %t`, test.idempotent)))
		in.Write(func(tx *db.Tx) error {
			for i, failure := range test.errors {
				entry := fmt.Sprintf(`{"status": "queued", "calls": [{"id": %q, "name": "pay", "arguments": "{}", "status": "pending", "attempts": %d, "error": %q}]}`,
					run.CallID(0), i+1, failure)
				if _, err := tx.Exec(`
					INSERT INTO journal (org_id, project_id, run_id, seq, entry, created_at)
					SELECT org_id, project_id, run_id, seq + 1, $2, created_at FROM journal WHERE run_id = $1 ORDER BY seq DESC LIMIT 1`,
					run.Field("id"), entry); err != nil {
					return err
				}
			}
			if _, err := tx.Exec(`UPDATE runs SET status = 'queued' WHERE id = $1`, run.Field("id")); err != nil {
				return err
			}
			return repair.UpgradeRetries(tx, in.Runs)
		})
		in.Get(run.Path()).Has("tool_calls.0.status", test.status)
	}
	in.Get("/inbox?status=outcome_unknown").Has("total", "2")
}
