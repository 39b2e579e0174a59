package mcptool

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	maxEmptyPages = 100
	maxListFactor = 4 // the whole list may be as large as this many of the largest replies
)

// Discover lists the server's tools afresh. Its error is a *tool.StageError.
func (c *Client) Discover(ctx context.Context) (tool.Catalog, error) {
	if err := c.enter(); err != nil {
		return tool.Catalog{}, c.diagnose(err)
	}
	defer c.requests.Done()

	var catalog tool.Catalog
	err := c.use(ctx, func(s *session) error {
		ctx, cancel := context.WithTimeoutCause(ctx, c.timeouts.answer, timeoutError(c.timeouts.answer))
		defer cancel()
		entries, err := s.list(ctx, c.limits)
		if err != nil {
			return err
		}
		catalog, err = catalogOf(ctx, entries, c.limits.MaxDepth, s.isStatelessHTTP())
		return err
	})
	if err != nil {
		return tool.Catalog{}, c.diagnose(err)
	}
	return catalog, nil
}

// A page is the result of tools/list.
type page struct {
	Tools      jsontext.Value `json:"tools"` // may be null, but not absent
	NextCursor *string        `json:"nextCursor"`
}

// list returns the entries of every page of tools/list. It refuses a list that is over the
// limits or never ends.
func (s *session) list(ctx context.Context, limits Limits) ([]jsontext.Value, error) {
	var entries []jsontext.Value
	var first jsontext.Value
	var cursor *string
	var size int
	seen := map[string]bool{} // the cursors
	for {
		p, err := s.page(ctx, cursor)
		if cursor == nil {
			first = p.Tools
		} else if *cursor == "" {
			// Many servers mean the end by an empty cursor, and then refuse it or start again.
			if refusalIn(err) != nil || bytes.Equal(p.Tools, first) {
				return entries, nil //nolint:nilerr // the refusal only says that the list has ended
			}
		}
		if err != nil {
			return nil, err
		}
		listed := boundedList{limit: limits.MaxTools + 1}
		if decode(p.Tools, &listed) != nil {
			return nil, errNotAList
		}
		entries = append(entries, listed.items...)
		size += len(p.Tools)
		if p.NextCursor != nil {
			size += len(*p.NextCursor)
		}
		cursor = p.NextCursor
		switch {
		case len(entries) > limits.MaxTools:
			return nil, listError("raise the limit, or have the server offer fewer",
				"the server lists more than the limit of %d tools (--max-endpoint-tools)", limits.MaxTools)
		case size/maxListFactor > limits.MaxReplyBytes:
			return nil, listError("raise the limit, or have the server offer fewer tools",
				"the list of tools is over %d times the limit of %d bytes (--max-tool-reply-bytes)", maxListFactor, limits.MaxReplyBytes)
		case cursor == nil, *cursor == "" && s.revision() < firstStateless: // later revisions allow an empty cursor
			return entries, nil
		case seen[*cursor]:
			return nil, listError("report this to the server's makers", "the list of tools never ends: the server repeats a cursor")
		case len(seen) >= len(entries)+maxEmptyPages:
			return nil, listError("report this to the server's makers", "the list of tools never ends: over %d pages were empty", maxEmptyPages)
		}
		seen[*cursor] = true
	}
}

const errNotAList = notMCPError("its answer is not a list of tools")

// page asks for one page of tools: the first, if cursor is nil.
func (s *session) page(ctx context.Context, cursor *string) (p page, _ error) {
	result, err := s.do(ctx, &request{emptyCursor: cursor != nil && *cursor == ""}, func(ctx context.Context) error {
		_, err := s.sdk.ListTools(ctx, &mcp.ListToolsParams{Cursor: *cmp.Or(cursor, new(""))})
		return err
	})
	refusal := refusalIn(err)
	if refusal != nil && refusal.Code == jsonrpc.CodeMethodNotFound {
		return p, listError("Toolroom uses only tools, not a server's prompts or resources", "the server offers no tools: %v", rpcError{refusal})
	}
	if err != nil {
		return p, err
	}
	if decode(result, &p) != nil {
		return p, errNotAList
	}
	return p, nil
}

func listError(hint, format string, args ...any) error {
	return &tool.StageError{Stage: tool.StageDiscovery, Message: fmt.Sprintf(format, args...), Hint: hint}
}
