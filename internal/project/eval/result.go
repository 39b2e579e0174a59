package eval

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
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
	for ended, err := range c.endedCases(r, max(int(after), filter.From-1)) {
		if err != nil {
			return list, err
		}
		if !filter.keeps(ended, variant, c.passesNeeded()) {
			continue
		}
		result, err := ended.result(variant, c.passesNeeded())
		if err != nil {
			return list, err
		}
		if results = append(results, result); len(results) == page.Fetch() {
			break
		}
	}
	return db.Paged(page, results, func(r Result) string { return strconv.Itoa(r.Position) }), nil
}

// An endedCase is a case with those of its tries that have ended.
type endedCase struct {
	position  int
	name      string
	tags      []string
	byVariant []endedTries // nil for a variant that has a try to come
}

func (c endedCase) result(variant, passesNeeded int) (result Result, err error) {
	result = Result{Position: c.position, Name: c.name, Tags: c.tags}
	tries, baseline := c.byVariant[variant], c.byVariant[0]
	if result.CaseVerdict, err = tries.verdict(passesNeeded); err != nil || variant == 0 || baseline == nil {
		return result, err
	}
	result.Change = tries.changeFrom(baseline)
	verdict, err := baseline.verdict(passesNeeded)
	result.Baseline = &verdict
	return result, err
}

// endedTries are all the tries of one case by one variant.
type endedTries []endedTry

// An endedTry leaves its verdict undecoded, as a filter passes over most.
type endedTry struct {
	status  TryStatus
	verdict string
}

func (e endedTries) count(status TryStatus) (n int) {
	for _, t := range e {
		if t.status == status {
			n++
		}
	}
	return n
}

// status is an error only if the tries that have had one could still decide it either way.
func (e endedTries) status(passesNeeded int) TryStatus {
	switch passes := e.count(TryPassed); {
	case e.count(TryError) == len(e):
		return TryError
	case passes >= passesNeeded:
		return TryPassed
	case passes+e.count(TryError) >= passesNeeded:
		return TryError
	default:
		return TryFailed
	}
}

// share returns the share of the tries that have passed, of those that have had no error.
func (e endedTries) share() (_ float64, isKnown bool) {
	rated := len(e) - e.count(TryError)
	return float64(e.count(TryPassed)) / float64(rated), rated > 0
}

func (e endedTries) changeFrom(baseline endedTries) Change {
	own, isKnown := e.share()
	theirs, isTheirsKnown := baseline.share()
	switch {
	case !isKnown || !isTheirsKnown || own == theirs:
		return ""
	case own > theirs:
		return Gained
	default:
		return Lost
	}
}

func (e endedTries) verdict(passesNeeded int) (CaseVerdict, error) {
	v := CaseVerdict{Status: e.status(passesNeeded), PassedTries: e.count(TryPassed), ErrorTries: e.count(TryError), Tries: make([]Try, len(e))}
	v.Passed = v.Status == TryPassed
	for i, t := range e {
		if err := json.Unmarshal([]byte(t.verdict), &v.Tries[i], jsontext.AllowInvalidUTF8(true)); err != nil {
			return v, err
		}
		v.Tries[i].Status = t.status // which a verdict of release 0.1 lacks
	}
	return v, nil
}

// endedCases yields the check's cases after a position, in order, as far as it has come.
// It holds only a chunk of them at a time.
func (c *CheckSummary) endedCases(r db.Reader, after int) iter.Seq2[endedCase, error] {
	return func(yield func(endedCase, error) bool) {
		last, err := db.Column[int](r.Row(`SELECT coalesce(max(position), 0) FROM suite_tries WHERE check_id = $1`, c.ID))
		size := casesPerChunk(len(c.Variants), c.Repeat)
		for from := after; from < last && err == nil; from += size {
			var cases []endedCase
			cases, err = c.readEnded(r, from, from+size)
			for _, ended := range cases {
				if !yield(ended, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(endedCase{}, err)
		}
	}
}

// readEnded returns the cases after one position and up to another, or none with an error.
func (c *CheckSummary) readEnded(r db.Reader, after, last int) ([]endedCase, error) {
	scanCase := func(row db.Row) (ended endedCase, err error) {
		var tags string
		err = row.Scan(&ended.position, &ended.name, &tags)
		ended.tags, ended.byVariant = splitTags(tags), make([]endedTries, len(c.Variants))
		return ended, err
	}
	cases, err := db.All(r, scanCase, `
		SELECT position, name, tags FROM suite_cases WHERE set_id = $1 AND position > $2 AND position <= $3 ORDER BY position`, c.setID, after, last)
	if err != nil {
		return nil, err
	}
	tries, err := db.All(r, scanPlacedTry, `
		SELECT position, variant, status, passed, verdict FROM suite_tries
		WHERE check_id = $1 AND position > $2 AND position <= $3 AND passed IS NOT NULL ORDER BY position, variant, number`, c.ID, after, last)
	if err != nil {
		return nil, err
	}
	for _, t := range tries {
		own := &cases[t.position-after-1].byVariant[t.variant]
		*own = append(*own, t.endedTry)
	}
	for _, ended := range cases {
		for variant, own := range ended.byVariant {
			if len(own) < c.Repeat {
				ended.byVariant[variant] = nil
			}
		}
	}
	return cases, nil
}

type placedTry struct {
	position, variant int
	endedTry
}

func scanPlacedTry(row db.Row) (t placedTry, err error) {
	var status batch.ItemStatus
	var passed bool
	err = row.Scan(&t.position, &t.variant, &status, &passed, &t.verdict)
	switch {
	case status == batch.ItemFailed:
		t.status = TryError
	case passed:
		t.status = TryPassed
	default:
		t.status = TryFailed
	}
	return t, err
}
