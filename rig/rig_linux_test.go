package rig

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	adminToken = "the-rig's-own-token-for-its-own-servers"
	secretKey  = "cmlnIHJpZyByaWcgcmlnIHJpZyByaWcgcmlnIHJpZyA="

	// stuckAfter is how long anything may take before it counts as stuck.
	stuckAfter = 3 * time.Minute
)

// A rig is one install of Toolroom with everything around it: its clients, a
// person, the model and the backend.
type rig struct {
	t    *testing.T
	ctx  context.Context // ends with the test, or at the first broken promise
	stop context.CancelFunc
	install
	random *rand.Rand // for the test's own goroutine

	ledger   *ledger
	services *services
	database *postgres // nil on SQLite
	client   *http.Client

	spawned []*process
	mu      sync.Mutex
	servers []*process // those that have not been replaced

	background sync.WaitGroup
	unfinished sync.Map // the latest news of each single run and batch, by its key
}

// An install says what a rig runs.
type install struct {
	postgres  bool
	processes int
	dataDir   string // for SQLite, if it matters where
	flags     []string
}

func newRig(t *testing.T, in install) *rig {
	seed := setting(t, seedVariable, 1)
	t.Logf("%s=%d", seedVariable, seed)
	program(t)
	in.dataDir = cmp.Or(in.dataDir, t.TempDir())
	r := &rig{t: t, install: in, random: rand.New(rand.NewPCG(uint64(seed), 0)), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	r.ctx, r.stop = context.WithCancel(t.Context())
	r.ledger = newLedger(r.fail, in.processes > 1)
	r.services = r.startServices(uint64(seed))
	t.Cleanup(r.tearDown) // after the first TempDir, so that it runs before any is removed
	if in.postgres {
		r.database = r.newPostgres()
		r.database.start()
	}
	return r
}

// start brings the processes up together, and gives them the prompt and the pipeline.
func (r *rig) start() *rig {
	for range r.processes {
		r.launch()
	}
	r.awaitServers()
	r.must(r.call(post("/providers", provider(r.services.URL)), nil))
	r.must(r.call(post("/prompts", prompt(r.services.URL)), nil))
	r.must(r.call(post("/pipelines", pipeline), nil))
	r.background.Go(r.person)
	return r
}

func (r *rig) launch() *process {
	args := append([]string{"serve", "--addr", "127.0.0.1:0", "--grace", stuckAfter.String()}, r.flags...)
	if r.postgres {
		args = append(args, "--database-url", r.database.url())
	} else {
		args = append(args, "--data", r.dataDir)
	}
	cmd := exec.Command(program(r.t), args...)
	cmd.Dir, cmd.SysProcAttr = r.dataDir, &syscall.SysProcAttr{}
	cmd.Env = []string{"TOOLROOM_ADMIN_TOKEN=" + adminToken, "TOOLROOM_SECRET_KEY=" + secretKey, "GORACE=halt_on_error=1 atexit_sleep_ms=0"}

	r.mu.Lock() // so that its first request finds it listed
	defer r.mu.Unlock()
	p := r.spawn(fmt.Sprintf("process %d", len(r.spawned)+1), cmd)
	r.servers = append(slices.DeleteFunc(r.servers, (*process).gone), p)
	return p
}

func (r *rig) liveServers() []*process {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.servers), (*process).gone)
}

func (r *rig) awaitServers() {
	for _, p := range r.liveServers() {
		r.await(p.name+" to be ready", func() bool { return r.readiness(p) == http.StatusOK })
	}
}

// fail reports a broken promise, from any goroutine, and ends the test.
func (r *rig) fail(format string, args ...any) {
	if r.ctx.Err() == nil {
		r.t.Errorf(time.Now().Format("15:04:05.000 ")+format, args...)
	}
	r.stop()
}

func (r *rig) must(ok bool) {
	if !ok || r.ctx.Err() != nil {
		r.t.FailNow()
	}
}

// await polls, as most of what the rig waits for happens in other processes.
func (r *rig) await(what string, happened func() bool) {
	stuck := time.AfterFunc(stuckAfter, func() { r.fail("stuck: waited %s for %s\n%s", stuckAfter, what, r.describeUnfinished()) })
	defer stuck.Stop()
	for !happened() {
		r.must(pause(r.ctx, 10*time.Millisecond))
	}
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (r *rig) tearDown() {
	r.stop()
	for _, p := range r.liveServers() {
		p.end(syscall.SIGKILL)
	}
	if r.database != nil {
		r.database.end(immediateShutdown)
	}
	for i, p := range r.spawned {
		<-p.exited
		if r.t.Failed() && i >= len(r.spawned)-6 {
			r.t.Logf("%s said:\n%s", p.name, p.logTail())
		}
	}
	r.services.Close()
	r.background.Wait()
	r.client.CloseIdleConnections()
}
