package bench

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// An inbox is a server that is kept at a number of open calls, each of a batch's row.
type inbox struct {
	apptest.Client
	size  int
	times map[string][]time.Duration
}

const decisionsPerRound = 20

// BenchmarkInbox compares the median time of a page, the count and a decision with
// 10,000 open calls and with 100. The two servers take turns.
func BenchmarkInbox(b *testing.B) {
	small, large := startInbox(b, 100), startInbox(b, 10_000)
	for b.Loop() {
		for range decisionsPerRound {
			small.work()
			large.work()
		}
		small.add(decisionsPerRound)
		large.add(decisionsPerRound)
	}
	b.ReportMetric(0, "ns/op")
	for _, step := range []string{"page", "filtered", "count", "decision"} {
		b.ReportMetric(large.medianMS(step), step+"-ms")
		b.ReportMetric(large.medianMS(step)/small.medianMS(step), step+"-x-small")
	}
	began := time.Now()
	large.Do("POST /inbox/answers", `{"action": "approve", "filter": {}, "as_of": %s}`, large.Get("/inbox/summary").Field("as_of")).Has("answered", "10000")
	b.ReportMetric(time.Since(began).Seconds(), "approve-all-s")
}

func startInbox(b *testing.B, size int) *inbox {
	_, api := startToolroom(b)
	api.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Messages) > 1 {
			return apptest.Says("Done")
		}
		return apptest.Calls(`pay {"n": 1}`)
	})
	pay := apptest.HTTPTool("pay", "post", apptest.StartBackend(b).URL, `"approval": true`)
	api.Do("POST /pipelines", apptest.Pipeline(apptest.Subtask("n", "end", apptest.LLMField("a", "long_text", apptest.Prompt(apptest.Tools(pay))))))
	in := &inbox{Client: api, size: size, times: map[string][]time.Duration{}}
	in.add(size)
	return in
}

func (in *inbox) add(rows int) {
	batch := in.Upload("", slices.Repeat([]string{"q"}, rows)...).BatchPath()
	for range 10 { // a minute each, at most
		in.Wait(batch)
	}
	in.Await("/inbox/summary", "total", strconv.Itoa(in.size))
}

func (in *inbox) work() {
	timed := func(step, request, body string) apptest.Reply {
		began := time.Now()
		reply := in.Do(request, body)
		in.times[step] = append(in.times[step], time.Since(began))
		return reply
	}
	page := timed("page", "GET /inbox?limit=50", "").Has("items.#", "50")
	timed("filtered", "GET /inbox?limit=50&pipeline=p&status=needs_approval&tool=pay", "").Has("items.#", "50")
	timed("count", "GET /inbox/summary", "")
	timed("decision", fmt.Sprintf("POST /inbox/%s/answer", page.Field("items.0.id")), `{"action": "approve"}`)
	in.Wait("/runs/" + page.Field("items.0.run_id"))
}

func (in *inbox) medianMS(step string) float64 {
	times := slices.Sorted(slices.Values(in.times[step]))
	return times[len(times)/2].Seconds() * 1000
}
