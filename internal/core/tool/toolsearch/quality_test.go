package toolsearch_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch/searchtest"
)

func TestWordsFindRealTools(t *testing.T) {
	tools, queries := searchtest.Load(t)
	index := toolsearch.NewIndex(tools)
	searchtest.Measure(t, queries, searchtest.Recall{At5: 0.74, At10: 0.82}, func(query string) (names []string) {
		for _, i := range index.Search(query, 10) {
			names = append(names, tools[i].Name)
		}
		return names
	})
}
