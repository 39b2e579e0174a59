package search_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	byWords   = "words"
	byMeaning = "words_and_meaning"
)

var (
	topics   = []string{"forecast umbrella rain", "invoice bill"}
	forecast = mcptest.Tool{Name: "forecast", Description: "For a city."}
	invoice  = mcptest.Tool{Name: "invoice", Description: "For an order."}
)

// An install has an embedding model, and the endpoint "shop".
type install struct {
	*Install
	embeddings *llmtest.EmbeddingServer
	shop       *mcptest.Server
}

func start(t *testing.T, kind string, tools ...mcptest.Tool) install {
	in := install{
		Install:    Start(t, func(o *app.Options) { o.EmbeddingModel = "vectors/" + llmtest.EmbeddingModel }),
		embeddings: llmtest.StartEmbeddings(t, llmtest.EmbeddingOptions{Topics: topics}),
	}
	in.Search.SetPatience(time.Minute)
	address := in.embeddings.URL + "/v1"
	if kind == "gemini" {
		address = in.embeddings.URL
	}
	in.Do("POST /providers", `{"name": "vectors", "kind": %q, "base_url": %q, "api_key": %q}`, kind, address, llmtest.EmbeddingKey)
	in.shop = in.MCP("shop", tools...)
	return in
}

// finds asserts what ranks a search of the shop, and what that finds.
func (in install) finds(query, rankedBy, want string) {
	in.TB.Helper()
	expect.Equal(in.TB, "the tools for "+query, found(find(in.Client, query, "endpoint=shop").Has("ranked_by", rankedBy)), want)
}

// embedded asserts the texts that have been embedded since it was last called.
func (in install) embedded(want ...string) {
	in.TB.Helper()
	_, texts := in.embeddings.Take()
	expect.DeepEqual(in.TB, "the embedded texts", texts, want)
}

func (in install) restart() {
	in.Restart()
	in.Search.SetPatience(time.Minute)
}

func (in install) storedVectors() int {
	n, err := db.Column[int](in.DB.Read(in.TB.Context()).Row(`SELECT count(*) FROM tool_vectors`))
	expect.Equal(in.TB, "the error", err, nil)
	return n
}

func fillers(n int) (tools []mcptest.Tool) {
	for i := range n {
		tools = append(tools, mcptest.Tool{Name: fmt.Sprint("filler", i)})
	}
	return tools
}

func TestEachKindOfProviderAddsMeaningWithinItsLimits(t *testing.T) {
	t.Parallel()
	long := mcptest.Tool{Name: "ledger", Description: "Each bill. " + strings.Repeat("And more. ", 500)}
	for _, kind := range []string{"openai", "openai-chat", "gemini"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			in := start(t, kind, append(fillers(40), forecast, long)...)
			in.embeddings.SetOptions(llmtest.EmbeddingOptions{Topics: topics, MaxTexts: 10, MaxBytes: 300})
			in.finds("umbrella", byMeaning, "shop/forecast")
			in.finds(strings.Repeat("invoice ", 500), byMeaning, "shop/ledger")
			in.Do("POST /tool-search/test", "").Has("ok", "true", "dimensions", "3")
		})
	}
}

