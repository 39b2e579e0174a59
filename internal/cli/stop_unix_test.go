//go:build unix

package cli_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// A site is where the processes of one install run, on the database that the tests use.
type site struct {
	t         *testing.T
	dir       string
	variables []string
}

func newSite(t *testing.T, grace string) site {
	s := site{t, t.TempDir(), []string{"TOOLROOM_GRACE=" + grace, "TOOLROOM_ADMIN_TOKEN=" + Token}}
	if dbtest.OnPostgreSQL() {
		s.variables = append(s.variables, "TOOLROOM_DATABASE_URL="+dbtest.URL(t), "TOOLROOM_SECRET_KEY="+SecretKey)
	}
	return s
}

func (s site) serve() process { return serveProcess(s.t, s.dir, Token, s.variables...) }

// successor returns a function that gives the process which takes over: on
// PostgreSQL a peer that runs from now on, and on SQLite the next start.
func (s site) successor() func() process {
	if !dbtest.OnPostgreSQL() {
		return s.serve
	}
	s.dir = s.t.TempDir()
	peer := s.serve()
	return func() process { return peer }
}

func (p process) terminate() {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		p.TB.Fatal(err)
	}
}

// drain returns once the process has heard SIGTERM, which ends a wait for a run.
func (p process) drain(run string) {
	p.terminate()
	p.Get(run+"?wait=10m").Has("status", "running")
}

func (p process) exitsCleanly() {
	if err := p.cmd.Wait(); err != nil {
		p.TB.Fatal(err)
	}
}

func TestSIGTERMLetsCallsEndAndHandsTheRestOver(t *testing.T) {
	t.Parallel()
	site, backend := newSite(t, "10m"), StartBackend(t)
	server := site.serve()
	server.Provider("fake", llmtest.OpenAIChat, playScript)
	tools := Tools(HTTPTool("slow", "post", backend.URL+"/held", longTimeout), HTTPTool("next", "post", backend.URL+"/next"))
	path := server.Do("POST /runs", `{"prompt": %s}`, Asks("slow,next", tools)).Path()
	<-backend.Held
	successor := site.successor()

	server.drain(path)
	server.Send("GET //readyz", "").Refused(http.StatusServiceUnavailable, "stopping")
	server.Get("//healthz")
	if server.Send("POST /runs", `{"prompt": `+Prompt()+`}`).Refused(http.StatusServiceUnavailable, "stopping").Header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	backend.Release()
	server.exitsCleanly()

	next := successor()
	next.Wait(path).Has("status", "completed", "tool_calls.#.status", `["ok","ok"]`, "tool_calls.#.attempts", "[1,1]")
	wantTurns := `toolroom_model_request_duration_seconds_count{model="m",provider="fake"} 2`
	if scrape := next.Get("//metrics").Body; !strings.Contains(scrape, wantTurns) || len(backend.Requests("/held")) != 1 {
		t.Errorf("the slow call was sent %d times, or the successor has not made both of the later turns:\n%s", len(backend.Requests("/held")), scrape)
	}
}

func TestCallsThatOutlastTheGraceAreHandedOverSafely(t *testing.T) {
	t.Parallel()
	site, backend := newSite(t, "50ms"), StartBackend(t)
	server := site.serve()
	server.Model(Calls(`read {}`, `write {}`))
	path := server.Begin(Tools(HTTPTool("read", "get", backend.URL+"/held/read", longTimeout), HTTPTool("write", "post", backend.URL+"/held/write", longTimeout)))
	<-backend.Held
	<-backend.Held
	successor := site.successor()

	server.terminate()
	server.exitsCleanly()
	backend.Release()
	successor().Wait(path).Has("status", "waiting", "tool_calls.#.status", `["ok","outcome_unknown"]`)
	if reads, writes := len(backend.Requests("/held/read")), len(backend.Requests("/held/write")); reads != 2 || writes != 1 {
		t.Errorf("the backend had %d reads and %d writes, want 2 and 1", reads, writes)
	}
}

func TestASecondSignalEndsTheProcessAtOnce(t *testing.T) {
	t.Parallel()
	server, backend := newSite(t, "10m").serve(), StartBackend(t)
	server.Model(Calls(`write {}`))
	path := server.Begin(Tools(HTTPTool("write", "post", backend.URL+"/held", longTimeout)))
	<-backend.Held
	server.drain(path)
	server.terminate()
	if err := server.cmd.Wait(); err == nil || err.Error() != "signal: terminated" {
		t.Errorf("the process ended with %v", err)
	}
}
