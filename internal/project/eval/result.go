package eval

import (
	"context"
	"slices"
	"strconv"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Result is a case whose tries have all been judged.
type Result struct {
	Position    int    `json:"position" doc:"In the suite, from 1."`
	Name        string `json:"name"`
	Passed      bool   `json:"passed"`
	PassedTries int    `json:"passed_tries"`
	Tries       []Try  `json:"tries"`
}

// A Try is the verdict on one run of a case. Its JSON form is stored.
type Try struct {
	Number      int          `json:"number"`
	RunID       string       `json:"run_id" doc:"Empty if no run could be started."`
	Passed      bool         `json:"passed"`
	Divergences []Divergence `json:"divergences" doc:"The earliest first, and at most ten."`
	CostUSD     *float64     `json:"cost_usd"`
	LatencyMS   int64        `json:"latency_ms"`
}

// Results lists a check's cases in the suite's order: all whose tries have been judged, or
// only the failed ones. A case leaves the list while one of its tries is being retried.
func (s *Service) Results(ctx context.Context, scope auth.Scope, id string, onlyFailed bool, page db.Page) (list db.List[Result], err error) {
	r := s.DB.Read(ctx)
	c, err := findSummary(r, scope, id)
	if err != nil {
		return list, err
	}
	after, err := page.Number(0)
	if err != nil {
		return list, err
	}
	tooManyPasses := c.Repeat + 1
	if onlyFailed {
		tooManyPasses = c.passesNeeded()
	}
	rows, err := db.All(r, scanJudgedTry, `
		SELECT position, case_name, verdict FROM suite_check_tries WHERE check_id = $1 AND position IN (
			SELECT position FROM suite_check_tries WHERE check_id = $1 AND position > $2 GROUP BY position
			HAVING count(passed) = $3 AND count(*) FILTER (WHERE passed) < $4 ORDER BY position LIMIT $5)
		ORDER BY position, number`, id, after, c.Repeat, tooManyPasses, page.Fetch())
	if err != nil {
		return list, err
	}
	var results []Result
	for tries := range slices.Chunk(rows, c.Repeat) {
		results = append(results, newResult(tries, c.passesNeeded()))
	}
	return db.Paged(page, results, func(r Result) string { return strconv.Itoa(r.Position) }), nil
}

// A judgedTry is a verdict with the case that it is on.
type judgedTry struct {
	position int
	caseName string
	verdict  Try
}

func scanJudgedTry(row db.Row) (t judgedTry, err error) {
	err = row.Scan(&t.position, &t.caseName, db.JSON(&t.verdict))
	return t, err
}

// newResult sums up all the tries of one case.
func newResult(tries []judgedTry, passesNeeded int) Result {
	result := Result{Position: tries[0].position, Name: tries[0].caseName}
	for _, t := range tries {
		result.Tries = append(result.Tries, t.verdict)
		if t.verdict.Passed {
			result.PassedTries++
		}
	}
	result.Passed = result.PassedTries >= passesNeeded
	return result
}
