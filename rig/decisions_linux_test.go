package rig

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// Each write reaches its backend once for each decision to send it. A decision is the start
// of some work, an approval, or an owner's send_again. Nothing else that people do is one.
func TestAWriteIsSentOnceForEachDecision(t *testing.T) {
	t.Parallel()
	r := newRig(t, install{processes: 1})
	b := r.openBank()
	r.launch()
	r.awaitServers()
	r.must(r.call(post("/providers", provider(b.URL)), nil))

	// The first wave meets no kill, so its counts must be exact.
	b.wave(0, (*customer).chat, (*customer).converse, (*customer).converse, (*customer).own, (*customer).own, (*customer).own, (*customer).own)()
	for n := 1; n == 1 || r.ledger.counted(kills) < setting(t, killsVariable, 0); n++ {
		paying := make(chan struct{})
		b.onPayment(accountOf(10*n), func() { close(paying); pause(r.ctx, resendAfter) })
		wait := b.wave(n, (*customer).own, (*customer).own, (*customer).converse)
		select {
		case <-paying:
		case <-r.ctx.Done():
		}
		for range 2 {
			r.kill(r.liveServers()[0])
			r.replace()
			r.pauseUpTo(2 * resendAfter)
		}
		wait()
	}

	for _, what := range []string{"approvals of outcome_unknown", "approvals of needs_approval", "send_again"} {
		if r.ledger.counted("decisions: "+what) == 0 {
			t.Errorf("there were no %s", what)
		}
	}
	t.Log(r.ledger.summary())
}

// wave runs each scenario with a new customer, all at once.
func (b *bank) wave(n int, scenarios ...func(*customer)) (wait func()) {
	var running sync.WaitGroup
	for i, scenario := range scenarios {
		running.Go(func() { scenario(b.newCustomer(10*n + i)) })
	}
	done, finish := context.WithCancel(context.Background())
	b.rig.background.Go(func() { running.Wait(); finish() })
	return func() {
		b.rig.await("the customers", func() bool { return done.Err() != nil })
		b.rig.must(true)
	}
}

// converse starts a run, and goes on with it. To ask for the same again is a decision.
func (c *customer) converse() {
	var started struct{ ID string }
	text := c.account + " rent tax"
	c.decide("runs", paymentsOf(text)...)
	c.send(c.keyed(post("/runs", `{"prompt": `+c.prompt(c.account, text)+`}`)), &started)
	c.filter = "run=" + started.ID
	c.answerUntilIdle("/runs/" + started.ID)
	for _, text := range []string{c.account + " rent", c.account + " tip"} {
		c.decide("messages", paymentsOf(text)...)
		c.send(c.keyed(post("/runs/"+started.ID+"/messages", fmt.Sprintf(`{"content": %q}`, text))), nil)
		c.answerUntilIdle("/runs/" + started.ID)
	}
}

// chat is OpenAI's client, which has no key. It gives up on a served prompt in mid-payment, and retries.
func (c *customer) chat() {
	text := c.account + " rent"
	c.rig.call(post("/prompts", c.prompt(c.account, text)), nil)
	request := func(retries int) apiRequest {
		a := post("", fmt.Sprintf(`{"model": %q, "messages": []}`, c.account)).with("X-Stainless-Retry-Count", retries)
		a.path = "/v1/chat/completions"
		return a
	}
	impatient, giveUp := context.WithCancel(c.rig.ctx)
	defer giveUp()
	c.onPayment(c.account, giveUp)
	c.decide("served requests", paymentsOf(text)...)
	if resp, err := c.rig.openUntil(impatient, c.rig.anyServer(), request(0)); err == nil {
		resp.Body.Close()
	}
	for retries := 1; retries <= 2; retries++ {
		if status, body := c.rig.try(c.rig.anyServer(), request(retries)); status != http.StatusOK {
			c.rig.fail("the retry of a served request got %d: %s", status, body)
		}
	}
	c.reconcile(c.account, nil)
}

// An owner is a customer with a pipeline, whose one task pays and is then reviewed.
type owner struct {
	*customer
	text  string // of the latest version's prompt
	tasks string
}

// own has a task fail after it has paid, and then puts it through all that starts a new run.
func (c *customer) own() {
	o := &owner{customer: c, tasks: "/pipelines/" + c.account + "/tasks"}
	o.publish("rent tax fail")
	var uploaded struct{ ID string }
	o.decide("rows", paymentsOf(o.text)...)
	o.send(o.keyed(post(o.tasks, `[{"row": 1}]`)), &uploaded)
	o.filter = "batch=" + uploaded.ID
	steps := []func(){o.retry, o.moveToNewVersion, o.moveToNewVersion, o.rework, o.rework, o.regenerate, o.regenerate, o.sendAgain, o.retry}
	o.random.Shuffle(len(steps)-2, func(i, j int) { steps[i+2], steps[j+2] = steps[j+2], steps[i+2] })
	for _, step := range steps {
		o.answerUntilIdle("/batches/" + uploaded.ID)
		step()
	}
	o.answerUntilIdle("/batches/" + uploaded.ID)
}

func (o *owner) publish(items string) {
	o.text = o.account + " " + items
	o.rig.call(post("/pipelines", fmt.Sprintf(`{"name": %q, "inputs": ["row"], "nodes": [
		{"id": "pay", "kind": "subtask", "next": "check", "fields": [{"name": "receipt", "type": "long_text", "source": "llm", "prompt": %s}]},
		{"id": "check", "kind": "review", "on_fail": "pay", "max_reworks": 5}]}`, o.account, o.prompt(o.account, o.text))), nil)
}

// act reports whether the task was changed, or may have been.
func (o *owner) act(action, body string) bool {
	reply := struct{ Changed int }{1}
	o.send(o.keyed(post(o.tasks+"/"+action, body)), &reply)
	if reply.Changed > 0 {
		o.rig.ledger.count("tasks: " + action)
	}
	return reply.Changed > 0
}

func (o *owner) retry() { o.act("retry", "{}") }

// moveToNewVersion moves the task to a version that pays the rent, and some of the rest.
func (o *owner) moveToNewVersion() {
	items := []string{"rent", "tax", "tip", "fee"}
	o.random.Shuffle(3, func(i, j int) { items[i+1], items[j+1] = items[j+1], items[i+1] })
	o.publish(strings.Join(items[:2+o.random.IntN(2)], " "))
	o.act("move", "{}")
	o.retry()
}

func (o *owner) regenerate() { o.act("regenerate", `{"field": "receipt"}`) }

func (o *owner) sendAgain() {
	if o.act("regenerate", `{"field": "receipt", "send_again": true}`) {
		o.decide("send_again", paymentsOf(o.text)...)
	}
}

func (o *owner) rework() {
	for _, a := range list[struct{ ID string }](o.rig, "/assignments?pipeline="+o.account+"&") {
		o.sendUntilAnswered(post("/assignments/"+a.ID+"/claim", ""))
		o.send(post("/assignments/"+a.ID+"/submit", `{"pass": false, "reason": "Once more."}`), nil)
		o.rig.ledger.count("tasks: rework")
	}
}
