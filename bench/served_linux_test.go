package bench

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// BenchmarkServedRun compares the CPU time of the standard run as a chat completion,
// whole and streamed, with that of the same run through POST /runs on the same server.
func BenchmarkServedRun(b *testing.B) {
	server, api := startToolroom(b)
	addStandardPrompt(api, start(b, "./instant"))
	client := newClient()
	plain := func() error { return standardRun(client, server.url, "standard") }
	whole := func() error { return checkAnswer(servedRun(client, server.url, false)) }
	streamed := func() error { return checkAnswer(servedRun(client, server.url, true)) }
	runBatch(b, server, streamed)

	var plainCPU, wholeCPU, streamedCPU time.Duration
	for b.Loop() {
		wholeCPU += runBatch(b, server, whole)
		plainCPU += runBatch(b, server, plain)
		streamedCPU += runBatch(b, server, streamed)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perRunMS(b, plainCPU), "cpu-ms/run")
	b.ReportMetric(float64(wholeCPU)/float64(plainCPU), "x-whole")
	b.ReportMetric(float64(streamedCPU)/float64(plainCPU), "x-streamed")
}

func servedRun(client *http.Client, server string, stream bool) (answer string, err error) {
	body := fmt.Sprintf(`{"model": "standard", "variables": {"city": "Oslo"}, "stream": %t}`, stream)
	req, err := http.NewRequest(http.MethodPost, server+"/v1/chat/completions", strings.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Authorization", "Bearer "+apptest.Token)
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	switch {
	case resp.StatusCode != http.StatusOK:
		return "", fmt.Errorf("the request was refused: %s", reply)
	case !stream:
		return gjson.GetBytes(reply, "choices.0.message.content").Str, err
	}
	for event := range strings.SplitSeq(string(reply), "data: ") {
		answer += gjson.Get(event, "choices.0.delta.content").Str
	}
	return answer, err
}
