package loop

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// A SearchFunc returns up to limit of some tools, those that fit a query best first. It
// never fails: without its means it ranks by what it has.
type SearchFunc func(ctx context.Context, query string, among []*tool.Tool, limit int) []*tool.Tool

const (
	maxFound = 10 // by one search
	// maxFoundDescription is enough to choose by, and the model gets the rest with the tool.
	maxFoundDescription = 300
	// maxSourcesBytes bounds the list of endpoints, which goes with every request.
	maxSourcesBytes = 3000
)

const searchParameters = `{"type":"object","properties":{"query":{"type":"string","minLength":1,` +
	`"description":"What the tool should do, in a few words, or its name."}},"required":["query"]}`

// searchToolsTool returns search_tools for these tools.
func (l *Loop) searchToolsTool(among []*tool.Tool) *tool.Tool {
	description := "Finds tools that you have but are not shown yet. Search before you decide that something cannot be done. " +
		"Once a tool is found, call it by its name. The tools are from: " + describeSources(among) + "."
	return l.newBuiltIn(SearchTools, description, searchParameters)
}

// describeSources names the tools' endpoints, each with the number of its tools.
func describeSources(tools []*tool.Tool) string {
	var endpoints []string
	counts := map[string]int{}
	for _, t := range tools {
		if counts[t.Endpoint]++; counts[t.Endpoint] == 1 {
			endpoints = append(endpoints, t.Endpoint)
		}
	}
	var list []string
	size := 0
	for i, endpoint := range endpoints {
		if size > maxSourcesBytes {
			list = append(list, fmt.Sprintf("and %d more", len(endpoints)-i))
			break
		}
		name := endpoint
		if name == "" {
			name = "this application"
		}
		list = append(list, fmt.Sprintf("%s (%d)", name, counts[endpoint]))
		size += len(list[i]) + len(", ")
	}
	return strings.Join(list, ", ")
}

// A searchResult is what search_tools gives the model.
type searchResult struct {
	Tools []foundTool `json:"tools"`
}

type foundTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// searchTools answers a call of search_tools. Its result is never cut, as it must stay JSON.
func (l *Loop) searchTools(ctx context.Context, call *Call, allowed allowedTools) error {
	var arguments struct {
		Query string `json:"query"`
	}
	if err := json.Unmarshal([]byte(call.Arguments), &arguments); err != nil {
		return &tool.Failure{Message: err.Error()}
	}
	var result searchResult
	for _, t := range l.Search(ctx, arguments.Query, allowed.searchable(), maxFound) {
		description := window.Prefix(t.Description, maxFoundDescription)
		if len(description) < len(t.Description) {
			description += "…"
		}
		result.Tools = append(result.Tools, foundTool{t.Name, description})
	}
	text, err := json.Marshal(result, jsontext.AllowInvalidUTF8(true))
	call.Status, call.Result = OK, string(text)
	return err
}

// Found returns the names of the tools that a call of search_tools has found, best first. It
// reads them from the result, so that a recorded or a replaced one counts alike.
func (c *Call) Found() []string {
	if c.BuiltIn != SearchTools || c.Status != OK {
		return nil
	}
	var result searchResult
	if json.Unmarshal([]byte(c.Result), &result) != nil {
		return nil
	}
	names := make([]string, len(result.Tools))
	for i, t := range result.Tools {
		names[i] = t.Name
	}
	return names
}
