package eval_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func TestASuitesCasesAreListedApartFromIt(t *testing.T) {
	t.Parallel()
	in := Start(t)
	suite := strings.ReplaceAll(suiteOf(Asks("{{q}}"), numbered(1100)), `0", "variables"`, `0", "tags": ["round", "100%"], "variables"`)
	in.Do("POST /suites", suite).Has("cases", "1100", "tags.round", "110")

	outline := in.Get("/suites/s/outline").Has("cases", "1100", "document.cases", Absent)
	in.Get("/suites/s/cases?limit=2&cursor=999").Has("items.#.case.name", `["1000","1001"]`, "next_cursor", "1001")
	in.Get("/suites/s/cases?tag=round&name=55").Has("items.#.position", "[550]")
	in.Get("/suites/s/cases?tag=rou").Has("items.#", "0")
	in.Get("/suites/s/cases?name=%25").Has("items.#", "0")

	in.Do("POST /suite-outlines", with(outline.Field("document"), `"repeat": 2`)).Has("version", "2", "cases", "1100", "document.cases", Absent)
	in.Get("/suites/s").Has("document.repeat", "2", "document.cases.1099.name", "1100")
	in.Send("POST /suite-outlines?base_version=1", outline.Field("document")).Refused(409, "someone else")
	wantRows(t, in, "suite_cases", 1100) // which the versions share
}

func wantRows(t *testing.T, in *Install, table string, want int) {
	t.Helper()
	if got, err := db.Column[int](in.DB.Read(t.Context()).Row(`SELECT count(*) FROM ` + table)); got != want || err != nil {
		t.Errorf("%s has %d rows, want %d: %v", table, got, want, err)
	}
}

// Six variants with 100 tries each make a chunk of one case.
func TestTriesAreListedAndDeletedAChunkAtATime(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	path, reply := check(in.Client, `{"try": 1, "budget_tokens": 1, "repeat": 100, "suite": %s}`, with(suiteOf(Asks("{{q}}"), numbered(3)), byModel(1, 2, 3, 4, 5, 6)))
	wantRows(t, in, "suite_tries", 600)

	in.Do("DELETE /providers/fake", "") // so that the tries end at once
	in.Do("POST "+path+"/resume?wait=1m", `{"try": 2, "budget_tokens": 0}`).Has("paused_by", "trial", "judged_tries", "1200")
	in.Do("POST "+path+"/resume?wait=1m", "").Has("status", "failed", "judged_tries", "1800")
	in.Get(path+"/results?variant=m6&cursor=1").Has("items.#.error_tries", "[100,100]")

	// A crash may leave a check hidden, with some of its tries. Its feeder then deletes the rest.
	in.Exec(`UPDATE batches SET hidden = TRUE`)
	in.Get("/suite-checks").Has("items.#", "0")
	in.Send("GET "+path+"/results", "").Refused(404, "check")
	hidden := batch.Batch{ID: reply.Field("id")}
	if err := in.DB.Read(t.Context()).Row(`SELECT project_id FROM batches`).Scan(&hidden.Scope.ProjectID); err != nil {
		t.Fatal(err)
	}
	in.Write(func(tx *db.Tx) error { return in.Suites.Engine.Wake(tx, &hidden) })
	err := in.Runs.Poll(t.Context(), time.Minute, func() (bool, error) {
		return db.Column[bool](in.DB.Read(t.Context()).Row(`SELECT EXISTS (SELECT 1 FROM suite_checks)`))
	})
	if err != nil {
		t.Fatal(err)
	}
	wantRows(t, in, "suite_tries", 0)
}

func TestRetentionRemovesEndedChecksAndThenTheirCases(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	in.Do("POST /suites", suiteOf(Asks("{{q}}"), numbered(1)))
	check(in.Client, `{"suite": "s"}`)
	check(in.Client, `{"suite": %s}`, suiteOf(Asks("{{q}}"), numbered(2)))
	paused, _ := check(in.Client, `{"try": 1, "suite": %s}`, suiteOf(Asks("{{q}}"), numbered(4)))

	sweep := func(now time.Time, want int) {
		t.Helper()
		if removed, err := in.Suites.RemoveOldChecks(t.Context(), now); removed != want || err != nil {
			t.Fatalf("%d checks were removed, want %d: %v", removed, want, err)
		}
		if err := in.Suites.RemoveUnusedCases(t.Context(), now); err != nil {
			t.Fatal(err)
		}
	}
	sweep(time.Now().Add(-time.Minute), 0)
	wantRows(t, in, "suite_cases", 7)
	sweep(time.Now().Add(24*time.Hour), 2)
	wantRows(t, in, "suite_cases", 5)
	in.Do("POST "+paused+"/resume?wait=1m", "").Has("passed_cases", "4")
	in.Get("/suites/s").Has("document.cases.#", "1")
}
