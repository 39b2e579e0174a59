package eval

import (
	"context"
	"slices"
	"strconv"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Result is a case whose tries by one variant have all ended.
type Result struct {
	Position int      `json:"position" doc:"In the suite, from 1."`
	Name     string   `json:"name"`
	Tags     []string `json:"tags,omitzero"`
	CaseVerdict

	Baseline *CaseVerdict `json:"baseline,omitzero" doc:"For another variant: the baseline's on this case, once its tries have ended."`
	Change   Change       `json:"change,omitzero"   enum:"gained,lost" doc:"Set if a larger or a smaller share of its tries has passed than of the baseline's."`
}

// A CaseVerdict is what one variant's tries of a case come to.
type CaseVerdict struct {
	Status      TryStatus `json:"status" enum:"passed,failed,error" doc:"It is error if that depends on tries that have had one."`
	Passed      bool      `json:"passed"`
	PassedTries int       `json:"passed_tries"`
	ErrorTries  int       `json:"error_tries"`
	Tries       []Try     `json:"tries"`
}

// A Change is how a variant has done on a case, against the baseline.
type Change string

// The changes.
const (
	Gained Change = "gained"
	Lost   Change = "lost"
)

// A ResultFilter chooses a variant, and narrows its cases by the fields that it has.
type ResultFilter struct {
	Variant string    `query:"variant" doc:"Its name. The baseline by default."`
	Failed  bool      `query:"failed"  doc:"Only the cases that have not passed."`
	Status  TryStatus `query:"status"  enum:"passed,failed,error"`
	Change  Change    `query:"change"  enum:"gained,lost" doc:"Against the baseline."`
	Tag     string    `query:"tag"`
	From    int       `query:"from"    minimum:"0" maximum:"1000000000" doc:"Only the case at this position, and those after it."`
}

func (f ResultFilter) keeps(c endedCase, variant, passesNeeded int) bool {
	tries := c.byVariant[variant]
	if tries == nil {
		return false
	}
	status := tries.status(passesNeeded)
	switch {
	case f.Failed && status == TryPassed, f.Status != "" && status != f.Status:
		return false
	case f.Change != "" && tries.changeFrom(c.byVariant[0]) != f.Change:
		return false
	default:
		return f.Tag == "" || slices.Contains(c.tags, f.Tag)
	}
}

// Results lists the cases that one of a check's variants has ended, in the suite's order.
// A case leaves the list while one of its tries is being retried.
func (s *Service) Results(ctx context.Context, scope auth.Scope, id string, filter ResultFilter, page db.Page) (list db.List[Result], err error) {
	r := s.DB.Read(ctx)
	c, err := findSummary(r, scope, id)
	if err != nil {
		return list, err
	}
	variant, err := c.variantNamed("variant", filter.Variant)
	if err != nil {
		return list, err
	}
	if filter.Change != "" && variant == 0 {
		return list, fault.Invalid("change", "is against the baseline, so variant must name another")
	}
	after, err := page.Number(0)
	if err != nil {
		return list, err
	}
	var results []Result
	for ended, err := range c.endedCases(r, max(int(after), filter.From-1), reading{tag: filter.Tag}) {
		if err != nil {
			return list, err
		}
		if !filter.keeps(ended, variant, c.passesNeeded()) {
			continue
		}
		whole, err := c.readEnded(r, ended.position-1, ended.position, reading{verdicts: true})
		if err != nil {
			return list, err
		}
		if len(whole) == 0 || !filter.keeps(whole[0], variant, c.passesNeeded()) { // a retry has come between
			continue
		}
		result, err := whole[0].result(variant, c.passesNeeded())
		if err != nil {
			return list, err
		}
		if results = append(results, result); len(results) == page.Fetch() {
			break
		}
	}
	return db.Paged(page, results, func(r Result) string { return strconv.Itoa(r.Position) }), nil
}
