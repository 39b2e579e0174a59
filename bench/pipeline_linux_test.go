package bench

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func cities(n int) string {
	var text strings.Builder
	text.WriteString("id,city,note\n")
	for i := range n {
		fmt.Fprintf(&text, "%07d,City %[1]d,\"A note of some length, as a real row would have, about booking %[1]d\"\n", i)
	}
	return text.String()
}

func publish(api apptest.Client, name, node string) {
	api.Do("POST /pipelines", `{"name": %q, "inputs": ["city"], "nodes": [%s]}`, name, node)
}

func upload(api apptest.Client, pipeline, query string, rows int) apptest.Reply {
	return api.Send("POST /pipelines/"+pipeline+"/tasks?"+query, cities(rows), "Content-Type: text/csv").Has("total", fmt.Sprint(rows))
}

// BenchmarkOneFieldPipeline compares the server's CPU time for standard runs as a
// batch, upload included, and started directly.
func BenchmarkOneFieldPipeline(b *testing.B) {
	server, api := startToolroom(b)
	addStandardPrompt(api, start(b, "./instant"))
	publish(api, "p", apptest.Subtask("n", "end", apptest.LLMField("answer", "long_text", `"standard"`)))
	client := newClient()
	direct := func() error { return standardRun(client, server.url, "standard") }
	runBatch(b, server, direct)

	var directCPU, batchCPU time.Duration
	for b.Loop() {
		directCPU += runBatch(b, server, direct)
		before := server.cpu(b)
		upload(api, "p", "wait=10m", runsPerBatch).Has("counts.finished", fmt.Sprint(runsPerBatch))
		batchCPU += server.cpu(b) - before
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRunMS(b, batchCPU), "cpu-ms/task")
	b.ReportMetric(float64(batchCPU)/float64(directCPU), "x-direct")
}

// playing runs the weather example again and again, as someone in the Playground
// would, until it is told to stop. It then returns how long each run took, sorted.
func playing(b *testing.B, url string) (stop func() []time.Duration) {
	done, times := make(chan struct{}), make(chan []time.Duration)
	go func() {
		var taken []time.Duration
		for stopped := false; !stopped; {
			began := time.Now()
			if _, err := completeRun(http.DefaultClient, url, `{"prompt": "weather", "variables": {"city": "Oslo"}}`); err != nil {
				b.Error(err)
			}
			taken = append(taken, time.Since(began))
			select {
			case <-done:
				stopped = true
			case <-time.After(200 * time.Millisecond):
			}
		}
		times <- taken
	}()
	return func() []time.Duration {
		close(done)
		return slices.Sorted(slices.Values(<-times))
	}
}

func reportPlaying(b *testing.B, times []time.Duration) {
	b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "median-run-ms")
	b.ReportMetric(float64(times[len(times)-1].Milliseconds()), "slowest-run-ms")
}

// BenchmarkImportAndExport compares 500,000 rows with 50,000, while other runs go on.
func BenchmarkImportAndExport(b *testing.B) {
	server, api := startToolroom(b)
	through := func(rows int) (in, out time.Duration) {
		name := fmt.Sprint("p", time.Now().UnixNano())
		publish(api, name, apptest.Review("r"))
		began := time.Now()
		upload(api, name, "try=1", rows)
		in = time.Since(began)
		export := api.Open("GET /pipelines/"+name+"/export", "")
		defer export.Body.Close()
		if text, err := io.ReadAll(export.Body); err != nil || strings.Count(string(text), "\n") != rows+1 {
			b.Fatal("the export is not whole", err)
		}
		return in, time.Since(began) - in
	}
	stop := playing(b, server.url)
	for b.Loop() {
		smallIn, smallOut := through(50_000)
		largeIn, largeOut := through(500_000)
		b.ReportMetric(largeIn.Seconds(), "import-s")
		b.ReportMetric(largeOut.Seconds(), "export-s")
		b.ReportMetric(float64(largeIn)/float64(smallIn), "import-x")
		b.ReportMetric(float64(largeOut)/float64(smallOut), "export-x")
	}
	reportPlaying(b, stop())
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(server.statusMB(b, "VmHWM:"), "peak-MB")
}

// BenchmarkPages compares pages of 100 at 100,000 tasks and at 1,000, each of which
// waits for a reviewer. The two installs take turns.
func BenchmarkPages(b *testing.B) {
	var installs []apptest.Client
	var cursors []string
	for _, rows := range []int{1000, 100_000} {
		_, api := startToolroom(b)
		publish(api, "p", apptest.Review("r"))
		batch := upload(api, "p", fmt.Sprint("wait=10m&try=", rows-200), rows).Has("busy", "false")
		installs, cursors = append(installs, api), append(cursors, batch.Field("id"), api.Get("/pipelines/p/tasks?status=pending").Field("items.0.id"))
	}
	for name, path := range map[string]string{
		"tasks": "/pipelines/p/tasks", "last": "/pipelines/p/tasks?cursor=$LAST", "status": "/pipelines/p/tasks?status=pending",
		"node": "/pipelines/p/tasks?node=r", "batch": "/pipelines/p/tasks?batch=$BATCH", "batch+status": "/pipelines/p/tasks?status=pending&batch=$BATCH",
		"flag": "/pipelines/p/tasks?flag=tool_error", "search": "/pipelines/p/tasks?search=booking",
		"queue": "/assignments", "queue+pipeline": "/assignments?pipeline=p", "claimed": "/assignments?status=claimed", "batches": "/pipelines/p/batches",
	} {
		b.Run(name, func(b *testing.B) {
			var taken [2]time.Duration
			for b.Loop() {
				for i, api := range installs {
					began := time.Now()
					api.Get(strings.NewReplacer("$BATCH", cursors[2*i], "$LAST", cursors[2*i+1]).Replace(path))
					taken[i] += time.Since(began)
				}
			}
			b.ReportMetric(float64(taken[1].Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(taken[1])/float64(taken[0]), "x-small")
		})
	}
}

// BenchmarkBatchThroughTwoKills checks a batch of 10,000 rows whose server is killed
// twice, and times other runs meanwhile.
func BenchmarkBatchThroughTwoKills(b *testing.B) {
	const rows = 10_000
	for b.Loop() {
		server, api := startToolroom(b)
		publish(api, "p", apptest.Subtask("n", "end", apptest.LLMField("answer", "long_text", `"weather"`)))
		batch := upload(api, "p", "", rows).BatchPath()
		var times []time.Duration
		for third := 1; third <= 3; third++ {
			stop := playing(b, server.url)
			for gjson.Get(api.Get(batch+"?wait=100ms").Body, "counts.finished").Int() < int64(third*rows/3) {
				api.Get(batch).Has("counts.failed", "0")
			}
			if times = append(times, stop()...); third < 3 {
				server = server.restart(b)
				api.URL = server.url
			}
		}
		answers := gjson.Get(api.Get("/pipelines/p/export?format=jsonl").Body, "..#.answer").Array()
		for i := range rows {
			if len(answers) != rows || !strings.Contains(answers[i].Str, fmt.Sprintf("City %d,", i)) {
				b.Fatalf("of %d answers, that of row %d is %s", len(answers), i, answers[i])
			}
		}
		api.Get("/pipelines/p/stats").Has("tools.0.calls", fmt.Sprint(rows))
		reportPlaying(b, slices.Sorted(slices.Values(times)))
	}
}
