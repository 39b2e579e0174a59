// Package runtest has what the tests of several packages under project/run share. Those
// tests start a whole install with package apptest, and speak to its API.
package runtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

const (
	// NeedsApproval is the member of a tool whose calls wait for approval.
	NeedsApproval = `"approval": true`
	// Approval is the body that approves a call of the inbox.
	Approval = `{"action": "approve"}`
)

// Results returns the body that gives each of some calls the result "typed".
func Results(callIDs ...string) string {
	var items []string
	for _, id := range callIDs {
		items = append(items, fmt.Sprintf(`{"call_id": %q, "content": "typed"}`, id))
	}
	return `{"results": [` + strings.Join(items, ",") + `]}`
}

// Item returns the path of the i-th call on a page of the inbox.
func Item(page apptest.Reply, i int) string {
	return "/inbox/" + page.Field(fmt.Sprintf("items.%d.id", i))
}

// CountingBackend returns the URL of a server, and the number of POSTs that it has had.
func CountingBackend(t *testing.T, handler http.HandlerFunc) (string, *atomic.Int32) {
	writes := &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			writes.Add(1)
		}
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, writes
}

// Drop is a handler that closes its connection without an answer.
func Drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// PayWithRetry returns the tools of a prompt: a POST called pay, which has a retry block.
func PayWithRetry(url string, attempts int, members ...string) string {
	request := fmt.Sprintf(`"request": {"type": "http", "method": "post", "url": %q, "retry": {"maxAttempts": %d, "initialDelay": 1}}`, url, attempts)
	return apptest.Tools(apptest.Tool("pay", append(members, request)...))
}

// PayThenAnswer adds a model that calls pay once in each run.
func PayThenAnswer(in *apptest.Install) {
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Results()) == 0 {
			return apptest.Calls(`pay {}`)
		}
		return apptest.Says("Done")
	})
}
