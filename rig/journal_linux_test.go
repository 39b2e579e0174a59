package rig

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A journal follows the stored events of one run, across any number of connections.
type journal struct {
	rig    *rig
	runID  string
	lastID int

	order    string
	status   string
	turns    int
	results  map[step]bool
	failures []string
}

func (r *rig) newJournal(runID string) *journal {
	return &journal{rig: r, runID: runID, results: map[step]bool{}}
}

// read takes in the events of one connection, and returns the run's status after them.
func (j *journal) read() string {
	resp, err := j.rig.open(j.rig.anyServer(), get("/runs/"+j.runID+"/events").with("Last-Event-ID", j.lastID))
	if err != nil {
		return j.status
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		if body, _ := io.ReadAll(resp.Body); !isTransient(resp.StatusCode) {
			j.rig.fail("the events of the accepted run %s got %d: %s", j.runID, resp.StatusCode, body)
		}
		return j.status
	}
	fields := map[string]string{}
	for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
		if name, value, _ := strings.Cut(lines.Text(), ": "); lines.Text() != "" {
			fields[name] = value
			continue
		}
		if fields["id"] != "" {
			j.lastID++
			if fields["id"] != strconv.Itoa(j.lastID) {
				j.rig.fail("%s has sent event %s in place of event %d", j.runID, fields["id"], j.lastID)
			}
			j.apply(fields["event"], fields["data"])
		}
		clear(fields)
	}
	return j.status
}

func (j *journal) apply(name, data string) {
	var event struct {
		call
		Error   string
		Content string
		Message struct{ Content string }
	}
	if err := json.Unmarshal([]byte(data), &event); err != nil {
		j.rig.fail("%s has sent the event %s: %v", j.runID, data, err)
	}
	switch name {
	case "message":
		j.order = cmp.Or(j.order, event.Content) // any later message is a follow-up
	case "turn":
		j.rig.ledger.committed(turnOf(j.order, j.turns), event.Message.Content)
		j.turns++
	case "tool_call":
		s := event.Arguments.step
		if j.results[s] {
			j.rig.fail("%s already had its result, and is now %s", s, event.Status)
		}
		j.results[s] = j.rig.recordCall(event.call)
	case "status":
		j.status = event.Status
		if j.status == "failed" {
			j.checkFailure(event.Error)
		}
	}
}

// checkFailure checks that a run has failed for one of the two reasons that it may.
func (j *journal) checkFailure(failure string) {
	const attempts = 5
	next := j.rig.ledger.snapshot(turnOf(j.order, j.turns))
	switch {
	case strings.Contains(failure, "after 5 attempts") && len(next.requests)-next.countWith(none) >= attempts:
		j.failures = append(j.failures, "runs that a storm failed, and that were retried")
	case strings.Contains(failure, "recovered 5 times") && j.rig.ledger.counted(kills) > attempts:
		j.failures = append(j.failures, "runs that were killed too often, and that were retried")
	default:
		j.rig.fail("%s (%s) has failed: %s", j.order, j.runID, failure)
	}
}

// isComplete reports whether the run has completed with every turn, and a result for every call.
func (j *journal) isComplete() bool {
	var calls int
	for n := range script {
		calls += len(callsOf(j.order, n))
	}
	hasEveryStep := j.turns == len(script) && len(j.results) == calls
	hasEveryResult := !slices.Contains(slices.Collect(maps.Values(j.results)), false)
	return j.status == "completed" && hasEveryStep && hasEveryResult
}
