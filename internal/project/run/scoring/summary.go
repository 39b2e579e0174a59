package scoring

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/stats"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Summary sums up the scores that have one name.
type Summary struct {
	Name     string           `json:"name"`
	Question string           `json:"question,omitzero" doc:"That a judge was asked about the newest run that it has been given."`
	Sources  []Tally          `json:"sources"`
	Versions []VersionSummary `json:"versions,omitzero" doc:"With the filter prompt: by its version, newest first. The tries of checks are left out."`
}

// A VersionSummary sums up the scores of one version of a prompt.
type VersionSummary struct {
	Version int     `json:"version" doc:"0 for a document that was not saved."`
	Sources []Tally `json:"sources"`
}

// A Tally sums up the scores from one source. A run counts once, with the mean of its values.
type Tally struct {
	Source   Source          `json:"source"   enum:"person,application,judge,cel,code"`
	Runs     int             `json:"runs"     doc:"Those that have a value."`
	Tries    int             `json:"tries"    doc:"Of those, the tries of checks."`
	Mean     *float64        `json:"mean"`
	Interval *stats.Interval `json:"interval" doc:"[low, high] of the mean, at 95%. Null if there are too few runs, or any tries."`
	Errors   int             `json:"errors"   doc:"Runs to which a monitor could give no value. They are not in the mean."`
	Pending  int             `json:"pending"  doc:"Runs whose judge is at work."`
}

// Summaries returns a page of the summaries of a project's scores, by name. If onlyName is not
// empty, it keeps to that score.
func Summaries(r db.Reader, scope auth.Scope, onlyName string, filter Filter, page db.Page) (db.List[Summary], error) {
	query := db.Select(`SELECT DISTINCT name FROM scores WHERE project_id = $1`, scope.ProjectID).
		If(onlyName != "", "name = ?", onlyName)
	found, err := db.Fetch(r, db.Column[string], filter.narrow(query, "scores").Ascending("name", page))
	if err != nil {
		return db.List[Summary]{}, err
	}
	names := db.Paged(page, found, func(name string) string { return name })
	list := db.List[Summary]{Items: make([]Summary, len(names.Items)), NextCursor: names.NextCursor}
	for i, name := range names.Items {
		if list.Items[i], err = summarize(r, scope, name, filter); err != nil {
			return db.List[Summary]{}, err
		}
	}
	return list, nil
}

func summarize(r db.Reader, scope auth.Scope, name string, filter Filter) (Summary, error) {
	groups, err := groupsOf(r, scope, name, filter)
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{Name: name, Sources: talliesOf(groups)}
	if filter.Prompt != "" {
		summary.Versions = versionsOf(groups)
	}
	summary.Question, err = latestQuestion(r, scope, name, filter)
	return summary, err
}

// A group is some runs that are alike in all that a summary tells apart.
type group struct {
	source  Source
	version int
	inCheck bool
	status  Status
	value   *float64
	runs    int
}

func groupsOf(r db.Reader, scope auth.Scope, name string, filter Filter) ([]group, error) {
	byRun := db.Select(`
		SELECT source, MIN(prompt_version) AS version, MIN(batch_id) LIKE $3 AS in_check, MIN(status) AS status, AVG(value) AS mean
		FROM scores WHERE project_id = $1 AND name = $2`, scope.ProjectID, name, run.CheckPrefix+"%")
	byRun = filter.narrow(byRun, "scores").GroupBy("source, run_id")
	const alike = `source, version, in_check, status, mean`
	scan := func(row db.Row) (g group, err error) {
		err = row.Scan(&g.source, &g.version, &g.inCheck, &g.status, &g.value, &g.runs)
		return g, err
	}
	return db.Fetch(r, scan, byRun.Outer(alike+`, count(*)`).GroupBy(alike))
}

// talliesOf returns a tally for each source that some group is from.
func talliesOf(groups []group) (tallies []Tally) {
	for _, source := range []Source{FromPerson, FromApplication, FromJudge, FromCEL, FromCode} {
		if t := tallyOf(source, groups); t.Runs+t.Errors+t.Pending > 0 {
			tallies = append(tallies, t)
		}
	}
	return tallies
}

func tallyOf(source Source, groups []group) Tally {
	t := Tally{Source: source}
	var sample stats.Sample
	for _, g := range groups {
		if g.source != source {
			continue
		}
		switch g.status {
		case Errored:
			t.Errors += g.runs
		case Pending:
			t.Pending += g.runs
		case Scored:
			for range g.runs {
				sample.Add(*g.value)
			}
			if g.inCheck {
				t.Tries += g.runs
			}
		}
	}
	t.Runs = sample.Len()
	t.Mean = sample.Mean()
	if t.Tries == 0 { // tries repeat their cases, so an interval that took each for a new draw would be too narrow
		t.Interval = sample.Interval()
	}
	return t
}

// versionsOf leaves out the tries of checks, which are of a suite's cases and of any
// model, and so say little of how a version does in use.
func versionsOf(groups []group) (summaries []VersionSummary) {
	byVersion := map[int][]group{}
	for _, g := range groups {
		if !g.inCheck {
			byVersion[g.version] = append(byVersion[g.version], g)
		}
	}
	newestFirst := func(a, b int) int { return cmp.Compare(b, a) }
	for _, version := range slices.SortedFunc(maps.Keys(byVersion), newestFirst) {
		summaries = append(summaries, VersionSummary{Version: version, Sources: talliesOf(byVersion[version])})
	}
	return summaries
}

// latestQuestion is empty if no judge has been asked for the score.
func latestQuestion(r db.Reader, scope auth.Scope, name string, filter Filter) (string, error) {
	query := db.Select(`SELECT notes FROM scores WHERE project_id = $1 AND name = $2 AND source = 'judge'`, scope.ProjectID, name)
	notes, err := db.Fetch(r, db.ScanJSON[Notes], filter.narrow(query, "scores").Descending("run_id", db.Page{Limit: 1}))
	if err != nil || len(notes) == 0 {
		return "", err
	}
	return notes[0].Question, nil
}
