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

// Results lists a check's cases in the suite's order: all that are judged, or the failed ones.
func (s *Service) Results(ctx context.Context, scope auth.Scope, id string, onlyFailed bool, page db.Page) (list db.List[Result], err error) {
	r := s.DB.Read(ctx)
	c, err := findCheck(r, scope, id)
	if err != nil {
		return list, err
	}
	after, err := page.Number(0)
	if err != nil {
		return list, err
	}
	fewerThan := c.Repeat + 1
	if onlyFailed {
		fewerThan = c.needed()
	}
	type row struct {
		Result
		try Try
	}
	rows, err := db.All(r, func(from db.Row) (r row, err error) {
		err = from.Scan(&r.Position, &r.Name, db.JSON(&r.try))
		return r, err
	}, `
		SELECT position, case_name, verdict FROM suite_check_tries WHERE check_id = $1 AND position IN (
			SELECT position FROM suite_check_tries WHERE check_id = $1 AND position > $2 GROUP BY position
			HAVING count(passed) = $3 AND count(*) FILTER (WHERE passed) < $4 ORDER BY position LIMIT $5)
		ORDER BY position, number`, id, after, c.Repeat, fewerThan, page.Fetch())
	var results []Result
	for tries := range slices.Chunk(rows, c.Repeat) {
		result := tries[0].Result
		for _, r := range tries {
			if result.Tries = append(result.Tries, r.try); r.try.Passed {
				result.PassedTries++
			}
		}
		result.Passed = result.PassedTries >= c.needed()
		results = append(results, result)
	}
	return db.Paged(page, results, func(r Result) string { return strconv.Itoa(r.Position) }), err
}
