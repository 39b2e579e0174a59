package rig

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
)

// A customer has one account at the bank, and the worst habits: they send each request
// twice at once, and old ones again long after.
type customer struct {
	*bank
	account string
	random  *rand.Rand
	filter  string // finds their calls in the inbox

	sent    []apiRequest
	history []string
}

func accountOf(n int) string { return fmt.Sprint("customer", n) }

func (b *bank) newCustomer(n int) *customer {
	return &customer{bank: b, account: accountOf(n), random: rand.New(rand.NewPCG(uint64(b.seed), uint64(n)))}
}

// sendUntilAnswered sends a request until it has an answer. It returns that unless it is a conflict.
func (c *customer) sendUntilAnswered(a apiRequest) []byte {
	for {
		status, body := c.rig.try(c.rig.anyServer(), a)
		switch {
		case status/100 == 2:
			return body
		case status == http.StatusConflict:
			return nil
		case !isTransient(status):
			c.rig.fail("%s %s got %d: %s", a.method, a.path, status, body)
		}
		if !pause(c.rig.ctx, resendAfter/4) {
			return nil
		}
	}
}

// send sends a request that is meant once, twice at the same time. It decodes into reply
// whichever answers were not conflicts.
func (c *customer) send(a apiRequest, reply any) {
	c.sent = append(c.sent, a)
	c.history = append(c.history, a.path+" "+a.body)
	twin := make(chan []byte)
	go func() { twin <- c.sendUntilAnswered(a) }()
	for _, body := range [][]byte{c.sendUntilAnswered(a), <-twin} {
		_ = json.Unmarshal(body, &reply) // a conflict has none
	}
}

// keyed gives a request a key that the customer has not used.
func (c *customer) keyed(a apiRequest) apiRequest {
	return a.with("Idempotency-Key", fmt.Sprint(c.account, "-", len(c.sent)))
}

// repeatLate sends the latest request again, and an older one.
func (c *customer) repeatLate() {
	for _, a := range []apiRequest{c.sent[len(c.sent)-1], c.sent[c.random.IntN(len(c.sent))]} {
		c.history = append(c.history, "late: "+a.path+" "+a.body)
		c.rig.ledger.count("requests that were repeated late")
		c.sendUntilAnswered(a)
	}
}

type openCall struct {
	ID    string
	RunID string `json:"run_id"`
	Call  struct {
		ID, Status string
		Attempts   int
		Arguments  payment
	}
}

// answerUntilIdle answers the customer's calls until the run or the batch at a path has no
// more to do. Each time that the work stops, when a call may be waiting once more, old
// requests are repeated first.
func (c *customer) answerUntilIdle(path string) {
	for isBusy := true; isBusy && c.rig.ctx.Err() == nil; {
		c.rig.call(get(path+"?wait=1m"), nil)
		c.repeatLate()
		var work struct {
			Status string
			Busy   bool
		}
		c.rig.call(get(path+"?wait=1m"), &work)
		open := list[openCall](c.rig, "/inbox?"+c.filter+"&")
		for _, o := range open {
			c.answer(o)
		}
		isBusy = open != nil || work.Busy
	}
	c.reconcile(c.account, c.history)
}

// answer mostly approves, by one route or the other, and with no key.
func (c *customer) answer(o openCall) {
	approves := c.random.IntN(4) > 0
	attempts := ""
	if o.Call.Status == "outcome_unknown" {
		attempts = fmt.Sprintf(`, "attempts": %d`, o.Call.Attempts)
	}
	action := "deny"
	if approves {
		action = "approve"
		c.decide("approvals of "+o.Call.Status, o.Call.Arguments)
	}
	if c.random.IntN(2) == 0 {
		c.send(post("/inbox/"+o.ID+"/answer", fmt.Sprintf(`{"action": %q}`, action)), nil)
	} else {
		c.send(post("/runs/"+o.RunID+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": %t%s}]}`, o.Call.ID, approves, attempts)), nil)
	}
}
