package bench

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch/searchtest"
)

// BenchmarkToolSearchByWords measures how often the route finds the right one of the shared
// data's tools, with no embedding model.
func BenchmarkToolSearchByWords(b *testing.B) {
	tools, queries := searchtest.Load(b)
	_, api := startToolroom(b)
	addEndpoints(b, api, tools)
	measureRecall(b, api, queries, "words", searchtest.Recall{At5: 0.74, At10: 0.82})
}

// BenchmarkToolSearchByMeaning is the same with the embedding model of an OpenAI-compatible
// server, whose base URL is in EMBEDDINGS_URL. EMBEDDINGS_MODEL is its id.
func BenchmarkToolSearchByMeaning(b *testing.B) {
	address := os.Getenv("EMBEDDINGS_URL")
	if address == "" {
		b.Skip("set EMBEDDINGS_URL to the base URL of a server with an embedding model")
	}
	tools, queries := searchtest.Load(b)
	_, api := startToolroom(b, "--embedding-model", "vectors/"+cmp.Or(os.Getenv("EMBEDDINGS_MODEL"), "all-MiniLM-L6-v2"))
	api.Do("POST /providers", `{"name": "vectors", "kind": "openai-chat", "base_url": %q}`, address)
	api.Do("POST /tool-search/test", "").Has("ok", "true")
	addEndpoints(b, api, tools)
	began := time.Now()
	await(b, "the tools have vectors", func() bool { return api.Get(searchPath("a tool")).Field("ranked_by") != "words" })
	embedding := time.Since(began)
	measureRecall(b, api, queries, "words_and_meaning", searchtest.Recall{At5: 0.83, At10: 0.89})
	b.ReportMetric(embedding.Seconds(), "s-to-embed")
}

func measureRecall(b *testing.B, api apptest.Client, queries []searchtest.Query, rankedBy string, required searchtest.Recall) {
	var recall searchtest.Recall
	for b.Loop() {
		recall = searchtest.Measure(b, queries, required, func(query string) (names []string) {
			reply := api.Get(searchPath(query)).Has("ranked_by", rankedBy)
			for _, name := range gjson.Get(reply.Body, "items.#.name").Array() {
				names = append(names, name.Str)
			}
			return names
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(recall.At5, "in-first-5")
	b.ReportMetric(recall.At10, "in-first-10")
}

// BenchmarkToolSearchCost compares the server's CPU time for a search by words with that of a
// standard run. A search by the route is the whole request. One by a model is the whole call,
// with its journal entry: it is what many searches add to a run that makes one.
func BenchmarkToolSearchCost(b *testing.B) {
	const runs, searches = 32, 30
	tools, queries := searchtest.Load(b)
	server, api := startToolroom(b)
	addStandardPrompt(api, start(b, "./instant"))
	endpoints := addEndpoints(b, api, tools)
	var turn atomic.Int64
	nextQuery := func() string { return queries[turn.Add(1)%int64(len(queries))].Text }

	client := newClient()
	standard := func() error { return standardRun(client, server.url, "standard") }
	route := func() error { return getOK(client, server.url+"/api/v1"+searchPath(nextQuery())) }
	searching := func(calls int) func() time.Duration {
		name := addSearchingPrompt(api, endpoints, calls, nextQuery)
		return func() time.Duration {
			before := server.cpu(b)
			repeat(b, runs, 1, func() error {
				run, err := completeRun(client, server.url, fmt.Sprintf(`{"prompt": %q}`, name))
				if made := len(run.Get(`tool_calls.#(status=="ok")#`).Array()); err == nil && made != calls {
					err = fmt.Errorf("the run made %d of its %d searches", made, calls)
				}
				return err
			})
			return server.cpu(b) - before
		}
	}
	once, often := searching(1), searching(1+searches)
	runBatch(b, server, standard)
	runBatch(b, server, route)
	once()

	var standardCPU, routeCPU, onceCPU, oftenCPU time.Duration
	for b.Loop() {
		standardCPU += runBatch(b, server, standard)
		routeCPU += runBatch(b, server, route)
		onceCPU += once()
		oftenCPU += often()
	}
	standardMS := perRunMS(b, standardCPU)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(standardMS, "standard-cpu-ms")
	b.ReportMetric(milliseconds(onceCPU)/float64(b.N*runs), "whole-run-cpu-ms")
	for unit, ms := range map[string]float64{
		"x-by-route": perRunMS(b, routeCPU),
		"x-by-model": milliseconds(oftenCPU-onceCPU) / float64(b.N*runs*searches),
	} {
		b.ReportMetric(ms/standardMS, unit)
		if ms > standardMS {
			b.Errorf("%s is %.2f, and the bound is 1", unit, ms/standardMS)
		}
	}
}

// addEndpoints serves the tools over MCP, and returns the names of their endpoints.
func addEndpoints(b *testing.B, api apptest.Client, tools []toolsearch.Tool) (names []string) {
	served := map[string][]mcptest.Tool{}
	for _, t := range tools {
		if served[t.Endpoint] == nil {
			names = append(names, t.Endpoint)
		}
		served[t.Endpoint] = append(served[t.Endpoint], mcptest.Tool{Name: t.Name, Description: t.Description, Schema: string(t.Parameters)})
	}
	for _, name := range names {
		api.MCP(name, served[name]...)
		if listed := api.Get("/endpoints/" + url.PathEscape(name)).Field("tool_count"); listed != fmt.Sprint(len(served[name])) {
			b.Fatalf("%s has %s of its %d tools", name, listed, len(served[name]))
		}
	}
	return names
}

// addSearchingPrompt saves a prompt that binds the endpoints, and returns its name. Its model
// searches that many times in one round, and then answers. It repeats one query, so that the
// next turn is offered no more tools however often it searches.
func addSearchingPrompt(api apptest.Client, endpoints []string, calls int, nextQuery func() string) string {
	name := fmt.Sprint("searches-", calls)
	api.Provider(name, llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Messages) > 1 {
			return apptest.Says("Done")
		}
		arguments, _ := json.Marshal(map[string]string{"query": nextQuery()}) // text that was read from JSON
		return apptest.Calls(slices.Repeat([]string{"search_tools " + string(arguments)}, calls)...)
	})
	var bound []string
	for _, endpoint := range endpoints {
		bound = append(bound, fmt.Sprintf(`{"endpoint": %q}`, endpoint))
	}
	api.Do("POST /prompts", `{"name": %q, "model": "%[1]s/m", "messages": [{"role": "user", "content": "Hello"}],
		"bindings": [{"search": true, "endpoints": [%s]}]}`, name, strings.Join(bound, ", "))
	return name
}

func searchPath(query string) string { return "/tool-search?q=" + url.QueryEscape(query) }

func getOK(client *http.Client, address string) error {
	req, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+apptest.Token)
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("the status is %d: %s", resp.StatusCode, body)
	}
	return err
}
