package api

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolroom-dev/toolroom/internal/api/mcp"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// mcpPrefix starts the paths at which toolsets are served.
const mcpPrefix = "/mcp/"

func isMCP(path string) bool { return strings.HasPrefix(path, mcpPrefix) }

type gatewayParams struct {
	Toolset    string `path:"toolset" doc:"name, name@3 or name@label"`
	Session    string `query:"session" doc:"For the runs of its calls. By default, the client's MCP session if it has one."`
	OnBehalfOf string `query:"on_behalf_of" doc:"Your application's name for the user whose logins are used. It takes a delegate token."`
}

// An rpcFailure is a refusal in JSON-RPC's shape, which is the only one that MCP's clients read.
type rpcFailure struct {
	Version string   `json:"jsonrpc" enum:"2.0"`
	ID      *string  `json:"id" doc:"Always null."`
	Error   rpcError `json:"error"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func newGateway(c Config) *mcp.Server {
	return mcp.NewServer(mcp.Config{
		Toolsets: c.Toolsets, Runs: c.Runs, Log: c.Log, URL: c.URL,
		MaxSessions: c.MaxMCPSessions, HoldTime: c.MCPHoldTime, Unattended: c.Unattended,
	})
}

func (s *server) addGatewayRoutes() {
	g := group{s, "Toolsets over MCP", inProject}
	post := handleMCP(g, route{"POST /mcp/{toolset}", runners, "sendMCPMessage", "Send a toolset one message of MCP", http.StatusOK},
		func(req *request, client mcp.Client) error {
			var message jsontext.Value
			if _, err := s.readBody(req, &message); err != nil {
				return err
			}
			return s.gateway.Post(req.w, req.r, client, bytes.TrimSpace(message))
		})
	post.RequestBody = &huma.RequestBody{Required: true, Content: jsonContent(&huma.Schema{Type: huma.TypeObject})}
	handleMCP(g, route{"GET /mcp/{toolset}", runners, "listenToToolset", "Be told when a toolset's tools change", http.StatusOK},
		func(req *request, client mcp.Client) error { return s.gateway.Listen(req.w, req.r, client) })
	// There is no DELETE. As nothing is kept of a session, none can be ended, which MCP says with 405.
}

// handleMCP adds a route of a toolset, whose handler writes its own reply.
func handleMCP(g group, r route, handler func(*request, mcp.Client) error) *huma.Operation {
	op := register(g, r, func(ctx context.Context, _ auth.Scope, p gatewayParams) (*huma.StreamResponse, error) {
		req := requestOf(ctx)
		client, err := g.admitMCPClient(ctx, req, p)
		if err == nil {
			err = handler(req, client)
		}
		if err != nil {
			g.writeError(req.w, req.r, err)
		}
		return &huma.StreamResponse{Body: func(huma.Context) {}}, nil
	})
	g.openToToolsetTokens(r.pattern)
	op.Security = []map[string][]string{{tokenScheme: {}}}
	op.Responses["default"].Content = jsonContent(schemaOf[rpcFailure](g))
	op.Responses["default"].Content["text/plain"] = &huma.MediaType{} // as the SDK refuses what is not MCP
	if ok := op.Responses["200"]; ok != nil {
		ok.Content = map[string]*huma.MediaType{"text/event-stream": {}}
	}
	return op
}

// admitMCPClient finds the toolset of a request that ServeHTTP has admitted to its project.
func (s *server) admitMCPClient(ctx context.Context, req *request, p gatewayParams) (client mcp.Client, err error) {
	if err := run.ValidateSession(p.Session); err != nil {
		return client, err
	}
	// This comes first, so that a limited token does not learn which toolsets there are.
	if ref := versions.ParseRef(p.Toolset); !req.caller.ReachesToolset(ref.Name, ref.Selector) {
		return client, fault.Forbidden("this token is limited to other toolsets than %.200q", p.Toolset)
	}
	client = mcp.Client{
		ProjectName: req.project.Name, Ref: p.Toolset, Session: p.Session,
		Explain: func(err error) string { return s.problem(req.r, err).Detail },
		Readmit: func(ctx context.Context) error {
			_, err := s.Auth.ByToken(ctx, bearerToken(req.r))
			return err
		},
	}
	if client.Scope, err = actingFor(ctx, req.scope, p.OnBehalfOf); err != nil {
		return client, err
	}
	if s.MCPVariables != nil {
		client.Scope.Variables = s.MCPVariables
	}
	client.Toolset, err = s.Toolsets.Serve(ctx, client.Scope, p.Toolset)
	return client, err
}

// sendRPCFailure sends a problem in JSON-RPC's shape, with its own status.
func sendRPCFailure(w http.ResponseWriter, problem *huma.ErrorModel) {
	code := jsonrpc.CodeInvalidRequest
	if problem.Status >= http.StatusInternalServerError {
		code = jsonrpc.CodeInternalError
	}
	sendJSON(w, problem.Status, rpcFailure{Version: "2.0", Error: rpcError{Code: code, Message: problem.Detail}})
}
