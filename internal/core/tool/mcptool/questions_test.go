package mcptool_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const cityWithDefault = `{"city":{"type":"string","default":"Oslo"}}`

func TestAFormIsDeclinedOrNeverPut(t *testing.T) {
	check := func(t *testing.T, server mcptool.Server, revision string) {
		result, err := call(t.Context(), connect(t, server), "ask", cityWithDefault)
		if revision == mcptest.Stateless {
			expect.Contains(t, result.Text, "decline", `[The server asked the user "Which city?".`)
		} else {
			wantFailure(t, err, tool.Refused, "does not support elicitation")
		}
	}
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		server, _ := serve(t, options)
		check(t, at(server.URL), options.Revision)
	})
	for _, revision := range []string{"2025-11-25", mcptest.Stateless} {
		t.Run("stdio "+revision, func(t *testing.T) { check(t, stdio(revision), revision) })
	}
}

func TestTheServersOtherRequestsAreAnswered(t *testing.T) {
	//nolint:staticcheck // roots and sampling are deprecated, but servers still ask
	curious := func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		roots, rootsErr := req.Session.ListRoots(ctx, nil)
		_, samplingErr := req.Session.CreateMessage(ctx, &mcp.CreateMessageParams{})
		return mcptest.Text(fmt.Sprint(req.Session.Ping(ctx, nil), rootsErr, len(roots.Roots), samplingErr)), nil
	}
	for _, transport := range []mcptest.Transport{mcptest.Streamable, mcptest.StreamableJSON, mcptest.LegacySSE} {
		_, client := serve(t, mcptest.Options{Transport: transport, Tools: []mcptest.Tool{{Name: "curious", Handler: curious}}})
		expect.Contains(t, mustCall(t, client, "curious", "{}"), "<nil> <nil> 0", "Toolroom does not offer sampling/createMessage")
	}
}

func TestAResultThatCannotBeFollowed(t *testing.T) {
	for result, text := range map[string]string{
		`{"resultType":"input_required","inputRequests":{"q":{"method":"sampling/createMessage"}}}`: `needs "sampling/createMessage"`,
		`{"resultType":"task"}`: `a result of type "task"`,
	} {
		_, err := call(t.Context(), answering(t, "tools/call", result), "any", "{}")
		wantFailure(t, err, tool.Refused, text)
	}
	_, err := call(t.Context(), answering(t, "tools/call", `{"resultType":"input_required"}`), "any", "{}")
	wantFailure(t, err, tool.Faulted, "put the call off")
}

func TestEndlessQuestionsEnd(t *testing.T) {
	var mu sync.Mutex
	keys := map[string]bool{}
	_, client := serve(t, mcptest.Options{Revision: mcptest.Stateless, Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		mu.Lock()
		defer mu.Unlock()
		keys[m.request.Header.Get("Idempotency-Key")] = true
		m.reply(w, `"result":{"resultType":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{"mode":"url"}}}}`)
	})})
	_, err := call(t.Context(), client, "any", "{}")
	wantFailure(t, err, tool.Refused, "after 10 rounds")
	mu.Lock()
	defer mu.Unlock()
	expect.Equal(t, "distinct idempotency keys", len(keys), 10)
}
