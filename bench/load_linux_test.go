package bench

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
)

const (
	runsAtOnce   = 64
	runsPerBatch = 1024
)

// runBatch returns the CPU time that p spends on a batch of runs.
func runBatch(b *testing.B, p process, run func() error) time.Duration {
	before := p.cpu(b)
	var group errgroup.Group
	group.SetLimit(runsAtOnce)
	for range runsPerBatch {
		group.Go(run)
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return p.cpu(b) - before
}

// completeRun starts a run through the API, and returns it once it has completed.
func completeRun(client *http.Client, server, body string) (run gjson.Result, err error) {
	req, err := http.NewRequest(http.MethodPost, server+"/api/v1/runs?wait=1m", strings.NewReader(body))
	if err != nil {
		return run, err
	}
	req.Header.Set("Authorization", "Bearer "+apptest.Token)
	resp, err := client.Do(req)
	if err != nil {
		return run, err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if run = gjson.ParseBytes(reply); err == nil && run.Get("status").Str != "completed" {
		err = fmt.Errorf("the run did not complete: %s", reply)
	}
	return run, err
}
