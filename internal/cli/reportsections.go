package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/stats"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// This file says what a report for people holds, whether it becomes text or Markdown.

const (
	maxShownTags          = 20
	maxShownSubstitutions = 5   // of one variant
	maxShownName          = 200 // bytes of a case's name, or of a table's cell

	unknown = "-" // in a cell
)

// A section has a table or lines, or else is left out. Its texts may come from cases and models.
type section struct {
	title string
	table [][]string // the first row has the headings
	lines []string   // each is printable, and has no line break
	note  string     // on what it leaves out
}

func (s section) isEmpty() bool { return len(s.table) < 2 && len(s.lines) == 0 }

// sections returns all that follows a report's conclusion, the most telling first.
func (r report) sections() []section {
	all := []section{r.variantTable(), r.scoreTable()}
	for _, v := range r.variants[1:] {
		all = append(all, r.cases("Lost by "+v.Name, v.lost, eval.TryFailed), r.cases("Gained by "+v.Name, v.gained, eval.TryPassed))
	}
	baseline := r.variants[0]
	all = append(all,
		r.cases(r.titled("Failed", "by", baseline), baseline.failed, eval.TryFailed),
		r.cases(r.titled("Failed within pass_rate", "by", baseline), baseline.tolerated, eval.TryFailed))
	for _, v := range r.variants {
		all = append(all, r.cases(r.titled("Errors", "of", v), v.withErrors, eval.TryError))
	}
	all = append(all, r.tagTable(), r.substitutionTable())
	return slices.DeleteFunc(all, section.isEmpty)
}

// titled adds a variant's name to a title, unless it is the only one.
func (r report) titled(title, preposition string, v variantReport) string {
	if len(r.variants) == 1 {
		return title
	}
	return title + " " + preposition + " " + v.Name
}

// cases lists an excerpt, and shows where each case's tries of a status diverged.
func (r report) cases(title string, e excerpt, shown eval.TryStatus) section {
	s := section{title: fmt.Sprintf("%s (%d)", title, e.total), note: moreNote(e.total - len(e.first))}
	for _, result := range e.first {
		s.lines = append(s.lines, r.caseLine(result))
		if shown != eval.TryPassed {
			s.lines = append(s.lines, indented("  ", r.detail(result.Tries, shown, 1))...)
		}
	}
	return s
}

func (r report) caseLine(result eval.Result) string {
	line := shortLine(result.Name)
	if r.check.Repeat == 1 {
		return line
	}
	counts := fmt.Sprintf("%d of %d tries passed", result.PassedTries, r.check.Repeat)
	if result.ErrorTries > 0 {
		counts += fmt.Sprintf(", %d had an error", result.ErrorTries)
	}
	if result.Change != "" {
		counts += fmt.Sprintf("; %d of the baseline's did", result.Baseline.PassedTries)
	}
	return line + "  (" + counts + ")"
}

func moreNote(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("and %d more", n)
}

func (r report) variantTable() section {
	table := [][]string{{"variant", "rate", "95% interval", "difference", "verdict", "errors", "cost", "latency"}}
	for _, v := range r.variants {
		difference, verdict := compared(v.AgainstBaseline, eval.SignedPoints)
		cost := formatUSD(v.CostUSD)
		if side := v.SideCostUSD; side != nil && *side > 0 {
			cost += " + " + formatUSD(side)
		}
		latency := unknown
		if v.LatencyMS != nil {
			latency = (time.Duration(*v.LatencyMS) * time.Millisecond).String()
		}
		table = append(table, []string{v.Name, known(v.Rate, percent), between(v.Interval, percent), difference, verdict, strconv.Itoa(v.ErrorCases), cost, latency})
	}
	return section{table: r.withoutComparisons(table)}
}

