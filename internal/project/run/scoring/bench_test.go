package scoring_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// BenchmarkScores compares reads with 1,000,000 runs stored and with 20,000, on SQLite. The two
// installs take turns. Each has enough runs to fill every page that is asked for.
func BenchmarkScores(b *testing.B) {
	small, large := withScoredRuns(b, 20_000), withScoredRuns(b, 1_000_000)
	for _, read := range []struct{ name, path string }{
		{"queue", "/scores/solved/queue"},
		{"queue-rare-prompt", "/scores/solved/queue?prompt=rare"},
		{"queue-check", "/scores/solved/queue?batch=check_1"},
		{"queue-judged", "/scores/solved/queue?judged=true"},
		{"queue-judged-check", "/scores/solved/queue?judged=true&batch=check_1"},
		{"agreement", "/scores/solved/agreement"},
		{"runs-no", "/scores/solved/runs?outcome=no"},
		{"summary", "/scores?prompt=p"},
	} {
		b.Run(read.name, func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, in := range []*Install{small, large} {
					began := time.Now()
					in.Get(read.path)
					took[i] += time.Since(began)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms")
			b.ReportMetric(float64(took[1])/float64(took[0]), "x-small")
		})
	}
}

// withScoredRuns returns an install with rows of runs, and no journals. A judge has scored one run
// in 20, and a person one in 200. The oldest are a check's, and of the prompt rare.
func withScoredRuns(b *testing.B, runs int) *Install {
	in := Start(b, OnSQLite)
	id := in.Do("POST /runs?wait=1m", `{"prompt": {"model": "demo/scripted", "messages": [{"role": "user", "content": "Go"}]}}`).Field("id")
	const written = `'id', 'prompt_name', 'batch_id', 'side_run', 'last_seq'`
	copied, err := db.Column[string](in.DB.Read(b.Context()).Row(`SELECT group_concat(name) FROM pragma_table_info('runs') WHERE name NOT IN (` + written + `)`))
	if err != nil {
		b.Fatal(err)
	}
	in.Exec(fmt.Sprintf(`
		WITH RECURSIVE copy (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < $2)
		INSERT INTO runs (id, prompt_name, batch_id, side_run, last_seq, %[1]s)
		SELECT printf('run_%%032x', n), iif(n <= 3000, 'rare', 'p'), iif(n <= 3000, 'check_1', ''), iif(n %% 20 = 1, 'judge', ''), n, %[1]s
		FROM (SELECT * FROM runs WHERE id = $1 LIMIT 1) CROSS JOIN copy`, copied), id, runs)
	const score = `
		INSERT INTO scores (org_id, project_id, run_id, name, given_by, source, status, value, notes, judge_run_id, seq, scored_at,
			prompt_name, prompt_version, batch_id)
		SELECT org_id, project_id, id, 'solved', $1, $2, 'scored', last_seq % $3 > 0, '{}', '', 0, created_at, prompt_name, prompt_version, batch_id
		FROM runs WHERE last_seq % $4 = 0`
	in.Exec(score, "", "judge", 3, 20)
	in.Exec(score, "person_1", "person", 7, 200)
	in.Get("/scores/solved/queue?judged=true&batch=check_1").Has("items.#", "100")
	return in
}
