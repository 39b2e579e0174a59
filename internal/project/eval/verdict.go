package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A TryStatus is how a try has ended, or what all the tries of a case come to.
type TryStatus string

// The statuses. An error says nothing of the prompt: it is in no rate, and a retry can undo it.
const (
	TryPassed TryStatus = "passed"
	TryFailed TryStatus = "failed"
	TryError  TryStatus = "error"
)

// A Try is the verdict on one run of a case. Its JSON form is stored.
type Try struct {
	Number      int          `json:"number"`
	RunID       string       `json:"run_id" doc:"Empty if no run could be started."`
	Status      TryStatus    `json:"status" enum:"passed,failed,error"`
	Passed      bool         `json:"passed"`
	Divergences []Divergence `json:"divergences" doc:"The earliest first, and at most ten. The first of an error says what that was."`
	CostUSD     *float64     `json:"cost_usd"    doc:"Of its own run. Null if that is unknown."`
	LatencyMS   int64        `json:"latency_ms"  doc:"Of its run's turns and calls, without any waiting."`

	Scores        []GivenScore   `json:"scores,omitzero"`
	SideRuns      []SideRun      `json:"side_runs,omitzero"`
	Substitutions []Substitution `json:"substitutions,omitzero"`
}

// A GivenScore is what one of a suite's scores has come to on a try.
type GivenScore struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Reason string  `json:"reason,omitzero"`
	RunID  string  `json:"run_id,omitzero" doc:"Of its judge."`
}

// A SideRun is a run that a try has needed beside its own.
type SideRun struct {
	Role    run.SideRun `json:"role" enum:"judge,simulator,user"`
	RunID   string      `json:"run_id"`
	CostUSD *float64    `json:"cost_usd"`
}

// addPrice gives one of the try's runs the cost that it lacked, and reports whether it has that run.
func (t *Try) addPrice(runID string, costUSD *float64) bool {
	if runID == t.RunID {
		t.CostUSD = cmp.Or(t.CostUSD, costUSD)
		return true
	}
	i := slices.IndexFunc(t.SideRuns, func(s SideRun) bool { return s.RunID == runID })
	if i >= 0 {
		t.SideRuns[i].CostUSD = cmp.Or(t.SideRuns[i].CostUSD, costUSD)
	}
	return i >= 0
}

// costOf returns nil only if a run has used something whose cost is unknown. One that
// failed before its first turn has no cost of its own, and was free.
func costOf(r run.Run) *float64 {
	if r.Usage == (llm.Usage{}) && !r.Unmetered {
		return new(0.0)
	}
	return r.CostUSD
}

func (t Try) score(name string) (GivenScore, bool) {
	i := slices.IndexFunc(t.Scores, func(s GivenScore) bool { return s.Name == name })
	if i < 0 {
		return GivenScore{}, false
	}
	return t.Scores[i], true
}

// shortfalls returns a divergence for each of the try's scores that is below its min.
func (t Try) shortfalls(definitions []score.Score) (found []Divergence) {
	for i, definition := range definitions {
		given, isGiven := t.score(definition.Name)
		if why := definition.Shortfall(score.Value{Number: given.Value}); isGiven && why != "" {
			found = append(found, Divergence{Field: scoreField(i), Message: why, Got: given.Reason})
		}
	}
	return found
}

// conclude is for a run that is to go no further. It ends the try, unless a judge has yet to be asked.
// A run that has diverged is scored like any other, so that a score's mean is of all the answers.
func (d *driver) conclude(ctx context.Context) error {
	if hasWholeAnswer(d.run) {
		if isScored, err := d.giveScores(ctx); err != nil || !isScored {
			return err
		}
	}
	m, err := d.c.Expect.compile(d.Schemas)
	if err != nil {
		return d.endIfRefused("expect", err)
	}
	found := append(m.divergences(d.c.Case, d.run, d.plan.Tools), d.verdict.shortfalls(d.plan.Suite.Scores)...)
	status := statusOf(d.run, found)
	if status == TryFailed {
		d.verdict.Substitutions = m.substitutions(d.run)
	}
	d.end(status, found)
	return nil
}