func (r report) scoreTable() section {
	names := map[string]eval.ScoreResult{}
	for _, v := range r.variants {
		maps.Copy(names, v.Scores)
	}
	// A score's verdict says only which is higher, and that may be the worse one, as for a length.
	directions := map[string]string{string(stats.Better): "higher", string(stats.Worse): "lower"}
	table := [][]string{{"score", "variant", "mean", "95% interval", "difference", "verdict"}}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		for _, v := range r.variants {
			score := v.Scores[name]
			difference, verdict := compared(score.AgainstBaseline, signedNumber)
			table = append(table, []string{name, v.Name, known(score.Mean, number), between(score.Interval, number), difference, cmp.Or(directions[verdict], verdict)})
		}
	}
	return section{title: "Scores", table: r.withoutComparisons(table)}
}

// tagTable puts first the tags on which any variant does worst.
func (r report) tagTable() section {
	lowest := map[string]float64{}
	headings := []string{"tag"}
	for _, v := range r.variants {
		for name, tag := range v.Tags {
			if rate, isSeen := lowest[name]; !isSeen || tag.Rate < rate {
				lowest[name] = tag.Rate
			}
		}
		headings = append(headings, v.Name)
	}
	if len(r.variants) == 1 {
		headings[1] = "rate"
	}
	names := slices.SortedFunc(maps.Keys(lowest), func(a, b string) int { return cmp.Or(cmp.Compare(lowest[a], lowest[b]), cmp.Compare(a, b)) })
	s := section{title: "Rates by tag", table: [][]string{headings}, note: moreNote(len(names) - maxShownTags)}
	for _, name := range names[:min(len(names), maxShownTags)] {
		row := []string{name}
		for _, v := range r.variants {
			cell := unknown
			if tag, isRated := v.Tags[name]; isRated {
				cell = fmt.Sprintf("%s of %d", percent(tag.Rate), tag.Cases)
			}
			row = append(row, cell)
		}
		s.table = append(s.table, row)
	}
	return s
}

func (r report) substitutionTable() section {
	table := [][]string{{"variant", "expected", "called", "cases"}}
	for _, v := range r.variants {
		for _, s := range v.Substitutions[:min(len(v.Substitutions), maxShownSubstitutions)] {
			table = append(table, []string{v.Name, cmp.Or(s.Expected, "(no call)"), cmp.Or(s.Called, "(no call)"), strconv.Itoa(s.Cases)})
		}
	}
	return section{title: "Tools most often called in place of others", table: r.withoutComparisons(table)}
}

// withoutComparisons removes the columns that say nothing of a sole variant.
func (r report) withoutComparisons(table [][]string) [][]string {
	for column, heading := range slices.Backward(slices.Clone(table[0])) {
		if len(r.variants) == 1 && slices.Contains([]string{"variant", "difference", "verdict"}, heading) {
			for i, row := range table {
				table[i] = slices.Delete(row, column, column+1)
			}
		}
	}
	return table
}

// compared returns the cells of a comparison, which the baseline does not have.
func compared(c *stats.Comparison, format func(float64) string) (difference, verdict string) {
	if c == nil {
		return "", ""
	}
	return known(c.Difference, format), string(c.Verdict)
}

func known(value *float64, format func(float64) string) string {
	if value == nil {
		return unknown
	}
	return format(*value)
}

func between(interval *stats.Interval, format func(float64) string) string {
	if interval == nil {
		return unknown
	}
	return format(interval[0]) + " to " + format(interval[1])
}

func percent(share float64) string { return eval.Points(share) + "%" }

// number gives a score three significant digits, or all that come before the point.
func number(value float64) string {
	if size := max(value, -value); size >= 100 && size < 1e15 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func signedNumber(value float64) string {
	if value > 0 {
		return "+" + number(value)
	}
	return number(value)
}

func formatUSD(usd *float64) string {
	switch {
	case usd == nil:
		return unknown
	case *usd == 0:
		return "$0"
	default:
		return formatCost(usd, nil)
	}
}

// shortLine is oneLine for a name, which nothing else keeps short.
func shortLine(text string) string { return oneLine(window.Shortened(text, maxShownName)) }

func indented(indent string, lines []string) (all []string) {
	for _, line := range lines {
		all = append(all, indent+line)
	}
	return all
}
