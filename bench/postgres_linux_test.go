package bench

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// BenchmarkPostgresRun is BenchmarkStandardRun on PostgreSQL, whose own CPU time is
// not counted.
func BenchmarkPostgresRun(b *testing.B) {
	server, api := serve(b, "--database-url", dbtest.URL(b))
	compareWithBare(b, server, api)
}

// BenchmarkPostgresRate finds how many standard runs a second one process makes on
// PostgreSQL, as more are sent at once.
func BenchmarkPostgresRate(b *testing.B) {
	server, api := serve(b, "--database-url", dbtest.URL(b))
	addStandardPrompt(api, start(b, "./instant"))
	client := newClient()
	for _, atOnce := range []int{16, 64, 256} {
		b.Run(fmt.Sprint(atOnce), func(b *testing.B) {
			for b.Loop() {
				repeat(b, runsPerBatch, atOnce, func() error { return standardRun(client, server.url, "standard") })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(b.N*runsPerBatch)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}

// BenchmarkThreeProcesses compares the throughput of three processes and of one, each
// with 4 slots for a slow model. Requests go to an install's processes in turn.
func BenchmarkThreeProcesses(b *testing.B) {
	const runs, minRatio = 48, 2.5
	instant, client := start(b, "./instant"), newClient()
	install := func(size int) (run func() error) {
		url, servers := dbtest.URL(b), make([]process, size)
		for i := range servers {
			server, api := serve(b, "--database-url", url, "--max-generations", "4")
			if servers[i] = server; i == 0 {
				addPrompt(api, "slow", instant, "/slow/500ms")
			}
		}
		var sent atomic.Int32
		run = func() error { return standardRun(client, servers[int(sent.Add(1))%size].url, "slow") }
		repeat(b, size, size, run)
		return run
	}
	one, three := install(1), install(3)

	var oneTime, threeTime time.Duration
	for b.Loop() {
		oneTime += repeat(b, runs, runs, one)
		threeTime += repeat(b, runs, runs, three)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*runs)/oneTime.Seconds(), "one-runs/s")
	b.ReportMetric(float64(b.N*runs)/threeTime.Seconds(), "three-runs/s")
	ratio := float64(oneTime) / float64(threeTime)
	b.ReportMetric(ratio, "x-one")
	if ratio < minRatio {
		b.Errorf("three processes make %.2f times the runs of one, and must make %.1f", ratio, minRatio)
	}
}
