package bench

import (
	"strconv"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// BenchmarkCheck compares the server's CPU time for a check of as many cases as a
// batch of standard runs has, with that for the live runs.
func BenchmarkCheck(b *testing.B) {
	server, api := startToolroom(b)
	addStandardPrompt(api, start(b, "./instant"))
	client := newClient()
	live := func() error { return standardRun(client, server.url, "standard") }
	runBatch(b, server, live)
	for page := api.Get("/runs?limit=512"); ; page = api.Get("/runs?limit=512&cursor=" + page.Field("next_cursor")) {
		api.Do("POST /suite-recordings", `{"name": "s", "runs": %s}`, page.Field("items.#.id"))
		if gjson.Get(page.Body, "next_cursor").Type == gjson.Null {
			break
		}
	}

	var liveCPU, checkCPU time.Duration
	for b.Loop() {
		liveCPU += runBatch(b, server, live)
		before := server.cpu(b)
		api.Do("POST /suite-checks?wait=10m", `{"suite": "s", "concurrency": 64}`).Has("passed_cases", strconv.Itoa(runsPerBatch))
		checkCPU += server.cpu(b) - before
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRunMS(b, checkCPU), "cpu-ms/case")
	b.ReportMetric(float64(checkCPU)/float64(liveCPU), "x-live")
}
