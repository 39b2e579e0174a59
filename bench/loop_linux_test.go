package bench

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// BenchmarkStandardRun compares the CPU time of a server with that of the bare
// loop. One iteration is a batch of runs on each, so both meet the same load.
func BenchmarkStandardRun(b *testing.B) {
	const maxRatio = 3.7
	server, api := startToolroom(b)
	if ratio := compareWithBare(b, server, api); ratio > maxRatio {
		b.Errorf("a standard run costs %.2f times the bare loop, and the bound is %.1f", ratio, maxRatio)
	}
}

// compareWithBare reports the server's figures, and returns its CPU time as a multiple
// of the bare loop's.
func compareWithBare(b *testing.B, server process, api apptest.Client) (ratio float64) {
	instant, self := start(b, "./instant"), process{pid: os.Getpid()}
	addStandardPrompt(api, instant)
	client := newClient()
	bare := func() error { return checkAnswer(bareRun(client, instant.url)) }
	full := func() error { return standardRun(client, server.url, "standard") }
	runBatch(b, self, bare)
	runBatch(b, server, full)

	var bareCPU, fullCPU, fullTime time.Duration
	for b.Loop() {
		bareCPU += runBatch(b, self, bare)
		began := time.Now()
		fullCPU += runBatch(b, server, full)
		fullTime += time.Since(began)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRunMS(b, bareCPU), "bare-cpu-ms/run")
	b.ReportMetric(perRunMS(b, fullCPU), "cpu-ms/run")
	ratio = float64(fullCPU) / float64(bareCPU)
	b.ReportMetric(ratio, "x-bare")
	b.ReportMetric(float64(b.N*runsPerBatch)/fullTime.Seconds(), "runs/s")
	b.ReportMetric(server.statusMB(b, "VmRSS:"), "loaded-MB")
	return ratio
}

// BenchmarkAgainstFantasy is BenchmarkStandardRun with an agent library, which stores
// nothing, in place of the bare loop. It is sent one request for a whole batch.
func BenchmarkAgainstFantasy(b *testing.B) {
	instant := start(b, "./instant")
	fantasy := start(b, "./fantasy", instant.url)
	server, api := startToolroom(b)
	addStandardPrompt(api, instant)
	client := newClient()
	full := func() error { return standardRun(client, server.url, "standard") }
	fantasyBatch := func() time.Duration {
		before := fantasy.cpu(b)
		fantasy.get(b, fmt.Sprintf("/batch?runs=%d&at_once=%d", runsPerBatch, runsAtOnce))
		return fantasy.cpu(b) - before
	}
	fantasyBatch()
	runBatch(b, server, full)

	var fantasyCPU, fullCPU time.Duration
	for b.Loop() {
		fantasyCPU += fantasyBatch()
		fullCPU += runBatch(b, server, full)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRunMS(b, fantasyCPU), "fantasy-cpu-ms/run")
	b.ReportMetric(perRunMS(b, fullCPU), "cpu-ms/run")
	b.ReportMetric(float64(fullCPU)/float64(fantasyCPU), "x-fantasy")
}

func addStandardPrompt(api apptest.Client, instant process) {
	addPrompt(api, "standard", instant, "")
}

// addPrompt saves the standard prompt under a name, with the model at a path of
// the instant server.
func addPrompt(api apptest.Client, name string, instant process, modelPath string) {
	api.Do("POST /providers", `{"name": %q, "kind": "openai-chat", "base_url": %q}`, name, instant.url+modelPath)
	api.Do("POST /prompts", `{"name": %q, "model": "%[1]s/m",
		"messages": [{"role": "system", "content": "Answer briefly."}, {"role": "user", "content": "Weather in {{city}}?"}],
		"tools": [{"function": %s, "request": {"method": "get", "url": "%s/tool"}}]}`, name, standardFunction, instant.url)
}

func checkAnswer(answer string, err error) error {
	if err == nil && answer != strings.Repeat("word ", 20) {
		return fmt.Errorf("the answer is %q", answer)
	}
	return err
}

func invocation(prompt string) string {
	return `{"prompt": "` + prompt + `", "variables": {"city": "Oslo"}}`
}

func standardRun(client *http.Client, server, prompt string) error {
	run, err := completeRun(client, server, invocation(prompt))
	if err == nil && len(run.Get(`tool_calls.#(status=="ok")#`).Array()) != 6 {
		err = fmt.Errorf("the run did not make its 6 calls: %s", run)
	}
	return checkAnswer(run.Get("output").Str, err)
}
