package rig

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

const shopToolset = `{"name": "shop", "tools": [
	{"name": "ship", "description": "Ships.", "request": {"method": "post", "url": "%s/ship"}},
	{"name": "refund", "description": "Refunds.", "approval": true, "request": {"method": "post", "url": "%[1]s/refund"}}]}`

func toolCall(tool string) apiRequest {
	a := post("", fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": {}}}`, tool))
	a.path = "/mcp/shop"
	return a.with("Accept", "application/json, text/event-stream")
}

// callTool makes a call as an MCP client, whose answer must hold the text.
func (r *rig) callTool(tool, want string) {
	if status, body := r.try(r.anyServer(), toolCall(tool)); !strings.Contains(string(body), want) {
		r.t.Fatalf("%s should have been answered %q, and got %d: %s", tool, want, status, body)
	}
}

// answerOnly answers the one call that is in the inbox.
func (r *rig) answerOnly(answer string) {
	inbox := list[struct{ ID string }](r, "/inbox?")
	if len(inbox) != 1 {
		r.t.Fatalf("the inbox has %d calls, want 1", len(inbox))
	}
	r.must(r.call(post("/inbox/"+inbox[0].ID+"/answer", answer), nil))
}

func TestAToolsetsWriteOutlastsAKill(t *testing.T) {
	t.Parallel()
	var shipments, refunds atomic.Int32
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, _ = io.Copy(io.Discard, req.Body) // or it would not learn that its caller has died
		if req.URL.Path == "/refund" {
			fmt.Fprint(w, "Refund ", refunds.Add(1))
		} else if shipments.Add(1) == 1 {
			<-req.Context().Done()
		}
	}))
	t.Cleanup(backend.Close)
	r := newRig(t, install{processes: 1, flags: []string{"--mcp-hold-time", "1ms"}})
	doomed := r.launch()
	r.awaitServers()
	r.must(r.call(post("/toolsets", fmt.Sprintf(shopToolset, backend.URL)), nil))
	haveCompleted := func(n int) func() bool {
		return func() bool { return len(list[run](r, "/runs?status=completed&")) == n }
	}

	r.callTool("refund", "has not been sent. It waits for a person's approval")
	r.answerOnly(`{"action": "approve"}`)
	r.await("the refund", haveCompleted(1))
	r.background.Go(func() { r.try(doomed, toolCall("ship")) })
	r.await("the shipment to reach the backend", func() bool { return shipments.Load() == 1 })

	doomed.end(syscall.SIGKILL)
	<-doomed.exited
	r.launch()
	r.awaitServers()

	r.callTool("refund", `"Refund 1"`)
	r.callTool("ship", "may or may not have taken effect")
	r.callTool("ship", "may or may not have taken effect")
	r.answerOnly(`{"action": "respond", "content": "It has shipped."}`)
	r.await("the shipment", haveCompleted(2))
	r.callTool("ship", "It has shipped.")

	r.callTool("refund", "It waits for a person's approval") // the first has been delivered, so this is a new one
	if shipments.Load() != 1 || refunds.Load() != 1 {
		t.Errorf("the backend has had %d shipments and %d refunds, want one of each", shipments.Load(), refunds.Load())
	}
}
