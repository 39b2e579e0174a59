package bench

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkStartToReady reports the median time from starting the program until
// /readyz answers, on a new data folder and on one that has been used.
func BenchmarkStartToReady(b *testing.B) {
	binary := build(b, "..")
	timeStart := func(dir string) time.Duration {
		began := time.Now()
		server := launch(b, binary, "serve", "--addr", "127.0.0.1:0", "--data", dir)
		defer server.kill()
		server.get(b, "/readyz")
		return time.Since(began)
	}
	var first, later []time.Duration
	for b.Loop() {
		dir := b.TempDir()
		first = append(first, timeStart(dir))
		later = append(later, timeStart(dir))
	}
	for unit, times := range map[string][]time.Duration{"first-ms": first, "later-ms": later} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
	}
	b.ReportMetric(0, "ns/op")
}
