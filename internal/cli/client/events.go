package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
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
	lastID string     // of the last event, from which a new connection resumes
	status run.Status // as of that event
}

// Follow returns a Follower that starts at the run's first event.
func (c *Client) Follow(runID string) *Follower {
	return &Follower{client: c, runID: runID, lastID: "0", status: run.Queued}
}

// UntilInactive passes on the events that are new, and returns once the run has ended or
// waits for a person. It can be called again to go on from there.
func (f *Follower) UntilInactive(ctx context.Context, onEvent func(run.EventData)) error {
	lastHeard := time.Now()
	for {
		connected, err := f.read(ctx, onEvent)
		if connected {
			lastHeard = time.Now()
		}
		if err == nil && !f.status.Active() {
			return nil
		}
		_, refused := errors.AsType[*fault.Error](err)
		if refused || time.Since(lastHeard) > reconnectFor {
			return err
		}
		select {
		case <-time.After(reconnectEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// read passes on the events of one connection, until it ends. connected is false if it could
// not be made, or sent what cannot be read.
func (f *Follower) read(ctx context.Context, onEvent func(run.EventData)) (connected bool, err error) {
	resp, err := f.client.send(ctx, http.MethodGet, "/runs/"+f.runID+"/events", nil, http.Header{"Last-Event-Id": {f.lastID}})
	if err != nil {
		return false, err
	}
	defer resp.Body.Close()
	for fields, err := range events(resp.Body) {
		if err != nil {
			return true, err
		}
		if err := f.dispatch(fields, onEvent); err != nil {
			return false, err
		}
	}
	return true, nil
}

// events yields the fields of each whole event in one of the server's streams, and then the
// error that has broken it, if any. A comment is an event with no fields.
func events(stream io.Reader) iter.Seq2[map[string]string, error] {
	return func(yield func(map[string]string, error) bool) {
		lines := bufio.NewReader(stream)
		fields := map[string]string{}
		for {
			line, err := lines.ReadString('\n')
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
			if name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); name != "" {
				fields[name] = value
				continue
			}
			if !yield(fields, nil) {
				return
			}
			clear(fields)
		}
	}
}

// dispatch decodes one event and passes it on. It skips one that it does not know, which
// a newer server may send.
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
