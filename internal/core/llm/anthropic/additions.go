package anthropic

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// An additionStyle is how a request declares a tool that was added on the way.
type additionStyle int

const (
	// appended puts it at the end of the tools. They come first in the cache, so all of that is lost.
	appended additionStyle = iota
	// byReference defers it among the tools, and names it in the result of the search that found it.
	byReference
	// inline defines it in a system message after the result that brought it in.
	inline
)

const (
	ownHost         = "api.anthropic.com"
	inlineToolsBeta = "inline-tools-2026-09-15"
)

// toolAdditions is the feature of using any style but appended.
var toolAdditions = &adapter.Feature{
	Rejection: regexp.MustCompile(`defer_loading|tool_reference|tool_addition|tool_definition|inline-tools`),
	Suspect:   true,
}

// additionStyle returns the best style that the model is known to take. A gateway might drop
// what it does not know, and so hide the tools, which is why only Anthropic's own server gets any.
func (m *Model) additionStyle(wire *llm.Wire, used *[]*adapter.Feature) additionStyle {
	style := releaseOf(wire.Model).additionStyle()
	isNeeded := wire.OffersSearch()
	if style == inline && !isNeeded {
		isNeeded = len(wire.KeepAdditions(style.canAddAt)) > 0
	}
	isKnown := style != appended && m.server.URL.Hostname() == ownHost
	if isKnown && isNeeded && m.server.Use(wire.Model, toolAdditions, used) {
		return style
	}
	return appended
}

// canAddAt reports whether the style can declare tools at the result of a call. A reference
// pushes the result's own text out into the user's message, where the model would trust it as
// the user's. Only a search's may go there, since it just describes the tools.
func (s additionStyle) canAddAt(call llm.Call) bool {
	// A prompt's own tool may have the search's name, but all that it can add is the reader.
	isReader := func(t llm.Tool) bool { return strings.Contains(t.Name, llm.ReadResult) }
	isSearch := call.Name == llm.SearchTools && !slices.ContainsFunc(call.Added, isReader)
	return s == inline || s == byReference && isSearch
}

// tools returns the request's list of tools. placed names those that the messages bring in.
func (s additionStyle) tools(wire *llm.Wire, placed map[string]bool) []tool {
	var list []tool
	for _, t := range wire.Tools {
		if !placed[t.Name] {
			list = append(list, newTool(t))
		}
	}
	if s != appended && wire.OffersSearch() {
		list = append(list, reservedTool())
	}
	for _, t := range wire.Tools {
		if placed[t.Name] && s == byReference {
			deferred := newTool(t)
			deferred.Deferred = true
			list = append(list, deferred)
		}
	}
	return list
}

// reservedTool is deferred and never loaded, so the model does not see it. The API begins a
// request with other words once it has any deferred or added tool. With this one from the
// first turn on, the first search does not change that beginning.
func reservedTool() tool {
	return tool{Name: "toolroom__reserved", Schema: jsontext.Value(`{"type":"object","properties":{}}`), Deferred: true}
}

// A toolDefinition is the tool of a block that adds one.
type toolDefinition struct {
	Type       string `json:"type"`
	Definition tool   `json:"definition"`
}

// results returns the blocks that answer a turn's calls, and the blocks of the system message
// that must follow them, if any.
func (s additionStyle) results(calls []llm.Call) (answers, additions []block) {
	var displaced []block
	for _, call := range calls {
		result := block{Type: resultBlock, CallID: call.ID, Content: blocks(call.Result), IsError: call.Failed}
		if s == byReference && len(call.Added) > 0 {
			// A result that has references may have nothing else.
			label := block{Type: textBlock, Text: "The result of " + call.Name + " (call " + call.ID + "):\n"}
			displaced = append(append(displaced, label), result.Content...)
			result.Content = nil
		}
		for _, t := range call.Added {
			if s == byReference {
				result.Content = append(result.Content, block{Type: "tool_reference", ToolName: t.Name})
			} else {
				additions = append(additions, block{Type: "tool_addition", Tool: &toolDefinition{"tool_definition", newTool(t)}})
			}
		}
		answers = append(answers, result)
	}
	return append(answers, displaced...), additions
}
