package toolsearch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

// madeUp are tools that were written for these tests.
var madeUp = []Tool{
	{Endpoint: "shop", Name: "get_order", Description: "Gives one order."},
	{Endpoint: "shop", Name: "getOrder", Description: "Order: the older way to get an order."},
	{Endpoint: "shop", Name: "get_order_orders", Description: "Get an order, get orders, get the order of orders."},
	{Endpoint: "shop", Name: "checkout", Description: "Pays for a basket."},
	{Endpoint: "shop", Name: "delete-coupon"},
	{Endpoint: "shop", Name: "create-coupon"},
	{Endpoint: "web", Name: "readHTTPStatus", Description: "For URLs on GitHub."},
	{Endpoint: "web", Name: "search", Description: "Looks through pages."},
	{Endpoint: "web", Name: "todo"},
	{Endpoint: "wiki", Name: "search", Description: "Looks through pages."},
	{Endpoint: "cn", Name: "t1", Description: "查询城市的天气预报"},
	{Endpoint: "cn", Name: "t2", Description: "查询火车票的价格"},
	{Endpoint: "fr", Name: "t3", Description: "Réserver un hôtel"},
	{Endpoint: "ops", Name: "reload", Description: "Applies the configuration.", Parameters: []byte(`{"type": "object", "properties": {
		"description": {"type": "string"},
		"targets": {"items": {"properties": {"zoneName": {"description": "A datacentre", "enum": ["Lisbon", 7]}}}}}}`)},
}

func namesAt(tools []Tool, positions []int) (names []string) {
	for _, i := range positions {
		names = append(names, tools[i].Endpoint+"/"+tools[i].Name)
	}
	return names
}

func TestTheBestToolComesFirst(t *testing.T) {
	index := NewIndex(madeUp)
	for query, want := range map[string]string{
		"get_order":       "shop/get_order",
		"getOrder":        "shop/getOrder",
		"wiki_search":     "wiki/search",
		"search":          "web/search", // a tie, which the endpoint's name decides
		"paying":          "shop/checkout",
		"check out":       "shop/checkout",
		"my to-do list":   "web/todo",
		"che":             "shop/checkout",
		"remove a coupon": "shop/delete-coupon",
		"http":            "web/readHTTPStatus",
		"url":             "web/readHTTPStatus",
		"github":          "web/readHTTPStatus",
		"明天北京天气怎么样":       "cn/t1",
		"ＲＥＳＥＲＶＥＲ hotel":  "fr/t3",
		"the config":      "ops/reload",
		"zone":            "ops/reload",
		"datacentre":      "ops/reload",
		"lisbon":          "ops/reload",
	} {
		expect.DeepEqual(t, query, namesAt(madeUp, index.Search(query, 1)), []string{want})
	}
}

func TestWhatMatchesNothingFindsNothing(t *testing.T) {
	index := NewIndex(madeUp)
	for _, query := range []string{"", " ?! ", "could you", "zebra", "string", "object", "\xff", strings.Repeat("zz ", MaxQueryBytes) + "order"} {
		expect.Equal(t, fmt.Sprintf("the tools for %.20q", query), len(index.Search(query, 10)), 0)
	}
	expect.Equal(t, "the tools of an empty index", len(NewIndex(nil).SearchWithMeaning("order", Meaning{}, 10)), 0)
	expect.Equal(t, "the tools with no limit", len(index.Search("order", 0)), 0)
}

func TestTheOrderOfToolsAndTheLimitDoNotChangeARanking(t *testing.T) {
	const query = "search pages for a coupon or an order"
	want := namesAt(madeUp, NewIndex(madeUp).Search(query, 100))
	random := rand.New(rand.NewPCG(1, 2))
	for limit := 1; limit <= len(want); limit++ {
		tools := slices.Clone(madeUp)
		random.Shuffle(len(tools), func(i, j int) { tools[i], tools[j] = tools[j], tools[i] })
		expect.DeepEqual(t, "the ranking", namesAt(tools, NewIndex(tools).Search(query, limit)), want[:limit])
	}
}

func TestSynonymsAreStems(t *testing.T) {
	verbs := "get fetch retrieve read show view look obtain search find query lookup create add make new insert " +
		"update edit modify change set delete remove erase run execute send post"
	expect.DeepEqual(t, "the stems", slices.Concat(synonyms...), newAnalyzer().terms(verbs))
}

func TestMeaningAddsToWords(t *testing.T) {
	tools := []Tool{{Name: "forecast"}, {Name: "umbrella_shop"}, {Name: "invoice"}, {Name: "rain_radar"}}
	meaning := Meaning{Query: NewVector([]float32{1, 0})}
	for _, embedding := range [][]float32{{90, 10}, {0, 1}, {0, 0}, {0.8, 0.15}} {
		meaning.Tools = append(meaning.Tools, ParseVector(NewVector(embedding).Bytes()))
	}
	index := NewIndex(tools)
	expect.DeepEqual(t, "the ranking", index.SearchWithMeaning("rain or umbrella", meaning, 10), []int{3, 0, 1})
	expect.DeepEqual(t, "the first for a name", index.SearchWithMeaning("invoice", meaning, 1), []int{2})
}

func TestAnEmbeddingModelReadsAShortText(t *testing.T) {
	tool := Tool{Name: "getOrder_v2", Description: "Gives one.", Parameters: []byte(`{"properties": {"order_id": {"description": "Its number."}}}`)}
	expect.Equal(t, "the text", tool.Text(), "get Order v 2: Gives one. order id: Its number.")
	expect.Equal(t, "a long text's length", len(Tool{Name: "a", Description: strings.Repeat("天", 5000)}.Text()), 999)
	expect.Equal(t, "the text of signs", QueryText(" ?! "), "")
}

func FuzzSearch(f *testing.F) {
	f.Add("getHTTP2天気ー", `{"properties": {"properties": {"enum": [["a"], {"const": "b"}]}}}`, "天気 \xff http")
	f.Add("", `[{"description": "a"}, "b"`, "é")
	f.Fuzz(func(t *testing.T, name, schema, query string) {
		tool := Tool{Name: name, Parameters: []byte(schema)}
		index := NewIndex(append(slices.Clone(madeUp), tool))
		if found := index.Search(query, 3); len(found) > 3 {
			t.Errorf("%d tools were found, and the limit is 3", len(found))
		}
		if text := tool.Text(); text == "" || len(text) > maxEmbeddedBytes || !utf8.ValidString(text) {
			t.Errorf("the text is %q", text)
		}
	})
}
