package rig

import (
	"sync"
	"syscall"
	"time"
)

// An ambush kills a rig's one server at planned moments, while that waits for a fake's reply.
type ambush struct {
	*rig
	strikes chan chan struct{} // asks the test to kill the server, and is closed when it has

	planning sync.Mutex
	killAt   map[string]bool // the moments that are still to come, such as "write 7"
}

func newAmbush(r *rig, moments ...string) *ambush {
	a := &ambush{rig: r, strikes: make(chan chan struct{}), killAt: map[string]bool{}}
	for _, moment := range moments {
		a.killAt[moment] = true
	}
	return a
}

// maybeKill is for a fake. It returns once the server that waits for its reply is dead, if that is planned.
func (a *ambush) maybeKill(moment string) {
	a.planning.Lock()
	planned := a.killAt[moment]
	delete(a.killAt, moment)
	a.planning.Unlock()
	if !planned {
		return
	}
	killed := make(chan struct{})
	select {
	case a.strikes <- killed:
		<-killed
	case <-a.ctx.Done():
	}
}

// strikeIfAsked is for the test's own goroutine. It waits a moment for a fake to ask for a kill,
// and then starts another server.
func (a *ambush) strikeIfAsked() {
	select {
	case killed := <-a.strikes:
		server := a.liveServers()[0]
		server.end(syscall.SIGKILL)
		<-server.exited
		close(killed)
		a.ledger.count(kills)
		a.replace()
	case <-time.After(50 * time.Millisecond):
	}
}

func (a *ambush) checkAllCame() {
	a.planning.Lock()
	defer a.planning.Unlock()
	if len(a.killAt) > 0 {
		a.t.Errorf("the kills at %v never came", a.killAt)
	}
}
