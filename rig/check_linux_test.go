package rig

import (
	"fmt"
	"strings"
)

// The order of a check's case is a conversation with no calls. It has as many turns as
// the script, and the check sends this follow-up after each but the last.
const (
	casePrefix = "case-"
	followUp   = "Go on."
)

func isCase(order string) bool { return strings.HasPrefix(order, casePrefix) }

type check struct {
	Status      string
	Total       int
	JudgedTries int `json:"judged_tries"`
	PassedCases int `json:"passed_cases"`
	Counts      struct{ Finished, Failed int }
}

// submitCheck starts a check of new orders, and follows it to its verdict. It has fewer
// slots than cases, so that it ends only if it hears of each run's end. Its tools are
// live, so that a retry resumes a failed run and each order keeps to one.
func (r *rig) submitCheck(n int) {
	orders, cases := make([]string, n), make([]string, n)
	followUps := strings.TrimSuffix(strings.Repeat(fmt.Sprintf("%q,", followUp), len(script)-1), ",")
	for i := range n {
		orders[i] = r.ledger.newOrder(casePrefix)
		cases[i] = fmt.Sprintf(`{"name": %q, "variables": {"order": %[1]q}, "follow_ups": [%s], "expect": {"answer": {"contains": [%q]}}}`,
			orders[i], followUps, answerOf(orders[i]))
	}
	start := post("/suite-checks", fmt.Sprintf(`{"tools": "live", "concurrency": 1, "suite": {"name": %q, "prompt": "order", "cases": [%s]}}`,
		orders[0], strings.Join(cases, ", "))).with("Idempotency-Key", "check-of-"+orders[0])

	r.submit(start, func(id string) {
		var c check
		for r.call(get("/suite-checks/"+id+"?wait=1m"), &c) && c.Counts.Finished < n && pause(r.ctx, resendAfter) {
			if c.Counts.Failed > 0 {
				r.sendOnce(post("/suite-checks/"+id+"/retry", ""))
			}
		}
		want := check{Status: "passed", Total: n, JudgedTries: n, PassedCases: n}
		want.Counts.Finished = n
		if c != want {
			r.fail("a check of %d cases has ended as %+v", n, c)
		}
	})
}

// readConversation is readHistory for a case, in which each turn has had one follow-up.
func (s *services) readConversation(order string, history []chatMessage) (n int, ok bool) {
	for ; len(history) >= 2; n++ {
		said, next := history[0], history[1]
		if said.Role != "assistant" || next.Content != followUp {
			return n, false
		}
		s.rig.ledger.committed(turnOf(order, n), said.Content)
		history = history[2:]
	}
	return n, len(history) == 0 && n < len(script)
}

// auditChecks returns, for each order, the runs on which any check has given a verdict.
func (r *rig) auditChecks() (judged map[string][]string) {
	type result struct {
		Name   string
		Passed bool
		Tries  []struct {
			RunID string `json:"run_id"`
		}
	}
	judged = map[string][]string{}
	for _, c := range list[struct{ ID string }](r, "/suite-checks?") {
		for _, result := range list[result](r, "/suite-checks/"+c.ID+"/results?") {
			if !result.Passed {
				r.fail("%s has failed in %s", result.Name, c.ID)
			}
			for _, try := range result.Tries {
				judged[result.Name] = append(judged[result.Name], try.RunID)
			}
		}
	}
	return judged
}
