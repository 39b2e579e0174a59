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

func newClient() *http.Client {
	return &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4 * runsAtOnce}}
}

// repeat makes a number of runs, some at once, and returns how long they took.
func repeat(b *testing.B, runs, atOnce int, run func() error) time.Duration {
	began := time.Now()
	var group errgroup.Group
	group.SetLimit(atOnce)
	for range runs {
		group.Go(run)
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return time.Since(began)
}

// runBatch returns the CPU time that p spends on a batch of runs.
func runBatch(b *testing.B, p process, run func() error) time.Duration {
	before := p.cpu(b)
	repeat(b, runsPerBatch, runsAtOnce, run)
	return p.cpu(b) - before
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// perRunMS divides the time of a benchmark that has made one batch in each iteration.
func perRunMS(b *testing.B, total time.Duration) float64 {
	return milliseconds(total) / float64(b.N*runsPerBatch)
}

// await polls until something is done, and gives up after nine minutes, before a held turn times out.
func await(b *testing.B, what string, done func() bool) {
	for deadline := time.Now().Add(9 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatal("gave up waiting until ", what)
		}
	}
}

// completeRun starts a run through the API, and returns it once it has completed.
func completeRun(client *http.Client, server, body string) (gjson.Result, error) {
	run, err := postRun(client, server+"/api/v1/runs?wait=1m", body)
	if err == nil && run.Get("status").Str != "completed" {
		err = fmt.Errorf("the run did not complete: %s", run)
	}
	return run, err
}

// startRuns starts runs of a prompt, and does not wait for them.
func startRuns(b *testing.B, server process, prompt string, runs int) {
	client := newClient()
	defer client.CloseIdleConnections()
	repeat(b, runs, runsAtOnce, func() error {
		_, err := postRun(client, server.url+"/api/v1/runs", invocation(prompt))
		return err
	})
}

func postRun(client *http.Client, url, body string) (run gjson.Result, err error) {
	req, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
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
	if err == nil && resp.StatusCode != http.StatusCreated {
		err = fmt.Errorf("the run was not started: %s", reply)
	}
	return gjson.ParseBytes(reply), err
}
