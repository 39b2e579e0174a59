package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file has a driver's part in side runs: those of judges, simulators and simulated users.
// They are runs of the check's batch, under its pace and its budget.

func (d *driver) sideParams(role run.SideRun) engine.Params {
	params := runParams(d.b)
	params.Purpose.SideRun, params.Purpose.OfRun = role, d.runID
	return params
}

// await starts a side run, and has the try wait for it. what is its score, or its call.
func (d *driver) await(role run.SideRun, what string, side engine.Prepared) {
	d.sideRunID, d.progress.Side, d.progress.SideFor = side.ID(), role, what
	d.follow(side)
}

func (d *driver) follow(prepared engine.Prepared) {
	d.then(func(tx *db.Tx) error { return d.Engine.Follow(tx, d.b, d.item(), prepared) })
}

func (d *driver) ask(ctx context.Context, role run.SideRun, what string, q scoring.Question) error {
	side, err := d.Scores.Ask(ctx, d.plan.starterOf(d.b), q, d.sideParams(role))
	if err == nil {
		d.await(role, what, side)
	}
	return err
}

// askUser asks for the simulated user's next message or, if the try has no run yet, its first.
func (d *driver) askUser(ctx context.Context) error {
	opens := d.runID == ""
	messages := d.c.Messages
	if !opens {
		messages = d.run.Messages
	}
	q, err := d.c.User.question(messages, opens)
	if err == nil {
		err = d.ask(ctx, run.SimulatedUser, "", q)
	}
	return d.endIfRefused("user", userFault(err))
}

func userFault(err error) error { return explained("the simulated user has no message", err) }

// explained puts what has failed before a refusal. It leaves any other error as it is.
func explained(what string, err error) error {
	if !db.IsRefusal(err) {
		return err
	}
	return fault.Invalid("", "%s: %v", what, err)
}

func (d *driver) askSimulator(ctx context.Context, due run.Call) error {
	state, err := journal.Load(d.DB.Read(ctx), d.b.Scope, d.runID)
	if err != nil {
		return err
	}
	mock := d.c.mocks[slices.IndexFunc(d.c.mocks, func(m locatedMock) bool { return m.path == due.Mock })]
	calls := scoring.CallsOf(d.run)
	q, err := mock.Simulate.question(state.Plan.Offered(), calls, calls[slices.IndexFunc(calls, func(c scoring.Call) bool { return c.ID == due.ID })])
	if err == nil {
		err = d.ask(ctx, run.Simulator, due.ID, q)
	}
	return d.failRunIfRefused(due, err)
}

// failRunIfRefused fails the run if its call cannot be simulated. The try's error follows from
// that, and a retry can take the run up at the call.
func (d *driver) failRunIfRefused(due run.Call, err error) error {
	if !db.IsRefusal(err) {
		return err
	}
	why := fmt.Sprintf("the simulator of %s has no result: %v", due.Name, err)
	d.then(func(tx *db.Tx) error { return d.Engine.Fail(tx, d.b, d.runID, why) })
	return nil
}

// afterSideRun takes in what a side run has said, and goes on from there.
func (d *driver) afterSideRun(ctx context.Context, side run.Run) error {
	role, what := d.progress.Side, d.progress.SideFor
	d.sideRunID, d.progress.Side, d.progress.SideFor = "", "", ""
	d.verdict.SideRuns = append(d.verdict.SideRuns, SideRun{Role: role, RunID: side.ID, CostUSD: costOf(side)})
	if d.runID == "" {
		return d.open(ctx, side)
	}
	hasChanged, err := d.load(ctx)
	switch {
	case err != nil:
		return err
	case d.run.ID == "":
		d.end(TryError, []Divergence{{Message: "retention has removed the run before its try had ended"}})
		return nil
	case role == run.Simulator:
		return d.afterSimulator(ctx, what, side)
	case hasChanged: // a person has continued the run, so the side run has seen only a part
		return d.advance(ctx)
	case role == run.Judge:
		return d.afterJudge(ctx, what, side)
	default:
		return d.afterUser(ctx, side)
	}
}

// open starts the try's run with the simulated user's first message.
func (d *driver) open(ctx context.Context, side run.Run) error {
	message, err := readUser(side)
	if err == nil && message == "" {
		err = fault.Invalid("", "it has ended the conversation before it began")
	}
	if err != nil {
		return d.endIfRefused("user", userFault(err))
	}
	d.progress.UserTurns++
	prepared, err := d.prepareOwnRun(ctx, userMessage(message))
	if err == nil {
		d.follow(prepared)
	}
	return d.endIfRefused("", err)
}

func (d *driver) afterUser(ctx context.Context, side run.Run) error {
	message, err := readUser(side)
	switch {
	case err != nil:
		return d.endIfRefused("user", userFault(err))
	case message == "":
		d.progress.UserDone = true
		return d.advance(ctx)
	default:
		d.progress.UserTurns++
		d.send(llm.Message{Role: llm.RoleUser, Parts: llm.Text(message)}, nil)
		return nil
	}
}

func (d *driver) afterSimulator(ctx context.Context, callID string, side run.Run) error {
	i := slices.IndexFunc(d.run.ToolCalls, func(c run.Call) bool { return c.ID == callID && c.Status.Open() })
	if i < 0 || d.run.Status != run.Waiting { // a person has answered the call, or cancelled the run
		return d.advance(ctx)
	}
	result, err := readSimulator(side)
	if err == nil {
		d.then(func(tx *db.Tx) error { return d.Engine.Respond(tx, d.b, d.runID, callID, result) })
	}
	return d.failRunIfRefused(d.run.ToolCalls[i], err)
}

func (d *driver) askJudge(ctx context.Context, definition score.Score) error {
	side, err := d.Scores.PrepareJudge(ctx, d.plan.starterOf(d.b), definition, d.subject(), d.sideParams(run.Judge))
	if err == nil {
		d.await(run.Judge, definition.Name, side)
	}
	return err
}

func (d *driver) afterJudge(ctx context.Context, name string, side run.Run) error {
	i := slices.IndexFunc(d.plan.Suite.Scores, func(s score.Score) bool { return s.Name == name })
	value, err := scoring.ReadVerdict(side)
	if err != nil {
		return d.endIfScoreFailed(i, err)
	}
	d.addScore(d.plan.Suite.Scores[i], value, side.ID)
	return d.conclude(ctx)
}
