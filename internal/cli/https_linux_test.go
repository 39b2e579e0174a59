package cli_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// serveTLS serves by HTTP/2, under a certificate that no system trusts.
func serveTLS(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(func() {
		server.Config.Close() // first, as Close would wait for the streams of open sessions
		server.Close()
	})
	return server
}

// behindTLS returns the https address of a plain one.
func behindTLS(t *testing.T, address string) string {
	plain := must(url.Parse(address))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: plain.Scheme, Host: plain.Host})
	return serveTLS(t, proxy).URL + plain.Path
}

// trustingProcess starts a server that trusts those of serveTLS.
func trustingProcess(t *testing.T) process {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: serveTLS(t, nil).Certificate().Raw})
	return serveProcess(t, t.TempDir(), "", "SSL_CERT_FILE="+file(t, "authority.pem", string(authority)))
}

const httpsKey = "key-for-https-0123456789"

func keyedTool(name, method, address string) string {
	return Tool(name, fmt.Sprintf(`"request": {"type": "http", "method": %q, "url": %q, "headers": {"Authorization": "Bearer %s"}}`, method, address, httpsKey))
}

func TestEveryKindOfToolOverHTTPS(t *testing.T) {
	t.Parallel()
	server, backend := trustingProcess(t), StartBackend(t)
	secure := behindTLS(t, backend.URL)
	notes := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "echo"}}})
	server.Do("POST /endpoints", `{"name": "notes", "kind": "mcp", "url": %q}`, behindTLS(t, notes.URL))
	server.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q}`, Spec(secure))
	model := server.Model(Calls(`pay {"n":1}`, `getOrder {"id":7}`, `echo {"n":2}`), Says("Done."))
	server.Do("PATCH /providers/fake", `{"base_url": %q, "api_key": %q}`, behindTLS(t, model.URL), httpsKey+"-of-the-model")

	server.Run(Tools(keyedTool("pay", "post", secure+"/pay")), `"bindings": [{"endpoints": [{"endpoint": "notes"}, {"endpoint": "orders"}]}]`).
		Has("output", "Done.", "tool_calls.#.status", `["ok","ok","ok"]`).
		Has("tool_calls.0.result", `~POST /pay {"n":1}`, "tool_calls.1.result", "GET /orders/7", "tool_calls.2.result", `{"n":2}`).
		Lacks(httpsKey)
	if paid := backend.Requests("/pay"); len(paid) != 1 || paid[0].Get("Authorization") != "Bearer "+httpsKey {
		t.Errorf("the backend got %v, want one request with the key", paid)
	}
}

func TestAnUntrustedCertificateGetsNoRequest(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`), Says("It failed."))
	in.Run(Tools(keyedTool("pay", "post", behindTLS(t, backend.URL+"/pay")))).
		Has("status", "completed", "tool_calls.0.status", "error", "tool_calls.0.error", "~certificate")
	if paid := backend.Requests("/pay"); paid != nil {
		t.Errorf("the backend got %v", paid)
	}
}

func TestAWriteOverHTTP2GoesOnceAndItsKeyNeverInClear(t *testing.T) {
	t.Parallel()
	server, plain := trustingProcess(t), StartBackend(t)
	var writes atomic.Int32
	secure := serveTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.Redirect(w, r, plain.URL+"/moved", http.StatusFound)
		} else if r.ProtoMajor == 2 {
			writes.Add(1)
			panic(http.ErrAbortHandler) // which resets the stream
		}
	})).URL
	server.Model(Calls(`look {}`), Calls(`pay {}`))
	server.Run(Tools(keyedTool("look", "get", secure), keyedTool("pay", "post", secure))).
		Has("status", "waiting", "tool_calls.1.status", "outcome_unknown")
	if writes.Load() != 1 {
		t.Errorf("the write arrived %d times", writes.Load())
	}
	if moved := fmt.Sprint(plain.Requests("/moved")); strings.Contains(moved, httpsKey) {
		t.Errorf("the key followed a redirect to plain http: %s", moved)
	}
}
