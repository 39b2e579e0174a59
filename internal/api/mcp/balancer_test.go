package mcp_test

import (
	"context"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// balanced returns a client whose requests go to each of the processes in turn.
func balanced(processes ...*Install) Client {
	var requests atomic.Int64
	balancer := httptest.NewServer(&httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(processes[int(requests.Add(1))%len(processes)].URL)
		r.SetURL(target)
	}})
	c := processes[0].Client
	c.TB.Cleanup(balancer.Close)
	c.URL = balancer.URL
	return c
}

func TestBehindABalancerThatIsNotSticky(t *testing.T) {
	t.Parallel()
	eachRevision(t, func(t *testing.T, connect func(Client, string, *sdk.ClientOptions) *sdk.ClientSession) {
		in := Start(t)
		peer := in.StartPeer()
		heard, stopped := make(chan string, 8), make(chan struct{})
		server := in.MCP("m", mcptest.Tool{Name: "echo"},
			mcptest.Tool{Name: "watch", ReadOnly: true, Handler: func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Message: "watching"})
				<-ctx.Done()
				stopped <- struct{}{}
				return nil, ctx.Err()
			}})
		in.Toolset("shop", Bind("m"))
		session := connect(balanced(in, peer), "shop", &sdk.ClientOptions{
			ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { heard <- "changed" },
			ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { heard <- r.Params.Message },
		})
		call := func(name string) {
			t.Helper()
			if result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name}); err != nil || result.IsError {
				t.Fatal(result, err)
			}
		}

		for range 4 { // each has been delivered, and so is no repeat for the other process
			call("echo")
		}
		expect.Equal(t, "writes", len(server.Calls()), 4)

		for _, saver := range []*Install{in, peer} {
			ctx, cancel := context.WithCancel(t.Context())
			go session.CallTool(ctx, &sdk.CallToolParams{Name: "watch", Meta: sdk.Meta{"progressToken": "p"}}) //nolint:errcheck // it is cancelled
			expect.Equal(t, "progress", <-heard, "watching")
			cancel()
			<-stopped
			in.Await("/runs", "items.0.status", "cancelled")

			added := "v" + saver.Get("/toolsets/shop").Field("version")
			saver.Toolset("shop", Bind("m"), Tools(HTTPTool(added, "get", StartBackend(t).URL)))
			expect.Equal(t, "notice", <-heard, "changed")
			call(added)
			call(added)
		}
	})
}
