package api_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path"
	"strings"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const markedAsRetry = "X-Stainless-Retry-Count: 1"

// A heldAgent is the prompt agent, which makes one write that its backend holds.
type heldAgent struct {
	*Install
	backend *Backend
}

func startHeldAgent(t *testing.T) heldAgent {
	a := heldAgent{Start(t), StartBackend(t)}
	a.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Results()) == 0 {
			return Calls(`book {}`)
		}
		return Says("Booked.")
	})
	saveAgent(a.Client, Tools(HTTPTool("book", "post", a.backend.URL+"/held")))
	return a
}

// hangUpInWrite sends a greeting, and closes its connection once the write is held. It
// returns the run's id when the server has noted that.
func (a heldAgent) hangUpInWrite() string { return a.hangUpInWriteAt(completions, greeting()) }

func (a heldAgent) hangUpInWriteAt(request, body string) string {
	ctx, hangUp := context.WithCancel(a.TB.Context())
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, a.URL+strings.TrimPrefix(request, "POST /"), strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+a.Token)
	go func() {
		<-a.backend.Held
		hangUp()
	}()
	if resp, err := http.DefaultClient.Do(req); err == nil {
		resp.Body.Close()
		a.TB.Fatalf("the request was answered with %s", resp.Status)
	}
	id := a.Get("/runs").Field("items.0.id")
	for state := ""; state != "closed"; {
		state, _ = db.Column[string](a.DB.Read(a.TB.Context()).Row(`SELECT state FROM served_requests WHERE run_id = $1`, id))
	}
	return id
}

func (a heldAgent) exec(statement string) {
	a.TB.Helper()
	if _, err := a.DB.Writer().ExecContext(a.TB.Context(), statement); err != nil {
		a.TB.Fatal(err)
	}
}

func (a heldAgent) wantWrites(want int) {
	a.TB.Helper()
	if got := len(a.backend.Requests("/held")); got != want {
		a.TB.Fatalf("there were %d writes, want %d", got, want)
	}
}

func TestAnEqualRequestJoinsARunThatHasLostItsCaller(t *testing.T) {
	t.Parallel()
	a := startHeldAgent(t)
	id := a.hangUpInWrite()
	a.backend.Release()
	a.Wait("/runs/"+id).Has("status", "completed")

	a.WithToken("other", "runner").Do(completions, greeting()).Lacks(id)
	a.Do(completions, greeting(`"seed": 1`)).Lacks(id)
	a.wantWrites(3)
	a.Do(completions, greeting()).Has("id", id, "choices.0.message.content", "Booked.")
	a.wantWrites(3)
	a.Do(completions, greeting()).Lacks(id) // as that one has been answered
	a.wantWrites(4)
}

func TestOfTwoEqualRequestsAtOnceOnlyOneJoinsALostRun(t *testing.T) {
	t.Parallel()
	a := startHeldAgent(t)
	peer := a.StartPeer()
	id := a.hangUpInWrite()
	a.backend.Release()
	a.Wait("/runs/"+id).Has("status", "completed")

	a.InTurn(db.RunLock(id),
		func() { peer.Do(completions, greeting()).Has("id", id) },
		func() { a.Do(completions, greeting()).Lacks(id) })
	a.wantWrites(2)
}

func TestOnlyAMarkedRetryJoinsARunThatHasItsCaller(t *testing.T) {
	t.Parallel()
	a := startHeldAgent(t)
	first := openStream(a.Client, greeting(streaming), "X-Stainless-Retry-Count: 0")
	if retry := openStream(a.Client, greeting(streaming), markedAsRetry); retry.runPath() != first.runPath() {
		t.Error("a marked retry has started a run")
	}
	second := openStream(a.Client, greeting(streaming))
	a.backend.Release()
	if first.rest().text() != "Booked." || second.rest().text() != "Booked." {
		t.Errorf("the streams are %q and %q", first.events, second.events)
	}
	a.Send(completions, greeting(), markedAsRetry).Has("choices.0.message.content", "Booked.")
	a.wantWrites(2)

	a.exec(`UPDATE served_requests SET seen_at = seen_at - 601000`)
	a.Send(completions, greeting(), markedAsRetry).Has("choices.0.message.content", "Booked.")
	a.wantWrites(3)
}

func TestARetryJoinsItsRunAcrossACrash(t *testing.T) {
	t.Parallel()
	for _, header := range []string{markedAsRetry, "X-Stainless-Retry-Count: 0"} {
		a := startHeldAgent(t)
		id := a.hangUpInWrite()
		a.exec(`UPDATE served_requests SET state = 'open', seen_at = 0`) // as a kill leaves it, however long the request has taken
		a.Restart()
		a.Send(completions, greeting(), header).Refused(http.StatusConflict, "book (outcome_unknown)").Has("error.run_id", id)
		a.wantWrites(1)
	}
}

func TestAKilledProcessIsToldFromALiveOneAtOnce(t *testing.T) {
	t.Parallel()
	a := startHeldAgent(t)
	peer := a.StartPeer()
	first := openStream(peer.Client, greeting(streaming))
	if second := openStream(a.Client, greeting(streaming)); second.runPath() == first.runPath() {
		t.Error("a request has joined one whose process is running")
	}
	a.exec(`INSERT INTO processes (id, beats) VALUES ('proc_killed', 1)`) // which nobody has missed yet
	a.exec(`UPDATE served_requests SET process = 'proc_killed' WHERE run_id = '` + path.Base(first.runPath()) + `'`)
	if third := openStream(a.Client, greeting(streaming)); third.runPath() != first.runPath() {
		t.Error("a request has not joined the one whose process was killed")
	}
	a.backend.Release()
}

