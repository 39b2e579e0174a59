package eval

import (
	"context"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Update is a check's suite with the new behaviour accepted.
type Update struct {
	Document     Suite `json:"document"`
	Changed      []int `json:"changed"       doc:"The positions of the cases that have changed, from 1."`
	StillFailing []int `json:"still_failing" doc:"Those whose run did not come to a whole answer, or fails a score or an expectation that only a person can change, such as that of a row."`

	size  int          // of Document, in bytes
	tools run.ToolMode // of the check
}

// Update returns a check's suite with each failed case expecting the calls, rounds, stop
// reason and exact answer of the baseline's first failed try. After a check with live tools, every case gets a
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
	suite, err := withCases(s.DB.Read(ctx), p.Suite, p.SetID)
	if err != nil {
		return Update{}, err
	}
	u := Update{Document: suite, size: len(jsonOf(suite)), tools: p.Tools}
	filter := ResultFilter{Failed: p.Tools == run.Recorded}
	results := func(page db.Page) (db.List[Result], error) { return s.Results(ctx, scope, id, filter, page) }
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

// acceptCase updates one case from the first try that shares its verdict. If that try has no
// whole answer, or retention has removed its run, the case stays as it is. So does that of a row.
func (s *Service) acceptCase(ctx context.Context, scope auth.Scope, u *Update, result Result) error {
	if isOfRow := result.Position > len(u.Document.Cases); isOfRow || result.Status == TryError {
		if !result.Passed {
			u.StillFailing = append(u.StillFailing, result.Position)
		}
		return nil
	}
	typical := result.Tries[max(0, slices.IndexFunc(result.Tries, func(t Try) bool { return t.Status == result.Status }))]
	past, err := s.readRun(ctx, scope, typical.RunID)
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
	if u.tools == run.Live && u.Document.Until != UntilFirstCalls {
		if c.Recording, err = past.recording(); err != nil {
			return fault.At("cases", result.Position-1, err)
		}
	}
	m, err := c.Expect.compile(s.Schemas)
	if err != nil {
		return err
	}
	m.accept(r)
	c.Expect = m.Expectations
	if after := jsonOf(c); after != before {
		u.Changed = append(u.Changed, result.Position)
		u.size += len(after) - len(before)
	}
	if len(m.divergences(*c, r, u.tools)) > 0 || len(typical.shortfalls(u.Document.Scores)) > 0 {
		u.StillFailing = append(u.StillFailing, result.Position)
	}
	return nil
}

// accept rewrites the expectations that only say what a run did. Limits, forbidden
// tools and tests of the answer are a person's rules, and stay.
func (m *matcher) accept(r run.Run) {
	if m.expectsNothing() {
		m.Expectations = expectationsOf(r)
	}
	calls := m.matchedCalls(r)
	if len(m.unmet(calls)) > 0 {
		m.Calls = m.callsFor(calls)
	}
	if m.Rounds != nil {
		m.Rounds = new(scoring.RoundsOf(r))
	}
	if m.StopReason != "" && slices.Contains(expectableStops, r.StopReason) {
		m.StopReason = r.StopReason
	}
	answer := strings.TrimSpace(r.Output)
	if m.Answer.Equals != nil && strings.TrimSpace(*m.Answer.Equals) != answer {
		m.Answer.Equals = &answer
	}
}

// expectsNothing is true of a case that is being recorded for the first time.
func (m *matcher) expectsNothing() bool { return jsonOf(m.Expectations) == "{}" }

// callsFor returns an expectation for each of the calls. A call that meets one of the
// matcher's own keeps that, so a loose expectation stays loose.
func (m *matcher) callsFor(calls []scoring.Call) (expected []ExpectedCall) {
	meets := pair(m.Calls, calls)
	for i := range calls {
		if n := slices.Index(meets, i); n >= 0 {
			expected = append(expected, m.Calls[n])
		} else {
			expected = append(expected, expectedOf(calls[i:i+1])...)
		}
	}
	return expected[:min(len(expected), maxExpected)]
}
