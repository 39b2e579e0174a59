package journal

import (
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// SumSession adds up the runs of a session that the scope may see. A session is only a name
// that runs share, so one without such runs is not found.
func SumSession(r db.Reader, scope auth.Scope, session string) (run.SessionTotals, error) {
	if session == "" { // which as a filter would stand for all runs
		return run.SessionTotals{}, fault.NotFound("session", session)
	}
	totals := run.SessionTotals{Session: session, CostUSD: new(0.0)}
	list := func(page db.Page) (db.List[run.Summary], error) {
		return List(r, scope, Filter{Session: session, Order: OldestFirst}, page)
	}
	for summary, err := range db.Walk(db.Page{Limit: 500}, list) {
		if err != nil {
			return run.SessionTotals{}, err
		}
		addRun(&totals, summary)
	}
	if totals.Runs == 0 {
		return run.SessionTotals{}, fault.NotFound("session", session)
	}
	return totals, nil
}

// addRun must get the oldest run first.
func addRun(totals *run.SessionTotals, s run.Summary) {
	if totals.Runs == 0 {
		totals.FirstAt = s.CreatedAt
	}
	if s.UpdatedAt.After(totals.LastAt) {
		totals.LastAt = s.UpdatedAt
	}
	totals.Runs++
	if !s.Status.Ended() {
		totals.Unfinished++
	}
	if s.Status == run.Failed {
		totals.Failed++
	}
	totals.Usage = totals.Usage.Plus(s.Usage)
	totals.Unmetered = totals.Unmetered || s.Unmetered
	switch {
	case s.CostUSD == nil && hasUsedModel(s):
		totals.CostUSD = nil
	case s.CostUSD != nil && totals.CostUSD != nil:
		*totals.CostUSD += *s.CostUSD
	}
}

// hasUsedModel tells a run whose cost is unknown from one that has no cost because it has had no turn.
func hasUsedModel(s run.Summary) bool {
	hasTokens := s.Usage != llm.Usage{} || s.Unmetered
	hasReply := s.Rounds > 0 || s.StopReason != "" || s.Output != ""
	return s.Toolset == "" && (hasTokens || hasReply)
}