func TestARepeatTakesUpTheRunOfAStreamThatWasLeft(t *testing.T) {
	t.Parallel()
	in, writes, reads := Start(t), StartBackend(t), StartBackend(t)
	in.Model(Calls(`book {}`), Calls(`find {}`), Says("Booked."))
	saveAgent(in.Client, Tools(HTTPTool("book", "post", writes.URL+"/book"), HTTPTool("find", "get", reads.URL+"/held")))
	left := openStream(in.Client, greeting(streaming))
	<-reads.Held
	left.Body.Close()
	in.Await(left.runPath(), "status", "cancelled")
	reads.Release()

	if again := readStream(in.Client, greeting(streaming)); again.text() != "Booked." || again.runPath() != left.runPath() {
		t.Errorf("the repeat streams %q", again.events)
	}
	in.Get(left.runPath()).Has("status", "completed", "tool_calls.#.status", `["ok","ok"]`, "tool_calls.0.attempts", "1")
}

func TestOnlyAFailureThatMayPassIsA5xx(t *testing.T) {
	t.Parallel()
	for providers, ours := range map[int]int{400: 400, 413: 400, 401: 424, 404: 424} {
		in := Start(t)
		in.Model(llmtest.Turn{Status: providers, Error: "no luck"})
		saveAgent(in.Client)
		wantRetry(t, in.Send(completions, greeting()).Refused(ours, "no luck").Has("error.code", "run_failed"), "false")
	}
}

func TestAFailureIsAnsweredByItsKindAndNotByTheProvidersStatus(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		turn llmtest.Turn
		want int
	}{
		{llmtest.Turn{Status: http.StatusBadRequest, Error: "Your credit balance is too low."}, http.StatusFailedDependency},
		{llmtest.Turn{Status: http.StatusInternalServerError, Error: "The prompt is too long."}, http.StatusBadRequest},
	} {
		in := Start(t)
		in.Model(tt.turn)
		saveAgent(in.Client)
		wantRetry(t, in.Send(completions, greeting()).Refused(tt.want, tt.turn.Error), "false")
	}
}

func TestAnEqualRequestResumesARunThatFailedAfterAWrite(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	busy := llmtest.Turn{Status: http.StatusServiceUnavailable, Error: "busy", RetryAfter: time.Millisecond}
	in.Model(Calls(`book {}`), busy, busy, busy, busy, busy, Says("Booked."))
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/book")))
	failed := in.Send(completions, greeting()).Refused(http.StatusBadGateway, "busy")
	wantRetry(t, failed, "false")
	in.Do(completions, greeting()).Has("id", failed.Field("error.run_id"), "choices.0.message.content", "Booked.")
}

func TestOpenAIsPythonClientRetriesAndParses(t *testing.T) {
	t.Parallel()
	client := exec.CommandContext(t.Context(), testenv.Python(t, "openai"), "testdata/openai_edges.py")
	in, backend := Start(t), StartBackend(t)
	model := in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		switch asked := req.Messages[1].Text; {
		case asked == "Too long":
			return llmtest.Turn{Status: http.StatusBadRequest, Error: "the context is too long"}
		case asked == "Refuse":
			return llmtest.Turn{Refusal: "I cannot."}
		case len(req.Results()) > 0:
			return Says(`{"number": 42}`)
		case asked == "Book":
			return Calls(`book {}`)
		default:
			return llmtest.Turn{Text: "Let me look.", Calls: Calls(asked + ` {}`).Calls}
		}
	})
	saveAgent(in.Client, Tools(HTTPTool("book", "post", backend.URL+"/held"), HTTPTool("find", "get", backend.URL), Tool("ask")))
	gate := releaseOnSecondRetry(t, in.URL, backend)

	var stderr strings.Builder
	client.Env, client.Stderr = []string{"OPENAI_BASE_URL=" + gate + "/v1", "OPENAI_API_KEY=" + in.Token}, &stderr
	report, err := client.Output()
	const want = `{"retried":"{\"number\": 42}","error":"BadRequestError","parsed":[42,42],"calls":["ask","ask"],"refusals":["I cannot.","I cannot."]}`
	if err != nil || strings.TrimSpace(string(report)) != want {
		t.Fatalf("the client reports %s(%v)\nwant %s\n%s", report, err, want, &stderr)
	}
	if writes := len(backend.Requests("/held")); writes != 1 {
		t.Errorf("a request and its retries made %d writes", writes)
	}
	if asked := strings.Count(fmt.Sprint(scriptsOf(model)), "Too long"); asked != 1 {
		t.Errorf("a request that the provider will never take was sent %d times", asked)
	}
}

func scriptsOf(model *llmtest.Server) (scripts []string) {
	for _, req := range model.Requests() {
		scripts = append(scripts, scriptOf(req))
	}
	return scripts
}

// releaseOnSecondRetry returns the URL of a proxy that releases the backend once a
// client has timed out twice.
func releaseOnSecondRetry(t *testing.T, target string, backend *Backend) string {
	server, _ := url.Parse(target)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Stainless-Retry-Count") == "2" {
			backend.Release()
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(gate.Close)
	return gate.URL
}

func TestARetryOfMessagesMayAskForFewerTokens(t *testing.T) {
	t.Parallel()
	a := startHeldAgent(t)
	const request = `{"model": "agent", "messages": [{"role": "user", "content": "Hello"}], "max_tokens": %d}`
	id := a.hangUpInWriteAt("POST //v1/messages", fmt.Sprintf(request, 32000))
	a.backend.Release()
	a.Do("POST //v1/messages", request, 21000).Has("id", id)
	a.wantWrites(1)
}
