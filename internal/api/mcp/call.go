package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/project/run/watch"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

var errHeldLongEnough = errors.New("the call has been held for long enough")

// A callee is what a tools/call is for.
type callee struct {
	name         string // as the toolset has it
	isSearch     bool
	promisesData bool // it is listed with an outputSchema
	isRefused    bool // it is unknown, and the client gets no result whatever becomes of the run
}

// A call is one tools/call, from its request to its reply.
type call struct {
	*Server
	*request
	callee
	arguments jsontext.Value

	*cancellable

	runID  string
	ticket ticket
	joined bool // the run is that of an earlier request
}

func (s *Server) handler(to callee) sdk.ToolHandler {
	return func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return s.call(ctx, r, to, jsontext.Value(r.Params.Arguments)), nil
	}
}

func argumentsOrNone(arguments jsontext.Value) jsontext.Value {
	if len(arguments) == 0 || arguments.Kind() == 'n' {
		return jsontext.Value("{}")
	}
	return arguments
}

// call starts or joins the run of a call, and returns what has come of it. Whatever goes wrong
// is a result with isError, which is what clients pass on to their models.
func (s *Server) call(sdkCtx context.Context, r *sdk.CallToolRequest, to callee, arguments jsontext.Value) (result *sdk.CallToolResult) {
	c := &call{Server: s, request: requestOf(sdkCtx), callee: to, arguments: argumentsOrNone(arguments)}
	ctx, done := c.begin()
	defer done()
	defer func() { // the SDK's goroutine has no other guard, and its panic would end the process
		if cause := recover(); cause != nil {
			result = c.fail(ctx, fmt.Errorf("an MCP call panicked: %v\n%s", cause, debug.Stack()))
		}
	}()
	if err := c.start(ctx); err != nil {
		return c.fail(ctx, err)
	}

	follower := s.Runs.Follow(c.Scope, c.runID)
	defer follower.Close()
	follower.OnQuiet = c.stream.keepOpen
	follower.OnProgress = progressSender(sdkCtx, r)
	result, err := c.await(ctx, follower)
	if err != nil {
		result = c.abandon(ctx, err)
	}
	if result.Meta == nil {
		result.Meta = sdk.Meta{}
	}
	result.Meta[runIDKey] = c.runID
	return result
}

// fail ends a call that could not be started or followed. If it has a run all the same, as
// after a commit that got no answer, its repeat joins that.
func (c *call) fail(ctx context.Context, err error) *sdk.CallToolResult {
	if c.ticket.runID != "" {
		c.logFailure(c.ticket.lose(ctx))
	}
	return errorResult(c.Explain(err))
}

// begin returns the call's context, which ends when it is cancelled or its connection closes.
func (c *call) begin() (_ context.Context, done func()) {
	var forget func()
	c.cancellable, forget = c.calls.add(c.request)
	ctx, cancel := context.WithCancelCause(c.ctx)
	stop := context.AfterFunc(c.cancelled, func() { cancel(context.Cause(c.cancelled)) })
	return ctx, func() {
		stop()
		cancel(nil)
		if c.ticket.isStored() {
			time.AfterFunc(lateCancelTime, forget)
		} else {
			forget()
		}
	}
}

// progressSender returns what passes a backend's reports on, or nil if the client has asked for none.
func progressSender(ctx context.Context, r *sdk.CallToolRequest) func(tool.Progress) {
	token := r.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	sent := math.Inf(-1)
	return func(p tool.Progress) {
		if p.Done <= sent { // as when the call is tried again; the protocol has progress only rise
			return
		}
		sent = p.Done
		// It fails only if the client has gone.
		_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: p.Done, Total: p.Total, Message: p.Message})
	}
}

// start gives the call its run: that of the call which it repeats, or else a new one.
func (c *call) start(ctx context.Context) error {
	if !c.Toolset.Has(c.name) && !prompt.IsToolName(c.name) {
		return fault.Invalid("name", "is not the name of a tool")
	}
	// A repeat comes to the same label, though perhaps to another version. Another label may have other backends.
	selector := versions.ParseRef(c.Ref).Selector
	digest, err := c.Runs.DigestRequest([]any{c.Scope.CallerID, c.Scope.Person, c.Toolset.ID, selector, c.Scope.Variables, c.name, c.arguments})
	if err != nil {
		return err
	}
	c.ticket = ticket{runs: c.Runs, digest: digest}
	if !c.isSearch && !c.isRefused {
		if c.joined, err = c.ticket.join(ctx); c.joined || err != nil {
			c.runID = c.ticket.runID
			return err
		}
	}
	prepared, err := c.prepare(ctx)
	if err != nil {
		return err
	}
	key := c.ticket.keyFor(prepared.DirectCall(), c.Toolset.IsRead(c.name))
	// Once the write has begun, only its result says whether there is a run.
	runID, created, err := c.Runs.StartOnce(context.WithoutCancel(ctx), c.Scope, key, pool.Interactive,
		func() (engine.Prepared, error) { return prepared, nil })
	if err != nil {
		return err
	}
	c.runID, c.ticket.runID, c.joined = runID, runID, !created
	return nil
}

