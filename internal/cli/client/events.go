package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A broken stream is resumed for long enough to outlast a server's restart.
const (
	reconnectEvery = 500 * time.Millisecond
	reconnectFor   = time.Minute
)

// A Follower reads a run's events, each once, over as many connections as it takes.
type Follower struct {
	client *Client
	runID  string
	lastID string
	status run.Status
}

// Follow returns a Follower that starts at the run's first event.
func (c *Client) Follow(runID string) *Follower {
	return &Follower{client: c, runID: runID, lastID: "0", status: run.Queued}
}

// UntilRest passes on the events that are new, and returns once the run is not active.
func (f *Follower) UntilRest(ctx context.Context, onEvent func(run.EventData)) error {
	lastHeard := time.Now()
	for {
		connected, err := f.read(ctx, onEvent)
		if connected {
			lastHeard = time.Now()
		}
		_, refused := errors.AsType[*fault.Error](err)
		if refused || err == nil && !f.status.Active() || time.Since(lastHeard) > reconnectFor {
			return err
		}
		select {
		case <-time.After(reconnectEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (f *Follower) read(ctx context.Context, onEvent func(run.EventData)) (connected bool, err error) {
	resp, err := f.client.send(ctx, http.MethodGet, "/runs/"+f.runID+"/events", nil, http.Header{"Last-Event-Id": {f.lastID}})
	if err != nil {
		return false, err
	}
	defer resp.Body.Close()
	lines, fields := bufio.NewReader(resp.Body), map[string]string{}
	for {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return true, nil
		}
		if err != nil {
			return true, err
		}
		if name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); name != "" {
			fields[name] = value
			continue
		}
		if err := f.dispatch(fields, onEvent); err != nil {
			return false, err
		}
		clear(fields)
	}
}

// dispatch skips events that it does not know, which a newer server may send.
func (f *Follower) dispatch(fields map[string]string, onEvent func(run.EventData)) error {
	for _, data := range run.EventTypes() {
		if data.EventName() != fields["event"] {
			continue
		}
		if err := json.Unmarshal([]byte(fields["data"]), data, jsontext.AllowDuplicateNames(true)); err != nil {
			return fmt.Errorf("read a %s event: %w", data.EventName(), err)
		}
		if event, ok := data.(*run.StatusEvent); ok {
			f.status = event.Status
		}
		onEvent(data)
	}
	if id, ok := fields["id"]; ok {
		f.lastID = id
	}
	return nil
}
