package scoring

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/stats"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Agreement says how often a judge has given runs the score that people gave them.
//
// People are all who have given the score through the API, with a token or not. A judge says
// yes or no, so their values on a run count as yes if the mean is above one half, and as no if it is below.
type Agreement struct {
	Name      string   `json:"name"`
	Question  string   `json:"question,omitzero" doc:"That the judge was asked about the newest run that it has been given."`
	Runs      int      `json:"runs"      doc:"Those on which both the judge and people say yes or no."`
	Agreement *float64 `json:"agreement" doc:"The share of them on which they say the same. Null if there are none."`
	Kappa     *float64 `json:"kappa"     doc:"Cohen's. Null if there are no runs, or if all verdicts are the same."`

	BothYes       int `json:"both_yes"`
	BothNo        int `json:"both_no"`
	OnlyJudgeYes  int `json:"only_judge_yes"`
	OnlyPeopleYes int `json:"only_people_yes"`
	Undecided     int `json:"undecided" doc:"Runs that are left out, as the mean of people's values is one half."`
	OffScale      int `json:"off_scale" doc:"Runs that are left out, as someone's value is below 0 or above 1."`

	Differences []Difference `json:"differences" doc:"A page of the runs on which they differ, newest first."`
	NextCursor  *string      `json:"next_cursor" doc:"Pass this as cursor for the next page. It is null on the last."`
}

// A Difference is a run on which a judge and people disagree.
type Difference struct {
	RunID       string     `json:"run_id"`
	PersonValue float64    `json:"person_value" doc:"The mean of people's values."`
	JudgeValue  float64    `json:"judge_value"`
	Judge       RunScore   `json:"judge"`
	People      []RunScore `json:"people"`
}

// A pair is what a judge and people have said of one run.
type pair struct {
	runID           string
	judge           float64
	mean, low, high float64 // of people's values
}

// AgreementOn compares the judge's and people's scores of a name. The filter is of the judge's
// scores, and the page of the differences.
func AgreementOn(r db.Reader, scope auth.Scope, name string, filter Filter, page db.Page) (Agreement, error) {
	pairs, err := pairsOf(r, scope, name, filter)
	if err != nil {
		return Agreement{}, err
	}
	a := Agreement{Name: name}
	var differing []pair
	for _, p := range pairs {
		differs := a.count(p)
		isPastCursor := page.Cursor == "" || p.runID < page.Cursor
		if differs && isPastCursor {
			differing = append(differing, p)
		}
	}
	a.measure()
	shown := db.Paged(page, differing, func(p pair) string { return p.runID })
	a.NextCursor = shown.NextCursor
	if a.Differences, err = differencesOf(r, name, shown.Items); err != nil {
		return Agreement{}, err
	}
	a.Question, err = latestQuestion(r, scope, name, filter)
	return a, err
}

// pairsOf returns the newest run's first. It begins from people's scores, which are the fewer:
// SQLite keeps the order of a cross join.
func pairsOf(r db.Reader, scope auth.Scope, name string, filter Filter) ([]pair, error) {
	query := db.Select(`
		SELECT people.run_id, MIN(judge.value), AVG(people.value), MIN(people.value), MAX(people.value)
		FROM scores people CROSS JOIN scores judge
		WHERE people.project_id = $1 AND people.name = $2 AND people.given_by <> ''
			AND judge.run_id = people.run_id AND judge.name = people.name AND judge.given_by = ''
			AND judge.source = 'judge' AND judge.status = 'scored'`, scope.ProjectID, name)
	scan := func(row db.Row) (p pair, err error) {
		err = row.Scan(&p.runID, &p.judge, &p.mean, &p.low, &p.high)
		return p, err
	}
	return db.Fetch(r, scan, filter.narrow(query, "judge").GroupBy("people.run_id").OrderBy("people.run_id DESC"))
}

// count adds a run to the count that it belongs in.
func (a *Agreement) count(p pair) (differs bool) {
	const half = 0.5
	peopleSayYes, judgeSaysYes := p.mean > half, p.judge > half
	switch {
	case p.low < 0 || p.high > 1:
		a.OffScale++
	case p.mean == half:
		a.Undecided++
	case peopleSayYes && judgeSaysYes:
		a.BothYes++
	case peopleSayYes:
		a.OnlyPeopleYes++
		return true
	case judgeSaysYes:
		a.OnlyJudgeYes++
		return true
	default:
		a.BothNo++
	}
	return false
}

// measure works out the figures from the counts.
func (a *Agreement) measure() {
	var table stats.Agreement
	table.Add(1, 1, a.BothYes)
	table.Add(0, 0, a.BothNo)
	table.Add(1, 0, a.OnlyPeopleYes)
	table.Add(0, 1, a.OnlyJudgeYes)
	a.Runs = table.Runs()
	a.Agreement = table.Share()
	a.Kappa = table.Kappa()
}

// differencesOf returns the pairs with the scores that they are made of.
func differencesOf(r db.Reader, name string, pairs []pair) (differences []Difference, err error) {
	for _, p := range pairs {
		scores, err := db.All(r, scanScore, `SELECT `+scoreColumns+` FROM scores WHERE run_id = $1 AND name = $2 ORDER BY given_by`, p.runID, name)
		if err != nil {
			return nil, err
		}
		judge := slices.IndexFunc(scores, func(s RunScore) bool { return s.Source == FromJudge })
		if judge < 0 { // retention has removed the run meanwhile
			continue
		}
		d := Difference{RunID: p.runID, PersonValue: p.mean, JudgeValue: p.judge, Judge: scores[judge]}
		d.People = slices.Delete(scores, judge, judge+1)
		differences = append(differences, d)
	}
	return differences, nil
}
