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
}

// Update makes each failed case expect the calls, rounds and exact answer of its
// first failed try. After a check with live tools, every case gets a new recording.
func (s *Service) Update(ctx context.Context, scope auth.Scope, id string) (u Update, err error) {
	c, err := findCheck(s.DB.Read(ctx), scope, id)
	if err != nil {
		return u, err
	}
	if c.Status == Running {
		return u, fault.Conflict("the check is still running")
	}
	p, err := findPlan(s.DB.Read(ctx), scope, id)
	u.Document = p.Suite
	for page := (db.Page{}); err == nil; {
		var list db.List[Result]
		list, err = s.Results(ctx, scope, id, p.Tools == run.Recorded, page)
		for i := 0; i < len(list.Items) && err == nil; i++ {
			err = s.accept(ctx, scope, &u, list.Items[i])
		}
		if list.NextCursor == nil {
			break
		}
		page.Cursor = *list.NextCursor
	}
	return u, err
}

func (s *Service) accept(ctx context.Context, scope auth.Scope, u *Update, result Result) error {
	try := result.Tries[max(0, slices.IndexFunc(result.Tries, func(t Try) bool { return t.Passed == result.Passed }))]
	script, r, err := readScript(s.DB.Read(ctx), scope, try.RunID)
	if err != nil && !fault.Is(err, fault.KindNotFound) {
		return err
	}
	if !hasEndedWhole(r) {
		u.StillFailing = append(u.StillFailing, result.Position)
		return nil
	}
	c := &u.Document.Cases[result.Position-1]
	before := jsonOf(c)
	if r.Tools == run.Live {
		c.Recording = readable(script.Recording)
	}
	judge, err := c.Expect.compile(s.Schemas)
	if err != nil {
		return err
	}
	judge.accept(r)
	if c.Expect = judge.Expectations; jsonOf(c) != before {
		u.Changed = append(u.Changed, result.Position)
	}
	if len(judge.divergences(*c, r)) > 0 {
		u.StillFailing = append(u.StillFailing, result.Position)
	}
	return nil
}

// accept rewrites the expectations that only say what a run did. Limits, forbidden
// tools and tests of the answer are a person's rules, and stay.
func (j *judge) accept(r run.Run) {
	calls := callsOf(r)
	if j.blank() {
		j.Calls, j.Rounds = expectedOf(calls), &r.Rounds
	}
	if len(j.unmet(calls)) > 0 {
		j.Calls = j.callsFor(calls)
	}
	if j.Rounds != nil {
		j.Rounds = &r.Rounds
	}
	if answer := strings.TrimSpace(r.Output); j.Answer.Equals != nil && strings.TrimSpace(*j.Answer.Equals) != answer {
		j.Answer.Equals = &answer
	}
}

// blank is true of a case that is being recorded for the first time.
func (j *judge) blank() bool { return jsonOf(j.Expectations) == "{}" }

// callsFor expects each of the calls, in the words of the expectation that it meets if there is one.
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
