package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

const metricsToken = "metrics-token-for-tests"

func environment(variables map[string]string) func(*app.Options) {
	return func(o *app.Options) { o.Getenv = func(name string) string { return variables[name] } }
}

// scrape asks until the metrics hold a text, as no request can wait for a gauge.
func scrape(c Client, text string) Reply {
	for deadline := time.Now().Add(time.Minute); ; {
		reply := c.Get("//metrics")
		if strings.Contains(reply.Body, "toolroom_database_up 1") && strings.Contains(reply.Body, text) || time.Now().After(deadline) {
			return reply
		}
	}
}

func wantMetrics(t *testing.T, metrics Reply, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(metrics.Body, "\ntoolroom_"+line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	if t.Failed() {
		t.Fatal(metrics.Body)
	}
}

func TestMetricsCountByProviderAndTool(t *testing.T) {
	t.Parallel()
	in := Start(t)
	orders := in.OpenAPI("orders")
	in.Model(
		Calls(`getOrder {"id": 1}`, `find {"n": "one"}`, `made_up {}`, `slow {}`), Says("Done."),
		Calls(`ask {}`),
		llmtest.Turn{Status: http.StatusUnauthorized, Error: "no such key"},
	)
	slow := Tool("slow", `"timeout_ms": 1`, fmt.Sprintf(`"request": {"method": "get", "url": "%s/held", "retry": {"maxAttempts": 1}}`, orders.URL))
	in.Run(Tools(HTTPTool("find", "get", orders.URL), slow), Bind("orders")).Has("tool_calls.#.status", `["ok","invalid","invalid","error"]`)
	in.Run(Tools(Tool("ask"))).Has("status", "waiting")
	in.Run().Has("status", "failed")

	wantMetrics(t, scrape(in.Client, "").Lacks("made_up"),
		`database_up 1`,
		`runs{status="waiting"} 1`, `runs{status="queued"} 0`,
		`run_outcomes_total{status="completed"} 1`, `run_outcomes_total{status="waiting"} 1`, `run_outcomes_total{status="failed"} 1`,
		`model_request_duration_seconds_count{model="m",provider="fake"} 4`,
		`model_errors_total{error="401",model="m",provider="fake"} 1`,
		`model_tokens_total{model="m",provider="fake",type="input"} 300`,
		`model_tokens_total{model="m",provider="fake",type="cached"} 120`,
		`model_tokens_total{model="m",provider="fake",type="output"} 60`,
		`model_tokens_total{model="m",provider="fake",type="reasoning"} 15`,
		`tool_call_duration_seconds_count{endpoint="orders",tool="getOrder"} 1`,
		`tool_errors_total{endpoint="",error="timeout",tool="slow"} 1`,
		`tool_invalid_calls_total{endpoint="",tool="find"} 1`,
		`tool_invalid_calls_total{endpoint="",tool="(unknown)"} 1`,
	)
}

func TestMetricsShowAFullPool(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, func(o *app.Options) { o.Limits.MaxToolCalls = 1 }), StartBackend(t)
	in.Model(Calls(`slow {}`, `slow {}`, `slow {}`), Says("Done."))
	path := in.Begin(Tools(HTTPTool("slow", "get", backend.URL+"/held", `"timeout_ms": 600000`)))
	<-backend.Held
	const waiting = `pool_waiting{pool="tool_calls",target=""} 2`
	wantMetrics(t, scrape(in.Client, waiting), waiting,
		`pool_size{pool="tool_calls"} 1`, `pool_in_use{pool="tool_calls",target=""} 1`,
		`runs{status="running"} 1`, `queue_jobs{priority="interactive",state="running"} 1`, `queue_jobs{priority="batch",state="waiting"} 0`)

	backend.Release()
	in.Wait(path)
	wantMetrics(t, scrape(in.Client, ""),
		`pool_in_use{pool="tool_calls",target=""} 0`, `pool_waiting{pool="tool_calls",target=""} 0`,
		`pool_in_use{pool="generations",target="fake"} 0`, `pool_wait_seconds_count{pool="tool_calls",target=""} 3`)
}

func TestMetricsHaveABoundedNumberOfTools(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxCallsPerRound = 104 })
	for round := range 5 {
		var tools, calls []string
		for i := range 104 {
			name := fmt.Sprintf("t%d_%d", round, i)
			tools, calls = append(tools, Tool(name)), append(calls, name+` []`)
		}
		provider := fmt.Sprint("p", round)
		in.Provider(provider, llmtest.OpenAIChat, llmtest.Turns(Calls(calls...), Says("Done.")))
		in.Do("POST /runs?wait=1m", `{"model": "%s/m", "prompt": %s}`, provider, Prompt(Tools(tools...))).Has("status", "completed")
	}
	metrics := in.Get("//metrics")
	wantMetrics(t, metrics, `tool_invalid_calls_total{endpoint="",tool="(other)"} 20`)
	if n := strings.Count(metrics.Body, "\ntoolroom_tool_invalid_calls_total{"); n != 501 {
		t.Errorf("there are %d series, want 501", n)
	}
}

func TestMetricsAreForTheOperator(t *testing.T) {
	t.Parallel()
	in := Start(t, environment(map[string]string{"TOOLROOM_METRICS_TOKEN": metricsToken}))
	scraper := Client{TB: t, URL: in.URL, Token: metricsToken}
	wantMetrics(t, scrape(scraper, ""), "database_up 1")
	scraper.Send("GET /runs", "").Refused(http.StatusUnauthorized, "the token is not valid")

	in.Anonymous().Send("GET //metrics", "").Refused(http.StatusUnauthorized, "sign in, or send a token")
	for _, other := range []Client{in.WithToken("owner", "owner"), in.OtherOrg()} {
		other.Send("GET //metrics", "").Refused(http.StatusForbidden, "TOOLROOM_METRICS_TOKEN")
	}
	Start(t).Anonymous().Send("GET //metrics", "").Refused(http.StatusUnauthorized, "sign in, or send a token")
}
