package eval

import (
	"context"
	"iter"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/stats"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A Pairing names a variant of a check, and a variant of the same or another check to compare it with.
type Pairing struct {
	Variant         string `query:"variant"          doc:"Its name. The check's baseline by default."`
	BaselineCheck   string `query:"baseline_check"   required:"true" doc:"The id of a check of the same cases."`
	BaselineVariant string `query:"baseline_variant" doc:"Of that check. Its baseline by default."`
}

// Compare compares two variants on the cases that both have a rate for, though they need not have
// been checked together. It refuses checks that do not have just the same cases.
func (s *Service) Compare(ctx context.Context, scope auth.Scope, id string, p Pairing) (none stats.Comparison, _ error) {
	r := s.DB.Read(ctx)
	own, err := findSummary(r, scope, id)
	if err != nil {
		return none, err
	}
	other, err := findSummary(r, scope, p.BaselineCheck)
	if err != nil {
		return none, fault.Under("baseline_check", err)
	}
	variant, err := own.variantNamed("variant", p.Variant)
	if err != nil {
		return none, err
	}
	baseline, err := other.variantNamed("baseline_variant", p.BaselineVariant)
	if err != nil {
		return none, err
	}
	if own.setID != other.setID {
		return none, fault.Conflict("the two checks do not have the same cases, so they cannot be compared case by case")
	}

	var pairs ratePairs
	next, stop := iter.Pull2(other.endedCases(r, 0, reading{}))
	defer stop()
	for ours, err := range own.endedCases(r, 0, reading{}) {
		if err != nil {
			return none, err
		}
		theirs, err, hasMore := next()
		if err != nil {
			return none, err
		}
		if !hasMore {
			break
		}
		pairs.add(theirs.byVariant[baseline], ours.byVariant[variant])
	}
	return pairs.compare(1), nil
}
