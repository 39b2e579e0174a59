package batch

import (
	"maps"
	"math"
	"slices"
)

// An item may need several runs that differ in cost. The owner sorts them into stages,
// which it names, and the runs to come are priced at the average of their stage so far.

// A Forecast has the stages at which an open item has a run to come, and for each
// whether that is certain. If it is not, the item may yet take a way around the stage.
type Forecast map[string]bool

// A Stage is what a batch knows of the cost of one stage. Its JSON form is stored.
type Stage struct {
	Answered Spend `json:"answered,omitzero"` // by the runs whose answers were taken

	Certain  int `json:"certain,omitzero"`  // open items that have its run to come
	Possible int `json:"possible,omitzero"` // open items that may have
	Reached  int `json:"reached,omitzero"`  // items for which it was possible, and became certain
	Bypassed int `json:"bypassed,omitzero"` // items for which it was possible, and that went around it
}

// expectedRuns assumes that items go on reaching the stage as often as they have.
func (s *Stage) expectedRuns() float64 {
	share := 1.0
	if s.Reached > 0 {
		share = float64(s.Reached) / float64(s.Reached+s.Bypassed)
	}
	return float64(s.Certain) + share*float64(s.Possible)
}

// Stages are those of one batch, by name. The zero value is ready to use.
type Stages map[string]*Stage

// Of returns a stage, which it adds if it is new.
func (s *Stages) Of(name string) *Stage {
	if *s == nil {
		*s = Stages{}
	}
	if (*s)[name] == nil {
		(*s)[name] = &Stage{}
	}
	return (*s)[name]
}

// Expect adds n items that have a forecast, or takes them away if n is negative.
func (s *Stages) Expect(forecast Forecast, n int) {
	for name, certain := range forecast {
		if certain {
			s.Of(name).Certain += n
		} else {
			s.Of(name).Possible += n
		}
	}
}

// Learn notes which of the stages that were only possible for an item it has now reached
// or gone around. It is not for an item that has failed or been cancelled, which has done neither.
func (s *Stages) Learn(before, after Forecast) {
	for name, wasCertain := range before {
		switch isCertain, isAhead := after[name]; {
		case wasCertain:
		case isCertain:
			s.Of(name).Reached++
		case !isAhead:
			s.Of(name).Bypassed++
		}
	}
}

// Unsampled returns the stages that the estimate leaves out, as they have runs to come
// and none yet to take an average from.
func (s Stages) Unsampled() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if s[name].expectedRuns() > 0 && s[name].Answered.Runs == 0 {
			names = append(names, name)
		}
	}
	return names
}

// remaining prices the runs to come. Its Runs are those that the averages are taken from.
func (s Stages) remaining() (remaining Spend) {
	var tokens float64
	for _, name := range slices.Sorted(maps.Keys(s)) {
		sample, expected := s[name].Answered, s[name].expectedRuns()
		remaining.Runs += sample.Runs
		if expected <= 0 || sample.Runs == 0 {
			continue
		}
		scale := expected / float64(sample.Runs)
		remaining.Add(Spend{USD: sample.USD * scale, Unpriced: sample.Unpriced, Unmetered: sample.Unmetered})
		tokens += float64(sample.Tokens) * scale
	}
	remaining.Tokens = int64(math.Round(tokens))
	return remaining
}
