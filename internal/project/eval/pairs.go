package eval

import "github.com/toolroom-dev/toolroom/internal/base/stats"

// ratePairs pairs a variant's tries with the baseline's, case by case.
//
// Errors are in no rate, but they do not strike at random: while a judge is down, only the tries
// that never come to an answer get a verdict. So beside what was seen, it keeps what would be seen
// if the errors that only one side has had all went for the variant, and if they all went against it.
type ratePairs struct {
	seen, best, worst stats.Pairs
}

func (p *ratePairs) add(baseline, other endedTries) {
	if baseline == nil || other == nil {
		return
	}
	theirs, isTheirsKnown := baseline.share()
	if own, isKnown := other.share(); isKnown && isTheirsKnown {
		p.seen.Add(theirs, own)
	}
	shared := min(baseline.count(TryError), other.count(TryError))
	if shared == len(other) || shared == len(baseline) {
		return
	}
	theirLeast, theirMost := baseline.shareBounds(shared)
	least, most := other.shareBounds(shared)
	p.best.Add(theirLeast, most)
	p.worst.Add(theirMost, least)
}

// shareBounds returns the share of the tries that pass if their errors all fail, and if they all
// pass. So many of the errors are left out.
func (e endedTries) shareBounds(leftOut int) (least, most float64) {
	passed, errors, tries := e.count(TryPassed), e.count(TryError)-leftOut, float64(len(e)-leftOut)
	return float64(passed) / tries, float64(passed+errors) / tries
}

// compare withholds a verdict that the errors could overturn, and widens its interval to say so.
func (p *ratePairs) compare(comparisons int) stats.Comparison {
	c := p.seen.Compare(comparisons)
	switch best, worst := p.best.Compare(comparisons), p.worst.Compare(comparisons); {
	case c.Verdict == stats.Worse && best.Verdict != stats.Worse:
		c.Interval[1] = best.Interval[1]
	case c.Verdict == stats.Better && worst.Verdict != stats.Better:
		c.Interval[0] = worst.Interval[0]
	default:
		return c
	}
	c.Verdict, c.DependsOnErrors = stats.Unclear, true
	return c
}
