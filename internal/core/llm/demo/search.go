package demo

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const maxQueryLength = 200

func isSearch(t llm.Tool) bool { return t.Name == llm.SearchTools }

// isForTheTask reports whether a tool is one of the prompt's, and not one that serves the run itself.
// The script quotes only the start of a result, so it never reads on.
func isForTheTask(t llm.Tool) bool { return !isSearch(t) && t.Name != llm.ReadResult }

// endsInSearch reports whether the last round did nothing but search for tools, and succeeded.
func endsInSearch(results []result) bool {
	return len(results) == 1 && results[0].tool == llm.SearchTools && !results[0].IsError
}

// candidates returns the tools to choose from after a search: those that it found, best first,
// and then those that were offered from the start.
func candidates(tools []llm.Tool, search result) []llm.Tool {
	var answer struct {
		Tools []struct {
			Name string `json:"name"`
		} `json:"tools"`
	}
	_ = json.Unmarshal([]byte(search.Text()), &answer) // one that was cut lists none
	var list []llm.Tool
	for _, found := range answer.Tools {
		if i := slices.IndexFunc(tools, func(t llm.Tool) bool { return t.Name == found.Name }); i >= 0 {
			list = append(list, tools[i])
		}
	}
	for _, t := range tools {
		isListed := slices.ContainsFunc(list, func(other llm.Tool) bool { return other.Name == t.Name })
		if !isListed && (t.AddedBy == "" || t.AddedBy == search.ToolCallID) {
			list = append(list, t)
		}
	}
	return list
}