func (c *call) prepare(ctx context.Context) (_ engine.Prepared, err error) {
	params := engine.Params{
		Toolset: run.ToolsetUse{Toolset: c.Toolset.Name, ToolsetVersion: c.Toolset.Version},
		Session: cmp.Or(c.Session, c.sessionID),
	}
	if c.isSearch {
		params.Prompt.Plan = c.Toolset.Searched()
	} else if params.Prompt, err = c.Toolsets.Prompts.PrepareCall(c.Toolset.Offer, c.name, c.arguments, c.Scope.Variables); err != nil {
		return engine.Prepared{}, err
	}
	params.Prompt.ID = c.Toolset.ID
	direct := loop.DirectCall{Name: c.name, Arguments: c.arguments, IsSearch: c.isSearch}
	if id := c.ticket.unsureRunID; id != "" {
		earlier, err := journal.Load(c.Runs.DB.Read(ctx), c.Scope, id)
		if err != nil {
			return engine.Prepared{}, err
		}
		direct.Key = earlier.Conversation.DirectCall().KeyForRepeat()
	}
	return c.Runs.PrepareDirect(ctx, c.Scope, params, direct)
}

// await follows the run until its call has an outcome, or has waited for a person for its HoldTime.
func (c *call) await(ctx context.Context, follower *watch.Follower) (*sdk.CallToolResult, error) {
	var holdEnds time.Time
	for {
		state, err := follower.UntilStopped(ctx)
		if err != nil {
			return nil, err
		}
		round := state.LastRound()
		i := slices.IndexFunc(round, func(call loop.Call) bool { return call.Status.Open() })
		if i < 0 {
			return c.deliver(ctx, state)
		}
		if err := c.ticket.hold(ctx); err != nil {
			return nil, err
		}
		waiting := round[i]
		if c.Unattended {
			return c.turnDown(ctx, waiting)
		}
		if waiting.Status == loop.NeedsLogin && !c.joined { // nobody can sign in before they have the link
			return c.waitingResult(ctx, state, waiting)
		}
		if holdEnds.IsZero() {
			holdEnds = time.Now().Add(c.HoldTime)
		}
		holding, cancel := context.WithDeadlineCause(ctx, holdEnds, errHeldLongEnough)
		err = follower.UntilAfter(holding, state.Seq)
		cancel()
		if errors.Is(context.Cause(holding), errHeldLongEnough) || errors.Is(err, watch.ErrDraining) {
			return c.waitingResult(ctx, state, waiting)
		}
		if err != nil {
			return nil, err
		}
	}
}

// deliver returns the outcome of a run that has ended, and sees to it that the next equal
// call is a new one, unless this reply is lost.
func (c *call) deliver(ctx context.Context, state *journal.State) (*sdk.CallToolResult, error) {
	if state.Status == run.Failed && state.Effects().Wrote {
		return nil, fault.Conflict("its run has failed, and a person has to retry it at %s (%s)", c.runPage(), state.Error)
	}
	result, err := c.outcome(ctx, state)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(c.ticket.beginDelivery(ctx), ctx.Err()); err != nil {
		return nil, err
	}
	// This is decided before the reply, as a client that has read it may close its connection at once.
	c.afterReply = func(sent bool) {
		if !c.ticket.isStored() {
			return
		}
		end := func() { c.logFailure(c.ticket.end(ctx, state.Conversation.DirectCall())) }
		lose := func() { c.logFailure(c.ticket.lose(ctx)) }
		restore := func() { c.logFailure(c.ticket.restore(ctx)) }
		c.settle(sent, end, lose, restore)
	}
	return result, nil
}

// abandon ends a call whose outcome cannot be delivered. Its run is cancelled if the client has
// asked for that, or if it is a read that nobody waits for. Any other can be joined.
func (c *call) abandon(ctx context.Context, reason error) *sdk.CallToolResult {
	isWithdrawn := errors.Is(context.Cause(c.cancelled), errWithdrawn)
	if isWithdrawn || !c.ticket.isStored() {
		c.logFailure(c.cancelRun(context.WithoutCancel(ctx)))
	} else {
		c.logFailure(c.ticket.lose(ctx))
	}
	switch {
	case ctx.Err() != nil:
		return errorResult("the call was cancelled")
	case errors.Is(reason, watch.ErrDraining):
		return errorResult(fmt.Sprintf("Toolroom is restarting, and this call has no outcome yet. %s", askAgain))
	default:
		return errorResult(fmt.Sprintf("This call has no outcome yet: %s. %s", c.Explain(reason), askAgain))
	}
}

// cancelRun cancels the call's run unless it has ended. A repeat is then a new call, unless
// this one is a write that may have acted.
func (c *call) cancelRun(ctx context.Context) error {
	if err := c.Runs.Cancel(ctx, c.Scope, c.runID); err != nil && !fault.Is(err, fault.KindConflict) {
		return errors.Join(err, c.ticket.lose(ctx))
	}
	if !c.ticket.isStored() {
		return nil
	}
	state, err := journal.Load(c.Runs.DB.Read(ctx), c.Scope, c.runID)
	if err != nil || state.Effects().Unrepeatable {
		return errors.Join(err, c.ticket.lose(ctx))
	}
	return c.ticket.end(ctx, state.Conversation.DirectCall())
}

func (c *call) logFailure(err error) {
	if err != nil {
		c.Log.Error("the end of an MCP call could not be recorded", "run", c.runID, "error", err)
	}
}
