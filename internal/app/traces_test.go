package app_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// A collector takes OTLP over HTTP, once it has given its refusals.
type collector struct {
	*httptest.Server

	mu       sync.Mutex
	refusals []int
	requests []*http.Request
	payload  []byte // of all that it has taken, which is one message too
}

func startCollector(t *testing.T, refusals ...int) *collector {
	c := &collector{refusals: refusals}
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.requests = append(c.requests, r); len(c.refusals) > 0 {
			if c.refusals[0] == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "3600") // which is past the exporter's retries
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.refusals[0])
			fmt.Fprint(w, r.URL, r.Header) // as a collector may echo what it was sent
			c.refusals = c.refusals[1:]
			return
		}
		var body io.Reader = r.Body
		if r.Header.Get("Content-Encoding") == "gzip" {
			body, _ = gzip.NewReader(body)
		}
		data, err := io.ReadAll(body)
		if err != nil || r.Header.Get("Content-Type") != "application/x-protobuf" {
			t.Errorf("the collector got %v, %v", r.Header, err)
		}
		c.payload = append(c.payload, data...)
	}))
	t.Cleanup(c.Close)
	return c
}

// spans stops the install, which sends the last of them, and returns all in the order of their starts.
func (c *collector) spans(t *testing.T, in *Install) (spans []*otlp.Span) {
	t.Helper()
	in.Stop()
	c.Close()
	var data otlp.TracesData
	if err := proto.Unmarshal(c.payload, &data); err != nil {
		t.Fatal(err)
	}
	for _, resource := range data.ResourceSpans {
		if service := attributesOf(resource.Resource.Attributes)["service.name"]; service != "toolroom" {
			t.Errorf("the service is %q", service)
		}
		for _, scope := range resource.ScopeSpans {
			spans = append(spans, scope.Spans...)
		}
	}
	slices.SortStableFunc(spans, func(a, b *otlp.Span) int { return int(a.StartTimeUnixNano - b.StartTimeUnixNano) })
	return spans
}

func attributesOf(list []*common.KeyValue) map[string]string {
	attributes := map[string]string{}
	for _, a := range list {
		value := a.Value
		if array := value.GetArrayValue(); array != nil {
			value = array.Values[0]
		}
		for _, field := range value.ProtoReflect().Range {
			attributes[a.Key] = field.String()
		}
	}
	return attributes
}

func wantSpan(t *testing.T, span *otlp.Span, name string, keysAndValues ...string) {
	t.Helper()
	attributes := attributesOf(span.Attributes)
	if span.Name != name {
		t.Fatalf("the span is %q, want %q", span.Name, name)
	}
	for pair := range slices.Chunk(keysAndValues, 2) {
		if got := attributes[pair[0]]; got != pair[1] {
			t.Errorf("%s: %s is %q, want %q", name, pair[0], got, pair[1])
		}
	}
	if failed := span.Status.GetCode() == otlp.Status_STATUS_CODE_ERROR; failed != (attributes["error.type"] != "") {
		t.Errorf("%s has the status %v and %v", name, span.Status, attributes)
	}
}

// tracedRun makes a run in which every text says "private", and whose backend repeats a secret.
func tracedRun(t *testing.T, in *Install) Reply {
	backend := StartBackend(t)
	in.Do("POST /secrets", `{"name": "S", "value": "the-secret-value", "origins": [%q]}`, backend.URL)
	in.Provider("fake", llmtest.Anthropic, llmtest.Turns(
		llmtest.Turn{Status: http.StatusTooManyRequests, Error: "private refusal", RetryAfter: time.Millisecond},
		Calls(`private_name {}`, `find {"note": "private argument"}`),
		Says("A private answer."),
	))
	find := Tool("find", fmt.Sprintf(`"request": {"method": "post", "url": %q, "headers": {"Authorization": "{{secrets.S}}"}}`, backend.URL))
	in.Do("POST /prompts", Asks("A private question", `"name": "support"`, Tools(find), `"settings": {"temperature": 0.5}`))
	return in.Do("POST /runs?wait=1m", `{"prompt": "support"}`).Has("status", "completed", "tool_calls.1.result", "~private argument")
}