// statusOf tells a failure of the prompt from an error. A run that was cut short is an error, unless
// it had broken an expectation by then, which no retry may hide.
func statusOf(r run.Run, found []Divergence) TryStatus {
	brokeExpectation := slices.ContainsFunc(found, func(d Divergence) bool { return d.Field != "" })
	switch {
	case len(found) == 0:
		return TryPassed
	case wasCutShort(r) && !brokeExpectation:
		return TryError
	default:
		return TryFailed
	}
}

// wasCutShort reports whether a run has stopped for a reason that says nothing of its prompt. A
// request that the provider will not take is the prompt's fault.
func wasCutShort(r run.Run) bool {
	lostItsBackend := func(c run.Call) bool { return c.Status == loop.OutcomeUnknown || c.Status == loop.NeedsLogin }
	switch r.Status {
	case run.Cancelled:
		return true
	case run.Failed:
		return r.Cause != run.CauseRequest
	default:
		return slices.ContainsFunc(r.ToolCalls, lostItsBackend)
	}
}

func (d *driver) subject() scoring.Subject {
	return scoring.Subject{Run: d.run, Variables: d.c.Variables, Case: d.c.Case}
}

// giveScores gives the try the scores that it lacks, and reports whether it then has all. If not,
// it waits for a judge, or has ended with an error. Judges come last, as they cost money.
func (d *driver) giveScores(ctx context.Context) (isScored bool, err error) {
	scores := d.plan.Suite.Scores
	for i, definition := range scores {
		if _, isGiven := d.verdict.score(definition.Name); isGiven || definition.Judge != nil {
			continue
		}
		value, err := d.Scores.Compute(ctx, d.plan.starterOf(d.b), definition, d.subject())
		if err != nil {
			return false, d.endIfScoreFailed(i, err)
		}
		d.addScore(definition, value, "")
	}
	for i, definition := range scores {
		if _, isGiven := d.verdict.score(definition.Name); !isGiven {
			return false, d.endIfScoreFailed(i, d.askJudge(ctx, definition))
		}
	}
	return true, nil
}

// addScore gives a score to the try and to its run, where a person's can be set beside it.
func (d *driver) addScore(definition score.Score, value score.Value, judgeRunID string) {
	given := GivenScore{Name: definition.Name, Value: value.Number, Reason: shortened(value.Reason), RunID: judgeRunID}
	d.verdict.Scores = append(d.verdict.Scores, given)
	d.then(func(tx *db.Tx) error { return scoring.Record(tx, d.b.Scope, d.runID, definition, value, judgeRunID) })
}

func scoreField(i int) string { return fmt.Sprintf("scores[%d]", i) }

func (d *driver) endIfScoreFailed(i int, err error) error {
	return d.endIfRefused(scoreField(i), explained("the score "+d.plan.Suite.Scores[i].Name+" has no value", err))
}

// endIfRefused ends the try with an error of a field, if err is a refusal. It returns any other error.
func (d *driver) endIfRefused(field string, err error) error {
	if !db.IsRefusal(err) {
		return err
	}
	d.end(TryError, []Divergence{{Field: field, Message: err.Error()}})
	return nil
}

// end gives the try its verdict.
func (d *driver) end(status TryStatus, found []Divergence) {
	v := &d.verdict
	v.Number, v.RunID, v.Status, v.Passed, v.Divergences = d.number, d.run.ID, status, status == TryPassed, forReport(found)
	v.CostUSD, v.LatencyMS = costOf(d.run), scoring.LatencyOf(d.run)
	d.status = batch.ItemFinished
	if status == TryError {
		d.status = batch.ItemFailed
	}
	d.then(func(tx *db.Tx) error {
		d.countEnd()
		if d.run.Status == run.Waiting {
			return d.Engine.Abandon(tx, d.b, d.runID)
		}
		return nil
	})
}

// countEnd tells the batch of the try's end, for its streak of failures and its estimate.
func (d *driver) countEnd() {
	if d.status == batch.ItemFailed || d.run.Status == run.Failed {
		d.b.RecordFailure(d.verdict.Divergences[0].Message)
		return
	}
	d.b.RecordSuccess()
	spent := d.progress.Spent
	spent.Add(d.progress.SideSpent)
	spent.Runs = d.progress.Spent.Runs // the estimate is by the try
	d.b.Stages.Of(tryStage).Answered.Add(spent)
}
