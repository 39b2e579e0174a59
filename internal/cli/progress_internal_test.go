package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

func TestTheBarCountsTowardsTheEndOfATrial(t *testing.T) {
	t.Parallel()
	var line strings.Builder
	progressBar{w: &line}.draw(batch.Progress{
		Busy: true, Total: 2000, BeyondTrial: 1900, Counts: batch.Counts{Finished: 70, Failed: 5, Pending: 1925},
		ItemsPerMinute: 10, SecondsLeft: new(150), Tokens: 900,
	}, []string{"5 errors"})
	if want := "[############----] 75/100, 5 errors, 10/min, 2m30s left, 900 tokens, a trial, of 2000 in all\n"; line.String() != want {
		t.Errorf("got %swant %s", &line, want)
	}
}

func TestACheckWhoseServerIsLostIsNamed(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer proxy.Close()
	api := &client.Client{BaseURL: proxy.URL, HTTP: proxy.Client()}
	_, err := awaitCheck(t.Context(), Process{Stderr: io.Discard}, api, eval.Check{CheckSummary: eval.CheckSummary{ID: "check_1"}})
	expect.Error(t, err, "check_1 could not be followed, and may go on without this command")
}
