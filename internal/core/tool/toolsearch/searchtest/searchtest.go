// Package searchtest measures a search for tools on real tools and queries, which it reads
// from the shared data.
package searchtest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
)

// A Query has one right tool.
type Query struct {
	Text string `json:"query"`
	Tool string `json:"tool"` // its name
	By   string `json:"by"`   // who wrote it: a person or a model
}

// half splits the queries by a hash. The ranking's constants are chosen on one half, so the
// other shows how it does on queries that it has not met.
func (q Query) half() string {
	if sha256.Sum256([]byte(q.Text))[0]%2 == 0 {
		return "tuning half"
	}
	return "held-out half"
}

// Load returns the tools and the queries. It skips the test if they are absent.
func Load(tb testing.TB) (tools []toolsearch.Tool, queries []Query) {
	type line struct {
		Endpoint    string         `json:"server"`
		Name        string         `json:"name"`
		Description string         `json:"description"`
		Parameters  jsontext.Value `json:"parameters"`
	}
	for _, t := range readLines[line](tb, "tools.jsonl") {
		tools = append(tools, toolsearch.Tool(t))
	}
	return tools, readLines[Query](tb, "queries.jsonl")
}

func readLines[T any](tb testing.TB, file string) (values []T) {
	data, err := os.ReadFile(testenv.SharedData(tb, "tool-search", file))
	if err != nil {
		tb.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			tb.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

// Recall is the share of queries whose right tool is among the first 5, and the first 10.
type Recall struct{ At5, At10 float64 }

// Measure gives each query to search, which returns the names of the tools that it finds. It
// logs the recall of each half and each kind of author, and returns that of all the queries.
// The test fails if that is below required.
func Measure(tb testing.TB, queries []Query, required Recall, search func(query string) []string) Recall {
	tb.Helper()
	ranks := map[string][]int{}
	for _, q := range queries {
		rank := slices.Index(search(q.Text), q.Tool)
		for _, group := range []string{"all", q.half(), "by " + q.By} {
			ranks[group] = append(ranks[group], rank)
		}
	}
	var table strings.Builder
	for _, group := range []string{"all", "tuning half", "held-out half", "by person", "by model"} {
		r := recallOf(ranks[group])
		fmt.Fprintf(&table, "\n%-13s %3d queries, first 5: %.3f, first 10: %.3f", group, len(ranks[group]), r.At5, r.At10)
	}
	tb.Log(table.String())

	all := recallOf(ranks["all"])
	if all.At5 < required.At5 || all.At10 < required.At10 {
		tb.Errorf("the recall is %.3f, and %.2f is required", all, required)
	}
	return all
}

// recallOf takes each right tool's position, which is -1 if it was not found.
func recallOf(ranks []int) Recall {
	within := func(first int) float64 {
		found := 0
		for _, rank := range ranks {
			if rank >= 0 && rank < first {
				found++
			}
		}
		return float64(found) / float64(len(ranks))
	}
	return Recall{At5: within(5), At10: within(10)}
}
