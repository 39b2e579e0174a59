package journal_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// BenchmarkFilters compares a page of a filtered list of 100,000 runs with one of the whole list.
// The two take turns. With TEST_DATABASE_URL, it runs on PostgreSQL.
func BenchmarkFilters(b *testing.B) {
	in := Start(b)
	copyRun(in, startWeather(in.Client, `"metadata": {}`), 100_000,
		`'{"env":"live","ticket":' || n || ',"user":' || (n % 500) || ',"even":' || (n % 2) || ',"odd":' || (1 - n % 2) || '}'`,
		`'s' || (n / 1000)`)
	if in.DB.PostgreSQL() {
		in.Exec(`ANALYZE runs, run_metadata`) // as autovacuum would have by now
	}
	for _, read := range []struct{ name, path, count string }{
		{"one-run", "/runs?metadata.ticket=5", "1"},
		{"no-run", "/runs?metadata.ticket=none", "0"},
		{"200-runs", "/runs?metadata.user=5", "100"},
		{"all-runs", "/runs?metadata.env=live", "100"},
		{"common-and-rare", "/runs?metadata.env=live&metadata.ticket=5", "1"},
		{"common-and-session", "/runs?metadata.env=live&session=s1", "100"},
		{"common-and-status", "/runs?metadata.env=live&status=failed", "0"},
		{"two-halves-apart", "/runs?metadata.even=0&metadata.odd=0", "0"},
		{"session", "/runs?session=s1&order=oldest", "100"},
		{"totals-of-1000", "/run-sessions/s1", ""},
	} {
		b.Run(read.name, func(b *testing.B) {
			if read.count != "" {
				in.Get(read.path).Has("items.#", read.count)
			}
			var took [2]time.Duration
			for b.Loop() {
				for i, path := range []string{"/runs", read.path} {
					began := time.Now()
					in.Get(path)
					took[i] += time.Since(began)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms")
			b.ReportMetric(float64(took[1])/float64(took[0]), "x-unfiltered")
		})
	}
}

// copyRun stores older copies of a run's row, without journals, and indexes them. metadata and
// session are SQL expressions, in which n is the copy's number.
func copyRun(in *Install, id string, copies int, metadata, session string) {
	columns := strings.Join([]string{
		"org_id", "project_id", "prompt_name", "prompt_version", "model", "priority", "status", "outcome", "last_seq", "created_at",
	}, ", ")
	in.Exec(fmt.Sprintf(`
		WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < %[1]d)
		INSERT INTO runs (id, metadata, session, %[2]s)
		SELECT 'run_00' || (1000000 + n), %[3]s, %[4]s, %[2]s FROM runs CROSS JOIN copies WHERE id = $1`,
		copies, columns, metadata, session), id)
	in.Write(journal.UpgradeMetadata)
}
