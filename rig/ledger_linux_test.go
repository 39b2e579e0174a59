package rig

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// A ledger has every request that reached the model or the backend, and every
// result that Toolroom was seen to hold. It checks each as it is entered.
type ledger struct {
	fail   func(format string, args ...any)
	shared bool // there are several processes

	mu       sync.Mutex
	placed   map[string]time.Time // by order
	steps    map[step]*record
	requests []*request
	tally    map[string]int // for the report
}

// A record is all that is known of one step.
type record struct {
	requests   []*request
	callID     string
	approvals  int
	unknownAt  time.Time // when it was first seen as outcome_unknown
	staleReply string    // a reply that went to a process after it had lost the run

	result   string // as it was first seen committed
	finished time.Time
}

// A request is one attempt at a step.
type request struct {
	step
	callID  string
	sender  *process // nil if it had hung up by the time that the request was read
	at      time.Time
	failure failure
	reply   string // no other request has the same
	open    bool   // nothing of the reply has been sent
}

// failed stands for any result that is an error.
const failed = "an error"

func newLedger(fail func(string, ...any), shared bool) *ledger {
	return &ledger{fail: fail, shared: shared, placed: map[string]time.Time{}, steps: map[step]*record{}, tally: map[string]int{}}
}

// with calls f with a step's record, under the lock.
func (l *ledger) with(s step, f func(*record)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.steps[s] == nil {
		l.steps[s] = &record{}
	}
	f(l.steps[s])
}

func (l *ledger) snapshot(s step) (copied record) {
	l.with(s, func(rec *record) { copied = *rec })
	return copied
}

func (l *ledger) count(what string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tally[what]++
}

func (l *ledger) counted(what string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tally[what]
}

func (l *ledger) newOrder(prefix string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	order := fmt.Sprint(prefix, len(l.placed)+1)
	l.placed[order] = time.Now()
	return order
}

func (l *ledger) orders() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Sorted(maps.Keys(l.placed))
}

// received returns the requests so far, in order. Only their field open changes.
func (l *ledger) received() []*request {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.requests
}

// receive enters a request, and gives it its reply.
func (l *ledger) receive(req *request) {
	l.with(req.step, func(rec *record) {
		l.requests = append(l.requests, req)
		rec.requests = append(rec.requests, req)
		req.reply = fmt.Sprintf("%s, reply %d", req.step, len(l.requests))
		req.open = true
		l.checkWrites(req.step, rec)
		l.checkCallID(req.step, rec, req.callID)
		switch {
		case rec.result == "":
		case l.wasUnderWay(req, rec):
			l.tally["requests that came late, from a process that had lost the run"]++
		default:
			l.fail("a finished step was repeated: %s\n%s", req.step, rec)
		}
	})
}

// wasUnderWay reports whether a request for a finished step was decided on before
// that. Nothing can call back what a process sent as it died, or was about to send
// when it froze and lost the run.
func (l *ledger) wasUnderWay(req *request, rec *record) bool {
	if req.sender == nil || req.sender.gone() {
		return true
	}
	return l.shared && req.sender.frozenBetween(l.placed[req.Order], rec.finished)
}

// checkWrites fails if a write was received more often than once and once for each approval.
// It tells writes apart by their arguments, whatever their call IDs.
func (l *ledger) checkWrites(s step, rec *record) {
	if s.kind() == write && rec.taken() > 1+rec.approvals {
		l.fail("a write was repeated without approval: %s was received %d times\n%s", s, rec.taken(), rec)
	}
}

// taken leaves out the requests that got 429, which says that one may be sent again.
func (rec *record) taken() int { return len(rec.requests) - rec.countWith(tooManyRequests) }

func (rec *record) countWith(m failure) (requests int) {
	for _, req := range rec.requests {
		if req.failure == m {
			requests++
		}
	}
	return requests
}

// checkCallID fails unless every attempt at a call has the same ID, and that ID is not empty.
func (l *ledger) checkCallID(s step, rec *record, id string) {
	if rec.callID == "" {
		rec.callID = id
	}
	lacksID := id == "" && s.kind() != turn
	if id != rec.callID || lacksID {
		l.fail("%s is both call %q and call %q\n%s", s, rec.callID, id, rec)
	}
}

func (l *ledger) answered(req *request) { l.with(req.step, func(*record) { req.open = false }) }

// approve enters an approval before it is sent, or with -1 takes back one that was refused.
func (l *ledger) approve(s step, n int) {
	l.with(s, func(rec *record) {
		rec.approvals += n
		l.tally["second tries that the person approved"] += n
		l.checkWrites(s, rec)
	})
}

// committed enters a result that the API has shown, or that Toolroom has acted on.
// It must be a reply to that very step, and can never change.
func (l *ledger) committed(s step, result string) {
	l.with(s, func(rec *record) {
		explains := func(req *request) bool {
			isItsReply := result == req.reply && req.failure.takesEffect()
			isItsError := result == failed && req.failure != none
			return isItsReply || isItsError
		}
		switch {
		case !slices.ContainsFunc(rec.requests, explains):
			l.fail("%s has the result %q, which it was never given\n%s", s, result, rec)
		case result == rec.staleReply:
			l.fail("a process that had lost its run was not fenced off: %q was committed\n%s", result, rec)
		case rec.result == "":
			rec.result, rec.finished = result, time.Now()
		case rec.result != result:
			l.fail("a finished step has changed: %s now has the result %q\n%s", s, result, rec)
		}
	})
}

// writesInFlight does something to a process, and returns how many writes the
// backend then had from it and had not begun to answer.
func (l *ledger) writesInFlight(p *process, inject func()) (n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	inject()
	for _, req := range l.requests {
		if req.open && req.sender == p && req.kind() == write {
			n++
		}
	}
	return n
}

func (req *request) String() string {
	sender := "a process that had hung up"
	if req.sender != nil {
		sender = req.sender.name
	}
	return fmt.Sprintf("%s at %s, from %s %s %s", req.reply, req.at.Format("15:04:05.000"), sender, req.callID, req.failure)
}

func (rec *record) String() string {
	text := fmt.Sprintf("%d approvals", rec.approvals)
	if rec.result != "" {
		text += fmt.Sprintf("; seen with %q at %s", rec.result, rec.finished.Format("15:04:05.000"))
	}
	lines := []string{text}
	for _, req := range rec.requests {
		lines = append(lines, req.String())
	}
	return strings.Join(lines, "\n")
}
