package engine_test

import (
	"io"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
)

func answerWith(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func TestRetryCoversOnlyWhatTheBackendAnswered(t *testing.T) {
	t.Parallel()
	hang := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // a server notices a hang-up only after the body
		<-r.Context().Done()
	}
	loseReceipt := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/receipt", http.StatusSeeOther)
		} else {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}
	in := Start(t)
	runtest.PayThenAnswer(in)
	for name, test := range map[string]struct {
		handler  http.HandlerFunc
		attempts int
		members  []string
		status   string
		writes   int32
	}{
		"dropped":            {runtest.Drop, 3, nil, "outcome_unknown", 1},
		"timed out":          {hang, 3, []string{`"timeout_ms": 300`}, "outcome_unknown", 1},
		"one attempt":        {runtest.Drop, 1, nil, "outcome_unknown", 1},
		"504":                {answerWith(504), 3, nil, "outcome_unknown", 1},
		"receipt lost":       {loseReceipt, 3, nil, "outcome_unknown", 1},
		"503":                {answerWith(503), 3, nil, "error", 3},
		"504 and idempotent": {answerWith(504), 3, []string{`"idempotent": true`}, "error", 3},
	} {
		url, writes := runtest.CountingBackend(t, test.handler)
		run := in.Run(runtest.PayWithRetry(url, test.attempts, test.members...))
		if status := run.Field("tool_calls.0.status"); status != test.status || writes.Load() != test.writes {
			t.Errorf("%s: %s after %d writes, want %s after %d", name, status, writes.Load(), test.status, test.writes)
		}
	}
}

func TestAnOpenAPIWriteAnsweredBy504HasAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	in := Start(t)
	url, _ := runtest.CountingBackend(t, answerWith(504))
	in.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q}`, Spec(url))
	in.Model(Calls(`addNote {"text": "Hi"}`))
	in.Run(Bind("orders")).Has("status", "waiting", "tool_calls.0.status", "outcome_unknown", "tool_calls.0.attempts", "1")
}
