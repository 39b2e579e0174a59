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
	instant, self := start(b, "./instant"), process{pid: os.Getpid()}
	server, api := startToolroom(b)
	addStandardPrompt(api, instant)

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4 * runsAtOnce}}
	bare := func() error { return checkAnswer(bareRun(client, instant.url)) }
	full := func() error { return checkAnswer(standardRun(client, server.url)) }
	runBatch(b, self, bare)
	runBatch(b, server, full)

	var bareCPU, fullCPU, fullTime time.Duration
	for b.Loop() {
		bareCPU += runBatch(b, self, bare)
		began := time.Now()
		fullCPU += runBatch(b, server, full)
		fullTime += time.Since(began)
	}
	runs := float64(b.N * runsPerBatch)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bareCPU.Seconds()*1000/runs, "bare-cpu-ms/run")
	b.ReportMetric(fullCPU.Seconds()*1000/runs, "cpu-ms/run")
	b.ReportMetric(float64(fullCPU)/float64(bareCPU), "x-bare")
	b.ReportMetric(runs/fullTime.Seconds(), "runs/s")
	b.ReportMetric(server.statusMB(b, "VmRSS:"), "loaded-MB")
}

func addStandardPrompt(api apptest.Client, instant process) {
	api.Do("POST /providers", `{"name": "instant", "kind": "openai-chat", "base_url": %q}`, instant.url)
	api.Do("POST /prompts", `{"name": "standard", "model": "instant/m",
		"messages": [{"role": "system", "content": "Answer briefly."}, {"role": "user", "content": "Weather in {{city}}?"}],
		"tools": [{"function": %s, "request": {"method": "get", "url": "%s/tool"}}]}`, standardFunction, instant.url)
}

func checkAnswer(answer string, err error) error {
	if err == nil && answer != strings.Repeat("word ", 20) {
		return fmt.Errorf("the answer is %q", answer)
	}
	return err
}

func standardRun(client *http.Client, server string) (answer string, err error) {
	run, err := completeRun(client, server, `{"prompt": "standard", "variables": {"city": "Oslo"}}`)
	if err == nil && len(run.Get(`tool_calls.#(status=="ok")#`).Array()) != 6 {
		err = fmt.Errorf("the run did not make its 6 calls: %s", run)
	}
	return run.Get("output").Str, err
}

// BenchmarkServerAtRest reports the memory of a server that has done one run. What
// is not its own is pages of the binary, which the kernel can share and drop.
func BenchmarkServerAtRest(b *testing.B) {
	server, api := startToolroom(b)
	api.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}}`).Has("status", "completed")
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(server.statusMB(b, "VmRSS:"), "resident-MB")
	b.ReportMetric(server.statusMB(b, "RssAnon:"), "own-MB")
}