func (c *collector) mustNotHold(t *testing.T, texts ...string) {
	t.Helper()
	if len(c.payload) == 0 {
		t.Fatal("the collector has no spans to look in")
	}
	for _, text := range texts {
		if bytes.Contains(c.payload, []byte(text)) {
			t.Errorf("the spans hold %q", text)
		}
	}
}

func TestTracesFollowTheGenAIConventions(t *testing.T) {
	t.Parallel()
	c := startCollector(t)
	in := Start(t, environment(map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": c.URL + "/base/"}))
	run := tracedRun(t, in)
	spans := c.spans(t, in)
	if len(spans) != 6 {
		t.Fatalf("there are %d spans, want 6: %v", len(spans), spans)
	}
	wantSpan(t, spans[0], "invoke_agent support", "gen_ai.operation.name", "invoke_agent", "gen_ai.provider.name", "anthropic",
		"gen_ai.agent.name", "support", "gen_ai.agent.version", "1", "gen_ai.conversation.id", run.Field("id"), "toolroom.run.outcome", "answer")
	wantSpan(t, spans[1], "chat m", "error.type", "429", "gen_ai.usage.input_tokens", "")
	wantSpan(t, spans[2], "chat m", "gen_ai.operation.name", "chat", "gen_ai.provider.name", "anthropic", "toolroom.provider", "fake",
		"gen_ai.request.model", "m", "gen_ai.request.temperature", "0.5", "gen_ai.response.finish_reasons", "tool_call",
		"gen_ai.usage.input_tokens", "100", "gen_ai.usage.cache_read.input_tokens", "40", "gen_ai.usage.output_tokens", "20",
		"gen_ai.usage.cache_creation.input_tokens", "10")
	wantSpan(t, spans[3], "execute_tool (unknown)", "error.type", "invalid", "gen_ai.tool.call.id", run.CallID(0))
	wantSpan(t, spans[4], "execute_tool find", "gen_ai.operation.name", "execute_tool", "gen_ai.tool.name", "find", "gen_ai.tool.call.id", run.CallID(1))
	wantSpan(t, spans[5], "chat m", "gen_ai.response.finish_reasons", "stop")
	for _, span := range spans[1:] {
		if !bytes.Equal(span.TraceId, spans[0].TraceId) || !bytes.Equal(span.ParentSpanId, spans[0].SpanId) {
			t.Errorf("%s is no child of the run", span.Name)
		}
		if (span.Kind == otlp.Span_SPAN_KIND_CLIENT) != (span.Name == "chat m") {
			t.Errorf("%s is of the kind %s", span.Name, span.Kind)
		}
	}
	if path := c.requests[0].URL.Path; path != "/base/v1/traces" {
		t.Errorf("the spans went to %s", path)
	}
	c.mustNotHold(t, "private", "the-secret-value", "key-of-fake")
}

func TestTracesHoldTextOnlyIfAsked(t *testing.T) {
	t.Parallel()
	c := startCollector(t, http.StatusServiceUnavailable)
	in := Start(t, environment(map[string]string{
		"OTEL_EXPORTER_OTLP_ENDPOINT":                        "http://127.0.0.1:1",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT":                 c.URL + "/own",
		"OTEL_EXPORTER_OTLP_HEADERS":                         "Authorization=Basic%20a+b=, x-team = tools",
		"OTEL_EXPORTER_OTLP_COMPRESSION":                     "gzip",
		"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "true",
	}))
	run := tracedRun(t, in)
	spans := c.spans(t, in)
	if sent := c.requests[1]; sent.URL.Path != "/own" || sent.Header.Get("Authorization") != "Basic a+b=" || sent.Header.Get("X-Team") != "tools" {
		t.Errorf("the collector got %s with %v", sent.URL, sent.Header)
	}
	wantSpan(t, spans[4], "execute_tool find", "gen_ai.tool.call.arguments", `{"note": "private argument"}`, "gen_ai.tool.call.result", run.Field("tool_calls.1.result"))
	wantSpan(t, spans[5], "chat m", "gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"text","content":"A private answer."}],"finish_reason":"stop"}]`)
	input := attributesOf(spans[5].Attributes)["gen_ai.input.messages"]
	for path, want := range map[string]string{
		"#.role": `["user","assistant","tool","tool"]`, "0.parts.0.content": "A private question",
		"1.parts.1.type": "tool_call", "1.parts.1.arguments.note": "private argument",
		"3.parts.0.type": "tool_call_response", "3.parts.0.id": run.CallID(1), "3.parts.0.response": run.Field("tool_calls.1.result"),
	} {
		if got := gjson.Get(input, path).String(); got != want {
			t.Errorf("%s is %s in %s, want %s", path, got, input, want)
		}
	}
	if !strings.Contains(spans[1].Status.Message, "private refusal") {
		t.Errorf("the failed turn has the status %v", spans[1].Status)
	}
	c.mustNotHold(t, "the-secret-value", "key-of-fake")
}

func TestTracesOfALongConversationAreCut(t *testing.T) {
	t.Parallel()
	c := startCollector(t)
	in := Start(t, environment(map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": c.URL, "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY"}))
	in.Model(Says("Done."))
	long := fmt.Sprintf(`{"role": "user", "content": "a%s"}, `, strings.Repeat("é", 20_000))
	in.Do("POST /runs?wait=1m", `{"prompt": {"model": "fake/m", "messages": [%s{"role": "user", "content": "Last"}]}}`, strings.Repeat(long, 10))
	input := attributesOf(c.spans(t, in)[1].Attributes)["gen_ai.input.messages"]
	if len(input) > 100<<10 || !gjson.Valid(input) || gjson.Get(input, "@reverse.0.parts.0.content").Str != "Last" {
		t.Errorf("the input has %d bytes, and ends in %s", len(input), input[max(0, len(input)-100):])
	}
}

func TestRunsDoNotDependOnTraces(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		setting, value string
		refusals       []int
		logged         string
	}{
		"disabled":     {setting: "OTEL_SDK_DISABLED", value: "true"},
		"no exporter":  {setting: "OTEL_TRACES_EXPORTER", value: "none"},
		"no endpoint":  {setting: "OTEL_EXPORTER_OTLP_ENDPOINT"},
		"gRPC":         {setting: "OTEL_EXPORTER_OTLP_PROTOCOL", value: "grpc", logged: "must be http/protobuf"},
		"bad headers":  {setting: "OTEL_EXPORTER_OTLP_HEADERS", value: "Bearer hush-hush", logged: "must be name=value"},
		"bad endpoint": {setting: "OTEL_EXPORTER_OTLP_ENDPOINT", value: "hush-hush:4318", logged: "must be an http or https URL"},
		"refused":      {refusals: []int{401}, logged: "HTTP 401"},
		"throttled":    {refusals: []int{429}, logged: "HTTP 429"},
		"redirected":   {refusals: []int{307}, logged: "HTTP 307"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startCollector(t, slices.Repeat(test.refusals, 2)...) // as the spans may come in two lots
			variables := map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": c.URL + "/hush-hush", "OTEL_EXPORTER_OTLP_HEADERS": "x-key=hush-hush"}
			variables[test.setting] = test.value
			in := Start(t, environment(variables))
			in.Model(Says("Done."))
			in.Run().Has("status", "completed")
			if spans := c.spans(t, in); len(spans) > 0 {
				t.Errorf("the collector took %d spans", len(spans))
			}
			log := in.Logged()
			if test.logged == "" && len(c.requests) > 0 {
				t.Errorf("traces are off, and the collector got %d requests", len(c.requests))
			}
			if !strings.Contains(log, test.logged) {
				t.Errorf("the log lacks %q: %s", test.logged, log)
			}
			for _, request := range c.requests {
				if request.URL.Path == "/elsewhere" {
					t.Errorf("a redirect was followed, with %v", request.Header)
				}
			}
			in.MustNotHold("hush-hush")
		})
	}
}

func TestTheCollectorsAddressIsUsedAsItIsWritten(t *testing.T) {
	t.Parallel()
	c := startCollector(t)
	address := strings.Replace(c.URL, "://", "://ann:pass@", 1) + "/in?team=tools"
	in := Start(t, environment(map[string]string{"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": address}))
	in.Model(Says("Done."))
	in.Run().Has("status", "completed")
	if spans := c.spans(t, in); len(spans) != 2 {
		t.Fatalf("there are %d spans, want 2", len(spans))
	}
	sent := c.requests[0]
	if user, password, _ := sent.BasicAuth(); user != "ann" || password != "pass" || sent.RequestURI != "/in?team=tools" {
		t.Errorf("the collector got %s with %v", sent.RequestURI, sent.Header)
	}
}
