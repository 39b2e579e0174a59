package mcptool

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	maxEmptyPages = 100
	maxListFactor = 4 // the whole list may be as large as this many of the largest replies

	// Of one tool. Mending a schema takes its size again for each of its levels.
	maxSchemaBytes = 256 << 10
	maxFlaws       = 20
)

// Discover lists the server's tools afresh. Its error is a *tool.StageError.
func (c *Client) Discover(ctx context.Context) (tool.Catalog, error) {
	if err := c.enter(); err != nil {
		return tool.Catalog{}, c.diagnose(err)
	}
	defer c.requests.Done()

	var catalog tool.Catalog
	err := c.use(ctx, func(s *session) error {
		ctx, cancel := context.WithTimeoutCause(ctx, c.timeouts.answer, silenceError(c.timeouts.answer))
		defer cancel()
		entries, err := s.list(ctx, c.limits)
		if err == nil {
			catalog, err = catalogOf(ctx, entries, c.limits.MaxDepth, s.isStatelessHTTP())
		}
		return err
	})
	if err != nil {
		return tool.Catalog{}, c.diagnose(err)
	}
	return catalog, nil
}

type page struct {
	Tools      jsontext.Value `json:"tools"` // may be null, but not absent
	NextCursor *string        `json:"nextCursor"`
}

// list returns the entries of every page.
func (s *session) list(ctx context.Context, limits Limits) ([]jsontext.Value, error) {
	var entries []jsontext.Value
	var first jsontext.Value
	var cursor *string
	seen, size := map[string]bool{}, 0
	for {
		p, err := s.page(ctx, cursor)
		if cursor == nil {
			first = p.Tools
		} else if *cursor == "" && (refusalIn(err) != nil || bytes.Equal(p.Tools, first)) {
			return entries, nil //nolint:nilerr // the server meant the end by it, as many do
		}
		if err != nil {
			return nil, err
		}
		listed := listStart{most: limits.MaxTools + 1}
		if decode(p.Tools, &listed) != nil {
			return nil, errNotAList
		}
		entries, size = append(entries, listed.items...), size+len(p.Tools)
		if p.NextCursor != nil {
			size += len(*p.NextCursor)
		}
		switch cursor = p.NextCursor; {
		case len(entries) > limits.MaxTools:
			return nil, listError("raise the limit, or have the server offer fewer",
				"the server lists more than the limit of %d tools (--max-endpoint-tools)", limits.MaxTools)
		case size/maxListFactor > limits.MaxReplyBytes:
			return nil, listError("raise the limit, or have the server offer fewer tools",
				"the list of tools is over %d times the limit of %d bytes (--max-tool-reply-bytes)", maxListFactor, limits.MaxReplyBytes)
		case cursor == nil, *cursor == "" && s.revision() < firstStateless: // from which on it is a cursor like any other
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

// page asks for the first page if cursor is nil.
func (s *session) page(ctx context.Context, cursor *string) (p page, _ error) {
	result, err := s.do(ctx, &exchange{emptyCursor: cursor != nil && *cursor == ""}, func(ctx context.Context) error {
		_, err := s.sdk.ListTools(ctx, &mcp.ListToolsParams{Cursor: *cmp.Or(cursor, new(""))})
		return err
	})
	if refusal := refusalIn(err); refusal != nil && refusal.Code == jsonrpc.CodeMethodNotFound {
		return p, listError("Toolroom uses only tools, not a server's prompts or resources", "the server offers no tools: %v", rpcError{refusal})
	}
	if err == nil && decode(result, &p) != nil {
		err = errNotAList
	}
	return p, err
}

func listError(hint, format string, args ...any) error {
	return &tool.StageError{Stage: tool.StageDiscovery, Message: fmt.Sprintf(format, args...), Hint: hint}
}

// catalogOf reads each entry alone, so that a faulty one costs no other.
func catalogOf(ctx context.Context, entries []jsontext.Value, maxDepth int, needsHeaders bool) (tool.Catalog, error) {
	var catalog tool.Catalog
	taken := map[string]bool{}
	for i, text := range entries {
		if ctx.Err() != nil {
			return catalog, listError("have the server offer fewer tools, or simpler ones",
				"only %d of %d schemas were checked within the limit of time for a list", i, len(entries))
		}
		e := readEntry(text)
		found, usable := tool.Discovered{}, false
		switch {
		case strings.TrimSpace(e.name) == "":
			e.name = fmt.Sprintf("/tools/%d", i)
			e.warn("it has no name, and was left out")
		case taken[e.name]:
			e.warn("an earlier tool has the same name, so this one was left out")
		default:
			found, usable = e.discovered(maxDepth, needsHeaders)
		}
		if usable {
			taken[e.name] = true
			catalog.Tools = append(catalog.Tools, found)
		}
		for _, message := range e.warnings {
			catalog.Warnings = append(catalog.Warnings, tool.Warning{Location: e.name, Message: message})
		}
	}
	return catalog, nil
}

// An entry is a tool as the server lists it.
type entry struct {
	name     string
	members  map[string]jsontext.Value
	warnings []string
}

func readEntry(text jsontext.Value) *entry {
	e := &entry{}
	if decode(text, &e.members) == nil {
		e.name = member[string](e, "name")
	}
	return e
}

// member returns the zero value if the member is absent or of another type.
func member[T any](e *entry, name string) T {
	var value, zero T
	if text, ok := e.members[name]; ok && decode(text, &value) != nil {
		e.warn("its %q is malformed, and was ignored", name)
		return zero
	}
	return value
}

func (e *entry) warn(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

type annotations struct {
	Title      string `json:"title"`
	ReadOnly   bool   `json:"readOnlyHint"`
	Idempotent bool   `json:"idempotentHint"`
}

type execution struct {
	TaskSupport string `json:"taskSupport"`
}

func (e *entry) discovered(maxDepth int, needsHeaders bool) (_ tool.Discovered, usable bool) {
	hints := member[annotations](e, "annotations")
	found := tool.Discovered{
		Name:        e.name,
		Description: cmp.Or(member[string](e, "description"), member[string](e, "title"), hints.Title),
		ReadOnly:    hints.ReadOnly,
		Idempotent:  hints.Idempotent,
	}
	if text := e.members["annotations"]; text.Kind() == '{' && text.IsValid() {
		found.Annotations = text
	}
	if member[execution](e, "execution").TaskSupport == "required" {
		e.warn("it runs only as an MCP task, which Toolroom does not start, so its calls will fail")
	}

	found.Parameters = e.schema(maxDepth)
	mirrors, err := mirrorsOf(found.Parameters)
	if err != nil && needsHeaders {
		e.warn("it was left out, as %v", err)
		return found, false
	}
	found.Route, err = json.Marshal(route{Name: e.name, Mirrors: mirrors})
	return found, err == nil
}

// schema returns the entry's schema in a form that compiles.
func (e *entry) schema(maxDepth int) jsontext.Value {
	written := e.members["inputSchema"]
	if len(written) > maxSchemaBytes {
		e.warn("its schema is larger than the limit of %d bytes, so any arguments are allowed", maxSchemaBytes)
		written = nil
	}
	schema, flaws := tool.Mend(written, maxDepth)
	for _, flaw := range flaws[:min(len(flaws), maxFlaws)] {
		e.warn("in its schema, at %s: %s", cmp.Or(flaw.Location, "the top"), flaw.Message)
	}
	if len(flaws) > maxFlaws {
		e.warn("its schema has %d more flaws", len(flaws)-maxFlaws)
	}
	return schema
}
