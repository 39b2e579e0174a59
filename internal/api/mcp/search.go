package mcp

import (
	"context"
	stdjson "encoding/json"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/toolset"
)

// This file is for the tools that are not listed. Few clients take up a tool in the middle of
// a conversation, so those that search_tools finds are called through call_tool.

// callTool is named as a built-in tool is, so that it never takes the name of another.
const callTool loop.BuiltIn = "call_tool"

const callToolParameters = `{"type":"object","properties":{` +
	`"name":{"type":"string","description":"The tool's name."},` +
	`"arguments":{"type":"object","description":"They must fit the tool's inputSchema."}},"required":["name"]}`

type wrappedCall struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

// addSearch lists search_tools and call_tool, and returns the name of the latter.
func (s *Server) addSearch(served *toolset.Served, add func(*sdk.Tool, sdk.ToolHandler)) string {
	searchName, callName := loop.SearchTools.Name(served.Has), callTool.Name(served.Has)
	var endpoints []string
	onlyReads := true // of all the tools, as call_tool takes the listed ones too
	for _, t := range served.Tools {
		onlyReads = onlyReads && t.ReadOnly
		if t.Search {
			endpoints = append(endpoints, t.Endpoint)
		}
	}
	add(&sdk.Tool{
		Name: searchName, Description: loop.DescribeSearch("use it with "+callName, endpoints),
		InputSchema: stdjson.RawMessage(loop.SearchParameters), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
	}, s.handler(callee{name: searchName, isSearch: true}))
	add(&sdk.Tool{
		Name: callName, Description: "Calls a tool that " + searchName + " has found.",
		InputSchema: stdjson.RawMessage(callToolParameters), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: onlyReads},
	}, s.callWrapped)
	return callName
}

// callWrapped is the handler of call_tool.
func (s *Server) callWrapped(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var wrapped wrappedCall
	if err := document.Decode(argumentsOrNone(jsontext.Value(r.Params.Arguments)), &wrapped); err != nil {
		return errorResult(err.Error()), nil
	}
	if wrapped.Name == "" {
		return errorResult("name: is required"), nil
	}
	return s.call(ctx, r, callee{name: wrapped.Name}, wrapped.Arguments), nil
}

// routeUnlisted takes the calls that the SDK would refuse unrecorded. A tool that could be
// found runs all the same, by way of callName. Any other name gets a run and the protocol's error.
func (s *Server) routeUnlisted(listed map[string]bool, callName string) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			r, isCall := req.(*sdk.CallToolRequest)
			if !isCall || listed[r.Params.Name] {
				return next(ctx, method, req)
			}
			name, arguments := r.Params.Name, argumentsOrNone(jsontext.Value(r.Params.Arguments))
			served := requestOf(ctx).Toolset
			if callName != "" && served.Has(name) {
				r.Params.Name = callName
				r.Params.Arguments = stdjson.RawMessage(rawjson.Object{{Name: "name", Value: rawjson.Quote(name)}, {Name: "arguments", Value: arguments}}.Encode())
				return next(ctx, method, req)
			}
			if !served.Has(name) { // or else it is listed under an alias
				s.call(ctx, r, callee{name: name, isRefused: true}, arguments)
			}
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %.200q", name)}
		}
	}
}
