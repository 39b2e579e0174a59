package llmtest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file has the rules for tools that a request declares in the middle of a conversation.

// The models that take each way of doing so.
var (
	takesReferences      = regexp.MustCompile(`^claude-[a-z]+-(4-[5-9]|[5-9])\b`)
	takesInlineTools     = regexp.MustCompile(`^claude-(opus-(4-8|5)|(fable|mythos)-5|(sonnet|haiku)-5-5)\b`)
	takesAdditionalTools = regexp.MustCompile(`^gpt-(5\.[4-9]|6)`)
)

func (t anthropicTool) isDeferred() bool   { return t.Deferred }
func (b anthropicBlock) isReference() bool { return b.Type == "tool_reference" }

// addsToolsLater reports whether the request has a deferred tool, or a message that defines one.
func (r anthropicRequest) addsToolsLater() bool {
	for _, m := range r.Messages {
		if m.Role == "system" {
			return true
		}
	}
	return slices.ContainsFunc(r.Tools, anthropicTool.isDeferred)
}

// callableTools returns the tools that are not deferred, and then those that the messages bring in.
func (r anthropicRequest) callableTools(req *Request) ([]anthropicTool, error) {
	callable := slices.DeleteFunc(slices.Clone(r.Tools), anthropicTool.isDeferred)
	switch defers := len(callable) < len(r.Tools); {
	case defers && !takesReferences.MatchString(r.Model):
		return nil, errors.New("this model does not support defer_loading")
	case defers && len(callable) == 0:
		return nil, errors.New("at least one tool must have defer_loading=false")
	}
	takesInline := takesInlineTools.MatchString(r.Model) && strings.Contains(req.Header.Get("Anthropic-Beta"), "inline-tools-2026-09-15")
	for _, m := range r.Messages {
		for _, b := range m.Content {
			if m.Role != "system" {
				referenced, err := r.referencedTools(b)
				if err != nil {
					return nil, err
				}
				callable = append(callable, referenced...)
				continue
			}
			isDefinition := b.Type == "tool_addition" && b.Tool != nil && b.Tool.Type == "tool_definition"
			if !isDefinition || !takesInline {
				return nil, errors.New("a system message takes only a tool_addition with a tool_definition, on a model and with a beta that allow it")
			}
			callable = append(callable, b.Tool.Definition)
		}
	}
	return callable, nil
}

// referencedTools returns the deferred tools that a result loads.
func (r anthropicRequest) referencedTools(result anthropicBlock) ([]anthropicTool, error) {
	if result.isReference() {
		return nil, errors.New("a tool_reference may stand only in a tool_result")
	}
	if !slices.ContainsFunc(result.Content, anthropicBlock.isReference) {
		return nil, nil
	}
	var tools []anthropicTool
	for _, b := range result.Content {
		i := slices.IndexFunc(r.Tools, func(t anthropicTool) bool { return t.Deferred && t.Name == b.ToolName })
		switch {
		case !b.isReference():
			return nil, errors.New("tool definitions/code execution functions cannot be mixed with other content")
		case i < 0:
			return nil, fmt.Errorf("tool reference %q not found in available tools", b.ToolName)
		}
		tools = append(tools, r.Tools[i])
	}
	return tools, nil
}

// callableTools returns the request's own tools, and then those that items of its input declare.
func (r responsesRequest) callableTools() ([]responsesTool, error) {
	callable := slices.Clone(r.Tools)
	namespaces := map[string]string{}
	for i, item := range r.Input {
		if item.Type != "additional_tools" {
			continue
		}
		if item.Role != "developer" || len(item.Tools) == 0 || !takesAdditionalTools.MatchString(r.Model) {
			return nil, fmt.Errorf("input[%d]: additional_tools needs the role developer, a tool, and a model that takes it", i)
		}
		for _, tool := range item.Tools {
			callable = append(callable, tool)
			namespaces[tool.Name] = tool.Name
		}
	}
	for _, item := range r.Input {
		if item.Type == "function_call" && item.Namespace != namespaces[item.Name] {
			return nil, fmt.Errorf("missing or unknown namespace for function_call %q", item.Name)
		}
	}
	return callable, nil
}
