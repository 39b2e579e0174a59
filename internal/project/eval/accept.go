package eval

import (
	"context"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Update is a check's suite with the new behaviour accepted.
type Update struct {
	Document     Suite `json:"document"`
	Changed      []int `json:"changed"       doc:"The positions of the cases that have changed, from 1."`
	StillFailing []int `json:"still_failing" doc:"Those whose run did not come to a whole answer, or fails an expectation that only a person can change."`

	size int // of Document, in bytes
}

// Update returns a check's suite with each failed case expecting the calls, rounds, stop
// reason and exact answer of its first failed try. After a check with live tools, every case gets a
// new recording too. It saves nothing, and is refused until the check has ended.
func (s *Service) Update(ctx context.Context, scope auth.Scope, id string) (Update, error) {
	c, err := findSummary(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Update{}, err
	}
	if !c.Status.Ended() {
		return Update{}, fault.Conflict("the check is still running, or is paused")
	}
	p, err := findPlan(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Update{}, err
	}
	u := Update{Document: p.Suite, size: len(jsonOf(p.Suite))}
	onlyFailed := p.Tools == run.Recorded
	results := func(page db.Page) (db.List[Result], error) { return s.Results(ctx, scope, id, onlyFailed, page) }
	for result, err := range db.Walk(db.Page{}, results) {
		if err != nil {
			return Update{}, err
		}
		if err := s.acceptCase(ctx, scope, &u, result); err != nil {
			return Update{}, err
		}
		if p.Tools == run.Live && u.size > s.MaxSuiteBytes {
			return Update{}, fault.New(fault.KindTooLarge,
				"with the new results of its first %d cases, the suite is over the limit of %d bytes (--max-request-bytes)", result.Position, s.MaxSuiteBytes)
		}
	}
	return u, nil
}

// acceptCase updates one case from the first try that shares its verdict. If that try
// has no whole answer, or retention has removed its run, the case stays as it is.
func (s *Service) acceptCase(ctx context.Context, scope auth.Scope, u *Update, result Result) error {
	typical := max(0, slices.IndexFunc(result.Tries, func(t Try) bool { return t.Passed == result.Passed }))
	past, err := s.readRun(ctx, scope, result.Tries[typical].RunID)
	r := past.Run
	if err != nil && !fault.Is(err, fault.KindNotFound) {
		return err
	}
	if !hasWholeAnswer(r) {
		u.StillFailing = append(u.StillFailing, result.Position)
		return nil
	}
	c := &u.Document.Cases[result.Position-1]
	before := jsonOf(c)
	if r.Tools == run.Live {
		if c.Recording, err = past.recording(); err != nil {
			return fault.At("cases", result.Position-1, err)
		}
	}
	judge, err := c.Expect.compile(s.Schemas)
	if err != nil {
		return err
	}
	judge.accept(r)
	c.Expect = judge.Expectations
	if after := jsonOf(c); after != before {
		u.Changed = append(u.Changed, result.Position)
		u.size += len(after) - len(before)
	}
	if len(judge.divergences(*c, r)) > 0 {
		u.StillFailing = append(u.StillFailing, result.Position)
	}
	return nil
}

// accept rewrites the expectations that only say what a run did. Limits, forbidden
// tools and tests of the answer are a person's rules, and stay.
func (j *judge) accept(r run.Run) {
	if j.expectsNothing() {
		j.Expectations = expectationsOf(r)
	}
	calls := j.judgedCalls(r)
	if len(j.unmet(calls)) > 0 {
		j.Calls = j.callsFor(calls)
	}
	if j.Rounds != nil {
		j.Rounds = new(roundsOf(r))
	}
	if j.StopReason != "" && slices.Contains(expectableStops, r.StopReason) {
		j.StopReason = r.StopReason
	}
	answer := strings.TrimSpace(r.Output)
	if j.Answer.Equals != nil && strings.TrimSpace(*j.Answer.Equals) != answer {
		j.Answer.Equals = &answer
	}
}

// expectsNothing is true of a case that is being recorded for the first time.
func (j *judge) expectsNothing() bool { return jsonOf(j.Expectations) == "{}" }

// callsFor returns an expectation for each of the calls. A call that meets one of the
// judge's own keeps that, so a loose expectation stays loose.
func (j *judge) callsFor(calls []call) (expected []ExpectedCall) {
	meets := pair(j.Calls, calls)
	for i := range calls {
		if n := slices.Index(meets, i); n >= 0 {
			expected = append(expected, j.Calls[n])
		} else {
			expected = append(expected, expectedOf(calls[i:i+1])...)
		}
	}
	return expected[:min(len(expected), maxExpected)]
}
