package rig

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// A payment is the arguments of one write.
type payment struct {
	Account string `json:"account"`
	Item    string `json:"item"`
}

// A bank is a backend that counts each payment that it receives, whatever its key, and a
// model that pays what it is told to. It also has every decision to send a payment.
type bank struct {
	*httptest.Server
	rig  *rig
	seed int

	mu       sync.Mutex
	received map[payment]int
	decided  map[payment]int
	hooks    map[string]func() // by account: called once, with a payment in hand
}

func (r *rig) openBank() *bank {
	b := &bank{rig: r, seed: setting(r.t, seedVariable, 1), received: map[payment]int{}, decided: map[payment]int{}, hooks: map[string]func(){}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /model/chat/completions", b.model)
	routes.HandleFunc("POST /pay", b.pay)
	b.Server = httptest.NewServer(routes)
	r.t.Cleanup(b.Close)
	return b
}

// prompt has the model pay items into an account. The item "fail" fails the turn after the payments.
func (b *bank) prompt(name, text string) string {
	return fmt.Sprintf(`{
		"name": %q, "model": "rig/script", "messages": [{"role": "user", "content": %q}],
		"tools": [{
			"type": "function",
			"definition": {"schema": {"name": "pay", "description": "Pays an item.", "parameters": {"type": "object"}}},
			"request": {"type": "http", "method": "post", "url": "%s/pay"},
			"timeout_ms": 600000
		}]
	}`, name, text, b.URL)
}

// paymentsOf reads a message such as "ann rent tax".
func paymentsOf(text string) (payments []payment) {
	words := strings.Fields(text)
	for _, item := range words[1:] {
		if item != "fail" {
			payments = append(payments, payment{words[0], item})
		}
	}
	return payments
}

func (b *bank) model(w http.ResponseWriter, hr *http.Request) {
	var body struct{ Messages []chatMessage }
	if !b.rig.services.decode(hr, &body) {
		return
	}
	delta := `{"content": "Paid."}`
	last := body.Messages[len(body.Messages)-1]
	switch {
	case last.Role == "user":
		var calls []string
		for i, p := range paymentsOf(last.Content) {
			arguments, _ := json.Marshal(p)
			calls = append(calls, fmt.Sprintf(`{"index": %d, "id": "call_%[1]d", "type": "function", "function": {"name": "pay", "arguments": %q}}`, i, arguments))
		}
		delta = `{"tool_calls": [` + strings.Join(calls, ", ") + `]}`
	case strings.HasSuffix(body.Messages[0].Content, " fail"):
		http.Error(w, `{"error": {"message": "as it was told to"}}`, http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"choices": [{"index": 0, "delta": %s, "finish_reason": "stop"}]}`+"\n\ndata: [DONE]\n\n", delta)
}

// pay counts each payment. For about two in five it then drops the connection or answers 504,
// so that the sender cannot know the outcome.
func (b *bank) pay(w http.ResponseWriter, hr *http.Request) {
	var p payment
	if !b.rig.services.decode(hr, &p) {
		return
	}
	b.mu.Lock()
	b.received[p]++
	roll := crc32.ChecksumIEEE(fmt.Append(nil, b.seed, p, b.received[p])) % 5
	hook := b.hooks[p.Account]
	delete(b.hooks, p.Account)
	b.mu.Unlock()
	switch {
	case hook != nil:
		hook()
	case roll == 0:
		panic(http.ErrAbortHandler)
	case roll == 1:
		w.WriteHeader(http.StatusGatewayTimeout)
	}
	_, _ = io.WriteString(w, "done")
}

// onPayment has the next payment into an account answered only after hook.
func (b *bank) onPayment(account string, hook func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hooks[account] = hook
}

func (b *bank) decide(what string, payments ...payment) {
	b.rig.ledger.count("decisions: " + what)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range payments {
		b.decided[p]++
	}
}

// reconcile checks an account whose work is idle. After a kill a payment may have been
// received less often: a process can die after it has recorded a start, and before it has sent anything.
func (b *bank) reconcile(account string, history []string) {
	exact := b.rig.ledger.counted(kills) == 0
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, counts := range []map[payment]int{b.received, b.decided} {
		for p := range counts {
			received, decided := b.received[p], b.decided[p]
			tooFew := exact && received < decided
			isWrong := received > decided || tooFew
			if p.Account == account && isWrong {
				b.rig.fail("a write was not sent once for each decision: %s/%s was received %d times for %d, after\n%s",
					p.Account, p.Item, received, decided, strings.Join(history, "\n"))
			}
		}
	}
}
