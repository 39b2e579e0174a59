package bench

import (
	"os"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

// BenchmarkOpenAPIImport imports Stripe's document, by turns with kin-openapi's
// loader so that both meet the same load.
func BenchmarkOpenAPIImport(b *testing.B) {
	const (
		maxRatio     = 3
		maxMegabytes = 400
	)
	data, err := os.ReadFile(testenv.SharedData(b, "openapi", "stripe-2023.yaml"))
	if err != nil {
		b.Fatal(err)
	}
	var ours, theirs openapiCost
	for b.Loop() {
		theirs.add(b, func() error {
			_, err := openapi3.NewLoader().LoadFromData(data)
			return err
		})
		ours.add(b, func() error {
			_, err := openapi.Import(data, openapi.Options{MaxBytes: 32 << 20, MaxDepth: 200, MaxTools: 5000})
			return err
		})
	}
	ratio := ours.time.Seconds() / theirs.time.Seconds()
	megabytes := float64(ours.allocated) / 1e6 / float64(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.time.Milliseconds())/float64(b.N), "import-ms")
	b.ReportMetric(float64(theirs.time.Milliseconds())/float64(b.N), "load-ms")
	b.ReportMetric(ratio, "import/load")
	b.ReportMetric(megabytes, "MB-allocated")
	if ratio > maxRatio || megabytes > maxMegabytes {
		b.Errorf("an import takes %.1f times as long as a load and %.0f MB; the targets are %d and %d", ratio, megabytes, maxRatio, maxMegabytes)
	}
}

// An openapiCost counts every byte allocated, which the peak cannot exceed.
type openapiCost struct {
	time      time.Duration
	allocated uint64
}

func (c *openapiCost) add(b *testing.B, work func() error) {
	debug.FreeOSMemory()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	if err := work(); err != nil {
		b.Fatal(err)
	}
	c.time += time.Since(start)
	runtime.ReadMemStats(&after)
	c.allocated += after.TotalAlloc - before.TotalAlloc
}
