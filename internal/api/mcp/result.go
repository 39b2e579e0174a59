package mcp

import (
	"context"
	stdjson "encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// runIDKey is the member of a result's _meta that has the id of the call's run.
const runIDKey = "toolroom/run-id"

// askAgain tells a model how to get an outcome that it lacks.
const askAgain = "To get its outcome, make the same call again with the same arguments. That does not send it twice."

func textBlock(text string) sdk.Content { return &sdk.TextContent{Text: text} }

func errorResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{textBlock(text)}}
}

// outcome returns the result of a run whose call is final, or that has failed before any write.
func (c *call) outcome(ctx context.Context, state *journal.State) (*sdk.CallToolResult, error) {
	if state.Status == run.Failed {
		return errorResult("This call has failed, and has changed nothing: " + state.Error), nil
	}
	made := state.Conversation.DirectCall()
	result, err := c.resultOf(ctx, made)
	if err != nil {
		return nil, err
	}
	addNote := func(format string, args ...any) {
		result.Content = append(result.Content, textBlock("["+fmt.Sprintf(format, args...)+"]"))
	}
	if made.Edited {
		addNote("A person changed this call's arguments to %s", made.Arguments)
	}
	if time.Since(state.UpdatedAt) > joinWindow {
		addNote("This is the outcome of the same call as it was made earlier, and is from %s. Nothing was sent now. Make the call again to send it anew.",
			state.UpdatedAt.Format(time.RFC3339))
	}
	if c.promisesData && !result.IsError && result.StructuredContent == nil {
		// The client would throw the result away, and its model learn nothing.
		result.IsError = true
		addNote("The call has succeeded, and is not to be repeated. Its result is only this text, and not the data of the tool's outputSchema.")
	}
	return result, nil
}

// resultOf returns all of a call's result, unless the toolset limits it.
func (c *call) resultOf(ctx context.Context, made *loop.Call) (*sdk.CallToolResult, error) {
	if isCut := made.MaxResultBytes > 0 && made.Truncated; isCut {
		note := fmt.Sprintf("\n[These are the first %d of %d bytes. The toolset passes on no more.]", len(made.Text()), made.Size())
		return c.plainResult(made, made.Text()+note), nil
	}
	read := func(ctx context.Context, blob tool.Blob) ([]byte, error) {
		return journal.ReadBlob(c.Runs.DB.Read(ctx), c.runID, blob)
	}
	native, err := made.NativeResult(ctx, read)
	if err != nil {
		return nil, err
	}
	if result := nativeResult(native); result != nil {
		return result, nil
	}
	text, err := made.WholeText(ctx, read)
	result := c.plainResult(made, text)
	if data := jsontext.Value(text); !result.IsError && data.Kind() == '{' && data.IsValid() {
		result.StructuredContent = stdjson.RawMessage(data)
	}
	return result, err
}

// plainResult returns a call's result as a model of Toolroom's own would get it.
func (c *call) plainResult(made *loop.Call, text string) *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: made.Status != loop.OK, Content: []sdk.Content{textBlock(text)}}
	for _, image := range made.Images {
		result.Content = append(result.Content, &sdk.ImageContent{MIMEType: image.MediaType, Data: image.Data})
	}
	for i, pdf := range made.PDFs {
		uri := fmt.Sprintf("toolroom://runs/%s/%d.pdf", c.runID, i+1)
		result.Content = append(result.Content, &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: uri, MIMEType: "application/pdf", Blob: pdf.Data}})
	}
	return result
}

// nativeResult returns what an MCP server has answered, or nil if there is none that the SDK can read.
func nativeResult(native tool.Native) *sdk.CallToolResult {
	var result sdk.CallToolResult
	if native.IsZero() || stdjson.Unmarshal(rawjson.Object{{Name: "content", Value: native.Content}}.Encode(), &result) != nil {
		return nil
	}
	if native.Structured.Kind() == '{' { // only the newest revision allows other values
		result.StructuredContent = stdjson.RawMessage(native.Structured)
	}
	if len(result.Content) == 0 && native.Structured != nil {
		result.Content = []sdk.Content{textBlock(string(native.Structured))} // for the clients that read nothing else
	}
	return &result
}

// waitingResult tells a model, and through it its user, what one of a run's calls waits for.
func (c *call) waitingResult(ctx context.Context, state *journal.State, waiting loop.Call) (*sdk.CallToolResult, error) {
	page := c.runPage()
	details := sdk.Meta{"toolroom/status": waiting.Status}

	soFar := "has not been sent."
	if !waiting.ReadOnly && waiting.MayHaveActed() {
		soFar = "may or may not have taken effect at an earlier attempt."
	}
	var text string
	switch waiting.Status {
	case loop.NeedsApproval:
		text = soFar + " It waits for a person's approval, at " + page
	case loop.OutcomeUnknown:
		text = "got no answer, and may or may not have taken effect. It waits for a person to find out, at " + page
	case loop.NeedsLogin:
		shown := state.ViewCall(waiting)
		if err := c.Runs.AddLoginURL(ctx, c.Scope, &shown); err != nil {
			return nil, err
		}
		text = soFar + " It waits until an admin has connected " + waiting.Endpoint + ", at " + page
		if link := shown.LoginURL; link != "" {
			text = soFar + " It waits until the user has connected their account of " + waiting.Endpoint + ". Give them this link: " + link
			details["toolroom/login-url"] = link
		}
	default:
		text = "waits for a person to answer it, at " + page
	}
	result := errorResult(subjectOf(waiting) + " " + text + "\n" + askAgain)
	result.Meta = details
	return result, nil
}

// runPage returns the address of the call's run in the web app.
func (c *call) runPage() string {
	return c.URL + "/runs/" + c.runID + "?project=" + url.QueryEscape(c.ProjectName)
}

// subjectOf names one of a run's calls, at the start of a sentence.
func subjectOf(made loop.Call) string {
	if made.Direct {
		return "This call"
	}
	return "The program's call of " + made.Name
}
