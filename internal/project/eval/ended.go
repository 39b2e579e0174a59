package eval

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file reads a check's ended tries case by case, for its results and its tallies.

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

// An endedTry has its verdict as JSON, if that has been read.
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

// A reading says how much is needed of a check's tries, as reading all takes long.
type reading struct {
	verdicts bool   // without them, only the status of each try is known
	tag      string // if set, cases that lack it may be left out
}

// endedCases yields the check's cases after a position, in order, as far as it has come.
// It holds only a chunk of them at a time.
func (c *CheckSummary) endedCases(r db.Reader, after int, needed reading) iter.Seq2[endedCase, error] {
	return func(yield func(endedCase, error) bool) {
		last, err := db.Column[int](r.Row(`SELECT coalesce(max(position), 0) FROM suite_tries WHERE check_id = $1`, c.ID))
		size := casesPerChunk(len(c.Variants), c.Repeat)
		for from := after; from < last && err == nil; from += size {
			var cases []endedCase
			cases, err = c.readEnded(r, from, from+size, needed)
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
func (c *CheckSummary) readEnded(r db.Reader, after, last int, needed reading) ([]endedCase, error) {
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
	hasTag := func(ended endedCase) bool { return needed.tag == "" || slices.Contains(ended.tags, needed.tag) }
	if !slices.ContainsFunc(cases, hasTag) {
		return nil, nil
	}
	verdict := `''`
	if needed.verdicts {
		verdict = `verdict`
	}
	tries, err := db.All(r, scanKeyedTry, `
		SELECT position, variant, status, passed, `+verdict+` FROM suite_tries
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

type keyedTry struct {
	position, variant int
	endedTry
}

func scanKeyedTry(row db.Row) (t keyedTry, err error) {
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
