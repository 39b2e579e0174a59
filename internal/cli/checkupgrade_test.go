package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// The checks and batches of checks-0.1.sql stood like this. Each case or row asks its name.
//
//	ended      1 passed; the run of "2 down" failed; 3 diverged
//	cancelled  10 passed; "11 hangs" was cancelled; 12 had not begun
//	killed     20 passed; the run of "21 unjudged" had completed; "22 hangs" was in its turn;
//	           23 was in the turn of its follow-up "24 hangs", with 25 to follow; 26 had not begun
//	unheard    a batch that had yet to hear that the run of 30 had completed; 31 pending
//	unfed      a batch whose first job had not run; 40 pending
func TestChecksAndJobsOfTheFirstReleaseGoOnFromMidFlight(t *testing.T) {
	p, dir := &payroll{t: t}, t.TempDir()
	t.Parallel()
	p.model = llmtest.Start(t, llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn { return Says(req.Last().Text) })
	p.restoreRelease(dir, "checks-0.1.sql")
	key := env{app.KeyVariable: SecretKey}
	in := Start(t, func(o *app.Options) {
		o.DataDir, o.Getenv = dir, key.get
		if o.DatabaseURL != "" { // the copy migrates the tables, and leaves the upgrade of their data to the start
			o.DatabaseURL = dbtest.URL(t)
			key.run(t, "copy-to-postgres", "--data", dir, "--database-url", o.DatabaseURL).exits(0, "complete")
		}
	})
	checks := in.Get("/suite-checks").Has("items.#.suite", `["killed","cancelled","ended"]`)
	path := func(i int) string { return "/suite-checks/" + checks.Field(fmt.Sprintf("items.%d.id", i)) }

	in.Wait(path(0)).Has("status", "passed", "judged_tries", "5", "concurrency", "2", "counts.finished", "5", "tokens", "840")
	in.Get(path(1)).Has("status", "cancelled", "judged_tries", "1", "counts.finished", "1", "counts.cancelled", "2", "busy", "false")
	in.Get(path(2)).Has("status", "failed", "failed_cases", "1", "error_cases", "1", "counts.finished", "2", "counts.failed", "1", "tokens", "240")
	in.Do("POST "+path(2)+"/retry?wait=1m", "").Has("status", "failed", "passed_cases", "2", "failed_cases", "1")

	batches := in.Get("/pipelines/p/batches").Has("items.#.name", `["unfed","unheard"]`)
	in.Wait("/batches/"+batches.Field("items.0.id")).Has("counts.finished", "1")
	in.Wait("/batches/"+batches.Field("items.1.id")).Has("counts.finished", "2", "tokens", "240")

	var asked []string
	for _, req := range p.model.Requests() {
		asked = append(asked, req.Last().Text)
	}
	slices.Sort(asked)
	if got, want := strings.Join(asked, ", "), "2 down, 22 hangs, 24 hangs, 25, 26, 31, 40"; got != want {
		t.Errorf("the model was asked %s; want %s", got, want)
	}
}