func TestAVectorIsMadeOnceAndKeptWhileItIsUsed(t *testing.T) {
	t.Parallel()
	in := start(t, "openai", forecast, invoice)
	in.finds("umbrella", byMeaning, "shop/forecast")
	in.embedded("forecast: For a city.", "invoice: For an order.", "umbrella")

	in.restart()
	in.Model(Calls(`search_tools {"query": "bill"}`), Says("Done"))
	run := in.Run(`"bindings": [{"search": true, "endpoints": [{"endpoint": "shop"}]}]`)
	expect.Contains(t, run.Field("tool_calls.0.result"), `"invoice"`)
	in.finds("bill", byMeaning, "shop/invoice")
	in.embedded("bill")

	in.Exec(`UPDATE tool_vectors SET used_at = $1`, time.Now().AddDate(0, 0, -31).UnixMilli())
	in.shop.SetTools(forecast, mcptest.Tool{Name: "invoice", Description: "For a sale."})
	in.Do("POST /endpoints/shop/refresh", "")
	in.finds("bill", byMeaning, "shop/invoice")
	in.embedded("invoice: For a sale.")
	expect.Equal(t, "the error", in.Search.RemoveUnusedVectors(t.Context()), nil)
	expect.Equal(t, "the vectors left", in.storedVectors(), 2)

	in.embeddings.SetOptions(llmtest.EmbeddingOptions{Topics: append([]string{"another model"}, topics...)})
	in.finds("rain", byWords, "")
	in.Search.EndPauses()
	in.finds("rain", byMeaning, "shop/forecast")
}

func TestWordsRankWhileTheProviderIsDown(t *testing.T) {
	t.Parallel()
	in := start(t, "openai-chat", append(fillers(70), forecast)...)
	down := llmtest.EmbeddingOptions{Before: func(w http.ResponseWriter, r *http.Request, _ []string) bool {
		w.Header().Set("Retry-After", "300")
		http.Error(w, "down for "+r.Header.Get("Authorization"), http.StatusServiceUnavailable)
		return false
	}}
	for _, query := range []string{"umbrella", "rain"} { // at first the tools have no vectors, and then only the query lacks one
		in.embeddings.SetOptions(down)
		in.embeddings.Take()
		for range 3 {
			in.finds("city of "+query, byWords, "shop/forecast")
		}
		requests, _ := in.embeddings.Take()
		expect.Equal(t, "the requests", requests, 1)
		in.Do("POST /tool-search/test", "").Has("ok", "false").Lacks(llmtest.EmbeddingKey)

		in.embeddings.SetOptions(llmtest.EmbeddingOptions{Topics: topics})
		in.Search.EndPauses()
		in.finds(query, byMeaning, "shop/forecast")
	}
	expect.Equal(t, "the warnings", strings.Count(in.Logged(), "down for"), 2)
	in.MustNotHold(llmtest.EmbeddingKey)
	find(in.OtherOrg(), "city").Has("ranked_by", byWords)
}

func TestASearchDoesNotWaitForASlowProvider(t *testing.T) {
	t.Parallel()
	in := start(t, "openai", forecast, invoice)
	release := make(chan struct{})
	in.embeddings.SetOptions(llmtest.EmbeddingOptions{Topics: topics, Before: func(_ http.ResponseWriter, r *http.Request, texts []string) bool {
		if texts[0] == "order" {
			<-r.Context().Done()
			return false
		}
		<-release
		return true
	}})
	in.Search.SetPatience(10 * time.Millisecond)
	in.finds("city", byWords, "shop/forecast")
	close(release)
	in.Search.Settle()
	expect.Equal(t, "the vectors made meanwhile", in.storedVectors(), 2)

	in.finds("order", byWords, "shop/invoice")
	expect.Contains(t, in.Logged(), "has not answered in 10ms")
}

func TestSearchesAtOnceEmbedEachToolOnce(t *testing.T) {
	t.Parallel()
	in := start(t, "openai", append(fillers(100), forecast)...)
	in.Do("POST /projects", `{"name": "other"}`)
	clients := []Client{in.Client}
	if in.DB.PostgreSQL() {
		peer := in.StartPeer()
		peer.Search.SetPatience(time.Minute)
		clients = append(clients, peer.Client)
	}
	var searches sync.WaitGroup
	for _, c := range clients {
		for _, project := range []string{"default", "default", "other"} {
			searches.Go(func() { find(c, "umbrella", "endpoint=shop", "project="+project).Has("items.0.name", "forecast") })
		}
	}
	searches.Wait()
	_, texts := in.embeddings.Take()
	expect.Equal(t, "the tools embedded", len(slices.DeleteFunc(texts, func(text string) bool { return text == "umbrella" })), 101)
}
