package rig

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

type run struct {
	ID, Status, Output, Error string
	Calls                     []call `json:"tool_calls"`
}

type call struct {
	ID, Status, Result string
	Attempts           int
	Arguments          arguments
}

type batch struct {
	ID, Status string
	Busy       bool
	Total      int
	Counts     struct{ Finished, Failed int }
}

func startRun(order string) apiRequest {
	return post("/runs", fmt.Sprintf(`{"prompt": "order", "variables": {"order": %q}}`, order)).with("Idempotency-Key", order)
}

// submit starts a client that sends a request until it is accepted, and then follows the work
// to its end. The client then sends the request again, and must get the same id.
func (r *rig) submit(a apiRequest, follow func(id string)) {
	r.unfinished.Store(a.key(), "has had no answer")
	r.background.Go(func() {
		defer r.unfinished.Delete(a.key())
		var first, again struct{ ID string }
		if !r.call(a, &first) {
			return
		}
		r.unfinished.Store(a.key(), "was accepted as "+first.ID)
		follow(first.ID)
		if r.call(a, &again) && again != first {
			r.fail("the key %s has made both %s and %s", a.key(), first.ID, again.ID)
		}
	})
}

func (r *rig) submitRun(order string) {
	r.submit(startRun(order), func(id string) {
		j := r.newJournal(id)
		for j.read() != "completed" && pause(r.ctx, resendAfter) {
			if j.status == "failed" {
				r.sendOnce(post("/runs/"+id+"/retry", "{}"))
			}
		}
	})
}

// upload returns the request for a batch of new orders.
func (r *rig) upload(rows int) apiRequest {
	orders := make([]string, rows)
	for i := range orders {
		orders[i] = r.ledger.newOrder("row-")
	}
	return post("/pipelines/orders/tasks?max_failures=1000000", "order\n"+strings.Join(orders, "\n")+"\n").
		with("Content-Type", "text/csv").with("Idempotency-Key", "from-"+orders[0])
}

func (r *rig) submitBatch(upload apiRequest) {
	rows := strings.Count(upload.body, "\n") - 1
	r.submit(upload, func(id string) {
		var b batch
		for r.call(get("/batches/"+id+"?wait=1m"), &b) && b.Counts.Finished < rows && pause(r.ctx, resendAfter) {
			if b.Counts.Failed > 0 {
				r.sendOnce(post("/batches/"+id+"/retry", ""))
			}
		}
		if b.Status != "finished" || b.Total != rows || b.Counts.Finished != rows {
			r.fail("a batch of %d rows has ended as %+v", rows, b)
		}
	})
}

// person answers each call whose outcome is unknown.
func (r *rig) person() {
	for pause(r.ctx, resendAfter) {
		for _, waiting := range list[run](r, "/runs?status=waiting&") {
			r.call(get("/runs/"+waiting.ID), &waiting)
			for _, c := range waiting.Calls {
				r.recordCall(c)
				if c.Status == "outcome_unknown" {
					r.resolve(waiting.ID, c)
				}
			}
		}
	}
}

// resolve looks at the backend. If the write has taken effect there, it gives the
// call that result, and otherwise it approves a second try.
func (r *rig) resolve(runID string, c call) {
	s := c.Arguments.step
	for _, req := range r.ledger.snapshot(s).requests {
		if req.failure.takesEffect() {
			r.sendOnce(post("/runs/"+runID+"/tool-results", fmt.Sprintf(`{"results": [{"call_id": %q, "content": %q}]}`, c.ID, req.reply)))
			return
		}
	}
	r.ledger.approve(s, 1)
	if r.sendOnce(post("/runs/"+runID+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true, "attempts": %d}]}`, c.ID, c.Attempts))) {
		r.ledger.approve(s, -1)
	}
}

// recordCall enters a call in the ledger as the API has shown it, and reports whether it has
// its result.
func (r *rig) recordCall(c call) (final bool) {
	s := c.Arguments.step
	r.ledger.with(s, func(rec *record) {
		r.ledger.checkCallID(s, rec, c.ID)
		if c.Status == "outcome_unknown" && rec.unknownAt.IsZero() {
			rec.unknownAt = time.Now()
			r.ledger.tally["writes whose outcome was unknown"]++
		}
	})
	switch {
	case c.Status == "ok":
		r.ledger.committed(s, c.Result)
	case c.Status == "error":
		r.ledger.committed(s, failed)
	case c.Status == "pending", c.Status == "running", c.Status == "outcome_unknown" && s.kind() == write:
		return false
	default:
		r.fail("%s is %s", s, c.Status)
	}
	return true
}

// refusesRun starts a run on one process, and reports whether that was refused. If so, it
// must be with 503 and a cause. Either way the client goes on to send it again.
func (r *rig) refusesRun(p *process, cause string) bool {
	order := r.ledger.newOrder("run-")
	defer r.submitRun(order)
	return r.refuses(p, startRun(order), cause)
}

func (r *rig) refusesBatch(p *process, cause string) bool {
	upload := r.upload(2)
	defer r.submitBatch(upload)
	return r.refuses(p, upload, cause)
}

func (r *rig) refuses(p *process, a apiRequest, cause string) bool {
	status, body := r.try(p, a)
	if status/100 == 2 {
		return false
	}
	if status != http.StatusServiceUnavailable || !strings.Contains(string(body), cause) {
		r.fail("%s should have got 503 and %q, and got %d: %s", a.path, cause, status, body)
	}
	r.ledger.count("new runs and uploads that were refused with 503 and the cause")
	return true
}
