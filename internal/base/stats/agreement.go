package stats

// An Agreement sums up what two raters said of the same runs. Each distinct value is a category,
// so 0.9 is no closer to 1 than 0 is. The zero value is empty.
type Agreement struct {
	runs, agreed int
	byFirst      map[float64]int // the runs that the first rater put in each category
	bySecond     map[float64]int
}

// Add takes in so many runs to which one rater gave first, and the other second.
func (a *Agreement) Add(first, second float64, runs int) {
	if a.byFirst == nil {
		a.byFirst, a.bySecond = map[float64]int{}, map[float64]int{}
	}
	a.runs += runs
	a.byFirst[first] += runs
	a.bySecond[second] += runs
	if first == second {
		a.agreed += runs
	}
}

// Runs returns the number of runs that both rated.
func (a *Agreement) Runs() int { return a.runs }

// Share returns the share of runs on which the raters agree, or nil if there are none.
func (a *Agreement) Share() *float64 {
	if a.runs == 0 {
		return nil
	}
	return new(float64(a.agreed) / float64(a.runs))
}

// Kappa returns Cohen's kappa: 1 if the raters always agree, and 0 if they agree as often as chance would have it.
// It is nil if there are no runs, or if both raters put every run in one and the same category,
// since chance would then agree every time too.
func (a *Agreement) Kappa() *float64 {
	// Both count the ways to match a rating of the first with one of the second.
	// They are whole numbers, so that the map's order cannot change the result.
	all, byChance := a.runs*a.runs, 0
	for category, runs := range a.byFirst {
		byChance += runs * a.bySecond[category]
	}
	if byChance == all {
		return nil
	}
	return new(float64(a.agreed*a.runs-byChance) / float64(all-byChance))
}
