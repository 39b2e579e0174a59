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

// SearchParameters is the schema of the arguments of search_tools.
const SearchParameters = `{"type":"object","properties":{"query":{"type":"string","minLength":1,` +
	`"description":"What the tool should do, in a few words, or its name."}},"required":["query"]}`

// searchToolsTool returns search_tools for these tools.
func (l *Loop) searchToolsTool(among []*tool.Tool) *tool.Tool {
	endpoints := make([]string, len(among))
	for i, t := range among {
		endpoints[i] = t.Endpoint
	}
	return l.newBuiltIn(SearchTools, DescribeSearch("call it by its name", endpoints), SearchParameters)
}

// DescribeSearch returns the description of search_tools. next says what to do with a tool
// that is found, and endpoints has the endpoint of each tool that can be.
func DescribeSearch(next string, endpoints []string) string {
	return "Finds tools that you have but are not shown yet. Search before you decide that something cannot be done. " +
		"Once a tool is found, " + next + ". The tools are from: " + describeSources(endpoints) + "."
}

// describeSources names the tools' endpoints, each with the number of its tools.
func describeSources(ofTools []string) string {
	var endpoints []string
	counts := map[string]int{}
	for _, endpoint := range ofTools {
		if counts[endpoint]++; counts[endpoint] == 1 {
			endpoints = append(endpoints, endpoint)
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
	// Schema is for a client, which has no other way to get it.
	Schema jsontext.Value `json:"inputSchema,omitzero"`
}

// newFoundTool returns what the call of search_tools says of a tool.
func newFoundTool(t *tool.Tool, search *Call) foundTool {
	if search.Direct {
		return foundTool{Name: t.Name, Description: t.Description, Schema: t.Schema.JSON}
	}
	description := window.Prefix(t.Description, maxFoundDescription)
	if len(description) < len(t.Description) {
		description += "…"
	}
	return foundTool{Name: t.Name, Description: description}
}

// searchTools answers a call of search_tools. Its result is never cut, as it must stay JSON.
func (l *Loop) searchTools(ctx context.Context, call *Call, among []*tool.Tool) error {
	var arguments struct {
		Query string `json:"query"`
	}
	if err := json.Unmarshal([]byte(call.Arguments), &arguments); err != nil {
		return &tool.Failure{Message: err.Error()}
	}
	var result searchResult
	for _, t := range l.Search(ctx, arguments.Query, among, maxFound) {
		result.Tools = append(result.Tools, newFoundTool(t, call))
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
