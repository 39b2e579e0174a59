package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	stdjson "encoding/json"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/toolset"
)

// A listing is the SDK's server for one toolset.Served, whoever the client is.
type listing struct {
	server *sdk.Server
	names  map[string]bool // that are listed
	digest string          // of all that tools/list gives
}

// listings keeps each listing for as long as its toolset.Served is in use. It maps a weak
// pointer to that to a function that returns the listing. The zero value is ready for use.
type listings struct{ sync.Map }

func (s *Server) listingOf(served *toolset.Served) *listing {
	key := weak.Make(served)
	get, isKnown := s.listings.Load(key)
	if !isKnown {
		if get, isKnown = s.listings.LoadOrStore(key, sync.OnceValue(func() *listing { return s.newListing(key.Value()) })); !isKnown {
			runtime.AddCleanup(served, func(key weak.Pointer[toolset.Served]) { s.listings.Delete(key) }, key)
		}
	}
	defer runtime.KeepAlive(served)
	return get.(func() *listing)()
}

// newSDKServer returns a server that has no tools yet.
func newSDKServer(served *toolset.Served) *sdk.Server {
	return sdk.NewServer(&sdk.Implementation{Name: "toolroom", Title: served.Name, Version: about.Version()}, &sdk.ServerOptions{
		Instructions: served.Description,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{ListChanged: true}},
		PageSize:     math.MaxInt32, // some clients read only the first page
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" },
	})
}

// newListing must keep no reference to served, which could otherwise never be collected.
func (s *Server) newListing(served *toolset.Served) *listing {
	l := &listing{server: newSDKServer(served), names: map[string]bool{}}
	digest := sha256.New()
	add := func(t *sdk.Tool, handler sdk.ToolHandler) {
		s.addTool(l.server, t, handler)
		l.names[t.Name] = true
		_ = stdjson.NewEncoder(digest).Encode(t) // the SDK has just encoded it too
	}

	listed := slices.DeleteFunc(slices.Clone(served.Tools), func(t prompt.OfferedTool) bool { return t.Search })
	names := make([]string, len(listed))
	for i, t := range listed {
		names[i] = t.Name
	}
	for i, alias := range llm.Aliased(names, isToolName) {
		t := listed[i]
		add(newTool(alias, t), s.handler(callee{name: t.Name, promisesData: t.OutputSchema != nil}))
	}
	var callTool string
	if len(listed) < len(served.Tools) {
		callTool = s.addSearch(served, add)
	}
	l.server.AddReceivingMiddleware(refuseUndeclared, takeSubscriptions, s.routeUnlisted(l.names, callTool))
	l.digest = hex.EncodeToString(digest.Sum(nil)[:4])
	return l
}

// refuseUndeclared refuses the methods of the features that the server does not declare.
// The SDK would answer them, as with an empty list of prompts.
func refuseUndeclared(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
		switch feature, _, _ := strings.Cut(method, "/"); feature {
		case "prompts", "resources":
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "a toolset has only tools, and no " + method}
		default:
			return next(ctx, method, r)
		}
	}
}

// isToolName reports whether MCP allows a name.
func isToolName(name string) bool { return llm.IsName(name, 128, "_-.") }

// addTool lists a tool. The SDK panics at a schema that it will not take, such as one with a
// misplaced x-mcp-header. That tool is listed without its schemas, which its calls must still fit.
func (s *Server) addTool(server *sdk.Server, t *sdk.Tool, handler sdk.ToolHandler) {
	defer func() {
		if refusal := recover(); refusal != nil {
			s.Log.Warn("a tool is listed without its schema", "tool", t.Name, "reason", refusal)
			t.InputSchema, t.OutputSchema = objectSchema(nil), nil
			server.AddTool(t, handler)
		}
	}()
	server.AddTool(t, handler)
}

func newTool(name string, t prompt.OfferedTool) *sdk.Tool {
	// Whether it reads or is idempotent is as Toolroom treats it, which an admin may have
	// corrected. The other hints are its server's, and one that is malformed is left out.
	hints := &sdk.ToolAnnotations{}
	if json.Unmarshal(t.Annotations, hints) != nil {
		hints = &sdk.ToolAnnotations{}
	}
	hints.ReadOnlyHint, hints.IdempotentHint = t.ReadOnly, t.Idempotent

	listed := &sdk.Tool{Name: name, Title: hints.Title, Description: t.Description, InputSchema: objectSchema(t.Parameters), Annotations: hints}
	if t.OutputSchema != nil {
		listed.OutputSchema = objectSchema(t.OutputSchema)
	}
	return listed
}

// objectSchema returns a schema as clients need it, some of which refuse a whole list for one
// that is not: its type is object, and so is the schema of each of its properties.
func objectSchema(text jsontext.Value) stdjson.RawMessage {
	schema := rawjson.ParseObject(text)
	schema.Set("type", rawjson.Quote("object"))
	properties := rawjson.ParseObject(schema.Get("properties"))
	for i, property := range properties {
		switch property.Value.Kind() {
		case 't':
			properties[i].Value = jsontext.Value(`{}`)
		case 'f':
			properties[i].Value = jsontext.Value(`{"not":{}}`)
		default:
		}
	}
	schema.Set("properties", properties.Encode())
	return stdjson.RawMessage(schema.Encode())
}
