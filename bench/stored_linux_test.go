package bench

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// originals is how many runs are really made, and then copied.
const originals = 1000

// A store is a server that has a number of standard runs behind it.
type store struct {
	server process
	api    apptest.Client
	middle string // the id of a run halfway down the list
}

// BenchmarkStoredRuns compares standard runs, and pages of 100, with 1,000,000 runs
// stored and with 1,000. The two installs take turns. It needs 12 GB of disk.
func BenchmarkStoredRuns(b *testing.B) {
	instant := start(b, "./instant")
	stores := [2]store{fill(b, instant, 1000), fill(b, instant, 1_000_000)}
	// Pages go first, while the small store is as small as it is said to be.
	for _, page := range []struct {
		name, query string
		times       int
	}{
		{"first", "", 50}, {"middle", "cursor=$MIDDLE", 50}, {"prompt", "prompt=standard", 50},
		{"status", "status=completed", 50}, {"rare-status", "status=failed", 50},
		{"since", "since=2100-01-01T00:00:00Z", 50}, {"until", "until=1970-01-01T00:00:00Z", 50},
		{"rare-model", "model=other/m", 50}, {"recorded", "tools=recorded", 50},
	} {
		b.Run(page.name, func(b *testing.B) {
			compareStores(b, stores, page.times, func(s store) time.Duration {
				began := time.Now()
				s.api.Get("/runs?limit=100&" + strings.ReplaceAll(page.query, "$MIDDLE", s.middle))
				return time.Since(began)
			})
		})
	}
	b.Run("run", func(b *testing.B) {
		client := newClient()
		compareStores(b, stores, 1, func(s store) time.Duration {
			return runBatch(b, s.server, func() error { return standardRun(client, s.server.url, "standard") }) / runsPerBatch
		})
	})
}

// compareStores reports the mean cost of something that is done a number of times
// in each iteration, after once to warm up.
func compareStores(b *testing.B, stores [2]store, times int, cost func(store) time.Duration) {
	cost(stores[0])
	cost(stores[1])
	var small, large time.Duration
	for b.Loop() {
		for range times {
			small += cost(stores[0])
			large += cost(stores[1])
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(large)/float64(b.N*times), "ms")
	b.ReportMetric(float64(large)/float64(small), "x-small")
}

func fill(b *testing.B, instant process, runs int) store {
	dir, client := b.TempDir(), newClient()
	server, api := serve(b, "--data", dir)
	addStandardPrompt(api, instant)
	repeat(b, originals, runsAtOnce, func() error { return standardRun(client, server.url, "standard") })
	server.kill()

	file, err := sql.Open("sqlite", filepath.Join(dir, "toolroom.db")+"?_pragma=journal_mode(OFF)&_pragma=cache_size(-500000)")
	if err != nil {
		b.Fatal(err)
	}
	copies := runs/originals - 1
	copyRows(b, file, "runs", "id", copies)
	copyRows(b, file, "journal", "run_id", copies)
	copyRows(b, file, "tool_calls", "place", copies)
	var s store
	if err := file.QueryRow(`SELECT id FROM runs ORDER BY id LIMIT 1 OFFSET $1`, runs/2).Scan(&s.middle); err != nil {
		b.Fatal(err)
	}
	if err := file.Close(); err != nil {
		b.Fatal(err)
	}
	s.server, s.api = serve(b, "--data", dir)
	s.api.Get("/runs/"+s.middle).Has("status", "completed", "tool_calls.#", "6")
	return s
}

// copyRows adds copies of a table's rows, as those of older runs. An id begins with
// the time, and each copy's number takes the place of that time's first 24 bits.
func copyRows(b *testing.B, file *sql.DB, table, runColumn string, copies int) {
	var others string
	err := file.QueryRow(`SELECT group_concat(name) FROM pragma_table_info($1) WHERE name NOT IN ($2, 'created_at')`, table, runColumn).Scan(&others)
	if err == nil {
		_, err = file.Exec(fmt.Sprintf(`
			CREATE TEMP TABLE original AS SELECT * FROM %[1]s ORDER BY %[2]s;
			WITH RECURSIVE copy (n) AS (SELECT 1 WHERE %[4]d > 0 UNION ALL SELECT n + 1 FROM copy WHERE n < %[4]d)
			INSERT INTO %[1]s (%[2]s, created_at, %[3]s)
			SELECT printf('run_%%06x', n) || substr(%[2]s, 11), n << 24 | created_at & 0xffffff, %[3]s
			FROM copy CROSS JOIN original;
			DROP TABLE original`, table, runColumn, others, copies))
	}
	if err != nil {
		b.Fatal(err)
	}
}
